#include <aten_mini/cpu/pointwise/pointwise.h>
#include <aten_mini/cpu/xnnpack/kernels.h>
#include <aten_mini/native/hardswish.h>

namespace at::inline mini {

namespace formula {
struct Hardswish;
}

void native::hardswish_cpu::impl(const TensorBase& /*self*/, const TensorBase& /*out*/) const {
  if (detail::try_xnnpack_hardswish(op)) return;
  cpu::run_pointwise<formula::Hardswish, hardswish_meta::kDtypes>(op);
}

}  // namespace at::inline mini

#include <aten_mini/cpu/pointwise/pointwise.h>
#include <aten_mini/native/masked_fill.h>

namespace at::inline mini {

namespace formula {
struct MaskedFill;
}

void native::masked_fill_tensor_cpu::impl(const TensorBase& self, const TensorBase& /*mask*/,
                                          const TensorBase& value,
                                          const TensorBase& /*out*/) const {
  if (value.dtype() != self.dtype()) {
    Scalar::load(value.raw_data(), value.dtype()).check_fits(self.dtype(), "value");
  }
  cpu::run_pointwise<formula::MaskedFill, masked_fill_Tensor_meta::kDtypes>(op);
}

}  // namespace at::inline mini

#include <aten_mini/cpu/complex/complex.h>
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
  if (op.is_complex()) return cpu::run_complex_pointwise<formula::MaskedFill>(op);
  cpu::run_pointwise<formula::MaskedFill, Dtypes::All>(op);
}

}  // namespace at::inline mini

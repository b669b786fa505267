// Between complex tensors and their parts.

#include <aten_mini/ViaFunctions.h>
#include <aten_mini/core/geometry.h>
#include <aten_mini/core/make_tensor.h>
#include <aten_mini/native/_conj_physical.h>
#include <aten_mini/native/complex.h>
#include <aten_mini/native/complex_functions.h>
#include <aten_mini/native/polar.h>
#include <aten_mini/ops/complex/parts.h>

namespace at::inline mini {

TensorBase detail::part_of(const TensorBase& tensor, Part part) {
  DimVector strides(tensor.strides());
  for (int64_t& stride : strides) stride = checked_mul(stride, 2);
  return tensor_from_storage(tensor.storage(), toRealValueType(tensor.dtype()), tensor.sizes(),
                             strides,
                             checked_mul(tensor.storage_offset(), 2) + static_cast<int>(part));
}

TensorBase detail::as_pairs(const TensorBase& tensor) {
  const TensorBase real = part_of(tensor, Part::Real);
  DimVector sizes(real.sizes());
  DimVector strides(real.strides());
  sizes.push_back(2);
  strides.push_back(1);
  return make_view(real, sizes, strides, real.storage_offset());
}

namespace native {
namespace {

void build_from_reals(TensorIteratorBase& op, const TensorBase& first, const TensorBase& second) {
  check_dtype(first.dtype(), kFloatOrDouble);
  check(second.dtype() == first.dtype(), "the tensors must share one dtype, got ", first.dtype(),
        " and ", second.dtype());
  op.build_pointwise({&first, &second}, {.dtypes = Dtypes::Complex,
                                         .output_cast = OutputCast::None,
                                         .common_dtype = toComplexType(first.dtype())});
  op.declare(MetaBase::kTakesComplexOnCuda);
}

void check_complex(const Tensor& self) {
  check(self.is_complex(), "self must be complex, got ", self.dtype());
}

}  // namespace

void complex_meta::meta(const TensorBase& real, const TensorBase& imag) {
  build_from_reals(*this, real, imag);
}

void polar_meta::meta(const TensorBase& abs, const TensorBase& angle) {
  build_from_reals(*this, abs, angle);
}

void _conj_physical_meta::meta(const TensorBase& self) {
  build_pointwise({&self}, {.dtypes = Dtypes::Any, .output_cast = OutputCast::None});
  declare(MetaBase::kTakesComplexOnCuda);
}

Tensor view_as_real(const Tensor& self) {
  check_complex(self);
  return Tensor(detail::as_pairs(self));
}

Tensor view_as_complex(const Tensor& self) {
  check_dtype(self.dtype(), kFloatOrDouble);
  check(self.dim() > 0 && self.size(-1) == 2, "the last size of self must be 2, got shape ",
        self.sizes());
  const IntArrayRef sizes = self.sizes().slice(0, self.sizes().size() - 1);
  DimVector strides(self.strides().slice(0, sizes.size()));
  bool has_pairs = self.stride(-1) == 1 && self.storage_offset() % 2 == 0;
  for (size_t d = 0; d < sizes.size(); ++d) {
    has_pairs &= strides[d] % 2 == 0 || sizes[d] == 1;
    strides[d] /= 2;
  }
  check(has_pairs, "the last stride of self must be 1, and its offset and other strides even, got ",
        "strides ", self.strides(), " and offset ", self.storage_offset(), "; make it contiguous");
  return Tensor(tensor_from_storage(self.storage(), toComplexType(self.dtype()), sizes, strides,
                                    self.storage_offset() / 2));
}

Tensor real(const Tensor& self) {
  return self.is_complex() ? Tensor(detail::part_of(self, detail::Part::Real)) : self;
}

Tensor imag(const Tensor& self) {
  check_complex(self);
  return Tensor(detail::part_of(self, detail::Part::Imaginary));
}

Tensor conj(Backend backend, const Tensor& self) {
  return self.is_complex() ? via::_conj_physical(backend, self) : self;
}

Tensor& conj_physical_(Backend backend, Tensor& self) {
  return self.is_complex() ? via::_conj_physical_out(backend, self, self)
                           : via::copy_(backend, self, self);
}

}  // namespace native
}  // namespace at::inline mini

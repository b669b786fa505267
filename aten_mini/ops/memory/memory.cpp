// Meta functions of the operators that copy or fill.

#include <aten_mini/core/geometry.h>
#include <aten_mini/native/_to_copy.h>
#include <aten_mini/native/clone.h>
#include <aten_mini/native/copy.h>
#include <aten_mini/native/fill.h>
#include <aten_mini/ops/factory/factory.h>
#include <aten_mini/ops/factory/fill_meta.h>
#include <aten_mini/structured/result_strides.h>

namespace at::inline mini::native {
namespace {

void declare_as(MetaBase& op, const TensorBase& self, std::optional<MemoryFormat> format = {}) {
  op.set_output_raw_strided(0, self.sizes(), strides_like(self, format), self.options());
}

/// A copy between devices is run by the one that is not the CPU.
void build_copy(TensorIteratorBase& op, Device destination, const TensorBase& source) {
  check<NotImplementedError>(!source.is_meta() || destination.is_meta(),
                             "a Meta tensor has no data to copy to ", destination);
  op.run_on(source.device().type() > destination.type() ? source.device() : destination);
  op.build_elementwise({&source});
  if (source.dtype() == op.result_dtype()) op.declare(MetaBase::kTakesComplexOnCuda);
  if (source.is_complex() && contains(Dtypes::Numeric, op.result_dtype())) {
    warn("a copy from ", source.dtype(), " to ", op.result_dtype(), " drops the imaginary parts");
  }
}

}  // namespace

void copy_meta::meta(const TensorBase& self, const TensorBase& src, bool /*non_blocking*/) {
  check(is_expandable_to(src.sizes(), self.sizes()), "src must broadcast to the shape of self, ",
        self.sizes(), ", got shape ", src.sizes());
  declare_as(*this, self);
  build_copy(*this, self.device(), src);
}

void clone_meta::meta(const TensorBase& self, std::optional<MemoryFormat> memory_format) {
  declare_as(*this, self, memory_format);
  build_elementwise({&self});
  declare(MetaBase::kTakesComplexOnCuda);
}

void _to_copy_meta::meta(const TensorBase& self, bool /*non_blocking*/,
                         std::optional<MemoryFormat> memory_format) {
  declare_like(*this, self, memory_format);
  build_copy(*this, requested_options(self.options()).device(), self);
}

void fill_Scalar_meta::meta(const TensorBase& self, const Scalar& value) {
  declare_as(*this, self);
  build_fill(*this, value, "value");
}

void fill_Tensor_meta::meta(const TensorBase& self, const TensorBase& value) {
  check(value.dim() == 0, "value must have no dimensions, got shape ", value.sizes());
  declare_as(*this, self);
  build_copy(*this, self.device(), value);
  declare(kUniform);
}

}  // namespace at::inline mini::native

// Meta functions of the factories that fill with one value, or with none.

#include <aten_mini/core/geometry.h>
#include <aten_mini/native/empty.h>
#include <aten_mini/native/empty_like.h>
#include <aten_mini/native/full.h>
#include <aten_mini/native/full_like.h>
#include <aten_mini/native/new_empty.h>
#include <aten_mini/native/new_full.h>
#include <aten_mini/native/scalar_tensor.h>
#include <aten_mini/ops/factory/factory.h>
#include <aten_mini/ops/factory/fill_meta.h>
#include <aten_mini/structured/result_strides.h>
#include <aten_mini/structured/type_promotion.h>

namespace at::inline mini::native {

void declare_new(MetaBase& op, IntArrayRef sizes, IntArrayRef strides, TensorOptions defaults) {
  const TensorOptions options = op.requested_options(defaults);
  op.set_output_raw_strided(0, sizes, strides, options);
  op.run_on(options.device());
  op.declare(MetaBase::kElementwise);
}

void declare_like(MetaBase& op, const TensorBase& model, std::optional<MemoryFormat> format) {
  declare_new(op, model.sizes(), strides_like(model, format), model.options());
}

void empty_meta::meta(IntArrayRef size, std::optional<MemoryFormat> memory_format) {
  declare_new(*this, size, memory_format ? strides_for(size, *memory_format) : DimVector(), {});
  declare(kUniform | MetaBase::kTakesComplexOnCuda);
}

void empty_like_meta::meta(const TensorBase& self, std::optional<MemoryFormat> memory_format) {
  declare_like(*this, self, memory_format);
  declare(MetaBase::kTakesComplexOnCuda);
}

void new_empty_meta::meta(const TensorBase& self, IntArrayRef size) {
  declare_new(*this, size, {}, self.options());
  declare(MetaBase::kTakesComplexOnCuda);
}

void full_meta::meta(IntArrayRef size, const Scalar& fill_value) {
  declare_new(*this, size, {}, dtype_of_number(fill_value.type()));
  build_fill(*this, fill_value, "fill_value");
}

void full_like_meta::meta(const TensorBase& self, const Scalar& fill_value,
                          std::optional<MemoryFormat> memory_format) {
  declare_like(*this, self, memory_format);
  build_fill(*this, fill_value, "fill_value");
}

void new_full_meta::meta(const TensorBase& self, IntArrayRef size, const Scalar& fill_value) {
  declare_new(*this, size, {}, self.options());
  build_fill(*this, fill_value, "fill_value");
}

void scalar_tensor_meta::meta(const Scalar& s) {
  declare_new(*this, {}, {}, {});
  // Unlike the other factories, this one lets a 16-bit float overflow to infinity.
  Scalar value = s;
  if (s.isComplex()) s.check_fits(declared_dtype(0), "s");
  if (declared_dtype(0) == kHalf) value = s.cast<Half>();
  if (declared_dtype(0) == kBFloat16) value = s.cast<BFloat16>();
  build_fill(*this, value, "s");
}

}  // namespace at::inline mini::native

#include <algorithm>

#include <aten_mini/core/geometry.h>
#include <aten_mini/native/_quantiles.h>
#include <aten_mini/native/bucketize.h>
#include <aten_mini/native/histc.h>
#include <aten_mini/native/isin.h>
#include <aten_mini/native/searchsorted.h>
#include <aten_mini/ops/order/order.h>
#include <aten_mini/structured/type_promotion.h>

namespace at::inline mini::native {
namespace {

void declare_positions_in(MetaBase& op, const TensorBase& sorted, const TensorBase& self,
                          bool out_int32) {
  check(!out_int32 || sorted.size(-1) < INT32_MAX, "with out_int32, a sequence cannot have ",
        sorted.size(-1), " elements");
  op.set_output_contiguous(0, self.sizes(), sorted.options().dtype(out_int32 ? kInt : kLong));
  op.declare(MetaBase::kTakesCpuScalars);
}

}  // namespace

Interpolation interpolation_named(std::string_view name) {
  constexpr std::string_view kNames[] = {"linear", "lower", "higher", "midpoint", "nearest"};
  const auto* found = std::ranges::find(kNames, name);
  check(found != std::end(kNames),
        "interpolation must be 'linear', 'lower', 'higher', 'midpoint' or 'nearest', got '", name,
        "'");
  return static_cast<Interpolation>(found - kNames);
}

int64_t count_of_slices(const TensorBase& self, std::optional<int64_t> dim) {
  check_dtype(self.dtype(), Dtypes::All);
  if (!dim) return self.numel();
  const int64_t count = self.size(*dim);
  check(std::ranges::count(self.sizes(), 0) == (count == 0 ? 1 : 0), "only dimension ",
        wrap_dim(*dim, self.dim()), " may have size 0, got shape ", self.sizes());
  return count;
}

ScalarType bincount_dtype(const TensorBase& self, const TensorBase& weights, int64_t minlength) {
  check(minlength >= 0, "minlength cannot be negative, got ", minlength);
  check(self.dim() == 1, "self must have 1 dimension, got shape ", self.sizes());
  check_dtype(self.dtype(), Dtypes::Integer);
  if (!weights.defined()) return kLong;
  check(weights.device() == self.device(), "self and weights must be on one device, got ",
        self.device(), " and ", weights.device());
  if (self.numel() == 0) return kLong;
  check(weights.sizes() == self.sizes(), "weights must have the shape of self, ", self.sizes(),
        ", got ", weights.sizes());
  return weights.dtype() == kFloat ? kFloat : kDouble;
}

void _quantiles_meta::meta(const TensorBase& self, const TensorBase& q, int64_t dim,
                           std::string_view interpolation, bool /*skips_nan*/) {
  interpolation_named(interpolation);
  check(self.numel() > 0, "self must have elements, got shape ", self.sizes());
  check(self.dtype() == kFloat || self.dtype() == kDouble, "self must be float32 or float64, got ",
        self.dtype());
  check(q.dim() <= 1, "q must have at most 1 dimension, got shape ", q.sizes());
  check(q.dtype() == self.dtype(), "q must have the dtype of self, ", self.dtype(), ", got ",
        q.dtype());
  self.size(dim);
  DimVector shape(self.sizes());
  shape[wrap_dim(dim, self.dim())] = q.numel();
  set_output_raw_strided(0, shape, {}, self.options());
}

void searchsorted_Tensor_meta::meta(const TensorBase& sorted_sequence, const TensorBase& self,
                                    bool out_int32, bool right,
                                    std::optional<std::string_view> side,
                                    const TensorBase& sorter) {
  const std::string_view named = side.value_or("right");
  check(named == "left" || named == "right", "side must be 'left' or 'right', got '", named, "'");
  check(!right || named == "right", "side is 'left', but right is True");
  const IntArrayRef sizes = sorted_sequence.sizes();
  check(!sizes.empty(), "sorted_sequence must have at least one dimension");
  const size_t batch = sizes.size() - 1;
  check(batch == 0 || (self.dim() == sorted_sequence.dim() &&
                       self.sizes().slice(0, batch) == sizes.slice(0, batch)),
        "sorted_sequence must have 1 dimension, or the shape of the values but for the last; got ",
        sizes, " and ", self.sizes());
  check(!sorter.defined() || (sorter.dtype() == kLong && sorter.sizes() == sizes),
        "sorter must be int64 with the shape of sorted_sequence, ", sizes);
  declare_positions_in(*this, sorted_sequence, self, out_int32);
}

void bucketize_Tensor_meta::meta(const TensorBase& self, const TensorBase& boundaries,
                                 bool out_int32, bool /*right*/) {
  check(boundaries.dim() == 1, "boundaries must have 1 dimension, got shape ", boundaries.sizes());
  declare_positions_in(*this, boundaries, self, out_int32);
}

void isin_Tensor_Tensor_meta::meta(const TensorBase& elements, const TensorBase& test_elements,
                                   bool /*assume_unique*/, bool /*invert*/) {
  check(elements.dtype() != kBool && test_elements.dtype() != kBool,
        "the elements cannot be bool, got ", elements.dtype(), " and ", test_elements.dtype());
  const TensorBase& placed = elements.is_cpu() && elements.dim() == 0 ? test_elements : elements;
  set_output_contiguous(0, elements.sizes(), placed.options().dtype(kBool));
  declare(kTakesCpuScalars);
}

void histc_meta::meta(const TensorBase& self, int64_t bins, const Scalar& min, const Scalar& max) {
  check(bins > 0, "bins must be positive, got ", bins);
  const double low = min.toDouble();
  const double high = max.toDouble();
  check(
      low == high || (low < high && __builtin_isfinite(low) != 0 && __builtin_isfinite(high) != 0),
      "min and max must be finite and in order, got ", min, " and ", max);
  check_dtype(self.dtype(), Dtypes::Numeric);
  set_output_raw_strided(0, bins, {}, self.options());
}

}  // namespace at::inline mini::native

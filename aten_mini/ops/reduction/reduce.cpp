#include <aten_mini/native/all.h>
#include <aten_mini/native/amax.h>
#include <aten_mini/native/amin.h>
#include <aten_mini/native/any.h>
#include <aten_mini/native/argmax.h>
#include <aten_mini/native/argmin.h>
#include <aten_mini/native/cummax.h>
#include <aten_mini/native/cummin.h>
#include <aten_mini/native/cumprod.h>
#include <aten_mini/native/cumsum.h>
#include <aten_mini/native/kthvalue.h>
#include <aten_mini/native/linalg_vector_norm.h>
#include <aten_mini/native/logcumsumexp.h>
#include <aten_mini/native/logsumexp.h>
#include <aten_mini/native/max.h>
#include <aten_mini/native/mean.h>
#include <aten_mini/native/median.h>
#include <aten_mini/native/min.h>
#include <aten_mini/native/mode.h>
#include <aten_mini/native/nanmedian.h>
#include <aten_mini/native/nansum.h>
#include <aten_mini/native/prod.h>
#include <aten_mini/native/sort.h>
#include <aten_mini/native/std.h>
#include <aten_mini/native/sum.h>
#include <aten_mini/native/topk.h>
#include <aten_mini/native/var.h>
#include <aten_mini/ops/reduction/reduce.h>
#include <aten_mini/structured/result_strides.h>
#include <aten_mini/structured/type_promotion.h>

namespace at::inline mini::native {
namespace {

/// The dtype of a total: the one asked for, that of `out=`, or else int64 for all but floats.
ScalarType total_dtype(const MetaBase& op, const TensorBase& self,
                       std::optional<ScalarType> dtype) {
  return dtype.value_or(
      op.requested_options(isIntegralType(self.dtype(), true) ? kLong : self.dtype()).dtype());
}

void check_has_elements(const TensorBase& self, uint64_t dims) {
  if (reduced_count(self, dims) != 0) return;
  check(dims != kAllDims, "self has no elements, so dim must name a dimension that has some");
  fail<IndexError>("a reduced dimension cannot have size 0, got shape ", self.sizes());
}

void declare_reduced(MetaBase& op, int index, const TensorBase& self, uint64_t dims, bool keepdim,
                     ScalarType dtype) {
  op.set_output_raw_strided(index, reduced_shape(self.sizes(), dims, keepdim), {},
                            self.options().dtype(dtype));
}

void build_extreme(TensorIteratorBase& op, const TensorBase& self, IntArrayRef dim, bool keepdim) {
  check_has_elements(self, reduced_dims(self, dim));
  op.build_reduction(self, dim, keepdim, self.dtype());
}

void declare_position(MetaBase& op, const TensorBase& self, std::optional<int64_t> dim,
                      bool keepdim) {
  check(self.dtype() != kBool, "self cannot be bool");
  check<IndexError>(dim || self.numel() > 0, "self has no elements, so dim must be given");
  check_has_elements(self, reduced_dims(self, dim));
  declare_reduced(op, 0, self, reduced_dims(self, dim), keepdim, kLong);
}

void declare_extreme_and_position(MetaBase& op, const TensorBase& self, int64_t dim, bool keepdim) {
  check_has_elements(self, one_dim(self, dim));
  declare_reduced(op, 0, self, one_dim(self, dim), keepdim, self.dtype());
  declare_reduced(op, 1, self, one_dim(self, dim), keepdim, kLong);
}

/// Unlike in other reductions, an empty list names no dimension. A uint8 input gives uint8.
void build_truth(TensorIteratorBase& op, const TensorBase& self, OptionalIntArrayRef dim,
                 bool keepdim) {
  const uint64_t dims = dim ? dim_mask(*dim, self.dim()) : kAllDims;
  const ScalarType dtype = op.requested_options(self.dtype() == kByte ? kByte : kBool).dtype();
  check(dtype == kBool || dtype == kByte, "out must have dtype bool or uint8, got ", dtype);
  op.build_masked_reduction(self, dims, keepdim, kBool);
  declare_reduced(op, 0, self, dims, keepdim, dtype);
}

void declare_spread(MetaBase& op, const TensorBase& self, OptionalIntArrayRef dim, bool keepdim) {
  check(self.is_floating_point(), "self must be floating, got ", self.dtype());
  declare_reduced(op, 0, self, reduced_dims(self, dim), keepdim, self.dtype());
  op.allow_output_cast(0, OutputCast::SameKind);
}

void declare_running(MetaBase& op, const TensorBase& self, int64_t dim, ScalarType dtype,
                     Dtypes supported) {
  wrap_dim(dim, self.dim());
  check_dtype(dtype, supported);
  op.set_output_raw_strided(0, self.sizes(), {}, self.options().dtype(dtype));
  op.declare(MetaBase::kUpdatesFirstInput);
}

void declare_running_extremes(MetaBase& op, const TensorBase& self, int64_t dim) {
  wrap_dim(dim, self.dim());
  op.set_output_raw_strided(0, self.sizes(), {}, self.options());
  op.set_output_raw_strided(1, self.sizes(), {}, self.options().dtype(kLong));
}

}  // namespace

void sum_IntList_meta::meta(const TensorBase& self, OptionalIntArrayRef dim, bool keepdim,
                            std::optional<ScalarType> dtype) {
  build_reduction(self, dim, keepdim, total_dtype(*this, self, dtype));
}

void nansum_meta::meta(const TensorBase& self, OptionalIntArrayRef dim, bool keepdim,
                       std::optional<ScalarType> dtype) {
  build_reduction(self, dim, keepdim, total_dtype(*this, self, dtype));
  check<NotImplementedError>(!self.is_floating_point() || isFloatingType(common_dtype()),
                             "floats can be summed only in a floating dtype, got ", common_dtype());
  select_formula(isFloatingType(common_dtype()) ? SumOfNumbers : Sum);
}

void mean_meta::meta(const TensorBase& self, OptionalIntArrayRef dim, bool keepdim,
                     std::optional<ScalarType> dtype) {
  check(!isIntegralType(dtype.value_or(self.dtype()), true),
        "self or dtype must be floating or complex, got ", dtype.value_or(self.dtype()));
  build_reduction(self, dim, keepdim, total_dtype(*this, self, dtype));
  check_dtype(common_dtype(), kDtypes);
}

void prod_meta::meta(const TensorBase& self, std::optional<ScalarType> dtype) {
  const ScalarType natural = self.is_floating_point() ? self.dtype() : kLong;
  build_reduction(self, std::nullopt, false, dtype.value_or(natural));
}

void prod_int_meta::meta(const TensorBase& self, int64_t dim, bool keepdim,
                         std::optional<ScalarType> dtype) {
  build_reduction(self, dim, keepdim, total_dtype(*this, self, dtype));
}

void amax_meta::meta(const TensorBase& self, IntArrayRef dim, bool keepdim) {
  build_extreme(*this, self, dim, keepdim);
}

void amin_meta::meta(const TensorBase& self, IntArrayRef dim, bool keepdim) {
  build_extreme(*this, self, dim, keepdim);
}

void max_dim_meta::meta(const TensorBase& self, int64_t dim, bool keepdim) {
  declare_extreme_and_position(*this, self, dim, keepdim);
}

void min_dim_meta::meta(const TensorBase& self, int64_t dim, bool keepdim) {
  declare_extreme_and_position(*this, self, dim, keepdim);
}

void argmax_meta::meta(const TensorBase& self, std::optional<int64_t> dim, bool keepdim) {
  declare_position(*this, self, dim, keepdim);
}

void argmin_meta::meta(const TensorBase& self, std::optional<int64_t> dim, bool keepdim) {
  declare_position(*this, self, dim, keepdim);
}

void any_dims_meta::meta(const TensorBase& self, OptionalIntArrayRef dim, bool keepdim) {
  build_truth(*this, self, dim, keepdim);
}

void all_dims_meta::meta(const TensorBase& self, OptionalIntArrayRef dim, bool keepdim) {
  build_truth(*this, self, dim, keepdim);
}

void var_correction_meta::meta(const TensorBase& self, OptionalIntArrayRef dim,
                               const std::optional<Scalar>& /*correction*/, bool keepdim) {
  declare_spread(*this, self, dim, keepdim);
}

void std_correction_meta::meta(const TensorBase& self, OptionalIntArrayRef dim,
                               const std::optional<Scalar>& /*correction*/, bool keepdim) {
  declare_spread(*this, self, dim, keepdim);
}

void logsumexp_meta::meta(const TensorBase& self, IntArrayRef dim, bool keepdim) {
  declare_reduced(*this, 0, self, reduced_dims(self, dim), keepdim,
                  self.is_floating_point() ? self.dtype() : kDefaultFloat);
  allow_output_cast(0, OutputCast::SameKind);
}

void linalg_vector_norm_meta::meta(const TensorBase& self, const Scalar& ord,
                                   OptionalIntArrayRef dim, bool keepdim,
                                   std::optional<ScalarType> dtype) {
  const ScalarType result = dtype.value_or(self.dtype());
  check(self.is_floating_point(), "self must be floating, got ", self.dtype());
  check(promote_types(self.dtype(), result) == result, "dtype must hold every value of ",
        self.dtype(), ", got ", result);
  const double order = ord.toDouble();
  const bool is_infinite = __builtin_isinf(order) != 0;
  check((order >= 0 && !is_infinite) || reduced_count(self, reduced_dims(self, dim)) != 0,
        "a norm of order ", order, " needs elements, got shape ", self.sizes());
  build_reduction(self, dim, keepdim, result);
  select_formula(is_infinite  ? (order > 0 ? LargestMagnitude : SmallestMagnitude)
                 : order == 2 ? EuclideanNorm
                 : order == 1 ? AbsoluteSum
                 : order == 0 ? NonzeroCount
                              : PowerNorm);
  if (formula() == PowerNorm) add_constant(ord, "ord");
}

void cumsum_meta::meta(const TensorBase& self, int64_t dim, std::optional<ScalarType> dtype) {
  declare_running(*this, self, dim, total_dtype(*this, self, dtype), Dtypes::Numeric);
}

void cumprod_meta::meta(const TensorBase& self, int64_t dim, std::optional<ScalarType> dtype) {
  declare_running(*this, self, dim, total_dtype(*this, self, dtype), Dtypes::Numeric);
}

void logcumsumexp_meta::meta(const TensorBase& self, int64_t dim) {
  declare_running(*this, self, dim, self.dtype(), Dtypes::Floating);
}

void cummax_meta::meta(const TensorBase& self, int64_t dim) {
  declare_running_extremes(*this, self, dim);
}

void cummin_meta::meta(const TensorBase& self, int64_t dim) {
  declare_running_extremes(*this, self, dim);
}

void kthvalue_meta::meta(const TensorBase& self, int64_t k, int64_t dim, bool keepdim) {
  declare_extreme_and_position(*this, self, dim, keepdim);
  const int64_t count = reduced_count(self, one_dim(self, dim));
  check(k >= 1 && k <= count, "k must be from 1 to ", count, ", got ", k);
}

void median_dim_meta::meta(const TensorBase& self, int64_t dim, bool keepdim) {
  declare_extreme_and_position(*this, self, dim, keepdim);
}

void nanmedian_dim_meta::meta(const TensorBase& self, int64_t dim, bool keepdim) {
  declare_extreme_and_position(*this, self, dim, keepdim);
}

void mode_meta::meta(const TensorBase& self, int64_t dim, bool keepdim) {
  declare_extreme_and_position(*this, self, dim, keepdim);
}

void sort_stable_meta::meta(const TensorBase& self, std::optional<bool> /*stable*/, int64_t dim,
                            bool /*descending*/) {
  wrap_dim(dim, self.dim());
  const DimVector strides = strides_like(self);
  set_output_raw_strided(0, self.sizes(), strides, self.options());
  set_output_raw_strided(1, self.sizes(), strides, self.options().dtype(kLong));
}

void topk_meta::meta(const TensorBase& self, int64_t k, int64_t dim, bool /*largest*/,
                     bool /*sorted*/) {
  const int64_t count = reduced_count(self, one_dim(self, dim));
  check(k >= 0 && k <= count, "k must be from 0 to ", count, ", got ", k);
  check_dtype(self.dtype(), Dtypes::Numeric);
  DimVector shape(self.sizes());
  if (self.dim() > 0) shape[wrap_dim(dim, self.dim())] = k;
  set_output_raw_strided(0, shape, {}, self.options());
  set_output_raw_strided(1, shape, {}, self.options().dtype(kLong));
}

}  // namespace at::inline mini::native

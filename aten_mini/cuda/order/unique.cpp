// The operators whose result has a place for each value. They wait to learn how many there are.

#include <aten_mini/cuda/device_guard.h>
#include <aten_mini/cuda/index/compaction.h>
#include <aten_mini/cuda/index/places.h>
#include <aten_mini/cuda/order/runs.h>
#include <aten_mini/cuda/order/sorter.h>
#include <aten_mini/cuda/scan/totals.h>
#include <aten_mini/cuda/temporaries.h>
#include <aten_mini/native/order_functions.h>
#include <aten_mini/ops/order/order.h>

namespace at::inline mini::native {
namespace {

using namespace detail::gpu;
using detail::allocate_contiguous;
using Distinct = std::tuple<Tensor, Tensor, Tensor>;

/// The slices of `tensor` at `index`.
TensorBase slices_at(const TensorBase& tensor, int64_t dim, const TensorBase& index) {
  const Places places = places_of_slices(tensor, dim, index);
  TensorBase result = allocate_contiguous(places.base.sizes(), tensor.dtype(), tensor.device());
  read_places(places, result);
  return result;
}

/// The lexicographic order of the rows. Each round halves the columns, and keeps that order.
TensorBase order_of(TensorBase rows) {
  while (rows.size(1) > 1) rows = pair_columns(rows);
  return sorted_rows(stretch_of(rows, 0, rows.size(0))).order;
}

/// The slices of `self` along `dim`, or else its elements.
Distinct find_distinct(const Tensor& self, std::optional<int64_t> dim, DistinctRequest request) {
  const int64_t count = count_of_slices(self, dim);
  const Device device = self.device();
  const cuda::DeviceGuard guard(device);
  const int64_t d = dim ? wrap_dim(*dim, self.dim()) : 0;
  const TensorBase slices = dim ? TensorBase(self) : as_rows(self, ~uint64_t{0});
  const TensorBase rows = contiguous_on(device, as_rows(slices, ~(uint64_t{1} << d)), self.dtype());
  const TensorBase order = request.sorts ? order_of(rows) : TensorBase();
  const TensorBase sums = running_sums(mark_run_starts(rows, order));
  const int64_t runs = read_last(sums);
  const TensorBase starts = true_positions(sums, runs + 1);
  const TensorBase firsts = stretch_of(starts, 0, runs);
  Tensor values(slices_at(slices, d, order.defined() ? slices_at(order, 0, firsts) : firsts));
  const DimVector shape = !request.wants_inverse ? DimVector{0}
                          : dim                  ? DimVector{count}
                                                 : DimVector(self.sizes());
  Tensor inverse(allocate_contiguous(shape, kLong, device));
  Tensor counts(allocate_contiguous(request.wants_counts ? runs : 0, kLong, device));
  write_run_numbers(sums, order, inverse);
  write_run_lengths(starts, counts);
  return {std::move(values), std::move(inverse), std::move(counts)};
}

int64_t read_extreme(bool largest, const TensorBase& integers) {
  const TensorBase extreme = allocate_contiguous(1, kLong, integers.device());
  find_extremes(largest, integers, 1, extreme, {});
  return read_last(extreme);
}

}  // namespace

Distinct unique_cuda(const Tensor& self, bool /*sorted*/, bool return_inverse, bool return_counts) {
  return find_distinct(self, std::nullopt, {true, return_inverse, return_counts});
}

Distinct unique_dim_cuda(const Tensor& self, int64_t dim, bool /*sorted*/, bool /*return_inverse*/,
                         bool /*return_counts*/) {
  return find_distinct(self, dim, {true, true, true});
}

Distinct unique_consecutive_cuda(const Tensor& self, bool return_inverse, bool return_counts,
                                 std::optional<int64_t> dim) {
  if (dim && (*dim != 0 || self.dim() != 1)) return find_distinct(self, dim, {false, true, true});
  return find_distinct(self, std::nullopt, {false, return_inverse, return_counts});
}

Tensor bincount_cuda(const Tensor& self, const std::optional<Tensor>& weights, int64_t minlength) {
  const ScalarType dtype =
      bincount_dtype(self, weights ? TensorBase(*weights) : TensorBase(), minlength);
  const Device device = self.device();
  const cuda::DeviceGuard guard(device);
  if (self.numel() == 0) return Tensor(filled(minlength, 0, dtype, device));
  const TensorBase bins = contiguous_on(device, self, kLong);
  const int64_t least = read_extreme(false, bins);
  const int64_t last = least < 0 ? least : read_extreme(true, bins);
  check(last >= 0 && last < INT64_MAX, "a bin of ", last, " is out of range");
  Tensor totals(filled(std::max(minlength, last + 1), 0, dtype, device));
  if (dtype != kLong) check_dtype(weights->dtype(), Dtypes::All);
  combine_places(places_of_slices(totals, 0, bins),
                 dtype == kLong ? filled({}, 1, kLong, device) : TensorBase(*weights),
                 {Update::Add});
  return totals;
}

}  // namespace at::inline mini::native

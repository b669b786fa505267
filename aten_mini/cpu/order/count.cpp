// The operators that count the elements in each bin.

#include <algorithm>
#include <cmath>
#include <cstring>

#include <aten_mini/core/long_work.h>
#include <aten_mini/core/make_tensor.h>
#include <aten_mini/cpu/scratch.h>
#include <aten_mini/native/histc.h>
#include <aten_mini/native/order_functions.h>
#include <aten_mini/ops/order/ranks.h>

namespace at::inline mini::native {
namespace {

using namespace detail;

/// The smallest and the largest element, or NaN if there is one.
template <class T>
std::pair<T, T> range_of(const T* x, int64_t count) {
  T low = x[0];
  T high = x[0];
  bool has_nan = false;
  for (int64_t i = 0; i < count; ++i) {
    low = std::min(low, x[i]);
    high = std::max(high, x[i]);
    has_nan |= x[i] != x[i];
  }
  return {low, has_nan ? std::numeric_limits<T>::quiet_NaN() : high};
}

/// `counts` has one more place than there are bins, for what falls outside them.
template <class T>
void count_in_bins(const T* x, int64_t count, int64_t bins, double min, double max,
                   int64_t* counts) {
  if (min == max && count > 0) std::tie(min, max) = range_of(x, count);
  if (min == max) {
    min -= 1;
    max += 1;
  }
  check(std::isfinite(min) && std::isfinite(max), "the elements from ", min, " to ", max,
        " are out of range: give a finite min and max");
  const auto low = static_cast<T>(min);
  const auto high = static_cast<T>(max);
  for (int64_t i = 0; i < count; ++i) ++counts[bin_of(x[i], low, high, bins)];
}

/// A negative number is the largest of all without its sign.
uint64_t largest_unsigned(const int64_t* x, int64_t count) {
  uint64_t largest = 0;
#pragma GCC unroll 4
  for (int64_t i = 0; i < count; ++i) {
    // A branch that is foreseen, in the place of a chain of comparisons.
    if (static_cast<uint64_t>(x[i]) > largest) [[unlikely]] {
      largest = static_cast<uint64_t>(x[i]);
      asm("" : "+r"(largest));
    }
  }
  return largest;
}

template <class T>
void add_weights(const int64_t* bins, const TensorBase& weights, const TensorBase& totals) {
  const TensorBase dense = dense_as(weights, dtype_of<T>);
  const T* terms = elements_of<T>(dense);
  T* total = elements_of<T>(totals);
  const auto last = static_cast<uint64_t>(totals.numel() - 1);
  for (int64_t i = 0, n = dense.numel(); i < n; ++i)
    total[std::min(static_cast<uint64_t>(bins[i]), last)] += terms[i];
}

}  // namespace

void histc_cpu::impl(const TensorBase& self, int64_t bins, const Scalar& min, const Scalar& max,
                     const TensorBase& out) const {
  const TensorBase counts = scratch_tensor(checked_add(bins, 1), kLong);
  std::memset(counts.raw_data(), 0, counts.nbytes());
  const LongWorkScope long_work(self.numel());
  visit_real(self.is_floating_point() ? self.dtype() : kDouble, [&]<class T>() {
    const TensorBase dense = dense_as(self, dtype_of<T>);
    count_in_bins(elements_of<T>(dense), dense.numel(), bins, min.toDouble(), max.toDouble(),
                  elements_of<int64_t>(counts));
  });
  cpu::copy(out, make_view(counts, bins, 1, 0));
}

Tensor bincount_cpu(const Tensor& self, const std::optional<Tensor>& weights, int64_t minlength) {
  const ScalarType dtype =
      bincount_dtype(self, weights ? TensorBase(*weights) : TensorBase(), minlength);
  const int64_t count = self.numel();
  const TensorBase dense = dense_as(self, kLong);
  const int64_t* bins = elements_of<int64_t>(dense);
  const LongWorkScope long_work(count);
  const uint64_t last = largest_unsigned(bins, count);
  check(last < INT64_MAX, "a bin of ", last, " is out of range");
  const int64_t length = std::max(minlength, count > 0 ? static_cast<int64_t>(last) + 1 : 0);
  Tensor totals(allocate_contiguous(length, dtype, kCPU));
  if (length > 0) std::memset(totals.raw_data(), 0, totals.nbytes());
  if (dtype != kLong) {
    (dtype == kFloat ? add_weights<float> : add_weights<double>)(bins, *weights, totals);
  } else {
    // Another thread may have written to the bins meanwhile.
    int64_t* total = elements_of<int64_t>(totals);
#pragma GCC unroll 4
    for (int64_t i = 0; i < count; ++i) {
      if (const auto bin = static_cast<uint64_t>(bins[i]); bin <= last) ++total[bin];
    }
  }
  return totals;
}

}  // namespace at::inline mini::native

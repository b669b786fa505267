// The operators that look values up in a sorted sequence, or in equal bins.

#include <aten_mini/cuda/index/places.h>
#include <aten_mini/cuda/kernel.h>
#include <aten_mini/cuda/lines.h>
#include <aten_mini/cuda/order/keys.h>
#include <aten_mini/cuda/order/sorter.h>
#include <aten_mini/cuda/scan/totals.h>
#include <aten_mini/cuda/temporaries.h>
#include <aten_mini/native/bucketize.h>
#include <aten_mini/native/histc.h>
#include <aten_mini/native/isin.h>
#include <aten_mini/native/searchsorted.h>
#include <aten_mini/ops/order/ranks.h>
#include <aten_mini/ops/reduction/reduce.h>
#include <aten_mini/structured/type_promotion.h>

namespace at::inline mini::native {
namespace {

using namespace detail::gpu;
using detail::allocate_contiguous;

/// As on the CPU, a comparison with NaN on either side sends the search on.
struct Search {
  AT_HOST_DEVICE void operator()(int64_t i, const Thread& /*thread*/) const {
    const int64_t start = i / each * length;
    const int64_t value = values[i];
    const int64_t place = count_while(length, [&](int64_t k) {
      const int64_t element = sequence[start + k];
      return element < value || (is_right && element == value) || sequence.is_nan(element);
    });
    write_bits(out + i * size, place, size);
  }

  Keys sequence;
  Keys values;
  int64_t length;
  /// How many values look in one row of the sequence.
  int64_t each;
  bool is_right;
  char* out;
  int64_t size;
};

void search(const TensorBase& sequence, const TensorBase& self, bool is_right,
            const TensorBase& sorter, const TensorBase& out) {
  if (out.numel() == 0) return;
  const ScalarType common = result_type(sequence, self);
  const TensorBase values = contiguous_on(out.device(), self, common);
  TensorBase sorted = contiguous_on(out.device(), sequence, common);
  if (sorter.defined() && sorter.numel() > 0) {
    const Places places = places_of_elements(sorted, -1, sorter);
    sorted = allocate_contiguous(sequence.sizes(), common, out.device());
    read_places(places, sorted);
  }
  launch_each(Search{Keys(sorted), Keys(values), sequence.size(-1),
                     sequence.dim() == 1 ? self.numel() : self.size(-1), is_right, out.raw_data(),
                     out.element_size()},
              out.numel(), out.device());
}

struct IsIn {
  AT_HOST_DEVICE void operator()(int64_t i, const Thread& /*thread*/) const {
    const int64_t value = values[i];
    const int64_t place = count_while(length, [&](int64_t k) { return sorted[k] < value; });
    out[i] = (place < length && sorted[place] == value && !values.is_nan(value)) != invert;
  }

  Keys sorted;
  Keys values;
  int64_t length;
  bool invert;
  bool* out;
};

template <class T>
struct FindBin {
  AT_HOST_DEVICE void operator()(int64_t i, const Thread& thread) const {
    auto low = load<double>(min, 0);
    auto high = load<double>(max, 0);
    if (low == high) {
      low -= 1;
      high += 1;
    }
    const bool is_finite = low - low == 0 && high - high == 0;
    if (!is_finite) thread.report(kBadValue);
    if (i < count) found[i] = bin_of(values[i], static_cast<T>(low), static_cast<T>(high), bins);
  }

  const T* values;
  int64_t count;
  Operand min;
  Operand max;
  int64_t bins;
  int64_t* found;
};

template <class T>
TensorBase bins_of(const TensorBase& self, int64_t bins, double min, double max) {
  const Device device = self.device();
  const TensorBase values = contiguous_on(device, self, dtype_of<T>);
  TensorBase ends[2];
  const auto end = [&](bool largest) {
    if (min != max || self.numel() == 0)
      return Operand::number(largest ? max : min, kDouble, kDouble);
    TensorBase& extreme = ends[largest ? 1 : 0];
    extreme = allocate_contiguous({}, dtype_of<T>, device);
    find_extremes(largest, values, kAllDims, extreme, {});
    return operand_of(extreme, kDouble);
  };
  TensorBase found = allocate_contiguous(self.numel(), kLong, device);
  // Without elements, one thread still checks the ends.
  launch_each(FindBin<T>{data_of<T>(values), self.numel(), end(false), end(true), bins,
                         data_of<int64_t>(found)},
              self.numel() > 0 ? self.numel() : 1, device);
  return found;
}

}  // namespace

void searchsorted_cuda::impl(const TensorBase& sorted_sequence, const TensorBase& self,
                             bool /*out_int32*/, bool right, std::optional<std::string_view> side,
                             const TensorBase& sorter, const TensorBase& out) const {
  search(sorted_sequence, self, right || side == "right", sorter, out);
}

void bucketize_cuda::impl(const TensorBase& self, const TensorBase& boundaries, bool /*out_int32*/,
                          bool right, const TensorBase& out) const {
  search(boundaries, self, right, {}, out);
}

void isin_cuda::impl(const TensorBase& elements, const TensorBase& test_elements,
                     bool /*assume_unique*/, bool invert, const TensorBase& out) const {
  const ScalarType common = result_type(elements, test_elements);
  const TensorBase values = contiguous_on(out.device(), elements, common);
  const TensorBase tests = contiguous_on(out.device(), test_elements, common);
  const Sorted sorted = sorted_rows(stretch_of(tests, 0, tests.numel()));
  launch_each(IsIn{Keys(sorted.values), Keys(values), tests.numel(), invert, data_of<bool>(out)},
              out.numel(), out.device());
}

void histc_cuda::impl(const TensorBase& self, int64_t bins, const Scalar& min, const Scalar& max,
                      const TensorBase& out) const {
  const bool is_single = compute_dtype(self.dtype()) == kFloat;
  const TensorBase found =
      (is_single ? bins_of<float> : bins_of<double>)(self, bins, min.toDouble(), max.toDouble());
  // One more place takes what falls outside the bins.
  const TensorBase counts = filled(checked_add(bins, 1), 0, kLong, out.device());
  combine_places(places_of_slices(counts, 0, found), filled({}, 1, kLong, out.device()),
                 {Update::Add});
  overwrite(out, stretch_of(counts, 0, bins));
}

}  // namespace at::inline mini::native

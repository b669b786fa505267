// The operators that look values up in a sorted sequence.

#include <algorithm>

#include <aten_mini/core/parallel.h>
#include <aten_mini/cpu/order/sorter.h>
#include <aten_mini/cpu/scratch.h>
#include <aten_mini/native/bucketize.h>
#include <aten_mini/native/isin.h>
#include <aten_mini/native/searchsorted.h>
#include <aten_mini/structured/type_promotion.h>

namespace at::inline mini::native {
namespace {

using namespace detail;

constexpr int64_t kSearchGrain = 4096;
/// Searches that go side by side, so that each hides the others' waits for memory.
constexpr int64_t kSideBySide = 8;

/// For each value, how many of the `length` sorted elements come before it: those below it, and
/// with `IsRight` its equals too. NaN comes after everything.
template <class T, bool IsRight>
void count_before(const T* sorted, int64_t length, const T* values, int64_t count,
                  int64_t* places) {
  const auto comes_before = [](T element, T value) {
    return IsRight ? !(element > value) : !(element >= value);
  };
  for (int64_t first = 0; first < count; first += kSideBySide) {
    T wanted[kSideBySide];
    int64_t low[kSideBySide] = {};
    for (int64_t i = 0; i < kSideBySide; ++i) wanted[i] = values[std::min(first + i, count - 1)];
    for (int64_t rest = length; rest > 0;) {
      const int64_t step = (rest + 1) / 2;
#pragma GCC unroll 8
      for (int64_t i = 0; i < kSideBySide; ++i)
        low[i] += step & -static_cast<int64_t>(comes_before(sorted[low[i] + step - 1], wanted[i]));
      rest -= step;
    }
    std::copy_n(low, std::min(kSideBySide, count - first), places + first);
  }
}

/// `tensor` as dense Ts, rounded to the `common` dtype on the way.
template <class T>
TensorBase dense_via(const TensorBase& tensor, ScalarType common) {
  if (tensor.dtype() == common || common == dtype_of<T>) return dense_as(tensor, dtype_of<T>);
  TensorBase result = scratch_tensor(tensor.sizes(), dtype_of<T>);
  cpu::copy(result, dense_as(tensor, common));
  return result;
}

template <class T>
TensorBase in_order_of(const TensorBase& sorter, const TensorBase& dense) {
  if (!sorter.defined()) return dense;
  TensorBase sorted = scratch_tensor(dense.sizes(), dense.dtype());
  const TensorBase order = dense_as(sorter, kLong);
  const int64_t length = dense.size(-1);
  for (int64_t row = 0; row < dense.numel(); row += length) {
    for (int64_t i = row; i < row + length; ++i) {
      const int64_t index = elements_of<int64_t>(order)[i];
      check(index >= 0 && index < length, "sorter's index ", index,
            " is out of range for a size of ", length);
      elements_of<T>(sorted)[i] = elements_of<T>(dense)[row + index];
    }
  }
  return sorted;
}

void search(const TensorBase& sequence, const TensorBase& self, bool is_right,
            const TensorBase& sorter, const TensorBase& out) {
  if (out.numel() == 0) return;
  const ScalarType common = result_type(sequence, self);
  const TensorBase places = scratch_unless(out, kLong);
  visit_wide(common, [&]<class T>() {
    const TensorBase dense = dense_via<T>(sequence, common);
    const TensorBase sorted = in_order_of<T>(sorter, dense);
    const TensorBase values = dense_via<T>(self, common);
    const int64_t length = sequence.size(-1);
    const int64_t each = sequence.dim() == 1 ? self.numel() : self.size(-1);
    parallel_for(0, self.numel(), kSearchGrain, [&](int64_t begin, int64_t end) {
      while (begin < end) {
        const int64_t row = begin / each;
        const int64_t count = std::min(end, (row + 1) * each) - begin;
        (is_right ? count_before<T, true>
                  : count_before<T, false>)(elements_of<T>(sorted) + row * length, length,
                                            elements_of<T>(values) + begin, count,
                                            elements_of<int64_t>(places) + begin);
        begin += count;
      }
    });
  });
  copy_unless_same(out, places);
}

/// Writes the elements that are not NaN in ascending order, and returns their number.
template <class T>
int64_t sort_numbers(const T* elements, int64_t count, T* sorted) {
  using S = Sorter<uint64_t>;
  using Wide = std::conditional_t<std::is_integral_v<T>, T, double>;
  const Scratch<uint64_t> bits(count);
  int64_t numbers = 0;
  for (int64_t i = 0; i < count; ++i) {
    bits[numbers] = __builtin_bit_cast(uint64_t, static_cast<Wide>(elements[i]));
    numbers += elements[i] == elements[i] ? 1 : 0;
  }
  const Scratch<S::Entry> room(2 * numbers);
  S::make_entries(room.data(), bits.data(), numbers, std::is_floating_point_v<T>);
  const S::Entry* entries = S::sort(room.data(), numbers, numbers);
  for (int64_t i = 0; i < numbers; ++i)
    sorted[i] = static_cast<T>(__builtin_bit_cast(Wide, bits[S::index_of(entries[i])]));
  return numbers;
}

}  // namespace

void searchsorted_cpu::impl(const TensorBase& sorted_sequence, const TensorBase& self,
                            bool /*out_int32*/, bool right, std::optional<std::string_view> side,
                            const TensorBase& sorter, const TensorBase& out) const {
  search(sorted_sequence, self, right || side == "right", sorter, out);
}

void bucketize_cpu::impl(const TensorBase& self, const TensorBase& boundaries, bool /*out_int32*/,
                         bool right, const TensorBase& out) const {
  search(boundaries, self, right, {}, out);
}

void isin_cpu::impl(const TensorBase& elements, const TensorBase& test_elements,
                    bool /*assume_unique*/, bool invert, const TensorBase& out) const {
  const ScalarType common = result_type(elements, test_elements);
  visit_wide(common, [&]<class T>() {
    const TensorBase tests = dense_via<T>(test_elements, common);
    const TensorBase values = dense_via<T>(elements, common);
    const Scratch<T> room(tests.numel());
    T* sorted = room.data();
    const int64_t length = sort_numbers(elements_of<T>(tests), tests.numel(), sorted);
    bool* answers = elements_of<bool>(out);
    if (length == 0) {
      std::fill_n(answers, out.numel(), invert);
      return;
    }
    parallel_for(0, out.numel(), kSearchGrain, [&](int64_t begin, int64_t end) {
      constexpr int64_t kPiece = 256;
      int64_t places[kPiece];
      for (; begin < end; begin += kPiece) {
        const T* piece = elements_of<T>(values) + begin;
        const int64_t count = std::min(kPiece, end - begin);
        count_before<T, false>(sorted, length - 1, piece, count, places);
        for (int64_t i = 0; i < count; ++i)
          answers[begin + i] = (sorted[places[i]] == piece[i]) != invert;
      }
    });
  });
}

}  // namespace at::inline mini::native

// Every kind of `unique` sees its tensor as dense slices, one after another, and finds the runs of
// equal ones in some order of them. As in PyTorch, NaN equals nothing.

#include <algorithm>

#include <aten_mini/core/long_work.h>
#include <aten_mini/core/make_tensor.h>
#include <aten_mini/cpu/order/sorter.h>
#include <aten_mini/cpu/scratch.h>
#include <aten_mini/native/order_functions.h>
#include <aten_mini/ops/order/order.h>

namespace at::inline mini::native {
namespace {

using namespace detail;
using Distinct = std::tuple<Tensor, Tensor, Tensor>;

Tensor new_integers(IntArrayRef shape) { return Tensor(allocate_contiguous(shape, kLong, kCPU)); }

/// The slices along the first dimension of a dense tensor of the wide dtype of Key.
template <class Key>
class Slices {
 public:
  using S = Sorter<Key>;

  explicit Slices(const TensorBase& dense)
      : bits_(elements_of<Key>(dense)),
        count_(dense.size(0)),
        width_(count_ > 0 ? dense.numel() / count_ : 0),
        is_real_(dense.is_floating_point()) {}

  /// By stable sorts from the last column to the first.
  void sort(int64_t* order) const {
    const Scratch<typename S::Entry> room(2 * count_);
    const Scratch<Key> column(count_);
    for (int64_t k = width_; k-- > 0;) {
      for (int64_t i = 0; i < count_; ++i) column[i] = bits_[order[i] * width_ + k];
      S::make_entries(room.data(), column.data(), count_, is_real_);
      const auto* sorted = S::sort(room.data(), count_, count_);
      for (int64_t i = 0; i < count_; ++i)
        column[i] = static_cast<Key>(order[S::index_of(sorted[i])]);
      std::copy_n(column.data(), count_, order);
    }
  }

  /// Numbers the runs, and notes where in `order` each starts. Returns how many there are.
  int64_t find_runs(const int64_t* order, int64_t* starts, int64_t* inverse) const {
    int64_t runs = 0;
    for (int64_t i = 0; i < count_; ++i) {
      starts[runs] = i;
      runs += i == 0 || differ(order[i - 1], order[i]) ? 1 : 0;
      if (inverse != nullptr) inverse[order[i]] = runs - 1;
    }
    starts[runs] = count_;
    return runs;
  }

  void gather(const int64_t* order, const int64_t* starts, int64_t runs, Key* to) const {
    for (int64_t i = 0; i < runs; ++i) {
      for (int64_t k = 0; k < width_; ++k) *to++ = bits_[order[starts[i]] * width_ + k];
    }
  }

 private:
  bool differ(int64_t first, int64_t second) const {
    const auto real = [](Key bits) { return __builtin_bit_cast(typename S::Real, bits); };
    bool differs = false;
    for (int64_t k = 0; k < width_; ++k) {
      const Key a = bits_[first * width_ + k];
      const Key b = bits_[second * width_ + k];
      differs |= is_real_ ? real(a) != real(b) : a != b;
    }
    return differs;
  }

  const Key* bits_;
  int64_t count_;
  int64_t width_;
  bool is_real_;
};

TensorBase with_dim_first(const TensorBase& tensor, int64_t dim) {
  DimVector sizes(tensor.sizes());
  DimVector strides(tensor.strides());
  std::rotate(sizes.begin(), sizes.begin() + dim, sizes.begin() + dim + 1);
  std::rotate(strides.begin(), strides.begin() + dim, strides.begin() + dim + 1);
  return make_view(tensor, sizes, strides, tensor.storage_offset());
}

/// The slices of `self` along `dim`, or else its elements.
Distinct find_distinct(const Tensor& self, std::optional<int64_t> dim, DistinctRequest request) {
  const int64_t count = count_of_slices(self, dim);
  const int64_t d = dim ? wrap_dim(*dim, self.dim()) : 0;
  const LongWorkScope long_work(self.numel());
  const Scratch<int64_t> order(count);
  const Scratch<int64_t> starts(count + 1);
  for (int64_t i = 0; i < count; ++i) order[i] = i;
  Tensor inverse = !request.wants_inverse ? new_integers(0)
                   : dim                  ? new_integers(count)
                                          : new_integers(self.sizes());
  int64_t runs = 0;
  Tensor values;
  visit_key(self, count, [&]<class Key>() {
    const ScalarType wide = Sorter<Key>::wide_dtype(self);
    TensorBase dense = dense_as(dim ? with_dim_first(self, d) : TensorBase(self), wide);
    if (!dim) dense = make_view(dense, count, 1, dense.storage_offset());
    const Slices<Key> slices(dense);
    if (request.sorts) slices.sort(order.data());
    runs = slices.find_runs(order.data(), starts.data(),
                            request.wants_inverse ? elements_of<int64_t>(inverse) : nullptr);
    DimVector shape = dim ? DimVector(self.sizes()) : DimVector{0};
    shape[d] = runs;
    values = Tensor(allocate_contiguous(shape, self.dtype(), kCPU));
    const TensorBase in_front = with_dim_first(values, d);
    const TensorBase found = scratch_unless(in_front, wide);
    slices.gather(order.data(), starts.data(), runs, elements_of<Key>(found));
    copy_unless_same(in_front, found);
  });
  Tensor counts = new_integers(request.wants_counts ? runs : 0);
  for (int64_t i = 0; i < counts.numel(); ++i)
    elements_of<int64_t>(counts)[i] = starts[i + 1] - starts[i];
  return {std::move(values), std::move(inverse), std::move(counts)};
}

/// The runs of equal elements as they lie, in two passes that keep nothing aside.
template <class T>
Distinct find_runs_in_place(const Tensor& self, DistinctRequest request) {
  const TensorBase dense = dense_as(self, dtype_of<T>);
  const T* x = elements_of<T>(dense);
  const int64_t count = self.numel();
  const LongWorkScope long_work(count);
  int64_t runs = count > 0 ? 1 : 0;
  for (int64_t i = 1; i < count; ++i) runs += x[i] != x[i - 1] ? 1 : 0;
  Tensor values(allocate_contiguous(runs, self.dtype(), kCPU));
  Tensor inverse = request.wants_inverse ? new_integers(self.sizes()) : new_integers(0);
  Tensor counts = new_integers(request.wants_counts ? runs : 0);
  if (count == 0) return {std::move(values), std::move(inverse), std::move(counts)};
  const TensorBase found = scratch_unless(values, dtype_of<T>);
  T* firsts = elements_of<T>(found);
  int64_t* numbers = request.wants_inverse ? elements_of<int64_t>(inverse) : nullptr;
  int64_t* lengths = request.wants_counts ? elements_of<int64_t>(counts) : nullptr;
  firsts[0] = x[0];
  int64_t run = 0;
  int64_t start = 0;
  int64_t i = 1;
  // Each element is written as the start of the next run, until one is.
  for (; i < count && run + 1 < runs; ++i) {
    if (numbers != nullptr) numbers[i - 1] = run;
    if (lengths != nullptr) lengths[run] = i - start;
    firsts[run + 1] = x[i];
    const bool differs = x[i] != x[i - 1];
    run += differs ? 1 : 0;
    start = differs ? i : start;
  }
  if (numbers != nullptr) std::fill(numbers + i - 1, numbers + count, run);
  if (lengths != nullptr) lengths[runs - 1] = count - start;
  copy_unless_same(values, found);
  return {std::move(values), std::move(inverse), std::move(counts)};
}

}  // namespace

Distinct unique_cpu(const Tensor& self, bool /*sorted*/, bool return_inverse, bool return_counts) {
  return find_distinct(self, std::nullopt, {true, return_inverse, return_counts});
}

/// Along a dimension, PyTorch gives all three results whatever is asked for.
Distinct unique_dim_cpu(const Tensor& self, int64_t dim, bool /*sorted*/, bool /*return_inverse*/,
                        bool /*return_counts*/) {
  return find_distinct(self, dim, {true, true, true});
}

Distinct unique_consecutive_cpu(const Tensor& self, bool return_inverse, bool return_counts,
                                std::optional<int64_t> dim) {
  if (dim && (*dim != 0 || self.dim() != 1)) return find_distinct(self, dim, {false, true, true});
  check_dtype(self.dtype(), Dtypes::All);
  Distinct result;
  visit_wide(self.dtype(), [&]<class T>() {
    result = find_runs_in_place<T>(self, {false, return_inverse, return_counts});
  });
  return result;
}

}  // namespace at::inline mini::native

#pragma once

#include <aten_mini/Functions.h>

// Python's indices in C++: `t.index({0, Slice(1, None), Ellipsis, mask})`. All of it is inline, so
// that a selective build needs only the operators of a program that uses it.

namespace at::inline mini {
namespace indexing {

/// A new dimension, or an open end of a Slice.
inline constexpr std::nullopt_t None = std::nullopt;

struct EllipsisIndexType {};
/// All dimensions that the other indices leave.
inline constexpr EllipsisIndexType Ellipsis;

class Slice {
 public:
  Slice(std::optional<int64_t> start = None, std::optional<int64_t> stop = None,
        std::optional<int64_t> step = None)
      : start_(start.value_or(0)), stop_(stop.value_or(INT64_MAX)), step_(step.value_or(1)) {
    check<ValueError>(step_ > 0, "the step of a slice must be positive, got ", step_);
  }

  int64_t start() const { return start_; }
  int64_t stop() const { return stop_; }
  int64_t step() const { return step_; }

 private:
  int64_t start_;
  int64_t stop_;
  int64_t step_;
};

/// One entry between Python's brackets.
class TensorIndex {
 public:
  enum class Kind : uint8_t { NewAxis, Rest, Integer, Boolean, Range, Positions };

  TensorIndex(std::nullopt_t) : kind_(Kind::NewAxis) {}
  TensorIndex(EllipsisIndexType) : kind_(Kind::Rest) {}
  TensorIndex(const char* dots) : kind_(Kind::Rest) {
    check<ValueError>(std::string_view(dots) == "...", "the only text that is an index is \"...\"");
  }
  template <std::integral T>
  TensorIndex(T value)
      : kind_(std::is_same_v<T, bool> ? Kind::Boolean : Kind::Integer),
        integer_(static_cast<int64_t>(value)) {}
  TensorIndex(Slice slice) : kind_(Kind::Range), slice_(slice) {}
  /// As in Python, a tensor without dimensions counts as its value.
  TensorIndex(Tensor tensor) : kind_(Kind::Positions), tensor_(std::move(tensor)) {
    if (tensor_.dim() > 0 || tensor_.is_floating_point() || tensor_.is_meta()) return;
    kind_ = is_mask() ? Kind::Boolean : Kind::Integer;
    integer_ = tensor_.item<int64_t>();
  }

  Kind kind() const { return kind_; }
  int64_t integer() const { return integer_; }
  const Slice& slice() const { return slice_; }
  const Tensor& tensor() const { return tensor_; }

  /// How many dimensions of the indexed tensor it stands for, unless it is an ellipsis.
  int64_t rank() const {
    if (kind_ == Kind::Positions) return is_mask() ? tensor_.dim() : 1;
    return kind_ == Kind::Integer || kind_ == Kind::Range ? 1 : 0;
  }

 private:
  bool is_mask() const { return tensor_.dtype() == kBool || tensor_.dtype() == kByte; }

  Kind kind_;
  int64_t integer_ = 0;
  Slice slice_;
  Tensor tensor_;
};

}  // namespace indexing

namespace detail {

/// The view that the basic indices make, and the tensors that then pick from it.
struct IndexedView {
  IndexedView(const Tensor& self, ArrayRef<indexing::TensorIndex> indices) : view(self.alias()) {
    using Kind = indexing::TensorIndex::Kind;
    int64_t unindexed = self.dim();
    for (const indexing::TensorIndex& index : indices) unindexed -= index.rank();
    check<IndexError>(unindexed >= 0, "got ", self.dim() - unindexed,
                      " indices for a tensor of shape ", self.sizes());
    for (const indexing::TensorIndex& index : indices) {
      const indexing::Slice& range = index.slice();
      switch (index.kind()) {
        case Kind::NewAxis: view = view.unsqueeze(dim_++); break;
        case Kind::Rest: dim_ += std::exchange(unindexed, 0); break;
        case Kind::Integer: view = view.select(dim_, index.integer()); break;
        case Kind::Range:
          view = view.slice(dim_++, range.start(), range.stop(), range.step());
          break;
        case Kind::Boolean:
          view = view.unsqueeze(dim_);
          pick(self.new_zeros({index.integer() != 0 ? 1 : 0}, kLong), 1);
          break;
        case Kind::Positions: pick(index.tensor(), index.rank()); break;
      }
    }
  }

  Tensor view;
  std::vector<std::optional<Tensor>> tensors;

 private:
  void pick(const Tensor& tensor, int64_t rank) {
    tensors.resize(tensors.size() + static_cast<size_t>(dim_ - picked_));
    tensors.emplace_back(tensor);
    picked_ = dim_ += rank;
  }

  int64_t dim_ = 0;
  /// The dimensions that `tensors` account for.
  int64_t picked_ = 0;
};

}  // namespace detail

inline Tensor Tensor::index(ArrayRef<indexing::TensorIndex> indices) const {
  const detail::IndexedView indexed(*this, indices);
  return indexed.tensors.empty() ? indexed.view : at::index(indexed.view, indexed.tensors);
}

inline Tensor Tensor::index(std::initializer_list<indexing::TensorIndex> indices) const {
  return index(ArrayRef<indexing::TensorIndex>(indices));
}

inline Tensor& Tensor::index_put_(ArrayRef<indexing::TensorIndex> indices,
                                  const Tensor& value) const {
  detail::IndexedView indexed(*this, indices);
  // As in NumPy, a value may have more dimensions than its target if their size is 1.
  Tensor source = value;
  while (source.dim() > 0 && source.size(0) == 1) source = source.select(0, 0);
  if (indexed.tensors.empty()) {
    indexed.view.copy_(source);
  } else {
    at::index_put_(indexed.view, indexed.tensors, source);
  }
  return const_cast<Tensor&>(*this);
}

inline Tensor& Tensor::index_put_(ArrayRef<indexing::TensorIndex> indices,
                                  const Scalar& value) const {
  return index_put_(indices, new_full({}, value));
}

inline Tensor& Tensor::index_put_(std::initializer_list<indexing::TensorIndex> indices,
                                  const Tensor& value) const {
  return index_put_(ArrayRef<indexing::TensorIndex>(indices), value);
}

}  // namespace at::inline mini

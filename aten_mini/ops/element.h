#pragma once

#include <aten_mini/core/check.h>
#include <aten_mini/core/scalar.h>
#include <aten_mini/structured/element_meta.h>

// Note [Element formulas]
// An element formula gives one element of the output from its coordinates and read-only inputs. It
// is a class template over the output's element type T, with
//
//   static void meta(ElementMetaBase& op, arguments...)    unless its entry says `meta: manual`
//   AT_HOST_DEVICE T operator()(const auto& at) const
//
// It is made from the arguments, member by member or by a constructor, and then copied to a device
// as it is. So it keeps `Input`s and numbers, and nothing that owns memory.
//
// `at[d]` is the coordinate along dimension d, and `at.real(d)` the same as a double. An index that
// comes from a tensor must pass `at.check_index(index, size)` before it is used. Where that fails,
// the CPU raises at once, and a device carries on with any value; see Note [Faults].
//
// A formula that only moves elements, along each dimension apart from the others, is a
// `Rearrangement` instead. It is compiled once for all dtypes, and the CPU copies it by blocks.

namespace at::inline mini::formula {

/// Where the elements lie of a tensor with at most `MaxDims` dimensions. A CUDA kernel has room for
/// two inputs of any rank, or for more of a small one.
template <int MaxDims>
class InputLayout {
 public:
  InputLayout(const TensorBase& tensor) : data_(tensor.raw_data()), dim_(tensor.dim()) {
    check(dim_ <= MaxDims, "a tensor can have at most ", MaxDims, " dimensions, got ", dim_);
    for (int64_t d = 0; d < dim_; ++d) axes_[d] = {tensor.sizes()[d], tensor.strides()[d]};
  }

  AT_HOST_DEVICE int64_t dim() const { return dim_; }
  AT_HOST_DEVICE int64_t size(int64_t d) const { return axes_[d].size; }

 protected:
  template <class T>
  AT_HOST_DEVICE T read(int64_t dim, int64_t index, const auto& at) const {
    int64_t offset = 0;
    for (int64_t d = 0; d < dim_; ++d) offset += (d == dim ? index : at[d]) * axes_[d].stride;
    return reinterpret_cast<const T*>(data_)[offset];
  }

 private:
  const char* data_;
  int64_t dim_;
  struct {
    int64_t size;
    int64_t stride;
  } axes_[MaxDims];
};

/// A tensor with elements of type T.
template <class T, int MaxDims = kMaxDims>
class Input : public InputLayout<MaxDims> {
 public:
  using InputLayout<MaxDims>::InputLayout;

  /// The element at the first `dim()` of these coordinates, which may be an array too.
  AT_HOST_DEVICE T operator[](const auto& at) const { return along(-1, 0, at); }

  /// The same, but at `index` along the dimension `dim`.
  AT_HOST_DEVICE T along(int64_t dim, int64_t index, const auto& at) const {
    // Foreign memory may hold any byte in a bool.
    using Stored = std::conditional_t<std::is_same_v<T, bool>, uint8_t, T>;
    return static_cast<T>(this->template read<Stored>(dim, index, at));
  }
};

/// A tensor of int32 or of int64.
template <int MaxDims = kMaxDims>
class Indices : public InputLayout<MaxDims> {
 public:
  Indices(const TensorBase& tensor)
      : InputLayout<MaxDims>(tensor), is_long_(tensor.dtype() == kLong) {}

  AT_HOST_DEVICE int64_t operator[](const auto& at) const {
    return is_long_ ? this->template read<int64_t>(-1, 0, at)
                    : this->template read<int32_t>(-1, 0, at);
  }

 private:
  bool is_long_;
};

/// Where some neighbours along one dimension of the output come from.
struct Piece {
  /// As `first`: they get the filler.
  static constexpr int64_t kNowhere = -1;

  /// The source's coordinate for the first of them.
  int64_t first;
  /// From one to the next: 1, 0 or -1.
  int64_t step;
  /// How many follow this rule. It may reach past the output's end.
  int64_t length = INT64_MAX;
};

/// The base of a formula whose output has the source's rank and dtype, and that says with
///
///     AT_HOST_DEVICE Piece piece(int64_t d, int64_t i) const
///
/// where the elements come from that have the coordinate i, and those after it, along dimension d.
struct Rearrangement {
  explicit Rearrangement(const TensorBase& source) : data(source.raw_data()), dim(source.dim()) {
    for (int64_t d = 0; d < dim; ++d) {
      sizes[d] = source.sizes()[d];
      strides[d] = source.strides()[d] * source.element_size();
    }
  }

  const char* data;
  int64_t dim;
  int64_t sizes[kMaxDims];
  /// In bytes.
  int64_t strides[kMaxDims];
  alignas(8) char filler[kMaxElementSize] = {};
};

/// A rearrangement as an element formula. Of T, only the size matters.
template <class Rule, class T>
struct Rearranged {
  AT_HOST_DEVICE T operator()(const auto& at) const {
    const char* from = rule.data;
    for (int64_t d = 0; d < rule.dim; ++d) {
      const int64_t index = rule.piece(d, at[d]).first;
      if (index == Piece::kNowhere) return *reinterpret_cast<const T*>(rule.filler);
      from += index * rule.strides[d];
    }
    return *reinterpret_cast<const T*>(from);
  }

  Rule rule;
};

/// Runs a formula's own meta function.
template <template <class> class Formula>
void declare_element(ElementMetaBase& op, const auto&... arguments) {
  Formula<float>::meta(op, arguments...);
}
template <class Rule>
void declare_element(ElementMetaBase& op, const auto&... arguments) {
  Rule::meta(op, arguments...);
}

}  // namespace at::inline mini::formula

#pragma once

#include <deque>
#include <map>
#include <unordered_map>

#include <aten_mini/runtime/plan/words.h>

namespace at::inline mini::runtime::detail {

/// An integer of a trace, with its word if it may be another at other sizes.
struct Size {
  Size(int64_t traced = 0, WordId source = kNoWord) : value(traced), word(source) {}

  /// What it is where the words are these.
  int64_t at(const int64_t* words) const { return word == kNoWord ? value : words[word]; }

  /// To branch on it, have the tape fix it.
  int64_t value;
  WordId word;
};

struct Geometry {
  /// Of the storage.
  Size nbytes;
  Size offset;
  std::vector<Size> sizes;
  std::vector<Size> strides;
};

/// The words of an argument that is a number or a list of numbers.
struct Numbers {
  WordId first;
  size_t count;
  /// Whether a pass has looked at them.
  bool are_fixed = false;
};

/// How the geometry of a trace follows from words. See Note [Sizes as words].
///
/// A pass may read a tensor's dtype, its rank and whether it is empty, and compare storages. All
/// else that it asks of a tensor, and each tensor that it makes, goes through the tape.
class SizeTape {
 public:
  /// It must depend on its arguments alone.
  using Function = int64_t (*)(IntArrayRef);

  Size apply(Function function, ArrayRef<Size> operands);
  Size sum(Size a, Size b);
  Size product(Size a, Size b);
  Size quotient(Size a, Size b);
  /// The plan then holds only where the size is the same.
  int64_t fix(Size size);
  bool are_equal(Size a, Size b);

  Size size(const Tensor& tensor, int64_t dim) const;
  Size stride(const Tensor& tensor, int64_t dim) const;
  Geometry geometry_of(const Tensor& tensor) const;
  /// Fixes its sizes and strides.
  void fix_layout(const Tensor& tensor);
  /// And its offset; or, for a CPU tensor, its number.
  void fix_all(const Tensor& tensor);

  /// Whether both have the same dtype and shape, and the same strides where one is ever taken.
  bool have_same_layout(const Tensor& a, const Tensor& b);
  /// Whether each element of one is the element of the other at the same index.
  bool are_same_view(const Tensor& a, const Tensor& b);
  /// Whether its elements are those of its storage, once each.
  bool fills_storage(const Tensor& tensor);

  Tensor place(const Storage& storage, ScalarType dtype, Geometry geometry);
  /// The same memory under another geometry, from the same first element.
  Tensor view(const Tensor& tensor, ArrayRef<Size> sizes, ArrayRef<Size> strides);
  /// With the sizes and strides of `model`.
  Tensor view_like(const Tensor& tensor, const Tensor& model);
  /// A new, dense Meta tensor. `order` lists its dimensions from the innermost, and is empty for a
  /// contiguous one.
  Tensor allocate(ArrayRef<Size> sizes, ScalarType dtype, IntArrayRef order = {});
  /// A CPU tensor whose one element is the number that has these bits.
  Tensor number(const Scalar& value, Size bits);

  // For the tracer.

  /// Says that the words from `first` on are those of a Meta tensor, or of the number in a CPU one.
  void track(const Tensor& tensor, WordId first);
  void forget(const Tensor& tensor) { tracked_.erase(tensor.unsafeGetTensorImpl()); }
  Numbers* track(Numbers numbers) { return &numbers_.emplace_back(numbers); }
  /// The words that were seen, as they were when the plan was made.
  std::vector<int64_t> seen;
  /// Makes the plan one for its own sizes only.
  void give_up() { can_vary_ = false; }
  /// After the last pass.
  void finish();

  // For a finished tape.

  bool can_vary() const { return can_vary_; }
  /// Null for a tensor that is the same at all sizes. A CPU tensor's bits stand for its offset.
  const Geometry* find(const Tensor& tensor) const;
  size_t derived_count() const { return derived_.size(); }
  /// Copies the words from `first` on to their places from `all`, which points at word 0. False if
  /// a fixed one has changed.
  bool take(WordId first, IntArrayRef words, int64_t* all) const;
  /// Works out the words before `words`, which points at word 0. False if a fixed one changes.
  bool derive(int64_t* words) const;

 private:
  /// Of word -1 - i.
  struct Derived {
    /// Null for a constant.
    Function function;
    uint32_t first_operand;
    uint32_t operand_count;
    int64_t value;
    bool is_fixed = false;
  };

  struct Tracked {
    /// So that no other gets its address.
    Tensor tensor;
    Geometry geometry;
  };

  WordId word_of(Size size);

  bool can_vary_ = true;
  /// For the words that were seen: all bits, or none.
  std::vector<int64_t> fixed_bits_;
  std::vector<Derived> derived_;
  std::vector<WordId> operands_;
  std::deque<Numbers> numbers_;
  std::unordered_map<const void*, Tracked> tracked_;
  /// So that no word is worked out twice.
  std::map<std::pair<uintptr_t, std::vector<WordId>>, WordId> results_;
  std::unordered_map<int64_t, WordId> constants_;
};

}  // namespace at::inline mini::runtime::detail

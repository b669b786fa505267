#pragma once

#include <aten_mini/dispatch/operator.h>
#include <aten_mini/runtime/plan/words.h>

namespace at::inline mini::runtime::detail {

/// Writes down, as words, what happens while one node runs on Meta. The planner and a Replay both
/// use it, so that their words line up. See Note [Sizes as words].
class Transcript {
 public:
  /// What the planner needs beyond the words. Positions index them.
  struct Notes {
    struct Argument {
      size_t index;
      size_t position;
      size_t count;
    };

    std::vector<size_t> fixed;
    std::vector<std::pair<Tensor, size_t>> tensors;
    /// Those of the last call that are numbers, or lists of numbers.
    std::vector<Argument> numbers;
    /// False if the words leave out something that may vary.
    bool is_complete = true;
  };

  /// Starts another node. It keeps its memory.
  void clear();

  /// Numbers the storages from 0, as they come.
  size_t index_of(const Storage& storage);
  const std::vector<Storage>& storages() const { return storages_; }

  /// Says that this very tensor is the same at all sizes. As an argument it is then one word.
  void know(const Tensor& constant) { constants_.push_back(constant.unsafeGetTensorImpl()); }

  void add_fixed(int64_t word) {
    if (notes != nullptr) notes->fixed.push_back(count_);
    *extend(1) = word;
  }
  void add_tensor(const Tensor& tensor);
  /// A result of the node.
  void add_value(const IValue& value, int64_t shift);
  /// These two are for a structured operator. See Note [Untyped calls].
  void add_arguments(const Operator& op, const void* const* arguments);
  void add_results(const Schema& schema, const void* const* arguments,
                   const UntypedResults& results);

  IntArrayRef words() const { return {memory_.data(), count_}; }

  /// May be null.
  Notes* notes = nullptr;

 private:
  int64_t* extend(size_t count) {
    if (count_ + count > memory_.size()) [[unlikely]] {
      memory_.resize(2 * (count_ + count));
    }
    return memory_.data() + std::exchange(count_, count_ + count);
  }

  void add_geometry(const Tensor& tensor);
  void add_number(const Scalar& number, bool may_vary);
  void add_argument(const SchemaArgument& argument, const void* value, size_t index);
  template <class T>
  const T* present(const SchemaArgument& argument, const void* value);
  template <class T>
  void add_list(const SchemaArgument& argument, const void* value, size_t index);
  template <class T>
  void add_numbers(ArrayRef<T> numbers, size_t index);

  std::vector<int64_t> memory_;
  size_t count_ = 0;
  std::vector<Storage> storages_;
  std::vector<const void*> constants_;
};

}  // namespace at::inline mini::runtime::detail

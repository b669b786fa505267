#pragma once

#include <memory>
#include <vector>

#include <aten_mini/dispatch/operator.h>

#include "tensor_object.h"

namespace at::inline mini::python {

/// The arguments of one call as C++ values, in the form of Note [Untyped calls]. A usual call
/// allocates nothing here and counts no reference.
class Frame {
 public:
  /// A tensor argument, and the Python object that it came from.
  struct Operand {
    PyObject* object;
    /// The handle that the kernel sees.
    const Tensor* tensor;
    bool is_written;
    bool is_optional;
    /// The argument's position in the schema.
    uint8_t index;
  };

  Frame() {}  // NOLINT(modernize-use-equals-default): the slots must stay uninitialised
  Frame(const Frame&) = delete;
  Frame& operator=(const Frame&) = delete;
  ~Frame() { destroy_numbers(); }

  /// Forgets all arguments, to try another overload.
  void clear() {
    destroy_numbers();
    spill_.reset();
    keys_ = {};
    operand_count_ = 0;
    integer_count_ = 0;
  }

  void set_default(size_t index, const void* value) { arguments_[index] = value; }

  template <class T>
    requires std::is_trivially_destructible_v<T>
  void set(size_t index, const T& value) {
    emplace<T>(index, value);
  }

  /// Borrows the tensor in `object`, which must outlive the frame.
  void set_tensor(size_t index, PyObject* object, bool is_written, bool is_optional) {
    operands_[operand_count_++] = {object, nullptr, is_written, is_optional,
                                   static_cast<uint8_t>(index)};
  }

  void set_wrapped_number(size_t index, const Scalar& value);

  /// Notes that `tensor`, an entry of a list argument, came from `object`.
  void add_list_entry(size_t index, PyObject* object, const Tensor& tensor, bool is_written);

  /// Room for an integer list.
  int64_t* allocate_integers(size_t count) {
    if (count > kInlineIntegers - integer_count_) return keep(std::vector<int64_t>(count)).data();
    return integers_ + std::exchange(integer_count_, integer_count_ + count);
  }

  /// Gives `value` the life of the frame.
  template <class T>
  T& keep(T value) {
    auto kept = std::make_shared<T>(std::move(value));
    spill().values.push_back(kept);
    return *kept;
  }

  template <class T>
  void add_key(const T& source) {
    keys_.add(source);
  }

  AT_INLINE void call(const Operator& op, UntypedResults& results) {
    // Converting an argument can run Python code, so only now do the objects' handles stay put.
    for (size_t i = 0; i < operand_count_; ++i) borrow(operands_[i]);
    const Activation activation(this);
    op.call_untyped(keys_, arguments_, results);
  }

  /// After the call: the object that was passed for the tensor argument `index`.
  PyObject* object_at(size_t index) const {
    const Operand* operand = operands_;
    while (operand->index != index) ++operand;
    return operand->object;
  }

  /// After the call: the argument that is this very tensor, or null.
  PyObject* object_of(const Tensor& tensor) const {
    for (size_t i = 0; i < operand_count_; ++i) {
      if (operands_[i].tensor->is_same(tensor)) return operands_[i].object;
    }
    return nullptr;
  }

  /// During the call: all tensor arguments, the entries of lists included.
  std::vector<Operand> operands() const;

  /// During the call: keeps the borrowed tensors alive even if their objects let go of them.
  void retain_operands();

  /// The frame whose kernel runs on this thread and holds the interpreter's lock, or null.
  static Frame*& active() {
    static constinit thread_local Frame* frame = nullptr;
    return frame;
  }

  /// Makes a frame, or none, the active one for a scope.
  class Activation {
   public:
    explicit Activation(Frame* frame) : active_(active()), outer_(std::exchange(active_, frame)) {}
    Activation(const Activation&) = delete;
    Activation& operator=(const Activation&) = delete;
    ~Activation() { active_ = outer_; }

   private:
    Frame*& active_;
    Frame* outer_;
  };

 private:
  static constexpr size_t kInlineIntegers = 32;

  struct alignas(8) Slot {
    std::byte bytes[24];
  };

  /// What the rare calls need beyond the slots.
  struct Spill {
    std::vector<std::shared_ptr<void>> values;
    std::vector<Operand> list_entries;
    std::vector<Tensor> retained;
  };

  template <class T, class... Args>
  T* emplace(size_t index, Args&&... args) {
    static_assert(sizeof(T) <= sizeof(Slot) && alignof(T) <= alignof(Slot));
    T* value = new (&slots_[index]) T(std::forward<Args>(args)...);
    arguments_[index] = value;
    return value;
  }

  /// Puts a handle in the operand's slot that was never counted and is never destroyed.
  void borrow(Operand& operand) {
    TensorBase handle(unwrap(operand.object).unsafeGetTensorImpl());
    keys_.add(handle);
    operand.tensor = operand.is_optional ? &**emplace<std::optional<Tensor>>(
                                               operand.index, std::in_place, std::move(handle))
                                         : emplace<Tensor>(operand.index, std::move(handle));
  }

  void destroy_numbers() {
    for (; number_slots_ != 0; number_slots_ &= number_slots_ - 1) {
      static_cast<const Tensor*>(arguments_[__builtin_ctz(number_slots_)])->~Tensor();
    }
  }

  Spill& spill();

  DispatchKeySet keys_;
  /// One bit for each slot that owns a wrapped number.
  unsigned number_slots_ = 0;
  size_t operand_count_ = 0;
  size_t integer_count_ = 0;
  std::unique_ptr<Spill> spill_;
  const void* arguments_[kMaxArguments];
  Slot slots_[kMaxArguments];
  Operand operands_[kMaxArguments];
  int64_t integers_[kInlineIntegers];
};

}  // namespace at::inline mini::python

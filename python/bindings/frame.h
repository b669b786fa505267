#pragma once

#include <memory>
#include <vector>

#include <aten_mini/dispatch/operator.h>

#include "signature.h"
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
    Tensor* tensor;
    /// The argument's position in the schema.
    uint8_t index;
    bool is_written;
  };

  Frame() {}  // NOLINT(modernize-use-equals-default): the slots must stay uninitialised
  Frame(const Frame&) = delete;
  Frame& operator=(const Frame&) = delete;
  AT_INLINE ~Frame() { destroy_numbers(); }

  /// Starts on an overload, with these values for the arguments that are never set.
  AT_INLINE void reset(const std::array<const void*, kMaxArguments>& defaults) {
    destroy_numbers();
    if (spill_) spill_->list_entries.clear();
    keys_ = {};
    operand_count_ = 0;
    integer_count_ = 0;
    arguments_ = defaults;
  }

  /// Uses a value that outlives the frame.
  void point_to(size_t index, const void* value) { arguments_[index] = value; }

  template <class T>
    requires std::is_trivially_destructible_v<T>
  void set(size_t index, const T& value) {
    emplace<T>(index, value);
  }

  template <class T>
  const T& get(size_t index) const {
    return *static_cast<const T*>(arguments_[index]);
  }

  /// Borrows the tensor in `object`, which must outlive the frame.
  AT_INLINE void set_tensor(const Parameter& parameter, PyObject* object) {
    // The handle was never counted, and is never destroyed.
    Tensor handle(TensorBase(unwrap(object).unsafeGetTensorImpl()));
    keys_.add(handle);
    Tensor* tensor = parameter.is_optional
                         ? &**emplace<std::optional<Tensor>>(parameter.index, std::move(handle))
                         : emplace<Tensor>(parameter.index, std::move(handle));
    operands_[operand_count_++] = {object, tensor, parameter.index, parameter.is_written};
  }

  /// Says that Python code may run before the call, and give the objects other headers.
  void expect_python_code() { may_be_stale_ = true; }

  void set_wrapped_number(size_t index, const Scalar& value);

  /// Notes that `tensor`, an entry of a list argument, came from `object`.
  void add_list_entry(size_t index, PyObject* object, Tensor& tensor, bool is_written);

  /// Room for an integer list.
  AT_INLINE int64_t* allocate_integers(size_t count) {
    if (count > kInlineIntegers - integer_count_) return spill_integers(count);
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
    if (may_be_stale_) borrow_again();
    const Activation activation(this);
    op.call_untyped(keys_, arguments_.data(), results);
  }

  /// The object that was passed for the tensor argument `index`.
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
    std::byte bytes[32];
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

  void borrow_again();

  AT_INLINE void destroy_numbers() {
    for (; number_slots_ != 0; number_slots_ &= number_slots_ - 1) {
      static_cast<const Tensor*>(arguments_[__builtin_ctz(number_slots_)])->~Tensor();
    }
  }

  Spill& spill();
  AT_COLD int64_t* spill_integers(size_t count);

  DispatchKeySet keys_;
  /// One bit for each slot that owns a wrapped number.
  unsigned number_slots_ = 0;
  bool may_be_stale_ = false;
  size_t operand_count_ = 0;
  size_t integer_count_ = 0;
  std::unique_ptr<Spill> spill_;
  std::array<const void*, kMaxArguments> arguments_;
  Slot slots_[kMaxArguments];
  Operand operands_[kMaxArguments];
  int64_t integers_[kInlineIntegers];
};

}  // namespace at::inline mini::python

#pragma once

#include <aten_mini/core/function_ref.h>
#include <aten_mini/dispatch/ivalue.h>
#include <aten_mini/dispatch/operator.h>

// Note [Empty slots]
// A call whose key has no kernel is served by the first of these that applies:
//  1. A composite lowers itself, and what it calls is dispatched in turn.
//  2. A functional or in-place form uses the key's `out=` kernel, after the meta function.
//  3. The key's boxed fallback.
//  4. A kernel for any device, which views and allocations have.
// Otherwise it raises NotImplementedError. An idle Tracer key, with no fallback, is passed over.

namespace at::inline mini {

/// Where a registration stands in the source, for the message about a clash.
struct SourceLocation {
  static constexpr SourceLocation current(const char* file = __builtin_FILE(),
                                          int line = __builtin_LINE()) {
    return {file, line};
  }

  const char* file;
  int line;
};

/// Keeps a kernel or a fallback registered for as long as it lives. It must outlive all calls that
/// use what it registered.
class AT_API Registration {
 public:
  using Clear = void (*)(Operator* op, DispatchKey key);

  /// Claims the slot of `key` in `op`, or the key's fallback if `op` is null.
  Registration(Operator* op, DispatchKey key, Clear clear, SourceLocation where);
  Registration(Registration&& other) noexcept
      : op_(other.op_), clear_(std::exchange(other.clear_, nullptr)), key_(other.key_) {}
  Registration& operator=(Registration&&) = delete;
  ~Registration();

  /// False after a clash in a library that is being loaded, which `load_library` then raises.
  explicit operator bool() const { return clear_ != nullptr; }

 private:
  Operator* op_;
  Clear clear_ = nullptr;
  DispatchKey key_;
};

/// Puts `kernel` in an empty slot of an operator's table, such as `at::ops::add_out`. A slot that
/// is taken is an error that names both sides.
template <class Signature>
[[nodiscard]] Registration register_kernel(TypedOperator<Signature>& op, DispatchKey key,
                                           typename TypedOperator<Signature>::Kernel kernel,
                                           SourceLocation where = SourceLocation::current()) {
  const auto clear = [](Operator* target, DispatchKey slot) {
    static_cast<TypedOperator<Signature>*>(target)->unsafe_set_kernel(slot, nullptr);
  };
  Registration registration(&op, key, clear, where);
  if (registration) op.unsafe_set_kernel(key, kernel);
  return registration;
}

/// Serves any operator. The stack holds just the arguments, and must be left with just the results.
using BoxedFallback = void (*)(const Operator& op, Stack& stack);

/// Gives `key` its one fallback. See Note [Empty slots].
[[nodiscard]] AT_API Registration register_fallback(
    DispatchKey key, BoxedFallback fallback, SourceLocation where = SourceLocation::current());

namespace detail {
/// Null if the key has none.
BoxedFallback fallback_for(DispatchKey key);

/// While one lives, this thread's calls go to `handler`, whatever is registered for the Tracer key.
/// Composites lower themselves first, and what the handler calls is not traced.
class ThreadTracer {
 public:
  /// See Note [Untyped calls].
  using Handler = FunctionRef<void(const Operator&, const void* const*, UntypedResults&)>;

  explicit ThreadTracer(Handler handler);
  ThreadTracer(const ThreadTracer&) = delete;
  ThreadTracer& operator=(const ThreadTracer&) = delete;
  ~ThreadTracer();

  /// The innermost of this thread, or null.
  static const ThreadTracer* current();

  const Handler handler;

 private:
  TracerGuard guard_;
  const ThreadTracer* outer_;
};

}  // namespace detail

}  // namespace at::inline mini

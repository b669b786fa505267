#pragma once

#include <aten_mini/dispatch/dispatch_key.h>

namespace at::inline mini {

/// The first argument of every kernel: for which key it runs, and so how it reaches other
/// operators. A kernel is compiled once for all backends. Under a built-in device's key it calls
/// that device's kernels directly, and never touches the table; under any other it dispatches.
class Backend {
 public:
  constexpr explicit Backend(DispatchKey key) : key_(key) {}

  constexpr DispatchKey key() const { return key_; }

  /// Whether the operators that a kernel calls go through the table.
  constexpr bool dispatches() const {
    return key_ == DispatchKey::PrivateUse1 || key_ == DispatchKey::CustomGenerator ||
           key_ == DispatchKey::Tracer;
  }

  /// Where a factory puts its result if the caller does not say.
  constexpr Device default_device() const {
    return key_ <= DispatchKey::Meta ? static_cast<DeviceType>(key_) : kCPU;
  }

  /// The key for a call whose arguments bring `keys`.
  constexpr DispatchKey key_for(DispatchKeySet keys) const {
    return keys.empty() ? key_ : keys.highest();
  }

  /// The same backend, on which an `out=` tensor is resized without a warning.
  constexpr Backend reusing_outputs() const { return with(kReusesOutputs); }
  constexpr bool reuses_outputs() const { return (flags_ & kReusesOutputs) != 0; }

  /// The same backend, on which an `out=` tensor must have the functional form's dtype.
  constexpr Backend without_output_cast() const { return with(kNoOutputCast); }
  constexpr bool casts_outputs() const { return (flags_ & kNoOutputCast) == 0; }

 private:
  enum Flag : uint8_t { kReusesOutputs = 1, kNoOutputCast = 2 };

  constexpr Backend with(Flag flag) const {
    Backend copy = *this;
    copy.flags_ |= flag;
    return copy;
  }

  DispatchKey key_;
  uint8_t flags_ = 0;
};

namespace detail {

[[noreturn]] AT_API void fail_wrong_backend(const char* name, DispatchKey wanted, DispatchKey got);

/// Raises the reason why the key's device cannot be used, or else NotImplementedError.
[[noreturn]] AT_API void fail_no_kernel(DispatchKey key);

/// The backend of a direct call such as `at::cpu::add`, which refuses arguments that would take a
/// dispatched call elsewhere.
AT_INLINE Backend direct_backend(const char* name, DispatchKey key, DispatchKeySet keys) {
  if (keys.highest() != key && !keys.empty()) fail_wrong_backend(name, key, keys.highest());
  return Backend(key);
}

}  // namespace detail
}  // namespace at::inline mini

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
  constexpr bool is_direct() const {
    return key_ == DispatchKey::CPU || key_ == DispatchKey::CUDA || key_ == DispatchKey::Meta;
  }

  /// Where a factory puts its result if the caller does not say.
  constexpr Device default_device() const {
    return key_ <= DispatchKey::Meta ? static_cast<DeviceType>(key_) : kCPU;
  }

  /// The backend for a step on `device`, in a kernel that crosses devices.
  constexpr Backend on(Device device) const {
    return is_direct() ? Backend(key_of(device.type())) : *this;
  }

 private:
  DispatchKey key_;
};

namespace detail {

[[noreturn]] AT_API void fail_wrong_backend(const char* name, DispatchKey wanted, DispatchKey got);

/// The backend of a direct call such as `at::cpu::add`, which refuses arguments that would take a
/// dispatched call elsewhere.
AT_INLINE Backend direct_backend(const char* name, DispatchKey key, DispatchKeySet keys) {
  if (keys.highest() != key && !keys.empty()) fail_wrong_backend(name, key, keys.highest());
  return Backend(key);
}

}  // namespace detail
}  // namespace at::inline mini

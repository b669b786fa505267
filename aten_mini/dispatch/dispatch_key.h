#pragma once

#include <optional>

#include <aten_mini/core/generator.h>
#include <aten_mini/core/tensor_base.h>

namespace at::inline mini {

/// Selects a kernel of an operator. Of the keys that a call brings, the last one here wins. The
/// keys of devices have the values of their DeviceType.
enum class DispatchKey : uint8_t {
  CPU,
  CUDA,
  PrivateUse1,
  Meta,
  /// Brought by a Generator that is not the library's own.
  CustomGenerator,
  /// Brought by a TracerGuard.
  Tracer,
  /// Never brought by a call: its slot holds a kernel that serves any device.
  Composite,
  /// Brought by an undefined tensor, and never has a kernel.
  Undefined,
};

inline constexpr int kNumDispatchKeys = 8;
static_assert(static_cast<int>(DispatchKey::Meta) == static_cast<int>(DeviceType::Meta));
static_assert(static_cast<int>(DispatchKey::Undefined) == static_cast<int>(DeviceType::Undefined));

AT_API const char* toString(DispatchKey key);

constexpr DispatchKey key_of(DeviceType type) { return static_cast<DispatchKey>(type); }

namespace detail {

template <class T>
inline constexpr bool kBringsKeys =
    std::is_same_v<T, Tensor> || std::is_same_v<T, Device> || std::is_same_v<T, Generator>;
template <class T>
inline constexpr bool kBringsKeys<std::optional<T>> = kBringsKeys<T>;
template <class T>
inline constexpr bool kBringsKeys<ArrayRef<T>> = kBringsKeys<T>;

}  // namespace detail

/// The keys that a call's arguments bring.
class DispatchKeySet {
 public:
  constexpr DispatchKeySet() = default;
  template <class... Arguments>
  AT_INLINE explicit DispatchKeySet(const Arguments&... arguments) {
    (add(arguments), ...);
  }

  constexpr void add(DispatchKey key) { bits_ |= 1U << static_cast<unsigned>(key); }
  constexpr void add(Device device) { add(key_of(device.type())); }
  void add(const TensorBase& tensor) { add(tensor.device()); }
  void add(const Generator& generator) {
    if (generator.is_custom()) add(DispatchKey::CustomGenerator);
  }
  template <class T>
  void add(const std::optional<T>& value) {
    if constexpr (std::is_base_of_v<TensorBase, T>) {
      if (value && value->defined()) add(*value);
    } else {
      if (value) add(*value);
    }
  }
  template <class T>
  void add(ArrayRef<T> values) {
    for (const T& value : values) add(value);
  }

  /// For any argument of a kernel. Tensors, devices and generators bring keys.
  template <class T>
  AT_INLINE void add_if_keyed(const T& argument) {
    if constexpr (detail::kBringsKeys<T>) add(argument);
  }

  constexpr bool has(DispatchKey key) const {
    return ((bits_ >> static_cast<unsigned>(key)) & 1U) != 0;
  }
  constexpr bool empty() const { return bits_ == 0; }
  /// CPU if the set is empty.
  constexpr DispatchKey highest() const {
    return static_cast<DispatchKey>(31 - __builtin_clz(bits_ | 1U));
  }

 private:
  unsigned bits_ = 0;
};

/// While one lives, every call of this thread that goes through the table brings the Tracer key.
/// `TracerGuard(false)` suspends that, for a fallback that calls operators itself.
class AT_API TracerGuard {
 public:
  explicit TracerGuard(bool enabled = true);
  TracerGuard(const TracerGuard&) = delete;
  TracerGuard& operator=(const TracerGuard&) = delete;
  ~TracerGuard();

  /// Programs that never trace do not pay for reading a thread-local.
  static bool is_enabled() { return live_guards_.is_in_use() && read(); }

 private:
  static bool read();

  static detail::UseCount live_guards_;
  bool previous_;
};

}  // namespace at::inline mini

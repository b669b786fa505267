#pragma once

#include <optional>

#include <aten_mini/core/device.h>
#include <aten_mini/core/scalar_type.h>

namespace at::inline mini {

/// Every tensor is strided; the type exists because schemas name it.
enum class Layout : uint8_t { Strided };
inline constexpr Layout kStrided = Layout::Strided;

enum class MemoryFormat : uint8_t { Contiguous, Preserve, ChannelsLast, ChannelsLast3d };

/// The format's name in Python, such as "channels_last".
AT_API const char* toString(MemoryFormat format);

/// What a factory is asked for. Each part may be left open.
class TensorOptions {
 public:
  constexpr TensorOptions() = default;
  constexpr TensorOptions(ScalarType dtype) : bits_(encode(dtype)) {}
  constexpr TensorOptions(Device device) : bits_(encode(device)) {}
  constexpr TensorOptions(DeviceType type) : bits_(encode(Device(type))) {}
  constexpr TensorOptions(Layout layout) : bits_(encode(layout)) {}
  constexpr TensorOptions(std::optional<ScalarType> dtype, std::optional<Layout> layout,
                          std::optional<Device> device, std::optional<bool> pin_memory)
      : bits_(encode(dtype) | encode(layout) | encode(device) | encode(pin_memory)) {}

  /// Each of these returns a copy with one part replaced.
  [[nodiscard]] constexpr TensorOptions dtype(std::optional<ScalarType> dtype) const {
    return with(kDtype, encode(dtype));
  }
  [[nodiscard]] constexpr TensorOptions layout(std::optional<Layout> layout) const {
    return with(kLayout, encode(layout));
  }
  [[nodiscard]] constexpr TensorOptions device(std::optional<Device> device) const {
    return with(kDevice, encode(device));
  }
  [[nodiscard]] constexpr TensorOptions pinned_memory(std::optional<bool> pin_memory) const {
    return with(kPinned, encode(pin_memory));
  }

  /// These options, with their open dtype and device taken from `defaults`.
  [[nodiscard]] constexpr TensorOptions or_else(TensorOptions defaults) const {
    const uint32_t open = (has_dtype() ? 0 : kDtype) | (has_device() ? 0 : kDevice);
    return with(open, defaults.bits_ & open);
  }

  constexpr ScalarType dtype() const {
    return has_dtype() ? static_cast<ScalarType>((bits_ & kDtype) - 1) : kDefaultFloat;
  }
  constexpr Layout layout() const { return kStrided; }
  constexpr Device device() const {
    if (!has_device()) return kCPU;
    return {static_cast<DeviceType>((bits_ >> 8 & 0xff) - 1),
            static_cast<DeviceIndex>(bits_ >> 16)};
  }
  constexpr bool pinned_memory() const { return (bits_ & kPinned) == encode(true); }

  constexpr bool has_dtype() const { return (bits_ & kDtype) != 0; }
  constexpr bool has_device() const { return (bits_ & kDevice) != 0; }
  constexpr std::optional<ScalarType> dtype_opt() const { return if_set(kDtype, dtype()); }
  constexpr std::optional<Layout> layout_opt() const { return if_set(kLayout, layout()); }
  constexpr std::optional<Device> device_opt() const { return if_set(kDevice, device()); }
  constexpr std::optional<bool> pinned_memory_opt() const {
    return if_set(kPinned, pinned_memory());
  }

 private:
  // Fields of one word, each 0 while open. Optionals would be written by the byte and passed by the
  // word, which stalls the CPU at every call.
  static constexpr uint32_t kDtype = 0xff;
  static constexpr uint32_t kDevice = 0xffff << 8;
  static constexpr uint32_t kLayout = 1 << 24;
  static constexpr uint32_t kPinned = 3 << 25;

  static constexpr uint32_t encode(ScalarType dtype) { return static_cast<uint32_t>(dtype) + 1; }
  static constexpr uint32_t encode(Device device) {
    return (static_cast<uint32_t>(device.type()) + 1) << 8 |
           uint32_t{static_cast<uint8_t>(device.index())} << 16;
  }
  static constexpr uint32_t encode(Layout /*layout*/) { return kLayout; }
  static constexpr uint32_t encode(bool pin_memory) { return (pin_memory ? 2U : 1U) << 25; }
  template <class T>
  static constexpr uint32_t encode(std::optional<T> part) {
    return part ? encode(*part) : 0;
  }

  constexpr TensorOptions with(uint32_t field, uint32_t bits) const {
    TensorOptions copy;
    copy.bits_ = (bits_ & ~field) | bits;
    return copy;
  }
  template <class T>
  constexpr std::optional<T> if_set(uint32_t field, T value) const {
    return (bits_ & field) != 0 ? std::optional<T>(value) : std::nullopt;
  }

  uint32_t bits_ = 0;
};

constexpr TensorOptions dtype(ScalarType dtype) { return dtype; }
constexpr TensorOptions device(Device device) { return device; }

}  // namespace at::inline mini

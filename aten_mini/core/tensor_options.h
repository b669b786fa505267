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
  constexpr TensorOptions(ScalarType dtype) : dtype_(dtype) {}
  constexpr TensorOptions(Device device) : device_(device) {}
  constexpr TensorOptions(DeviceType type) : device_(type) {}
  constexpr TensorOptions(Layout layout) : layout_(layout) {}
  constexpr TensorOptions(std::optional<ScalarType> dtype, std::optional<Layout> layout,
                          std::optional<Device> device, std::optional<bool> pin_memory)
      : dtype_(dtype), layout_(layout), device_(device), pin_memory_(pin_memory) {}

  /// Each of these returns a copy with one part replaced.
  [[nodiscard]] constexpr TensorOptions dtype(std::optional<ScalarType> dtype) const {
    return {dtype, layout_, device_, pin_memory_};
  }
  [[nodiscard]] constexpr TensorOptions layout(std::optional<Layout> layout) const {
    return {dtype_, layout, device_, pin_memory_};
  }
  [[nodiscard]] constexpr TensorOptions device(std::optional<Device> device) const {
    return {dtype_, layout_, device, pin_memory_};
  }
  [[nodiscard]] constexpr TensorOptions pinned_memory(std::optional<bool> pin_memory) const {
    return {dtype_, layout_, device_, pin_memory};
  }

  /// These options, with their open dtype and device taken from `defaults`.
  [[nodiscard]] constexpr TensorOptions or_else(TensorOptions defaults) const {
    return {dtype_ ? dtype_ : defaults.dtype_, layout_, device_ ? device_ : defaults.device_,
            pin_memory_};
  }

  constexpr ScalarType dtype() const { return dtype_.value_or(kDefaultFloat); }
  constexpr Layout layout() const { return layout_.value_or(kStrided); }
  constexpr Device device() const { return device_.value_or(Device(kCPU)); }
  constexpr bool pinned_memory() const { return pin_memory_.value_or(false); }

  constexpr bool has_dtype() const { return dtype_.has_value(); }
  constexpr bool has_device() const { return device_.has_value(); }
  constexpr std::optional<ScalarType> dtype_opt() const { return dtype_; }
  constexpr std::optional<Layout> layout_opt() const { return layout_; }
  constexpr std::optional<Device> device_opt() const { return device_; }
  constexpr std::optional<bool> pinned_memory_opt() const { return pin_memory_; }

 private:
  std::optional<ScalarType> dtype_;
  std::optional<Layout> layout_;
  std::optional<Device> device_;
  std::optional<bool> pin_memory_;
};

constexpr TensorOptions dtype(ScalarType dtype) { return dtype; }
constexpr TensorOptions device(Device device) { return device; }

}  // namespace at::inline mini

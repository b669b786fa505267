#pragma once

#include <cstdint>
#include <string_view>

#include <aten_mini/core/macros.h>

namespace at::inline mini {

/// Where a tensor lives. In a call that mixes devices, the later one here takes the call.
enum class DeviceType : uint8_t {
  CPU,
  CUDA,
  PrivateUse1,    ///< For a backend written outside the library.
  Meta,           ///< Shapes without data.
  Undefined = 7,  ///< Only the device of an undefined tensor.
};

inline constexpr DeviceType kCPU = DeviceType::CPU;
inline constexpr DeviceType kCUDA = DeviceType::CUDA;
inline constexpr DeviceType kPrivateUse1 = DeviceType::PrivateUse1;
inline constexpr DeviceType kMeta = DeviceType::Meta;

using DeviceIndex = int8_t;

/// The type's name in a device string, such as "cuda".
AT_API const char* toString(DeviceType type);

/// A device type and an index, where -1 stands for the current device of that type.
class AT_API Device {
 public:
  constexpr Device(DeviceType type, DeviceIndex index = -1) : type_(type), index_(index) {}
  /// Parses "cpu", "cuda:1" and their like.
  explicit Device(std::string_view text);
  Device(const char* text) : Device(std::string_view(text)) {}

  constexpr DeviceType type() const { return type_; }
  constexpr DeviceIndex index() const { return index_; }
  constexpr bool has_index() const { return index_ >= 0; }
  constexpr bool is_cpu() const { return type_ == kCPU; }
  constexpr bool is_cuda() const { return type_ == kCUDA; }
  constexpr bool is_meta() const { return type_ == kMeta; }

  friend constexpr bool operator==(Device a, Device b) {
    return a.type_ == b.type_ && a.index_ == b.index_;
  }

 private:
  DeviceType type_;
  DeviceIndex index_;
};

}  // namespace at::inline mini

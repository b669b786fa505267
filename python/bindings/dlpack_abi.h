#pragma once

#include <cstdint>

// The binary layout that version 1 of the DLPack standard prescribes.

namespace at::inline mini::python::dlpack {

inline constexpr uint32_t kMajorVersion = 1;
inline constexpr uint32_t kMinorVersion = 0;

// NOLINTBEGIN(performance-enum-size): the standard fixes the sizes
enum DeviceKind : int32_t { kHost = 1, kCuda = 2, kCudaPinnedHost = 3 };
enum TypeCode : uint8_t {
  kSigned = 0,
  kUnsigned = 1,
  kIeee = 2,
  kBrainFloat = 4,
  kComplex = 5,
  kBoolean = 6
};
enum Flag : uint64_t { kReadOnly = 1, kCopied = 2 };
// NOLINTEND(performance-enum-size)

struct DataType {
  uint8_t code;
  uint8_t bits;
  uint16_t lanes;

  friend bool operator==(DataType, DataType) = default;
};

struct Array {
  void* data;
  int32_t device_kind;
  int32_t device_index;
  int32_t rank;
  DataType dtype;
  const int64_t* sizes;
  /// In elements. Null stands for a contiguous array.
  const int64_t* strides;
  uint64_t byte_offset;
};

/// What a capsule holds before version 1. A consumer renames the capsule and calls the deleter.
struct Legacy {
  static constexpr const char* kName = "dltensor";
  static constexpr const char* kUsedName = "used_dltensor";

  Array array;
  void* context;
  void (*deleter)(Legacy* self);
};

struct Versioned {
  static constexpr const char* kName = "dltensor_versioned";
  static constexpr const char* kUsedName = "used_dltensor_versioned";

  uint32_t major;
  uint32_t minor;
  void* context;
  void (*deleter)(Versioned* self);
  uint64_t flags;
  Array array;
};

}  // namespace at::inline mini::python::dlpack

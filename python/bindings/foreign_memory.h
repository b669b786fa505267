#pragma once

#include <memory>
#include <string>

#include <aten_mini/Tensor.h>
#include <aten_mini/core/dim_vector.h>

namespace at::inline mini::python {

/// Keeps another library's memory alive. It may be destroyed on any thread.
class ForeignOwner {
 public:
  ForeignOwner() = default;
  ForeignOwner(const ForeignOwner&) = delete;
  ForeignOwner& operator=(const ForeignOwner&) = delete;
  virtual ~ForeignOwner() = default;

  /// Destroys an owner without recursing: a chain of tensors and arrays, each made from the one
  /// before, can be longer than the stack is deep.
  static void release(void* owner);

 private:
  ForeignOwner* next_to_release_ = nullptr;
};

/// Another library's array. One with an obstacle can be copied only from host memory.
struct ForeignArray {
  /// Sets the strides from ones that count elements.
  void set_strides(IntArrayRef strides);

  /// Why no tensor can share this memory; empty if one can.
  std::string obstacle() const;

  /// A tensor over this memory, which must have no obstacle. `owner` may be null.
  Tensor share(std::unique_ptr<ForeignOwner> owner) const;

  /// A new tensor of the same values, whatever the obstacle.
  Tensor copy(ScalarType new_dtype, Device device) const;

  /// Reads one element, which need not be aligned, into `to` in native byte order.
  void read_element(const char* element, void* to) const;

  char* data = nullptr;
  Device place = kCPU;
  ScalarType dtype = ScalarType::Undefined;
  DimVector sizes;
  DimVector byte_strides;
  bool is_read_only = false;
  bool is_byte_swapped = false;
};

}  // namespace at::inline mini::python

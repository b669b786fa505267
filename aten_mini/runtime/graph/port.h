#pragma once

#include <string>
#include <vector>

#include <aten_mini/core/scalar_type.h>

namespace at::inline mini::runtime {

/// An input or output of a model, after nested and keyword arguments are flattened.
struct Port {
  /// A number that varies from run to run, such as a dynamic `int` input, travels as a 0-dim
  /// tensor.
  enum class Kind : uint8_t { Tensor, Number };

  struct Size {
    /// As the file gives it, such as "3", "s0" or "2*s0 + 1".
    std::string text;
    /// The exported range, both ends included. They are equal for a fixed size.
    int64_t min = 0;
    int64_t max = 0;
  };

  std::string name;
  Kind kind = Kind::Tensor;
  ScalarType dtype = ScalarType::Undefined;
  std::vector<Size> sizes;
};

}  // namespace at::inline mini::runtime

#pragma once

#include <optional>

#include <aten_mini/runtime/plan/trace.h>

namespace at::inline mini::runtime::detail {

/// A float32 convolution or matrix product with a constant weight. Dimension 1 of its output is
/// its channels.
struct Layer {
  /// Nothing for any other step.
  static std::optional<Layer> of(Trace& trace, const Step& step);

  bool is_convolution = false;
  Tensor input;
  /// With the channels first.
  Tensor weight;
  /// Undefined, or one for each channel. It may vary from run to run.
  Tensor bias;
  /// Undefined, or a term of the output's shape.
  Tensor residual;
};

/// The transpose of a matrix.
Tensor transposed(const Tensor& matrix);

/// Whether the build has all these operators. A pass leaves alone what it lacks the means for.
bool has_operators(std::initializer_list<std::string_view> names);

}  // namespace at::inline mini::runtime::detail

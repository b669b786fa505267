#pragma once

#include <optional>

#include <aten_mini/runtime/plan/trace.h>

namespace at::inline mini::runtime::detail {

/// A float32 convolution or matrix product whose weight is the same constant in every plan.
/// Dimension 1 of its output is its channels.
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

/// Whether it is a packed operator without an activation, which comes last.
bool has_open_epilogue(const Step& step);

/// `vector`, or a copy without gaps that is kept only for this plan.
Tensor dense_vector(Trace& trace, const Tensor& vector, size_t node);

/// Of all the weights that runs do not write to.
double weight_bytes(const Trace& trace);

/// Whether the build has all these operators. A pass leaves alone what it lacks the means for.
bool has_operators(std::initializer_list<OpId> ids);

}  // namespace at::inline mini::runtime::detail

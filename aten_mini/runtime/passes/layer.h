#pragma once

#include <optional>

#include <aten_mini/runtime/plan/trace.h>

namespace at::inline mini::runtime::detail {

/// A float32 step whose weight is the same constant in every plan, and can be packed.
struct Layer {
  /// Dimension 1 of the output of the first two is their channels.
  enum class Kind : uint8_t { Product, Convolution, Experts, Recurrence };

  /// Nothing for any other step.
  static std::optional<Layer> of(Trace& trace, const Step& step);

  bool is_convolution() const { return kind == Kind::Convolution; }

  Kind kind = Kind::Product;
  Tensor input;
  /// With the channels first, or after the experts.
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

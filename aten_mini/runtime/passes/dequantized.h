#pragma once

#include <aten_mini/runtime/passes/history.h>

namespace at::inline mini::runtime::detail {

/// Floats that the steps before make as (integers - zero point) * scale.
struct Dequantized {
  /// Nothing unless the trace shows that, and all three parts last until the reading.
  static std::optional<Dequantized> of(Trace& trace, const History& history, const Reading& floats);

  /// int8 or uint8, in the shape of the floats.
  Reading integers;
  /// Each is undefined, a CPU tensor of one element, or a view in that shape.
  Reading zero_point = {};
  Reading scale = {};
};

/// The step that makes bytes as clamp(round(floats * factor) + zero point), with numbers for those.
struct Quantized {
  /// For the last of those steps, which is a copy. Nothing else may read what is between them.
  static std::optional<Quantized> of(Trace& trace, const History& history, size_t index);

  Reading floats;
  /// As Note [Narrow weights] has it.
  std::vector<double> rounding;
};

}  // namespace at::inline mini::runtime::detail

#pragma once

#include <optional>

#include <aten_mini/runtime/plan/trace.h>

namespace at::inline mini::runtime::detail {

/// A step whose result goes to one other step and nowhere else, and that step, which gives a result
/// of the same layout.
struct Pair {
  /// `tensor`, which is laid out like `link`, with the geometry of the producer's output.
  Tensor as_produced(const Tensor& tensor) const;

  /// The consumer's operand beside `link`, if it is the binary operator `id` with no factor.
  const Tensor* other_operand(OpId id) const;

  /// Undefined unless `operand` is a number, or a constant like `link` that, broadcast against
  /// `link`, varies only along dimension 1 of the producer's output. Then it is those values.
  Tensor per_channel(const Tensor& operand) const;

  /// Whether this dimension of `link` is dimension 1 of the producer's output.
  bool is_channel_dim(int64_t dim) const;

  Trace& trace;
  const Step& producer;
  const Step& consumer;
  /// The producer's result, as the consumer sees it: all of it, but maybe reshaped or permuted.
  const Tensor& link;
};

/// Offers each pair of floats whose producer is not constant to `fuse`. That may add constant steps
/// to the trace, and return a copy of the producer that does the work of both. The copy gets the
/// consumer's output and place, and can be the producer of a further pair.
void fuse_pairs(Trace& trace, FunctionRef<bool(const Step&)> is_producer,
                FunctionRef<std::optional<Step>(const Pair&)> fuse);

}  // namespace at::inline mini::runtime::detail

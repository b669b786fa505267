#pragma once

#include <optional>

#include <aten_mini/ops/packed/narrow.h>
#include <aten_mini/runtime/plan/trace.h>
#include <aten_mini/runtime/plan/weight_store.h>

// Each pass rewrites a trace into one that computes the same outputs, and can be left out.

namespace at::inline mini::runtime::detail {

/// What some passes need beside the trace.
struct Surroundings {
  const Graph& graph;
  WeightStore& weights;
  /// What the user has asked the weights to be held in.
  std::optional<Format> precision;
};

/// Drops the steps on which no output or state depends, unless they can fail or draw numbers.
void drop_dead_steps(Trace& trace);

/// Lets the readers of a copy read its source, where neither changes afterwards.
void read_through_copies(Trace& trace);

/// Turns a product, a softmax and a product into attention, with the scaling and the masks between.
void fuse_attention(Trace& trace);

/// Lets attention read its operands, repeated heads too, and write its result, without copies.
void attend_in_place(Trace& trace);

/// Makes one product of a batch whose matrices all meet the same weight.
void flatten_batches(Trace& trace);

/// Makes narrow operators of the layers whose weight, and perhaps input, is dequantised for them.
void pack_quantized(Trace& trace, const Surroundings& surroundings);

/// Leaves those constants to the run that would make the model's memory outgrow its weights.
void limit_folding(Trace& trace);

/// Turns convolutions and matrix products with a constant weight into packed operators. See
/// Note [Packed operators].
void pack_weights(Trace& trace, const Surroundings& surroundings);

/// Works a batch norm, or a constant factor or term for each channel, into the packed operator
/// before it. The weights stay as they are, so nothing overflows or rounds that did not before.
void fold_scales(Trace& trace);

/// Makes one packed product of neighbours that have the same input.
void merge_projections(Trace& trace);

/// Works a residual sum and an activation into the packed operator before them.
void fuse_epilogues(Trace& trace);

/// Lets a narrow operator quantise its result.
void fuse_rounding(Trace& trace);

/// Lets a packed convolution do the padding before it, and read through a copy into another layout.
void convolve_in_place(Trace& trace);

/// Makes one step of a run of pointwise ones, with the sums and norms along lines among them.
void fuse_chains(Trace& trace, const Surroundings& surroundings);

/// Makes a result where it would be copied to: in an output, in a state, or in a part of a `cat`.
void write_through_copies(Trace& trace);

/// Lets a step overwrite an input that nothing needs afterwards.
void reuse_buffers(Trace& trace);

/// Gives an output that its impl cannot write in place a temporary and a copy. It is not optional.
void add_temporaries(Trace& trace);

}  // namespace at::inline mini::runtime::detail

#pragma once

#include <cstdint>

// Note [Recurrence]
// A recurrent layer is a linear layer over the whole input, and then `_recur`, which goes through
// the steps of one direction. It takes that layer's result as `gates`, of shape (steps, batch,
// gates). With `batch_sizes` they are instead the rows of one step after another, and each step has
// that many of the first sequences. `weight` is a matrix, or what `_pack_linear` made of one.
// It returns the hidden states of all steps, the last ones, and the last cell states of an LSTM.

namespace at::inline mini {

/// The `kind` of `_recur`.
enum class Recurrence : int64_t {  // NOLINT(performance-enum-size): it is an `int` of a schema
  Lstm,
  Gru,
  Tanh,
  Relu,
};

/// For each unit.
constexpr int64_t gate_count(Recurrence kind) {
  return kind == Recurrence::Lstm ? 4 : kind == Recurrence::Gru ? 3 : 1;
}

}  // namespace at::inline mini

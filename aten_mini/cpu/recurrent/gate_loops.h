#pragma once

#include <aten_mini/cpu/target.h>
#include <aten_mini/ops/recurrent/recurrence.h>

namespace at::inline mini::detail {

/// One step of one sequence. The gates lie one after another, `units` of each.
template <class T>
struct GateRow {
  Recurrence kind;
  int64_t units;
  /// What the input and the hidden state add to the gates. It may overwrite the second.
  const T* of_input;
  T* of_hidden;
  /// Both are updated. Only a GRU reads the first, and only an LSTM has the second.
  T* hidden;
  T* cell;
};

struct GateLoops {
  void (*floats)(const GateRow<float>& row);
  void (*doubles)(const GateRow<double>& row);
};

template <cpu::Target T>
struct GateKernel {
  static const GateLoops loops;
};

}  // namespace at::inline mini::detail

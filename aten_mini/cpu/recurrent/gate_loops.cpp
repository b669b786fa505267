#include <aten_mini/cpu/recurrent/gate_loops.h>
#include <aten_mini/cpu/vec/elementary.h>
#include <aten_mini/cpu/vec/lanes.h>
#include <aten_mini/cpu/vec/math.h>
#include <aten_mini/ops/activation_formulas.h>

// Each function goes over a whole row before the next does. Their chains of dependent operations
// are then short enough for the processor to overlap many.

namespace at::inline mini {
namespace cpu::inline AT_CPU_NAMESPACE {
namespace {

/// out[i] = function(inputs[i]...)
template <class T, class F, class... Inputs>
AT_INLINE void map_row(T* out, int64_t count, F function, const Inputs*... inputs) {
  using V = Vec<T>;
  int64_t i = 0;
  for (; i + V::kLanes <= count; i += V::kLanes) function(V::load(inputs + i)...).store(out + i);
  if (i == count) return;
  const Prefix<T> rest(count - i);
  rest.store(out + i, function(rest.load(inputs + i)...));
}

template <class T>
[[gnu::noinline]] void sigmoid_of_sums(T* out, const T* a, const T* b, int64_t count) {
  map_row(out, count, [](Vec<T> x, Vec<T> y) { return formula::Sigmoid()(x + y); }, a, b);
}

template <class T>
[[gnu::noinline]] void tanh_of(T* out, const T* input, int64_t count) {
  map_row(out, count, [](Vec<T> x) { return tanh(x); }, input);
}

template <class T>
void update(const detail::GateRow<T>& row) {
  using V = Vec<T>;
  const int64_t n = row.units;
  const T* x = row.of_input;
  T* g = row.of_hidden;
  const auto sum = [](V a, V b) { return a + b; };
  switch (row.kind) {
    case Recurrence::Lstm: {  // input, forget, candidate, output
      sigmoid_of_sums(g, g, x, 2 * n);
      sigmoid_of_sums(g + 3 * n, g + 3 * n, x + 3 * n, n);
      T* candidate = g + 2 * n;
      map_row(candidate, n, sum, candidate, x + 2 * n);
      tanh_of(candidate, candidate, n);
      map_row(
          row.cell, n, [](V i, V f, V added, V old) { return f * old + i * added; }, g, g + n,
          candidate, row.cell);
      tanh_of(candidate, row.cell, n);
      return map_row(row.hidden, n, [](V o, V c) { return o * c; }, g + 3 * n, candidate);
    }
    case Recurrence::Gru: {  // reset, update, candidate
      sigmoid_of_sums(g, g, x, 2 * n);
      T* candidate = g + 2 * n;
      map_row(
          candidate, n, [](V r, V h, V input) { return input + r * h; }, g, candidate, x + 2 * n);
      tanh_of(candidate, candidate, n);
      return map_row(
          row.hidden, n, [](V z, V added, V old) { return (old - added) * z + added; }, g + n,
          candidate, row.hidden);
    }
    case Recurrence::Tanh: map_row(g, n, sum, g, x); return tanh_of(row.hidden, g, n);
    case Recurrence::Relu:
      return map_row(
          row.hidden, n, [](V a, V b) { return select(a + b < V(0), V(0), a + b); }, g, x);
  }
}

}  // namespace
}  // namespace cpu::inline AT_CPU_NAMESPACE

template <>
constinit const detail::GateLoops detail::GateKernel<cpu::kTarget>::loops = {cpu::update<float>,
                                                                             cpu::update<double>};

}  // namespace at::inline mini

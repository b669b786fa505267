#include <aten_mini/cpu/epilogue_loops.h>

namespace at::inline mini {
namespace cpu::inline AT_CPU_NAMESPACE {
namespace {

using detail::DepthwiseRow;
using V = Vec<float>;

/// One vector of channels of `Pixels` outputs, of which `count` are kept. Each input is read once
/// for all the outputs that it reaches.
template <int Taps, int Stride, int Pixels, class Lanes>
AT_INLINE void filter_vector(const DepthwiseRow& row, int64_t first, int64_t count, int64_t channel,
                             Lanes lanes) {
  const Epilogue& epilogue = row.epilogue;
  const V bias = epilogue.bias != nullptr ? lanes.load(epilogue.bias + channel) : V(0);
  V sums[Pixels];
  AT_UNROLL for (int i = 0; i < Pixels; ++i) sums[i] = bias;
  const float* const* table = row.table + first * Stride;
  const float* weight = row.weights + channel;
  for (int64_t run = row.runs; run > 0; --run, table += row.table_stride) {
    V weights[Taps];
    AT_UNROLL for (int t = 0; t < Taps; ++t, weight += row.channels) weights[t] = V::load(weight);
    AT_UNROLL for (int column = 0; column < (Pixels - 1) * Stride + Taps; ++column) {
      const V x = lanes.load(table[column] + channel);
      AT_UNROLL for (int t = column % Stride; t < Taps; t += Stride) {
        const int i = (column - t) / Stride;
        if (t <= column && i < Pixels) sums[i] = fma(x, weights[t], sums[i]);
      }
    }
  }
  if (epilogue.addend != nullptr) {
    const float* addend = epilogue.addend + first * epilogue.addend_stride + channel;
    AT_UNROLL for (int i = 0; i < Pixels; ++i) {
      if (i < count) sums[i] = sums[i] + lanes.load(addend + i * epilogue.addend_stride);
    }
  }
  activate_early(sums, epilogue);
  const int64_t stride = epilogue.out_stride;
  float* out = epilogue.out + first * stride + channel;
  AT_UNROLL for (int i = 0; i < Pixels; ++i) {
    if (i < count) lanes.store(out + i * stride, sums[i]);
  }
}

template <int Taps, int Stride>
void filter_row(const DepthwiseRow& row) {
  constexpr int kPixels = detail::kDepthwisePixels;
  for (int64_t first = 0; first < row.pixels; first += kPixels) {
    const int64_t count = row.pixels - first < kPixels ? row.pixels - first : kPixels;
    int64_t channel = 0;
    for (; channel + V::kLanes <= row.channels; channel += V::kLanes) {
      filter_vector<Taps, Stride, kPixels>(row, first, count, channel, AllLanes());
    }
    if (channel < row.channels) {
      const Prefix rest(row.channels - channel);
      filter_vector<Taps, Stride, kPixels>(row, first, count, channel, rest);
    }
    const Epilogue& epilogue = row.epilogue;
    activate_late(epilogue, epilogue.out + first * epilogue.out_stride, count, row.channels);
  }
}

}  // namespace
}  // namespace cpu::inline AT_CPU_NAMESPACE

template <>
constinit const detail::DepthwiseLoops detail::DepthwiseKernel<cpu::kTarget>::loops = {
    cpu::filter_row<1, 1>,
    {{cpu::filter_row<3, 1>, cpu::filter_row<3, 2>},
     {cpu::filter_row<5, 1>, cpu::filter_row<5, 2>},
     {cpu::filter_row<7, 1>, cpu::filter_row<7, 2>}}};

}  // namespace at::inline mini

#include <aten_mini/cpu/convolution/convolution_loops.h>
#include <aten_mini/cpu/product/epilogue_loops.h>

namespace at::inline mini {
namespace cpu::inline AT_CPU_NAMESPACE {
namespace {

using detail::DepthwiseBlock;

constexpr int kPixels = detail::kDepthwisePixels;

/// A few columns of this many channels are taken down all rows, so that each row of the input is
/// still in the first-level cache when it is read again.
constexpr int64_t kChannelsAtOnce = 128;

/// Like `swap_lanes`, for a distance that is known only at run time.
class LaneSwap {
 public:
  using V = Vec<float>;

  AT_INLINE explicit LaneSwap(int64_t distance) {
    AT_UNROLL for (int lane = 0; lane < V::kLanes; ++lane) sources_[lane] = lane;
    sources_ ^= static_cast<int32_t>(distance);
  }

  AT_INLINE V operator()(V x) const {
#ifdef AT_CPU_AVX
    native::Floats swapped;
    asm("vpermps %2, %1, %0" : "=v"(swapped) : "v"(sources_), "v"(x.lanes));
    return swapped;
#else
    if ((sources_[0] & 1) != 0) x = x.swap_lanes<1>();
    return (sources_[0] & 2) != 0 ? x.swap_lanes<2>() : x;
#endif
  }

 private:
  native::Vector<int32_t> sources_ = {};
};

/// One vector of channels of kPixels outputs, of which `count` are kept. Each input is read once
/// for all the outputs that it reaches. In a plane, the outputs are consecutive vectors from
/// `along` on, and all lanes have one weight.
template <int Taps, int Stride, bool IsGrouped, bool IsPlanar = false, class T, class Lanes>
AT_INLINE void filter_vector(const DepthwiseBlock& block, const char* const* table,
                             const EpilogueOf<T>& epilogue, int64_t count, int64_t channel,
                             Lanes lanes, int64_t along = 0) {
  using V = Vec<T>;
  V sums[kPixels];
  AT_UNROLL for (V& sum : sums) sum = V(0);
  const int64_t distances = IsGrouped ? block.group_size : 1;
  const int64_t tap_stride = IsPlanar ? 1 : distances * block.channels;
  for (int64_t distance = 0; distance < distances; ++distance) {
    const int64_t source = channel ^ (distance & -V::kLanes);
    const LaneSwap swap(distance % V::kLanes);
    const T* weight =
        reinterpret_cast<const T*>(block.weights) + distance * block.channels + channel;
    const char* const* pixels = table;
    for (int64_t run = block.runs; run > 0; --run, pixels += block.run_stride) {
      V weights[Taps];
      AT_UNROLL for (int t = 0; t < Taps; ++t, weight += tap_stride) {
        weights[t] = IsPlanar ? V(*weight) : V::load(weight);
      }
      AT_UNROLL for (int column = 0; column < (kPixels - 1) * Stride + Taps; ++column) {
        const auto* pixel = reinterpret_cast<const T*>(pixels[IsPlanar ? 0 : column]);
        V x = lanes.load(pixel + (IsPlanar ? along + column * V::kLanes : source));
        if constexpr (IsGrouped) x = swap(x);
        AT_UNROLL for (int t = column % Stride; t < Taps; t += Stride) {
          const int i = (column - t) / Stride;
          if (t <= column && i < kPixels) sums[i] = fma(x, weights[t], sums[i]);
        }
      }
    }
  }
  apply_channel_operands<kPixels, 1>(sums, epilogue, channel, lanes);
  if (epilogue.addend != nullptr) {
    const T* addend = epilogue.addend + channel;
    AT_UNROLL for (int i = 0; i < kPixels; ++i, addend += epilogue.addend_stride) {
      if (i < count) sums[i] = sums[i] + lanes.load(addend);
    }
  }
  activate_early(sums, epilogue);
  T* out = epilogue.out + channel;
  AT_UNROLL for (int i = 0; i < kPixels; ++i, out += epilogue.out_stride) {
    if (i == count) break;
    lanes.store(out, sums[i]);
  }
}

template <int Taps, int Stride, bool IsGrouped = false, class T = float>
void filter(const DepthwiseBlock& block) {
  using V = Vec<T>;
  const EpilogueOf<T> whole = block.epilogue.as<T>();
  for (int64_t x = 0; x < block.width; x += kPixels) {
    const int64_t count = block.width - x < kPixels ? block.width - x : kPixels;
    for (int64_t first = 0, end = 0; first < block.channels; first = end) {
      end = block.channels - first < kChannelsAtOnce * 3 / 2 ? block.channels
                                                             : first + kChannelsAtOnce;
      for (int64_t y = 0; y < block.height; ++y) {
        const char* const* table = block.table + y * block.row_stride + x * Stride;
        const EpilogueOf<T> epilogue = whole.from(y * block.image_width + x, 0);
        int64_t channel = first;
        for (; channel + V::kLanes <= end; channel += V::kLanes)
          filter_vector<Taps, Stride, IsGrouped>(block, table, epilogue, count, channel,
                                                 AllLanes());
        if (channel < end) {
          const Prefix<T> rest(end - channel);
          filter_vector<Taps, Stride, IsGrouped>(block, table, epilogue, count, channel, rest);
        }
        activate_late(whole, epilogue.out + first, count, end - first);
      }
    }
  }
}

template <class T>
void filter_plane(const DepthwiseBlock& block) {
  static_assert(detail::kPlanarStep % (kPixels * Vec<T>::kLanes) == 0);
  const EpilogueOf<T> whole = block.epilogue.as<T>();
  for (int64_t x = 0; x < block.width; x += kPixels * Vec<T>::kLanes) {
    const EpilogueOf<T> epilogue = {
        .out = whole.out + x, .out_stride = Vec<T>::kLanes, .bias = whole.bias};
    filter_vector<1, 1, false, true>(block, block.table, epilogue, kPixels, 0, AllLanes(), x);
  }
}

}  // namespace
}  // namespace cpu::inline AT_CPU_NAMESPACE

template <>
constinit const detail::DepthwiseLoops detail::DepthwiseKernel<cpu::kTarget>::loops = {
    {cpu::filter<1, 1>, cpu::filter<1, 1, false, double>},
    {cpu::filter_plane<float>, cpu::filter_plane<double>},
    {{cpu::filter<3, 1>, cpu::filter<3, 2>},
     {cpu::filter<5, 1>, cpu::filter<5, 2>},
     {cpu::filter<7, 1>, cpu::filter<7, 2>}},
    cpu::filter<1, 1, true>,
    {cpu::filter<3, 1, true>, cpu::filter<3, 2, true>}};

}  // namespace at::inline mini

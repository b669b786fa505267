#include <aten_mini/cpu/convolution/convolution_loops.h>
#include <aten_mini/cpu/product/epilogue_loops.h>

// Winograd's algorithm is polynomial multiplication by evaluation and interpolation, transposed.
// With P the polynomial whose roots are the finite points, an input's transform at a point p is its
// sum weighted by the coefficients of P / (x - p), and at infinity by those of P. Output i is the
// sum of p^i times the product at p; the last also takes that at infinity. The points are in the
// order 0, +near, -near, (+far, -far,) infinity.

namespace at::inline mini {
namespace cpu::inline AT_CPU_NAMESPACE {
namespace {

using V = Vec<float>;
using Epilogue = EpilogueOf<float>;

constexpr float kNear = detail::kWinogradNear;
constexpr float kFar = detail::kWinogradFar;

AT_INLINE void to_points(V (&points)[4], const V (&d)[4]) {
  points[0] = d[2] - d[0];
  points[1] = d[2] + d[1];
  points[2] = d[2] - d[1];
  points[3] = d[3] - d[1];
}

AT_INLINE void to_points(V (&points)[6], const V (&d)[6]) {
  const V product(kNear * kNear * kFar * kFar);
  const V sum(-kNear * kNear - kFar * kFar);
  const auto pair = [&](int index, float point, float other) AT_INLINE_LAMBDA {
    const V even = fma(V(-other * other), d[2], d[4]);
    const V odd = fma(V(-other * other), d[1], d[3]);
    points[index] = fma(V(point), odd, even);
    points[index + 1] = fma(V(-point), odd, even);
  };
  points[0] = fma(product, d[0], fma(sum, d[2], d[4]));
  pair(1, kNear, kFar);
  pair(3, kFar, kNear);
  points[5] = fma(product, d[1], fma(sum, d[3], d[5]));
}

AT_INLINE void to_outputs(V (&outputs)[2], const V (&m)[4]) {
  outputs[0] = m[0] + (m[1] + m[2]);
  outputs[1] = (m[1] - m[2]) + m[3];
}

AT_INLINE void to_outputs(V (&outputs)[4], const V (&m)[6]) {
  const V near_even = m[1] + m[2];
  const V near_odd = m[1] - m[2];
  const V far_even = m[3] + m[4];
  const V far_odd = m[3] - m[4];
  outputs[0] = m[0] + (near_even + far_even);
  outputs[1] = fma(V(kNear), near_odd, V(kFar) * far_odd);
  outputs[2] = fma(V(kNear * kNear), near_even, V(kFar * kFar) * far_even);
  outputs[3] = fma(V(kNear * kNear * kNear), near_odd, fma(V(kFar * kFar * kFar), far_odd, m[5]));
}

/// The outputs that the inputs alone show to be doubtful, from each pixel's largest magnitudes. The
/// products cannot show it, since large terms may cancel in them.
template <int Side>
AT_INLINE uint32_t doubtful_for(const V (&sizes)[Side + 2][Side + 2]) {
  constexpr int kSize = Side + 2;
  constexpr float kLeastShare = 0x1p-6F;
  V largest(0);
  AT_UNROLL for (int i = 0; i < kSize * kSize; ++i) {
    largest = native::greater(largest.lanes, sizes[i / kSize][i % kSize].lanes);
  }
  const V threshold(largest_lane(largest) * kLeastShare);
  uint64_t zeros = 0;
  AT_UNROLL for (int i = 0; i < kSize * kSize; ++i) {
    const V size = sizes[i / kSize][i % kSize];
    if (any(size >= threshold)) [[likely]]
      continue;
    if (any(size > V(0))) return ~0U;
    zeros |= uint64_t{1} << i;
  }
  zeros &= zeros >> 1 & zeros >> 2;
  zeros &= zeros >> kSize & zeros >> 2 * kSize;
  // Those whose whole window is zero.
  uint32_t outputs = 0;
  for (int y = 0; y < Side; ++y) outputs |= (zeros >> y * kSize & ((1U << Side) - 1)) << y * Side;
  return outputs;
}

template <int Side>
uint32_t transform_input(float* points, int64_t point_stride, const char* const* pixels,
                         int64_t channels) {
  constexpr int kSize = Side + 2;
  V sizes[kSize][kSize];
  AT_UNROLL for (int i = 0; i < kSize * kSize; ++i) sizes[i / kSize][i % kSize] = V(0);
  for (int64_t next = 0; next < channels; next += V::kLanes) {
    // The last vector overlaps the one before it.
    const int64_t channel = next + V::kLanes <= channels ? next : channels - V::kLanes;
    V rows[kSize][kSize];
    V line[kSize];
    AT_UNROLL for (int y = 0; y < kSize; ++y) {
      AT_UNROLL for (int x = 0; x < kSize; ++x) {
        line[x] = V::load(reinterpret_cast<const float*>(pixels[y * kSize + x]) + channel);
        sizes[y][x] = native::greater(abs(line[x]).lanes, sizes[y][x].lanes);
      }
      to_points(rows[y], line);
    }
    float* to = points + channel;
    AT_UNROLL for (int x = 0; x < kSize; ++x) {
      AT_UNROLL for (int y = 0; y < kSize; ++y) line[y] = rows[y][x];
      V column[kSize];
      to_points(column, line);
      AT_UNROLL for (int y = 0; y < kSize; ++y, to += point_stride) column[y].store(to);
    }
  }
  return doubtful_for<Side>(sizes);
}

/// The sums of one tile and one panel, and what tells whether they count. See Note [Winograd].
template <int Side>
class OutputTile {
 public:
  static constexpr int kSize = Side + 2;

  AT_INLINE OutputTile() {
    AT_UNROLL for (int i = 0; i < Side * Side; ++i) loudest_[i / Side][i % Side] = V(0);
  }

  /// Transforms one vector of channels, of which `count` are real.
  AT_INLINE void add_vector(int vector, const float* from, int64_t point_stride, int64_t count,
                            float noise) {
    V columns[kSize][Side];
    V line[kSize];
    V magnitude(0);
    AT_UNROLL for (int x = 0; x < kSize; ++x) {
      AT_UNROLL for (int y = 0; y < kSize; ++y, from += point_stride) line[y] = V::load(from);
      V part = abs(line[0]);
      AT_UNROLL for (int y = 1; y < kSize; ++y) part = part + abs(line[y]);
      magnitude = magnitude + part;
      to_outputs(columns[x], line);
    }
    const Mask<float> is_real = Mask<float>::first(count);
    magnitude = select(is_real, magnitude, V(0));
    largest_ = maximum(largest_, magnitude);
    floors_[vector] = magnitude * V(noise);
    V least = V(__builtin_inff());
    AT_UNROLL for (int y = 0; y < Side; ++y) {
      AT_UNROLL for (int x = 0; x < kSize; ++x) line[x] = columns[x][y];
      V row[Side];
      to_outputs(row, line);
      AT_UNROLL for (int x = 0; x < Side; ++x) {
        if (count < V::kLanes) row[x] = select(is_real, row[x], V(0));
        sums[vector][y][x] = row[x];
        const V size = abs(row[x]);
        least = native::lesser(least.lanes, size.lanes);
        loudest_[y][x] = native::greater(loudest_[y][x].lanes, size.lanes);
      }
    }
    has_noise_ |= any(least < floors_[vector]);
  }

  /// Does the epilogue up to its activation. A bias or a term may bring a sum close to zero that
  /// was not, so it returns a bit for each pixel that is now within the error.
  AT_INLINE uint32_t add_terms(const Epilogue& epilogue, int64_t channels, int64_t height,
                               int64_t width, int64_t image_width) {
    uint32_t pixels = 0;
    for (int64_t channel = 0, vector = 0; channel < channels; channel += V::kLanes, ++vector) {
      const auto lanes = Prefix<float>::up_to(channels - channel);
      V floor = floors_[vector];
      if (epilogue.scale != nullptr) floor = floor * abs(lanes.load(epilogue.scale + channel));
      for (int64_t y = 0; y < height; ++y) {
        V row[Side];
        AT_UNROLL for (int x = 0; x < Side; ++x) row[x] = sums[vector][y][x];
        apply_channel_operands<Side, 1>(row, epilogue, channel, lanes);
        V least = V(__builtin_inff());
        AT_UNROLL for (int x = 0; x < Side; ++x) {
          if (epilogue.addend != nullptr && x < width) {
            row[x] = row[x] + lanes.load(epilogue.addend +
                                         (y * image_width + x) * epilogue.addend_stride + channel);
          }
          sums[vector][y][x] = row[x];
          least = native::lesser(abs(row[x]).lanes, least.lanes);
        }
        if (!any(least < floor)) [[likely]]
          continue;
        for (int x = 0; x < Side; ++x)
          pixels |= uint32_t{any(abs(sums[vector][y][x]) < floor)} << (y * Side + x);
      }
    }
    return pixels;
  }

  /// A bit for each pixel that must be convolved directly, by the sums before `add_terms`.
  AT_INLINE uint32_t doubtful_pixels(int vectors) const {
    // An output is at most 12 times the magnitude, and this leaves it about 13 exact bits.
    constexpr float kLargest = 0x1p123F;
    constexpr float kLeastShare = 0x1p-9F;
    // Near here the transforms round to subnormal numbers.
    constexpr float kSmallest = 0x1p-120F;
    if (any(!(largest_ <= V(kLargest)))) return ~0U;
    const float largest = largest_lane(largest_);
    const V threshold(largest * kLeastShare + (largest > 0 ? kSmallest : 0));
    uint32_t pixels = 0;
    AT_UNROLL for (int i = 0; i < Side * Side; ++i) {
      pixels |= uint32_t{!any(loudest_[i / Side][i % Side] >= threshold)} << i;
    }
    for (int i = 0; has_noise_ && i < vectors * Side * Side; ++i) {
      const int vector = i / (Side * Side);
      const int pixel = i % (Side * Side);
      pixels |= uint32_t{any(abs(sums[vector][pixel / Side][pixel % Side]) < floors_[vector])}
                << pixel;
    }
    return pixels;
  }

  V sums[kPanelVectors][Side][Side];

 private:
  /// For each channel, the error that its sums may have.
  V floors_[kPanelVectors];
  /// Lane by lane over the vectors: the largest sum of each pixel, and the largest magnitude.
  V loudest_[Side][Side];
  V largest_ = V(0);
  bool has_noise_ = false;
};

template <int Side>
uint32_t transform_output(const float* points, int64_t point_stride, int64_t channels, float noise,
                          uint32_t doubtful, int64_t height, int64_t width, int64_t image_width,
                          const Epilogue& epilogue) {
  OutputTile<Side> tile;
  int vectors = 0;
  do {
    const int64_t left = channels - vectors * V::kLanes;
    tile.add_vector(vectors, points + vectors * V::kLanes, point_stride,
                    left < V::kLanes ? left : V::kLanes, noise);
  } while (++vectors * V::kLanes < channels);
  uint32_t inside = 0;
  for (int64_t y = 0; y < height; ++y) inside |= ((1U << width) - 1) << y * Side;
  doubtful |= tile.doubtful_pixels(vectors);
  doubtful |= tile.add_terms(epilogue, channels, height, width, image_width);
  doubtful &= inside;

  for (int64_t y = 0; y < height; ++y) {
    const uint32_t kept = (inside & ~doubtful) >> y * Side;
    const Epilogue row = epilogue.from(y * image_width, 0);
    for (int vector = 0; vector < vectors; ++vector) {
      const int64_t channel = vector * V::kLanes;
      const auto lanes = Prefix<float>::up_to(channels - channel);
      V sums[Side];
      AT_UNROLL for (int x = 0; x < Side; ++x) sums[x] = tile.sums[vector][y][x];
      activate_early(sums, row);
      AT_UNROLL for (int x = 0; x < Side; ++x) {
        if ((kept >> x & 1U) != 0) lanes.store(row.out + x * row.out_stride + channel, sums[x]);
      }
    }
    if (doubtful == 0) {
      activate_late(row, row.out, width, channels);
      continue;
    }
    for (int64_t x = 0; x < width; ++x) {
      if ((kept >> x & 1U) != 0) activate_late(row, row.out + x * row.out_stride, 1, channels);
    }
  }
  return doubtful;
}

}  // namespace
}  // namespace cpu::inline AT_CPU_NAMESPACE

template <>
constinit const detail::AllWinogradLoops detail::WinogradKernel<cpu::kTarget>::loops = {
    {cpu::transform_input<2>, cpu::transform_output<2>},
    {cpu::transform_input<4>, cpu::transform_output<4>}};

}  // namespace at::inline mini

#include <aten_mini/cpu/epilogue_loops.h>

// Winograd's algorithm is polynomial multiplication by evaluation and interpolation, transposed.
// With P the polynomial whose roots are the finite points, an input's transform at a point p is its
// sum weighted by the coefficients of P / (x - p), and at infinity by those of P. Output i is the
// sum of p^i times the product at p; the last also takes that at infinity. The points are in the
// order 0, +near, -near, (+far, -far,) infinity.

namespace at::inline mini {
namespace cpu::inline AT_CPU_NAMESPACE {
namespace {

using V = Vec<float>;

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

template <int Side>
void transform_input(float* points, int64_t point_stride, const float* const* pixels,
                     int64_t channels) {
  constexpr int kSize = Side + 2;
  for (int64_t next = 0; next < channels; next += V::kLanes) {
    // The last vector overlaps the one before it.
    const int64_t channel = next + V::kLanes <= channels ? next : channels - V::kLanes;
    V rows[kSize][kSize];
    V line[kSize];
    AT_UNROLL for (int y = 0; y < kSize; ++y) {
      AT_UNROLL for (int x = 0; x < kSize; ++x) line[x] = V::load(pixels[y * kSize + x] + channel);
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
}

template <int Side>
void transform_output(const float* points, int64_t point_stride, int64_t channels, int64_t height,
                      int64_t width, int64_t image_width, const Epilogue& epilogue) {
  constexpr int kSize = Side + 2;
  for (int64_t channel = 0; channel < channels; channel += V::kLanes) {
    V columns[kSize][Side];
    V line[kSize];
    const float* from = points + channel;
    AT_UNROLL for (int x = 0; x < kSize; ++x) {
      AT_UNROLL for (int y = 0; y < kSize; ++y, from += point_stride) line[y] = V::load(from);
      to_outputs(columns[x], line);
    }
    const auto lanes = Prefix<float>::up_to(channels - channel);
    const V bias = epilogue.bias != nullptr ? lanes.load(epilogue.bias + channel) : V(0);
    AT_UNROLL for (int y = 0; y < Side; ++y) {
      if (y >= height) break;
      AT_UNROLL for (int x = 0; x < kSize; ++x) line[x] = columns[x][y];
      V sums[Side];
      to_outputs(sums, line);
      const Epilogue row = epilogue.from(y * image_width, channel);
      AT_UNROLL for (int x = 0; x < Side; ++x) {
        sums[x] = sums[x] + bias;
        if (row.addend != nullptr && x < width)
          sums[x] = sums[x] + lanes.load(row.addend + x * row.addend_stride);
      }
      activate_early(sums, epilogue);
      AT_UNROLL for (int x = 0; x < Side; ++x) {
        if (x < width) lanes.store(row.out + x * row.out_stride, sums[x]);
      }
    }
  }
  for (int64_t y = 0; y < height; ++y) {
    activate_late(epilogue, epilogue.out + y * image_width * epilogue.out_stride, width, channels);
  }
}

}  // namespace
}  // namespace cpu::inline AT_CPU_NAMESPACE

template <>
constinit const detail::AllWinogradLoops detail::WinogradKernel<cpu::kTarget>::loops = {
    {cpu::transform_input<2>, cpu::transform_output<2>},
    {cpu::transform_input<4>, cpu::transform_output<4>}};

}  // namespace at::inline mini

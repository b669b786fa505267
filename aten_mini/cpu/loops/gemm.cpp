#include <aten_mini/cpu/gemm_loops.h>
#include <aten_mini/cpu/vec/lanes.h>
#include <aten_mini/cpu/vec/math.h>

namespace at::inline mini {
namespace cpu::inline AT_CPU_NAMESPACE {
namespace {

using detail::GemmBlock;
using detail::kGemmRows;

/// Integers are rare, and slow to multiply anyway, so they get few kernels.
template <class T>
constexpr int kVectorsFor = std::is_integral_v<T> ? 1 : kPanelVectors;

template <class T>
constexpr int64_t kPanelWidth = kVectorsFor<T> * Vec<T>::kLanes;

/// From this depth on, a tile's lines of C arrive while it multiplies.
constexpr int64_t kLongDepth = 64;

/// Hides where a pointer came from. GCC would otherwise keep one for each unrolled step, and run
/// out of registers.
template <class T>
AT_INLINE const T* opaque(const T* pointer) {
  asm("" : "+r"(pointer));
  return pointer;
}

/// What a tile prefetches for a later one: `pace` bytes more for each step along the depth.
struct Ahead {
  const char* address;
  int64_t pace;
};

/// One tile of C, of `Rows` rows and `width` columns in `Vectors` vectors, held in registers.
template <class T, int Rows, int Vectors>
void multiply_tile(const GemmBlock<T>& block, const T* a, const T* b, T* c, int64_t width,
                   Ahead ahead) {
  using V = Vec<T>;
  const int64_t b_stride = block.b_stride;
  V sums[Rows * Vectors];
  AT_UNROLL for (int i = 0; i < Rows * Vectors; ++i) sums[i] = V(0);
  // One index that counts up to zero serves all rows.
  const T* ends[Rows];
  AT_UNROLL for (int i = 0; i < Rows; ++i) ends[i] = a + i * block.a_stride + block.k;
  const auto step = [&](int64_t k) AT_INLINE_LAMBDA {
    V row[Vectors];
    AT_UNROLL for (int j = 0; j < Vectors; ++j) row[j] = V::load(b + j * V::kLanes);
    b = opaque(b + b_stride);
    AT_UNROLL for (int i = 0; i < Rows; ++i) {
      const V x(ends[i][k]);
      AT_UNROLL for (int j = 0; j < Vectors; ++j) {
        sums[i * Vectors + j] = fma(x, row[j], sums[i * Vectors + j]);
      }
    }
  };
  int64_t k = -block.k;
  if (std::is_floating_point_v<T> && Rows > kGemmRows / 2 && !block.streams_b) {
    for (; k <= -4; k += 4, ahead.address += 4 * ahead.pace) {
      __builtin_prefetch(ahead.address, 0, 2);
      AT_UNROLL for (int s = 0; s < 4; ++s) step(k + s);
    }
  }
  for (; k < 0; ++k, ahead.address += ahead.pace) {
    __builtin_prefetch(ahead.address, 0, 2);
    step(k);
  }
  if (block.alpha != 1) {
    AT_UNROLL for (int i = 0; i < Rows * Vectors; ++i) sums[i] = sums[i] * V(block.alpha);
  }
  const Prefix<T> last(width - (Vectors - 1) * V::kLanes);
  const int64_t c_stride = block.c_stride;
  if (block.accumulates) add_rows<Rows, Vectors>(sums, c, c_stride, last);
  store_rows<Rows, Vectors>(c, c_stride, sums, last);
}

template <class T, class = std::make_integer_sequence<int, kGemmRows * kVectorsFor<T>>>
struct Tiles;

template <class T, int... I>
struct Tiles<T, std::integer_sequence<int, I...>> {
  static constexpr decltype(&multiply_tile<T, 1, 1>) kBySize[] = {
      multiply_tile<T, I / kVectorsFor<T> + 1, I % kVectorsFor<T> + 1>...};
};

/// Multiplies a strip of rows by all panels. `ahead(c)` says what the next tile prefetches.
template <class T, class F>
AT_INLINE void multiply_strip(const GemmBlock<T>& block, int64_t row, int64_t rows, F ahead) {
  constexpr int64_t kWidth = kPanelWidth<T>;
  const auto* tiles = Tiles<T>::kBySize + (rows - 1) * kVectorsFor<T>;
  const T* a = block.a + row * block.a_stride;
  const T* b = block.b;
  T* c = block.c + row * block.c_stride;
  int64_t left = block.n;
  for (; left >= kWidth; left -= kWidth, b += block.panel_stride, c += kWidth)
    tiles[kVectorsFor<T> - 1](block, a, b, c, kWidth, ahead(c));
  if (left > 0) tiles[(left - 1) / Vec<T>::kLanes](block, a, b, c, left, ahead(c));
}

/// A strip of A stays in the first-level cache while the panels of B stream past it. Meanwhile the
/// operand that comes from memory is prefetched: by each tile a share of the next block of B, or a
/// row of the next strip of A.
template <class T>
void multiply(const GemmBlock<T>& block) {
  constexpr int64_t kWidth = kPanelWidth<T>;
  constexpr int64_t kSize = sizeof(T);
  const int64_t b_pace = block.streams_b ? kWidth / ((block.m + kGemmRows - 1) / kGemmRows) : 0;
  const T* b_row = block.b + block.k * block.b_stride;
  int64_t b_column = 0;
  for (int64_t i = 0, rows = 0; i < block.m; i += rows) {
    // A strip of one or two rows would be slow, so the last two share their rows.
    const int64_t left = block.m - i;
    rows = left <= kGemmRows ? left : left < 2 * kGemmRows ? (left + 1) / 2 : kGemmRows;
    if (block.streams_b) {
      multiply_strip(block, i, rows, [&](const T* /*c*/) AT_INLINE_LAMBDA -> Ahead {
        const T* first = b_row + b_column;
        for (b_column += block.k * b_pace; b_column >= block.n; b_column -= block.n)
          b_row += block.b_stride;
        return {reinterpret_cast<const char*>(first), b_pace * kSize};
      });
    } else if (block.k < kLongDepth) {
      multiply_strip(block, i, rows, [](const T* c) AT_INLINE_LAMBDA -> Ahead {
        return {reinterpret_cast<const char*>(c + 2 * kWidth), 0};
      });
    } else {
      const bool is_one_run = block.a_stride == block.k && block.n <= kWidth;
      int64_t next = i + rows;
      // Rows for which there is no tile get a start, from which the hardware goes on.
      for (int64_t row = (block.n - 1) / kWidth + 1; row < kGemmRows && !is_one_run; ++row)
        prefetch_rows(block.a + (next + row) * block.a_stride, 0, 1);
      multiply_strip(block, i, rows, [&](const T* c) AT_INLINE_LAMBDA -> Ahead {
        if (block.n > kWidth) prefetch_rows(c, block.c_stride, rows);
        if (next == i + rows + kGemmRows) return {reinterpret_cast<const char*>(c), 0};
        return {reinterpret_cast<const char*>(block.a + next++ * block.a_stride),
                is_one_run ? kGemmRows * kSize : kSize};
      });
    }
  }
}

/// The products of each row of A with `Columns` columns of B.
template <class T, int Columns>
void dot_columns(const GemmBlock<T>& block, int64_t j) {
  using V = Vec<T>;
  const T* b = block.b + j * block.b_stride;
  const int64_t k = block.k;
  const int64_t b_stride = block.b_stride;
  for (int64_t i = 0; i < block.m; ++i) {
    const T* a = block.a + i * block.a_stride;
    V sums[Columns];
    AT_UNROLL for (V& sum : sums) sum = V(0);
    const auto add = [&](auto load) AT_INLINE_LAMBDA {
      const V x = load(a);
      AT_UNROLL for (int t = 0; t < Columns; ++t) sums[t] = fma(x, load(b + t * b_stride), sums[t]);
    };
    int64_t p = 0;
    for (; p + V::kLanes <= k; p += V::kLanes) add([p](const T* x) { return V::load(x + p); });
    if (p < k) add([=](const T* x) { return Prefix<T>(k - p).load(x + p); });
    T* c = block.c + i * block.c_stride + j;
    AT_UNROLL for (int t = 0; t < Columns; ++t) {
      const T product = block.alpha * sum_lanes(sums[t]);
      c[t] = block.accumulates ? c[t] + product : product;
    }
  }
}

template <class T>
void multiply_by_dots(const GemmBlock<T>& block) {
  constexpr int kColumns = 4;
  int64_t j = 0;
  for (; j + kColumns <= block.n; j += kColumns) dot_columns<T, kColumns>(block, j);
  for (; j < block.n; ++j) dot_columns<T, 1>(block, j);
}

template <class T>
void pack(T* panels, const T* rows, int64_t stride, int64_t k, int64_t n) {
  using V = Vec<T>;
  constexpr int64_t kWidth = kPanelWidth<T>;
  constexpr int64_t kRowsAhead = 4;
  for (int64_t p = 0; p < k; ++p, rows += stride) {
    T* to = panels + p * kWidth;
    int64_t j = 0;
    for (; j + kWidth <= n; j += kWidth, to += k * kWidth) {
      prefetch_rows(rows + j + kRowsAhead * stride, 0, 1);
      AT_UNROLL for (int64_t t = 0; t < kWidth; t += V::kLanes) V::load(rows + j + t).store(to + t);
    }
    for (; j < n; j += V::kLanes, to += V::kLanes) {
      Prefix<T>::up_to(n - j).load(rows + j).store(to);
    }
  }
}

template <class T>
constexpr detail::GemmLoops<T> kGemmLoops = {multiply<T>, multiply_by_dots<T>, pack<T>,
                                             kPanelWidth<T>, Vec<T>::kLanes};

}  // namespace
}  // namespace cpu::inline AT_CPU_NAMESPACE

template <>
constinit const detail::AllGemmLoops detail::GemmKernel<cpu::kTarget>::loops = {
    cpu::kGemmLoops<float>, cpu::kGemmLoops<double>, cpu::kGemmLoops<uint64_t>};

}  // namespace at::inline mini

#include <aten_mini/cpu/gemm_loops.h>
#include <aten_mini/cpu/vec/lanes.h>
#include <aten_mini/cpu/vec/math.h>

namespace at::inline mini {
namespace cpu::inline AT_CPU_NAMESPACE {
namespace {

using detail::GemmBlock;
using detail::kGemmRows;

/// Six rows of this many vectors take three quarters of the registers.
#ifdef __aarch64__
constexpr int kPanelVectors = 4;
#else
constexpr int kPanelVectors = kTarget == Target::Avx512 ? 4 : 2;
#endif

template <class T>
constexpr int64_t kPanelWidth = kPanelVectors * Vec<T>::kLanes;

/// Calls `body<0>()` to `body<N - 1>()`, so that arrays indexed by them stay in registers.
template <int N, class F>
AT_INLINE void unrolled(F body) {
  [&]<int... I>(std::integer_sequence<int, I...>) AT_INLINE_LAMBDA {
    (body.template operator()<I>(), ...);
  }(std::make_integer_sequence<int, N>());
}

template <class T>
[[gnu::noinline]] void finish_short(T* c, Vec<T> product, int64_t count, bool accumulates) {
  for (int lane = 0; lane < count; ++lane)
    c[lane] = accumulates ? c[lane] + product[lane] : product[lane];
}

/// One tile of C, of `Rows` rows and `width` columns in `Vectors` vectors, held in registers.
template <class T, int Rows, int Vectors>
void multiply_tile(const GemmBlock<T>& block, const T* a, const T* b, T* c, int64_t width) {
  using V = Vec<T>;
  const int64_t a_stride = block.a_stride;
  const int64_t b_stride = block.b_stride;
  V sums[Rows * Vectors];
  unrolled<Rows * Vectors>([&]<int I>() AT_INLINE_LAMBDA { sums[I] = V(0); });
  unrolled<Rows>([&]<int R>() AT_INLINE_LAMBDA { __builtin_prefetch(c + R * block.c_stride, 1); });
  for (const T* end = a + block.k; a != end; ++a, b += b_stride) {
    V row[Vectors];
    unrolled<Vectors>([&]<int J>() AT_INLINE_LAMBDA { row[J] = V::load(b + J * V::kLanes); });
    unrolled<Rows * Vectors>([&]<int I>() AT_INLINE_LAMBDA {
      sums[I] = fma(V(a[I / Vectors * a_stride]), row[I % Vectors], sums[I]);
    });
  }
  const V alpha(block.alpha);
  const bool accumulates = block.accumulates;
  unrolled<Rows * Vectors>([&]<int I>() AT_INLINE_LAMBDA { sums[I] = sums[I] * alpha; });
  const int64_t last = width - (Vectors - 1) * V::kLanes;
  unrolled<Rows * Vectors>([&]<int I>() AT_INLINE_LAMBDA {
    T* target = c + I / Vectors * block.c_stride + I % Vectors * V::kLanes;
    if (I % Vectors == Vectors - 1 && last < V::kLanes) [[unlikely]] {
      finish_short(target, sums[I], last, accumulates);
    } else {
      (accumulates ? V::load(target) + sums[I] : sums[I]).store(target);
    }
  });
}

template <class T, class = std::make_integer_sequence<int, kGemmRows * kPanelVectors>>
struct Tiles;

template <class T, int... I>
struct Tiles<T, std::integer_sequence<int, I...>> {
  static constexpr decltype(&multiply_tile<T, 1, 1>) kBySize[] = {
      multiply_tile<T, I / kPanelVectors + 1, I % kPanelVectors + 1>...};
};

/// A strip of A stays in the first-level cache while the panels of B stream past it.
template <class T>
void multiply(const GemmBlock<T>& block) {
  for (int64_t i = 0; i < block.m; i += kGemmRows) {
    const int64_t rows = block.m - i < kGemmRows ? block.m - i : kGemmRows;
    const T* b = block.b;
    for (int64_t j = 0; j < block.n; j += kPanelWidth<T>, b += block.panel_stride) {
      const int64_t width = block.n - j < kPanelWidth<T> ? block.n - j : kPanelWidth<T>;
      Tiles<T>::kBySize[(rows - 1) * kPanelVectors + (width - 1) / Vec<T>::kLanes](
          block, block.a + i * block.a_stride, b, block.c + i * block.c_stride + j, width);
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
    unrolled<Columns>([&]<int J>() AT_INLINE_LAMBDA { sums[J] = V(0); });
    const auto add = [&](auto load) AT_INLINE_LAMBDA {
      const V x = load(a);
      unrolled<Columns>(
          [&]<int J>() AT_INLINE_LAMBDA { sums[J] = fma(x, load(b + J * b_stride), sums[J]); });
    };
    int64_t p = 0;
    for (; p + V::kLanes <= k; p += V::kLanes) add([p](const T* x) { return V::load(x + p); });
    if (p < k) add([=](const T* x) { return V::load(x + p, k - p, V(0)); });
    T* c = block.c + i * block.c_stride + j;
    unrolled<Columns>([&]<int J>() AT_INLINE_LAMBDA {
      const T product = block.alpha * sum_lanes(sums[J]);
      c[J] = block.accumulates ? c[J] + product : product;
    });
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
  for (int64_t p = 0; p < k; ++p, rows += stride) {
    T* to = panels + p * kWidth;
    int64_t j = 0;
    for (; j + kWidth <= n; j += kWidth, to += k * kWidth) {
      unrolled<kPanelVectors>([&]<int J>() AT_INLINE_LAMBDA {
        V::load(rows + j + J * V::kLanes).store(to + J * V::kLanes);
      });
    }
    for (; j < n; j += V::kLanes, to += V::kLanes) {
      (n - j < V::kLanes ? V::load(rows + j, n - j, V(0)) : V::load(rows + j)).store(to);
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
    cpu::kGemmLoops<float>, cpu::kGemmLoops<double>};

}  // namespace at::inline mini

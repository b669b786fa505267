// Decimation in frequency, in place. See Note [Transforms across lanes].

#include <aten_mini/cpu/spectral/fft_loops.h>
#include <aten_mini/cpu/vec/complex.h>
#include <aten_mini/cpu/vec/lanes.h>

namespace at::inline mini {
namespace cpu::inline AT_CPU_NAMESPACE {
namespace {

template <class T>
struct Fft {
  using V = Vec<T>;
  using Z = ComplexVec<T>;
  using Plan = detail::FftPlan<T>;

  /// Blocks of this many positions pass through all their stages in the first-level cache.
  static constexpr int64_t kCachedLength = (16 << 10) / sizeof(Z);
  static constexpr int64_t kPitch = 2 * V::kLanes;

  static AT_INLINE Z get(const T* buffer, int64_t i) {
    return {V::load(buffer + i * kPitch), V::load(buffer + i * kPitch + V::kLanes)};
  }
  static AT_INLINE void put(T* buffer, int64_t i, Z z) {
    z.re.store(buffer + i * kPitch);
    z.im.store(buffer + i * kPitch + V::kLanes);
  }
  static AT_INLINE Z rotated(Z z, Z root) {
    return {fma(z.re, root.re, z.im * -root.im), fma(z.re, root.im, z.im * root.re)};
  }
  static AT_INLINE Z scaled_add(Z z, T factor, Z sum) {
    return {fma(z.re, V(factor), sum.re), fma(z.im, V(factor), sum.im)};
  }
  static AT_INLINE Z plus_i(Z a, Z b) { return {a.re - b.im, a.im + b.re}; }
  static AT_INLINE Z minus_i(Z a, Z b) { return {a.re + b.im, a.im - b.re}; }

  template <int Radix>
  static AT_INLINE void butterfly(Z (&x)[Radix]) {
    if constexpr (Radix == 2) {
      const Z difference = x[0] - x[1];
      x[0] = x[0] + x[1];
      x[1] = difference;
    } else if constexpr (Radix == 3) {
      const Z sum = x[1] + x[2];
      const Z odd = (x[1] - x[2]) * V(0.86602540378443864676);
      const Z even = scaled_add(sum, -0.5, x[0]);
      x[0] = x[0] + sum;
      x[1] = minus_i(even, odd);
      x[2] = plus_i(even, odd);
    } else if constexpr (Radix == 4) {
      const Z sums[] = {x[0] + x[2], x[1] + x[3]};
      const Z differences[] = {x[0] - x[2], x[1] - x[3]};
      x[0] = sums[0] + sums[1];
      x[1] = minus_i(differences[0], differences[1]);
      x[2] = sums[0] - sums[1];
      x[3] = plus_i(differences[0], differences[1]);
    } else {
      // Of one fifth of a turn, and of two.
      constexpr T kCos[] = {0.30901699437494742410, -0.80901699437494742410};
      constexpr T kSin[] = {0.95105651629515357212, 0.58778525229247312917};
      const Z sums[] = {x[1] + x[4], x[2] + x[3]};
      const Z differences[] = {x[1] - x[4], x[2] - x[3]};
      AT_UNROLL for (int k = 0; k < 2; ++k) {
        const Z even = scaled_add(sums[0], kCos[k], scaled_add(sums[1], kCos[1 - k], x[0]));
        const Z odd =
            scaled_add(differences[0], kSin[k], differences[1] * V(k == 0 ? kSin[1] : -kSin[0]));
        x[1 + k] = minus_i(even, odd);
        x[4 - k] = plus_i(even, odd);
      }
      x[0] = x[0] + (sums[0] + sums[1]);
    }
  }

  /// Splits each of `blocks` into `Radix` of `span` positions. Their roots are `step` apart.
  template <int Radix>
  static void stage(T* x, int64_t blocks, int64_t span, const T* roots, int64_t step) {
    for (; blocks > 0; --blocks, x += Radix * span * kPitch) {
      for (int64_t j = 0; j < span; ++j) {
        Z values[Radix];
        AT_UNROLL for (int k = 0; k < Radix; ++k) values[k] = get(x, j + k * span);
        butterfly<Radix>(values);
        if (j != 0) {
          AT_UNROLL for (int k = 1; k < Radix; ++k) values[k] =
              rotated(values[k], Z::broadcast(roots + 2 * k * j * step));
        }
        AT_UNROLL for (int k = 0; k < Radix; ++k) put(x, j + k * span, values[k]);
      }
    }
  }

  /// The same for any odd radix. Frequencies k and -k share their products.
  static void odd_stage(int64_t radix, T* x, int64_t blocks, int64_t span, const T* roots,
                        int64_t step) {
    const int64_t half = radix / 2;
    Z sums[detail::kLargestRadix / 2];
    Z differences[detail::kLargestRadix / 2];
    for (; blocks > 0; --blocks, x += radix * span * kPitch) {
      for (int64_t j = 0; j < span; ++j) {
        const Z first = get(x, j);
        Z total = first;
        for (int64_t i = 0; i < half; ++i) {
          const Z a = get(x, j + (i + 1) * span);
          const Z b = get(x, j + (radix - 1 - i) * span);
          sums[i] = a + b;
          differences[i] = a - b;
          total = total + sums[i];
        }
        put(x, j, total);
        for (int64_t k = 1; k <= half; ++k) {
          Z even = first;
          Z odd = {V(0), V(0)};
          for (int64_t i = 0, turn = k; i < half; ++i, turn += turn + k < radix ? k : k - radix) {
            const T* root = roots + 2 * turn * span * step;
            even = scaled_add(sums[i], root[0], even);
            odd = scaled_add(differences[i], root[1], odd);
          }
          put(x, j + k * span, rotated(plus_i(even, odd), Z::broadcast(roots + 2 * k * j * step)));
          put(x, j + (radix - k) * span,
              rotated(minus_i(even, odd), Z::broadcast(roots + 2 * (radix - k) * j * step)));
        }
      }
    }
  }

  static void run_stages(T* x, int64_t length, const int* radices, const T* roots, int64_t step) {
    for (int64_t blocks = 1; length > 1; ++radices) {
      const int radix = *radices;
      const bool is_cached = length <= kCachedLength;
      length /= radix;
      switch (radix) {
        case 2: stage<2>(x, blocks, length, roots, step); break;
        case 3: stage<3>(x, blocks, length, roots, step); break;
        case 4: stage<4>(x, blocks, length, roots, step); break;
        case 5: stage<5>(x, blocks, length, roots, step); break;
        default: odd_stage(radix, x, blocks, length, roots, step);
      }
      blocks *= radix;
      step *= radix;
      if (is_cached) continue;
      for (int i = 0; i < radix; ++i)
        run_stages(x + i * length * kPitch, length, radices + 1, roots, step);
      return;
    }
  }

  static void transform(T* buffer, const Plan& plan) {
    run_stages(buffer, plan.length, plan.radices, plan.roots, plan.root_step);
  }

  static void sort(T* to, const T* from, const Plan& given) {
    const Plan plan = given;  // which no store can alias
    for (int64_t k = 0; k < plan.length; ++k) put(to, k, get(from, plan.places[k]) * V(plan.scale));
  }

  /// The transforms of the even and of the odd samples are the symmetric and the antisymmetric part
  /// of the one that was made.
  static void sort_real(T* to, const T* from, const Plan& given, int64_t count) {
    const Plan plan = given;
    const int64_t half = plan.length;
    const Z first = get(from, 0) * V(plan.scale);
    put(to, 0, {first.re + first.im, V(0)});
    put(to, half, {first.re - first.im, V(0)});
    const V factor(plan.scale / 2);
    for (int64_t k = 1; 2 * k <= half; ++k) {
      const Z a = get(from, plan.places[k]) * factor;
      const Z b = get(from, plan.places[half - k]) * factor;
      const Z even = {a.re + b.re, a.im - b.im};
      const Z odd = rotated({a.im + b.im, b.re - a.re}, Z::broadcast(plan.roots + 2 * k));
      put(to, k, even + odd);
      put(to, half - k, {even.re - odd.re, odd.im - even.im});
    }
    for (int64_t k = half + 1; k < count; ++k) put(to, k, get(to, 2 * half - k).conjugate());
  }

  static void prepare_real(T* buffer, const Plan& given) {
    const Plan plan = given;
    const int64_t half = plan.length;
    const V first = get(buffer, 0).re;
    const V last = get(buffer, half).re;
    put(buffer, 0, {first + last, first - last});
    for (int64_t k = 1; 2 * k <= half; ++k) {
      const Z a = get(buffer, k);
      const Z b = get(buffer, half - k).conjugate();
      const Z odd = rotated(a - b, Z::broadcast(plan.roots + 2 * k).conjugate());
      put(buffer, k, plus_i(a + b, odd));
      put(buffer, half - k, minus_i(a + b, odd).conjugate());
    }
  }

  static void load_neighbours(T* buffer, char* lines, int64_t step, int64_t count) {
    for (int64_t i = 0; i < count; ++i)
      put(buffer, i, Z::load(reinterpret_cast<T*>(lines + i * step)));
  }

  static void store_neighbours(T* buffer, char* lines, int64_t step, int64_t count) {
    for (int64_t i = 0; i < count; ++i)
      get(buffer, i).store(reinterpret_cast<T*>(lines + i * step));
  }

  static constexpr detail::FftLoops<T> kLoops = {
      transform, sort, sort_real, prepare_real, load_neighbours, store_neighbours, V::kLanes};
};

}  // namespace
}  // namespace cpu::inline AT_CPU_NAMESPACE

template <>
template <>
constinit const detail::FftLoops<float> detail::FftKernels<float>::For<cpu::kTarget>::loops =
    cpu::Fft<float>::kLoops;
template <>
template <>
constinit const detail::FftLoops<double> detail::FftKernels<double>::For<cpu::kTarget>::loops =
    cpu::Fft<double>::kLoops;

}  // namespace at::inline mini

#include <aten_mini/cpu/random/random_loops.h>
#include <aten_mini/cpu/vec/elementary.h>
#include <aten_mini/ops/random_formulas.h>

namespace at::inline mini {
namespace cpu::inline AT_CPU_NAMESPACE {
namespace {

using Wide = native::Vector<uint64_t>;
using Words = native::Vector<uint32_t>;
using Ints = native::Vector<int32_t>;

constexpr int kWideLanes = kVectorBytes / 8;
constexpr int kLanes = Floats::kLanes;

/// The products of the low halves of the lanes. GCC would multiply all 64 bits.
AT_INLINE Wide multiply_low_halves(Wide a, Wide b) {
#if defined(AT_CPU_AVX)
  asm("vpmuludq %2, %1, %0" : "=v"(a) : "v"(a), "v"(b));
#elif defined(__x86_64__)
  asm("pmuludq %1, %0" : "+x"(a) : "x"(b));
#elif defined(__aarch64__)
  using Halves = native::Vector<uint32_t, 2>;
  asm("umull %0.2d, %1.2s, %2.2s"
      : "=w"(a)
      : "w"(__builtin_convertvector(a, Halves)), "w"(__builtin_convertvector(b, Halves)));
#else
  a = (a & UINT32_MAX) * (b & UINT32_MAX);
#endif
  return a;
}

// These shuffles stay inside 128-bit groups, where they are cheapest. `Part` is 0 or 1.

/// Alternates between the first or second halves of each group of `a` and `b`.
template <size_t Part, class V, size_t... I>
AT_INLINE V interleave(V a, V b, std::index_sequence<I...>) {
  constexpr size_t kGroup = 16 / sizeof(a[0]);
  return __builtin_shufflevector(
      a, b, (I / kGroup * kGroup + Part * kGroup / 2 + I % kGroup / 2 + I % 2 * sizeof...(I))...);
}

/// The even or odd words of each group of `a`, and then of `b`. `interleave` undoes it.
template <size_t Part, size_t... I>
AT_INLINE Words every_other(Words a, Words b, std::index_sequence<I...>) {
  return __builtin_shufflevector(a, b, (I / 4 * 4 + I % 2 * 2 + Part + I % 4 / 2 * kLanes)...);
}

/// Philox on one block a lane. Each word sits in the low half of its lane, and what collects in the
/// high half is never read.
struct Blocks {
  /// Lanes get their blocks in the order that `store` turns into a run.
  template <size_t... I>
  static AT_INLINE Blocks starting_at(uint64_t first, std::index_sequence<I...>) {
    const Wide counters = Wide{(I / 2 + I % 2 * kWideLanes / 2)...} + first;
    return {counters, counters >> 32, Wide{}, Wide{}};
  }

  AT_INLINE void round(Wide key0, Wide key1) {
    const Wide first = multiply_low_halves(x0, Wide{} + Philox::kMultiplier0);
    const Wide second = multiply_low_halves(x2, Wide{} + Philox::kMultiplier1);
    *this = {(second >> 32) ^ x1 ^ key0, second, (first >> 32) ^ x3 ^ key1, first};
  }

  AT_INLINE void store(uint32_t* words) const {
    const Wide front = (x0 & UINT32_MAX) | (x1 << 32);
    const Wide back = (x2 & UINT32_MAX) | (x3 << 32);
    native::store(words, interleave<0>(front, back, std::make_index_sequence<kWideLanes>()));
    native::store(words + kLanes,
                  interleave<1>(front, back, std::make_index_sequence<kWideLanes>()));
  }

  Wide x0, x1, x2, x3;
};

void philox(uint32_t* words, Philox stream, int64_t count) {
  Wide keys[Philox::kRounds][2];
  for (uint64_t round = 0; round < Philox::kRounds; ++round) {
    keys[round][0] = Wide{} + (stream.seed + round * Philox::kKeyStep0);
    keys[round][1] = Wide{} + ((stream.seed >> 32) + round * Philox::kKeyStep1);
  }
  constexpr std::make_index_sequence<kWideLanes> kAll;
  // Two sets at a time hide the latency of the multiplications.
  const int64_t padded = (count + detail::kRandomWordStep - 1) & -detail::kRandomWordStep;
  for (int64_t i = 0; i < padded; i += 4 * kLanes) {
    Blocks a = Blocks::starting_at(stream.offset + i / 4, kAll);
    Blocks b = Blocks::starting_at(stream.offset + i / 4 + kWideLanes, kAll);
#pragma GCC unroll 10
    for (const auto& key : keys) {
      a.round(key[0], key[1]);
      b.round(key[0], key[1]);
    }
    a.store(words + i);
    b.store(words + i + 2 * kLanes);
  }
}

AT_INLINE Floats to_floats(Ints values) { return __builtin_convertvector(values, native::Floats); }

/// The square root of -2 ln u, for a normal float u up to 1. With u = 2^e m and m within a factor
/// of the root of 2 from 1, ln m is 2 atanh s for s = (m - 1) / (m + 1).
AT_INLINE Floats radius(Floats u) {
  const Ints exponent = (Ints(u.lanes) - 0x3f3504f3) >> 23;
  const Floats m = native::Floats(Ints(u.lanes) - Ints(Words(exponent) << 23));
  const Floats s = (m - Floats(1)) / (m + Floats(1));
  const Floats of_m = s * polynomial(s * s, -4.0F, -4.0F / 3, -4.0F / 5, -4.0F / 7, -4.0F / 9);
  return sqrt_aside(fma(to_floats(exponent), Floats(-2 * 0.69314718055994531), of_m));
}

float normal(float* values, const uint32_t* words, const float* mean, const float* std,
             int64_t count) {
  Floats invalid(0);
  const auto store = [&](int64_t i, Words standard) AT_INLINE_LAMBDA {
    const Floats deviation = Floats::load(std + i);
    invalid = select(deviation >= Floats(0), invalid, deviation);
    fma(Floats(native::Floats(standard)), deviation, Floats::load(mean + i)).store(values + i);
  };
  constexpr std::make_index_sequence<kLanes> kAll;
  for (int64_t i = 0; i < count; i += 2 * kLanes) {
    const auto front = native::load<Words>(words + i);
    const auto back = native::load<Words>(words + i + kLanes);
    const Floats bits = to_floats(Ints(every_other<0>(front, back, kAll) >> 1));
    const Floats r = radius(bits * Floats(0x1p-31) + Floats(0x1p-32));

    // The angle is a number of quarter turns, and a rest of at most an eighth of a turn.
    const Words turn = every_other<1>(front, back, kAll) & ~0xffU;
    const Words quarters = (turn + (1U << 29)) >> 30;
    const Floats x = to_floats(Ints(turn - (quarters << 30))) * Floats(6.283185307179586 * 0x1p-32);
    const Floats x2 = x * x;
    const Floats sine =
        x * polynomial(x2, 1.0F, -1.0F / 6, 1.0F / 120, -1.0F / 5040, 1.0F / 362880);
    const Floats cosine = polynomial(x2, 1.0F, -1.0F / 2, 1.0F / 24, -1.0F / 720, 1.0F / 40320);
    const Mask<float> is_odd = {Ints(quarters << 31) >> 31};
    const auto signed_by = [r](Floats value, Words half_turns) {
      return Words((r * value).lanes) ^ (half_turns >> 1 << 31);
    };
    const Words first = signed_by(select(is_odd, sine, cosine), quarters + 1);
    const Words second = signed_by(select(is_odd, cosine, sine), quarters);
    store(i, interleave<0>(first, second, kAll));
    store(i + kLanes, interleave<1>(first, second, kAll));
  }
  for (int lane = 0; lane < kLanes; ++lane) {
    if (invalid[lane] != 0) return invalid[lane];
  }
  return 0;
}

template <class T>
void reshape(T* values, int64_t count, distribution::Shape shape) {
  using V = Vec<T>;
  for (int64_t i = 0; i < count; i += V::kLanes) {
    const V draws =
        count - i < V::kLanes ? V::load(values + i, count - i, V(0.5)) : V::load(values + i);
    formula::shaped(draws, shape).store(values + i);
  }
}

}  // namespace
}  // namespace cpu::inline AT_CPU_NAMESPACE

template <>
constinit const detail::RandomLoops detail::RandomKernel<cpu::kTarget>::loops = {
    cpu::philox, cpu::normal, cpu::reshape<float>, cpu::reshape<double>};

}  // namespace at::inline mini

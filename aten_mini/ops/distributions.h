#pragma once

#include <aten_mini/core/scalar_type.h>

// The distributions, generic over the source of their bits. Each is a function of `kWords` random
// 32-bit words, which every backend applies to Philox's, and a call with any engine of <random>
// whose results fill 32 or 64 bits:
//
//     std::mt19937_64 engine;
//     const float x = at::distribution::Normal<float>(0, 2)(engine);
//
// Their constructors make the same checks as the operators, by the same functions.

#ifdef __CUDACC__
#define AT_MATH(name) ::name
#else
#define AT_MATH(name) __builtin_##name
#endif

namespace at::inline mini::distribution {

AT_API void check_deviation(double std);
AT_API void check_probability(double p);
/// Both ends and their distance must be finite in `dtype`.
AT_API void check_interval(double from, double to, ScalarType dtype);
/// There must be an integer from `low` up to `high`, and `dtype` must hold each one exactly.
AT_API void check_integers(int64_t low, int64_t high, ScalarType dtype);

/// The largest value of `dtype` below `to`, or `from` if there is none above that.
AT_API double largest_below(double to, double from, ScalarType dtype);

/// Draws `count` words. A 64-bit result gives two, the low one first.
template <class Engine>
void draw_words(Engine& engine, uint32_t* words, int64_t count) {
  constexpr bool kIsWide = Engine::max() == UINT64_MAX;
  static_assert(Engine::min() == 0 && (kIsWide || Engine::max() == UINT32_MAX),
                "the engine must give 32 or 64 random bits; see std::independent_bits_engine");
  for (int64_t i = 0; i < count;) {
    const uint64_t bits = engine();
    words[i++] = static_cast<uint32_t>(bits);
    if (kIsWide && i < count) words[i++] = static_cast<uint32_t>(bits >> 32);
  }
}

AT_HOST_DEVICE uint64_t join(const uint32_t* words) { return uint64_t{words[1]} << 32 | words[0]; }

/// Uniform on [0, 1), from one word for a float and two for a double.
template <class T>
AT_HOST_DEVICE T unit_interval(const uint32_t* words) {
  if constexpr (std::is_same_v<T, float>) {
    return static_cast<float>(static_cast<int32_t>(words[0] >> 8)) * 0x1p-24F;
  } else {
    return static_cast<double>(static_cast<int64_t>(join(words) >> 11)) * 0x1p-53;
  }
}

/// Adds the call with an engine to a distribution.
template <class Derived>
struct Drawable {
  template <class Engine>
  auto operator()(Engine& engine) const {
    uint32_t words[Derived::kWords];
    draw_words(engine, words, Derived::kWords);
    return static_cast<const Derived&>(*this).from_words(words);
  }
};

/// Uniform on [from, to), for float or double. The result stays below `to` when it is rounded to
/// `dtype`.
template <class T>
class Uniform : public Drawable<Uniform<T>> {
 public:
  static constexpr int kWords = sizeof(T) / 4;

  Uniform(double from, double to, ScalarType dtype = dtype_of<T>) {
    check_interval(from, to, dtype);
    from_ = static_cast<T>(from);
    width_ = static_cast<T>(to - from);
    largest_ = static_cast<T>(largest_below(to, from, dtype));
  }

  AT_HOST_DEVICE T from_words(const uint32_t* words) const {
    const T value = from_ + width_ * unit_interval<T>(words);
    return value < largest_ ? value : largest_;
  }

 private:
  T from_;
  T width_;
  T largest_;
};

/// For float or double, by the Box-Muller transform. Its words give two independent values; a
/// tensor uses both, and a call with an engine the first.
template <class T>
class Normal : public Drawable<Normal<T>> {
 public:
  static constexpr int kWords = 2 * sizeof(T) / 4;

  Normal(double mean, double std) : mean_(static_cast<T>(mean)), std_(static_cast<T>(std)) {
    check_deviation(std);
  }

  /// Two values of mean 0 and deviation 1.
  static AT_HOST_DEVICE void standard_pair(const uint32_t* words, T& first, T& second) {
    if constexpr (std::is_same_v<T, float>) {
      // All 31 bits go into the radius, for the sake of the tails.
      const float above_zero = static_cast<float>(words[0] >> 1) * 0x1p-31F + 0x1p-32F;
      const float radius = AT_MATH(sqrtf)(-2 * AT_MATH(logf)(above_zero));
      const float angle = 6.2831853F * unit_interval<float>(words + 1);
      first = radius * AT_MATH(cosf)(angle);
      second = radius * AT_MATH(sinf)(angle);
    } else {
      const double radius = AT_MATH(sqrt)(-2 * AT_MATH(log)(1 - unit_interval<double>(words)));
      const double angle = 6.283185307179586 * unit_interval<double>(words + 2);
      first = radius * AT_MATH(cos)(angle);
      second = radius * AT_MATH(sin)(angle);
    }
  }

  AT_HOST_DEVICE T from_words(const uint32_t* words) const {
    T first;
    T second;
    standard_pair(words, first, second);
    return mean_ + std_ * first;
  }

 private:
  T mean_;
  T std_;
};

/// True with probability p.
class Bernoulli : public Drawable<Bernoulli> {
 public:
  static constexpr int kWords = 2;

  explicit Bernoulli(double p) : p_(p) { check_probability(p); }

  static AT_HOST_DEVICE bool trial(const uint32_t* words, double p) {
    return unit_interval<double>(words) < p;
  }
  AT_HOST_DEVICE bool from_words(const uint32_t* words) const { return trial(words, p_); }

 private:
  double p_;
};

/// Uniform on the integers from `low` up to `high`. With 128 bits for each, no value is likelier
/// than another by more than a part in 2^64.
class UniformInteger : public Drawable<UniformInteger> {
 public:
  static constexpr int kWords = 4;

  UniformInteger(int64_t low, int64_t high, ScalarType dtype = kLong)
      : low_(static_cast<uint64_t>(low)), count_(static_cast<uint64_t>(high) - low_) {
    check_integers(low, high, dtype);
  }

  /// The whole part of `count` times the fraction that the words spell.
  static AT_HOST_DEVICE uint64_t below(const uint32_t* words, uint64_t count) {
    using Wide = unsigned __int128;
    return static_cast<uint64_t>(
        (Wide{join(words + 2)} * count + (Wide{join(words)} * count >> 64)) >> 64);
  }
  AT_HOST_DEVICE int64_t from_words(const uint32_t* words) const {
    return static_cast<int64_t>(low_ + below(words, count_));
  }

 private:
  uint64_t low_;
  uint64_t count_;
};

}  // namespace at::inline mini::distribution

#undef AT_MATH

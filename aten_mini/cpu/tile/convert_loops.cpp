#include <utility>

#include <aten_mini/cpu/loop_tables.h>
#include <aten_mini/cpu/vec/vec.h>

namespace at::inline mini {
namespace {

using detail::ConvertLoop;
using detail::ConvertLoops;

/// Simple enough for the compiler to vectorise, which it does better across widths than the vector
/// extensions do.
template <class To, class From>
void convert_run(void* __restrict to, const void* __restrict from, int64_t count) {
  for (int64_t i = 0; i < count; ++i) {
    if constexpr (std::is_same_v<From, bool>) {  // foreign memory may hold any byte in a bool
      static_cast<To*>(to)[i] = static_cast<const uint8_t*>(from)[i] != 0 ? 1 : 0;
    } else {
      static_cast<To*>(to)[i] = convert<To>(static_cast<const From*>(from)[i]);
    }
  }
}

#ifdef AT_CPU_HAS_HALF_AND_LOOKUP

namespace native = cpu::native;
using Floats = cpu::Vec<float>;

template <>
void convert_run<float, Half>(void* __restrict to, const void* __restrict from, int64_t count) {
  auto* floats = static_cast<float*>(to);
  const auto* halves = static_cast<const Half*>(from);
  int64_t i = 0;
  for (; i + Floats::kLanes <= count; i += Floats::kLanes) {
    Floats(native::widen_halves(native::load<native::Halves>(halves + i))).store(floats + i);
  }
  if (i == count) return;
  const auto last = native::load_ends(halves + i, (count - i) * sizeof(Half));
  Floats(native::widen_halves(native::load<native::Halves>(&last)))
      .store_tail(floats + i, count - i);
}

template <>
void convert_run<Half, float>(void* __restrict to, const void* __restrict from, int64_t count) {
  auto* halves = static_cast<Half*>(to);
  const auto* floats = static_cast<const float*>(from);
  int64_t i = 0;
  for (; i + Floats::kLanes <= count; i += Floats::kLanes) {
    native::store(halves + i, native::narrow_to_halves(Floats::load(floats + i).lanes));
  }
  if (i == count) return;
  native::Words<> last = {};
  native::store(&last, native::narrow_to_halves(Floats::load_tail(floats + i, count - i).lanes));
  native::store_ends(halves + i, last, (count - i) * sizeof(Half));
}

#endif

#ifdef AT_CPU_TARGET_AVX2

/// AVX2 converts no 64-bit integers. One of up to 51 bits is exact as the fraction of a double.
template <class To>
void convert_longs(To* __restrict to, const int64_t* __restrict from, int64_t count) {
  constexpr int64_t kAtOnce = 64;
  constexpr double kOrigin = 0x1.8p52;
  int64_t i = 0;
  for (; i + kAtOnce <= count; i += kAtOnce) {
    uint64_t all_bits = 0;
    for (int64_t j = i; j < i + kAtOnce; ++j) {
      const auto bits = static_cast<uint64_t>(from[j]);
      all_bits |= bits + (uint64_t{1} << 51);
      to[j] = static_cast<To>(
          __builtin_bit_cast(double, bits + __builtin_bit_cast(uint64_t, kOrigin)) - kOrigin);
    }
    if (all_bits >> 52 != 0) break;
  }
  for (; i < count; ++i) to[i] = static_cast<To>(from[i]);
}

template <>
void convert_run<float, int64_t>(void* __restrict to, const void* __restrict from, int64_t count) {
  convert_longs(static_cast<float*>(to), static_cast<const int64_t*>(from), count);
}

template <>
void convert_run<double, int64_t>(void* __restrict to, const void* __restrict from, int64_t count) {
  convert_longs(static_cast<double*>(to), static_cast<const int64_t*>(from), count);
}

#endif

/// Pairs that give the same bits share a loop.
template <class To, class From>
consteval ConvertLoop loop_for() {
  if constexpr (std::is_same_v<To, From>) {
    return nullptr;
  } else if constexpr (is_complex_v<To> || is_complex_v<From>) {
    using Other = std::conditional_t<is_complex_v<To>, From, To>;
    if constexpr (is_complex_v<Other> || std::is_floating_point_v<Other> ||
                  std::is_same_v<To, bool>) {
      return convert_run<To, From>;
    }
    return nullptr;
  } else if constexpr (std::is_class_v<To> || std::is_class_v<From>) {
    if constexpr (std::is_same_v<To, float> || std::is_same_v<From, float>) {
      return convert_run<To, From>;
    }
    return nullptr;
  } else if constexpr (std::is_same_v<To, int8_t>) {
    return loop_for<uint8_t, From>();
  } else if constexpr (std::is_same_v<From, int8_t> && sizeof(To) == 1) {
    return loop_for<To, uint8_t>();
  } else {
    return convert_run<To, From>;
  }
}

template <class To, class... From>
consteval void add_loops_to(ConvertLoops& loops) {
  auto& row = loops.to_from[static_cast<int>(dtype_of<To>)];
  ((row[static_cast<int>(dtype_of<From>)] = loop_for<To, From>()), ...);
}

template <class... T>
consteval ConvertLoops loops_among() {
  ConvertLoops loops = {};
  (add_loops_to<T, T...>(loops), ...);
  return loops;
}

template <size_t... Index>
consteval ConvertLoops make_loops(std::index_sequence<Index...> /*dtypes*/) {
  return loops_among<detail::ElementType<static_cast<ScalarType>(Index)>...>();
}

}  // namespace

template <>
constinit const ConvertLoops detail::ConvertKernel<cpu::kTarget>::loops =
    make_loops(std::make_index_sequence<kNumScalarTypes>());

}  // namespace at::inline mini

#pragma once

#include <utility>

#include <aten_mini/cpu/loop_tables.h>
#include <aten_mini/cpu/vec/elementary.h>
#include <aten_mini/cpu/vec/widening.h>
#include <aten_mini/ops/formula.h>

// For loop files only: defines ReductionKernel for the target that is being built.

namespace at::inline mini::cpu {
inline namespace AT_CPU_NAMESPACE {
namespace reduction_detail {

/// Calls `function` with `arguments` and then as many constants as it takes.
template <class T, class F, class... Arguments>
AT_INLINE Vec<T> call_with_constants(const T* constants, F function, Arguments... arguments) {
  if constexpr (requires { function(arguments...); }) {
    return function(arguments...);
  } else {
    static_assert(sizeof...(Arguments) < 8, "map and finish must take only arguments of type T");
    return call_with_constants(constants + 1, function, arguments..., Vec<T>(*constants));
  }
}

/// The input has elements E.
template <class Formula, class T, class E = T>
struct Steps {
  using V = Vec<T>;
  static constexpr int kLanes = V::kLanes;

  // The optional members, as callables that refuse a wrong number of arguments.
  struct Map {
    template <class F = Formula>
    AT_INLINE auto operator()(auto... x) const -> decltype(F().map(x...)) {
      return F().map(x...);
    }
  };
  struct Finish {
    template <class F = Formula>
    AT_INLINE auto operator()(auto... x) const -> decltype(F().finish(x...)) {
      return F().finish(x...);
    }
  };
  static constexpr bool kHasMap = requires { &Formula::template map<V>; };
  static constexpr bool kHasFinish = requires { &Formula::template finish<V>; };

  static AT_INLINE V identity() { return Formula().template identity<V>(); }
  static AT_INLINE V join(V a, V b) { return Formula().combine(a, b); }
  static AT_INLINE V join(V a, V b, V c, V d) { return join(join(a, b), join(c, d)); }

  template <size_t Distance = kLanes / 2>
  static AT_INLINE T join_lanes(V x) {
    if constexpr (Distance == 0) {
      return x[0];
    } else {
      return join_lanes<Distance / 2>(join(x, x.template swap_lanes<Distance>()));
    }
  }

  /// Loads and maps elements.
  struct Source {
    AT_INLINE V map(V x) const {
      if constexpr (kHasMap) return call_with_constants(constants, Map(), x);
      return x;
    }
    AT_INLINE V operator()(const E* address) const { return map(load_widened(address)); }
    AT_INLINE V operator()(const E* address, int64_t count) const {
      if constexpr (!std::is_same_v<E, T>) {
        const auto bytes = native::load_first_bytes(address, count * sizeof(E));
        return select(Mask<T>::first(count), load_widened(reinterpret_cast<const E*>(&bytes)),
                      identity());
      } else if constexpr (kHasMap) {
        return select(Mask<T>::first(count), map(V::load(address, count, V(1))), identity());
      } else {
        return V::load(address, count, identity());
      }
    }

    const T* constants;
  };

  static AT_INLINE const E* row_of(const detail::Rows& rows, int64_t row) {
    return reinterpret_cast<const E*>(rows.data + row * rows.stride);
  }

  /// Four chains hide the latency of `combine`. They restart often, which keeps rounding errors
  /// close to those of a pairwise sum.
  static AT_INLINE T reduce_row(Source read, const E* x, int64_t width) {
    constexpr int64_t kStep = 4 * kLanes;
    constexpr int64_t kMaxChain = 32;
    V total = identity();
    for (int64_t steps = width / kStep; steps > 0; steps -= kMaxChain) {
      V a = identity(), b = a, c = a, d = a;
      for (const E* end = x + (steps < kMaxChain ? steps : kMaxChain) * kStep; x != end;
           x += kStep) {
        a = join(a, read(x));
        b = join(b, read(x + kLanes));
        c = join(c, read(x + 2 * kLanes));
        d = join(d, read(x + 3 * kLanes));
      }
      total = join(total, join(a, b, c, d));
    }
    int64_t rest = width & (kStep - 1);
#pragma GCC unroll 1
    for (; rest >= kLanes; rest -= kLanes, x += kLanes) total = join(total, read(x));
    if (rest != 0) total = join(total, read(x, rest));
    return join_lanes(total);
  }

  static void reduce_rows(void* totals, const detail::Rows& input, int64_t width, int64_t height,
                          const void* constants) {
    const Source read{static_cast<const T*>(constants)};
    for (int64_t row = 0; row < height; ++row) {
      static_cast<T*>(totals)[row] = reduce_row(read, row_of(input, row), width);
    }
  }

  /// Takes four rows at a time along their whole width: few streams, and long ones, for the
  /// prefetcher. `totals` has room for whole vectors.
  static void reduce_columns(void* totals, const detail::Rows& input, int64_t width, int64_t height,
                             const void* constants) {
    const Source read{static_cast<const T*>(constants)};
    T* total = static_cast<T*>(totals);
    const int64_t rest = width & (kLanes - 1);
    const int64_t whole = width - rest;
    const auto add = [total](int64_t i, V more) {
      join(V::load(total + i), more).store(total + i);
    };

    for (int64_t i = 0; i < width; i += kLanes) identity().store(total + i);
    int64_t row = 0;
    for (; row + 4 <= height; row += 4) {
      const E* a = row_of(input, row);
      const E* b = row_of(input, row + 1);
      const E* c = row_of(input, row + 2);
      const E* d = row_of(input, row + 3);
      int64_t i = 0;
      for (; i < whole; i += kLanes)
        add(i, join(read(a + i), read(b + i), read(c + i), read(d + i)));
      if (rest == 0) continue;
      add(i, join(read(a + i, rest), read(b + i, rest), read(c + i, rest), read(d + i, rest)));
    }
#pragma GCC unroll 1
    for (; row < height; ++row) {
      const E* a = row_of(input, row);
      for (int64_t i = 0; i < whole; i += kLanes) add(i, read(a + i));
      if (rest != 0) add(whole, read(a + whole, rest));
    }
  }

  static void combine(void* totals, const void* more, int64_t size) {
    T* total = static_cast<T*>(totals);
    const T* other = static_cast<const T*>(more);
    if (size == 1) {  // a wide load would have to wait for the leaf's narrow store
      *total = join(V(*total), V(*other))[0];
      return;
    }
    for (int64_t i = 0; i < size; i += kLanes) {
      join(V::load(total + i), V::load(other + i)).store(total + i);
    }
  }

  static void finish(void* totals, int64_t size, int64_t count, const void* constants) {
    T* total = static_cast<T*>(totals);
    for (int64_t i = 0; i < size; i += kLanes) {
      const V x = size - i < kLanes ? V::load(total + i, size - i, V(1)) : V::load(total + i);
      call_with_constants(static_cast<const T*>(constants), Finish(), x, V(count)).store(total + i);
    }
  }

  static constexpr detail::ReductionSteps::Leaves kLeaves = {reduce_rows, reduce_columns};

  static consteval detail::ReductionSteps make() {
    detail::ReductionSteps steps = {kLeaves, {}, {}, combine, nullptr, dtype_of<T>};
    if constexpr (kHasFinish) steps.finish = finish;
#ifdef AT_CPU_HAS_HALF_AND_LOOKUP
    if constexpr (std::is_same_v<T, float> && !kHasMap) {
      steps.on_halves = Steps<Formula, T, Half>::kLeaves;
      steps.on_bfloat16s = Steps<Formula, T, BFloat16>::kLeaves;
    }
#endif
    return steps;
  }
};

template <class Formula, class T>
inline constexpr detail::ReductionSteps kSteps = Steps<Formula, T>::make();

template <class Formula, Dtypes Set, ScalarType Dtype>
consteval const detail::ReductionSteps* steps_for() {
  if constexpr (contains(Set, Dtype)) {
    return &kSteps<Formula, detail::ElementType<formula::compute_dtype_for<Formula>(Dtype)>>;
  } else {
    return nullptr;
  }
}

template <class Formula, Dtypes Set, Target T, size_t... Dtype>
consteval detail::ReductionLoops make_loops(std::index_sequence<Dtype...>) {
  static_assert(T == kTarget, "a loop file builds its own target only: do not run kernels from it");
  return {{steps_for<Formula, Set, static_cast<ScalarType>(Dtype)>()...}, Set};
}

}  // namespace reduction_detail
}  // namespace AT_CPU_NAMESPACE

template <class Formula, Dtypes Set, Target T>
constinit const detail::ReductionLoops ReductionKernel<Formula, Set, T>::loops =
    reduction_detail::make_loops<Formula, Set, T>(std::make_index_sequence<kNumScalarTypes>());

}  // namespace at::inline mini::cpu

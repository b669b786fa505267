#pragma once

#include <aten_mini/cpu/vec/math.h>

namespace at::inline mini::cpu::inline AT_CPU_NAMESPACE {

/// A complex number in each lane, with the parts in a register each.
template <class T>
struct ComplexVec {
  using V = Vec<T>;

  /// From and to memory in which each real part is followed by its imaginary part.
  static AT_INLINE ComplexVec load(const T* pairs) {
    return split(V::load(pairs), V::load(pairs + V::kLanes), kEachLane);
  }
  AT_INLINE void store(T* pairs) const {
    join<0>(kEachLane).store(pairs);
    join<V::kLanes / 2>(kEachLane).store(pairs + V::kLanes);
  }
  /// The same with the lanes in an order of their own, for which nothing leaves its 16 bytes.
  static AT_INLINE ComplexVec load_mixed(const T* pairs) {
    return split_blocks(V::load(pairs), V::load(pairs + V::kLanes), kEachLane);
  }
  AT_INLINE void store_mixed(T* pairs) const {
    join_blocks<0>(kEachLane).store(pairs);
    join_blocks<kHalfBlock>(kEachLane).store(pairs + V::kLanes);
  }
  static AT_INLINE ComplexVec broadcast(const T* pair) { return {V(pair[0]), V(pair[1])}; }

  AT_INLINE ComplexVec conjugate() const { return {re, -im}; }

  friend AT_INLINE ComplexVec operator+(ComplexVec a, ComplexVec b) {
    return {a.re + b.re, a.im + b.im};
  }
  friend AT_INLINE ComplexVec operator-(ComplexVec a, ComplexVec b) {
    return {a.re - b.re, a.im - b.im};
  }
  friend AT_INLINE ComplexVec operator*(ComplexVec a, V b) { return {a.re * b, a.im * b}; }
  /// Nothing is fused, so that a number times its conjugate is real.
  friend AT_INLINE ComplexVec operator*(ComplexVec a, ComplexVec b) {
    return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
  }
  friend AT_INLINE ComplexVec select(Mask<T> condition, ComplexVec a, ComplexVec b) {
    return {select(condition, a.re, b.re), select(condition, a.im, b.im)};
  }

  V re;
  V im;

 private:
  static constexpr std::make_index_sequence<V::kLanes> kEachLane = {};
  static constexpr size_t kBlock = 16 / sizeof(T);
  static constexpr size_t kHalfBlock = kBlock / 2;

  template <size_t... I>
  static AT_INLINE ComplexVec split(V low, V high, std::index_sequence<I...>) {
    return {__builtin_shufflevector(low.lanes, high.lanes, (2 * I)...),
            __builtin_shufflevector(low.lanes, high.lanes, (2 * I + 1)...)};
  }
  template <size_t First, size_t... I>
  AT_INLINE V join(std::index_sequence<I...>) const {
    return __builtin_shufflevector(re.lanes, im.lanes, (First + I / 2 + I % 2 * V::kLanes)...);
  }

  template <size_t I>
  static constexpr size_t kMixedSource =
      I / kBlock * kBlock + I % kBlock / kHalfBlock * V::kLanes + I % kHalfBlock * 2;

  template <size_t... I>
  static AT_INLINE ComplexVec split_blocks(V low, V high, std::index_sequence<I...>) {
    return {__builtin_shufflevector(low.lanes, high.lanes, kMixedSource<I>...),
            __builtin_shufflevector(low.lanes, high.lanes, (kMixedSource<I> + 1)...)};
  }
  template <size_t First, size_t... I>
  AT_INLINE V join_blocks(std::index_sequence<I...>) const {
    return __builtin_shufflevector(
        re.lanes, im.lanes, (I / kBlock * kBlock + First + I % kBlock / 2 + I % 2 * V::kLanes)...);
  }
};

}  // namespace at::inline mini::cpu::inline AT_CPU_NAMESPACE

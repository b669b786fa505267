#pragma once

#include <aten_mini/cpu/vec/vec.h>

namespace at::inline mini::cpu::inline AT_CPU_NAMESPACE {

template <class T, size_t Distance = Vec<T>::kLanes / 2>
AT_INLINE T sum_lanes(Vec<T> x) {
  if constexpr (Distance == 0) {
    return x[0];
  } else {
    return sum_lanes<T, Distance / 2>(x + x.template swap_lanes<Distance>());
  }
}

/// The first lanes of a vector of floats, from one to all. It reads and writes nothing beyond them,
/// and reads zeros for the rest.
class Prefix {
 public:
  using V = Vec<float>;

#ifdef AT_CPU_TARGET_AVX512
  AT_INLINE explicit Prefix(int64_t count) : mask_(static_cast<uint16_t>((1U << count) - 1)) {}

  AT_INLINE V load(const float* address) const {
    native::Floats lanes;
    asm("vmovups %1, %0%{%2%}%{z%}"
        : "=v"(lanes)
        : "m"(*reinterpret_cast<const float (*)[V::kLanes]>(address)), "Yk"(mask_));
    return lanes;
  }
  AT_INLINE void store(float* address, V x) const {
    asm("vmovups %1, %0%{%2%}"
        : "+m"(*reinterpret_cast<float (*)[V::kLanes]>(address))
        : "v"(x.lanes), "Yk"(mask_));
  }

 private:
  uint16_t mask_;
#else
  AT_INLINE explicit Prefix(int64_t count) : count_(count) {}

  AT_INLINE V load(const float* address) const {
    if (count_ == V::kLanes) [[likely]] {
      return V::load(address);
    }
    return native::Floats(native::load_first_bytes(address, count_ * sizeof(float)));
  }
  AT_INLINE void store(float* address, V x) const {
    if (count_ == V::kLanes) [[likely]] {
      return x.store(address);
    }
    store_short(address, x.lanes, count_);
  }

 private:
  [[gnu::noinline]] static void store_short(float* address, native::Floats lanes, int64_t count) {
#pragma GCC unroll 8
    for (int lane = 0; lane < V::kLanes - 1; ++lane) {
      if (lane < count) address[lane] = lanes[lane];
    }
  }

  int64_t count_;
#endif
};

/// Stands in for a Prefix that is known to have all lanes.
struct AllLanes {
  static AT_INLINE Vec<float> load(const float* address) { return Vec<float>::load(address); }
  static AT_INLINE void store(float* address, Vec<float> x) { x.store(address); }
};

}  // namespace at::inline mini::cpu::inline AT_CPU_NAMESPACE

#pragma once

#include <aten_mini/cpu/vec/vec.h>

// For loops that keep a small matrix of vectors in registers.

/// Unrolls a loop of constant length, so that the arrays that it indexes stay in registers. Under
/// a sanitizer, that would only multiply the checks to compile.
#ifdef AT_CPU_SANITIZED
#define AT_UNROLL
#else
#define AT_UNROLL _Pragma("GCC unroll 64")
#endif

namespace at::inline mini::cpu::inline AT_CPU_NAMESPACE {

/// Six rows of this many vectors take three quarters of the registers.
#ifdef __aarch64__
inline constexpr int kPanelVectors = 4;
#else
inline constexpr int kPanelVectors = kTarget == Target::Avx512 ? 4 : 2;
#endif

template <class T, size_t Distance = Vec<T>::kLanes / 2>
AT_INLINE T sum_lanes(Vec<T> x) {
  if constexpr (Distance == 0) {
    return x[0];
  } else {
    return sum_lanes<T, Distance / 2>(x + x.template swap_lanes<Distance>());
  }
}

/// A NaN may get lost here.
template <class T, size_t Distance = Vec<T>::kLanes / 2>
AT_INLINE T largest_lane(Vec<T> x) {
  if constexpr (Distance == 0) {
    return x[0];
  } else {
    return largest_lane<T, Distance / 2>(
        native::greater(x.lanes, x.template swap_lanes<Distance>().lanes));
  }
}

/// The first lanes of a vector of floats or doubles, from one to all. It reads and writes nothing
/// beyond them, and reads zeros for the rest.
template <class T>
class Prefix {
 public:
  using V = Vec<T>;

  static AT_INLINE Prefix up_to(int64_t count) {
    return Prefix(count < V::kLanes ? count : V::kLanes);
  }

#ifdef AT_CPU_TARGET_AVX512
  /// The mask counts words of 4 bytes, so that one instruction serves both types.
  AT_INLINE explicit Prefix(int64_t count)
      : mask_(static_cast<uint16_t>((1U << count * sizeof(T) / 4) - 1)) {}

  AT_INLINE V load(const T* address) const {
    typename V::Native lanes;
    asm("vmovups %1, %0%{%2%}%{z%}"
        : "=v"(lanes)
        : "m"(*reinterpret_cast<const T(*)[V::kLanes]>(address)), "Yk"(mask_));
    return lanes;
  }
  AT_INLINE void store(T* address, V x) const {
    asm("vmovups %1, %0%{%2%}"
        : "+m"(*reinterpret_cast<T(*)[V::kLanes]>(address))
        : "v"(x.lanes), "Yk"(mask_));
  }

 private:
  uint16_t mask_;
#elif defined(AT_CPU_TARGET_AVX2)
  // Masked moves are slow on some CPUs, so whole vectors avoid them.
  AT_INLINE explicit Prefix(int64_t count) : words_(count * sizeof(T) / 4) {}

  AT_INLINE V load(const T* address) const {
    if (words_ == 8) [[likely]] {
      return V::load(address);
    }
    typename V::Native lanes;
    asm("vmovups %2, %0; vmaskmovps %1, %0, %0"
        : "=x"(lanes)
        : "m"(*reinterpret_cast<const T(*)[V::kLanes]>(address)), "m"(mask()));
    return lanes;
  }
  AT_INLINE void store(T* address, V x) const {
    if (words_ == 8) [[likely]] {
      return x.store(address);
    }
    asm("vmaskmovps %1, %2, %0"
        : "+m"(*reinterpret_cast<T(*)[V::kLanes]>(address))
        : "x"(x.lanes), "x"(native::load<native::Floats>(&mask())));
  }

 private:
  using Words = int32_t[8];

  AT_INLINE const Words& mask() const {
    static constexpr int32_t kRamp[16] = {-1, -1, -1, -1, -1, -1, -1, -1};
    return *reinterpret_cast<const Words*>(kRamp + 8 - words_);
  }

  size_t words_;
#else
  AT_INLINE explicit Prefix(int64_t count) : count_(count) {}

  AT_INLINE V load(const T* address) const {
    if (count_ == V::kLanes) [[likely]] {
      return V::load(address);
    }
    return typename V::Native(native::load_first_bytes(address, count_ * sizeof(T)));
  }
  AT_INLINE void store(T* address, V x) const {
    if (count_ == V::kLanes) [[likely]] {
      return x.store(address);
    }
    store_short(address, x.lanes, count_);
  }

 private:
  [[gnu::noinline]] static void store_short(T* address, typename V::Native lanes, int64_t count) {
    AT_UNROLL for (int lane = 0; lane < V::kLanes - 1; ++lane) {
      if (lane < count) address[lane] = lanes[lane];
    }
  }

  int64_t count_;
#endif
};

/// Stands in for a Prefix that is known to have all lanes.
struct AllLanes {
  template <class T>
  static AT_INLINE Vec<T> load(const T* address) {
    return Vec<T>::load(address);
  }
  template <class T>
  static AT_INLINE void store(T* address, Vec<T> x) {
    x.store(address);
  }
};

/// Asks for a panel's width of each row to be brought to the second-level cache.
template <class T>
AT_INLINE void prefetch_rows(const T* rows, int64_t stride, int64_t count) {
  for (; count > 0; --count, rows += stride) {
    AT_UNROLL for (int byte = 0; byte < kPanelVectors * kVectorBytes; byte += 64) {
      __builtin_prefetch(reinterpret_cast<const char*>(rows) + byte, 0, 2);
    }
  }
}

// In these the last vector of each row has only the lanes of `last`.

template <int Rows, int Vectors, class T>
AT_INLINE void add_rows(Vec<T> (&sums)[Rows * Vectors], const T* rows, int64_t stride,
                        Prefix<T> last) {
  AT_UNROLL for (int i = 0; i < Rows; ++i, rows += stride) {
    AT_UNROLL for (int j = 0; j < Vectors; ++j) {
      const T* from = rows + j * Vec<T>::kLanes;
      Vec<T>& sum = sums[i * Vectors + j];
      sum = sum + (j == Vectors - 1 ? last.load(from) : Vec<T>::load(from));
    }
  }
}

template <int Rows, int Vectors, class T>
AT_INLINE void store_rows(T* rows, int64_t stride, const Vec<T> (&sums)[Rows * Vectors],
                          Prefix<T> last) {
  AT_UNROLL for (int i = 0; i < Rows; ++i, rows += stride) {
    AT_UNROLL for (int j = 0; j < Vectors; ++j) {
      T* to = rows + j * Vec<T>::kLanes;
      j == Vectors - 1 ? last.store(to, sums[i * Vectors + j]) : sums[i * Vectors + j].store(to);
    }
  }
}

}  // namespace at::inline mini::cpu::inline AT_CPU_NAMESPACE

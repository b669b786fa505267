#pragma once

#include <aten_mini/cuda/launch.h>

namespace at::inline mini::detail::gpu {

/// As many loops as a tensor can have dimensions.
inline constexpr int kMaxLoops = 64;

AT_HOST_DEVICE uint64_t multiply_high(uint64_t a, uint64_t b) {
#ifdef __CUDA_ARCH__
  return __umul64hi(a, b);
#else
  return static_cast<uint64_t>(static_cast<unsigned __int128>(a) * b >> 64);
#endif
}

/// Divides by multiplying (Granlund and Montgomery, 1994), which is exact for all numbers from 0 to
/// 2^63. Those that are not set stay uninitialised.
template <int Capacity>
class Divisors {
 public:
  void set(int64_t i, uint64_t divisor) {
    const int shift = divisor == 1 ? 0 : 64 - __builtin_clzll(divisor - 1);
    const unsigned __int128 excess = (uint64_t{1} << shift) - divisor;
    multipliers_[i] = static_cast<uint64_t>((excess << 64) / divisor) + 1;
    shifts_[i] = static_cast<uint8_t>(shift);
  }

  AT_HOST_DEVICE int64_t divide(int64_t number, int64_t i) const {
    const auto n = static_cast<uint64_t>(number);
    return static_cast<int64_t>((multiply_high(n, multipliers_[i]) + n) >> shifts_[i]);
  }

 private:
  uint64_t multipliers_[Capacity];
  uint8_t shifts_[Capacity];
};

/// Turns a position in nested loops into an offset for each operand.
template <int Operands, int Capacity = kMaxLoops>
class Indexer {
 public:
  static constexpr int kCapacity = Capacity;

  Indexer() : depth_(0) {}  // the loops stay uninitialised: they are kilobytes

  /// Adds a loop of `size` > 0 around the others, with the strides of the first `count` operands.
  void add_loop(int64_t size, const int64_t* strides, int count = Operands) {
    if (depth_ > 0) sizes_.set(depth_ - 1, loops_[depth_ - 1].size);
    Loop& loop = loops_[depth_++];
    loop.size = size;
    for (int i = 0; i < Operands; ++i) loop.strides[i] = i < count ? strides[i] : 0;
  }

  AT_HOST_DEVICE bool is_one_loop() const { return depth_ == 1; }
  AT_HOST_DEVICE int64_t innermost_stride(int operand) const { return loops_[0].strides[operand]; }

  /// The offsets of the first `Count` operands. There must be a loop.
  template <int Count>
  AT_HOST_DEVICE void locate(int64_t position, int64_t (&offsets)[Count]) const {
    static_assert(Count <= Operands);
    AT_UNROLL
    for (int i = 0; i < Count; ++i) offsets[i] = depth_ == 1 ? position * loops_[0].strides[i] : 0;
    if (depth_ == 1) return;
    AT_NO_UNROLL
    for (int d = 0; d < depth_; ++d) {
      const Loop& loop = loops_[d];
      const int64_t outer = d + 1 < depth_ ? sizes_.divide(position, d) : 0;
      const int64_t inner = position - outer * loop.size;
      AT_UNROLL
      for (int i = 0; i < Count; ++i) offsets[i] += inner * loop.strides[i];
      position = outer;
    }
  }

 private:
  struct Loop {
    int64_t size;
    int64_t strides[Operands];
  };

  int depth_;
  Divisors<Capacity> sizes_;
  Loop loops_[Capacity];
};

}  // namespace at::inline mini::detail::gpu

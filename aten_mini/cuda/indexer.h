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

/// Turns a position in nested loops into an offset for each operand. It divides by multiplying
/// (Granlund and Montgomery, 1994), which is exact for all positions below 2^63.
template <int Operands, int Capacity = kMaxLoops>
class Indexer {
 public:
  static constexpr int kCapacity = Capacity;

  Indexer() : depth_(0) {}  // the loops stay uninitialised: they are kilobytes

  /// Adds a loop of `size` > 0 around the others, with the strides of the first `count` operands.
  void add_loop(int64_t size, const int64_t* strides, int count = Operands) {
    if (depth_ > 0) prepare_division(depth_ - 1);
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
      int64_t outer = 0;
      if (d + 1 < depth_) {
        const auto n = static_cast<uint64_t>(position);
        outer = static_cast<int64_t>((multiply_high(n, loop.multiplier) + n) >> shifts_[d]);
      }
      const int64_t inner = position - outer * loop.size;
      AT_UNROLL
      for (int i = 0; i < Count; ++i) offsets[i] += inner * loop.strides[i];
      position = outer;
    }
  }

 private:
  struct Loop {
    int64_t size;
    uint64_t multiplier;
    int64_t strides[Operands];
  };

  void prepare_division(int d) {
    const auto size = static_cast<uint64_t>(loops_[d].size);
    const int shift = size == 1 ? 0 : 64 - __builtin_clzll(size - 1);
    const unsigned __int128 excess = (uint64_t{1} << shift) - size;
    loops_[d].multiplier = static_cast<uint64_t>((excess << 64) / size) + 1;
    shifts_[d] = static_cast<uint8_t>(shift);
  }

  int depth_;
  uint8_t shifts_[Capacity];
  Loop loops_[Capacity];
};

}  // namespace at::inline mini::detail::gpu

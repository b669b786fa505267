#pragma once

#include <aten_mini/cuda/operand.h>

namespace at::inline mini::detail::gpu {

/// Sixteen bytes that move in one access. Nothing indexes them at run time, which would take them
/// out of registers.
struct alignas(16) Pack {
  /// Lane `i`, if all are of type Lane.
  template <class Lane>
  AT_HOST_DEVICE Lane get(int i) const {
    const int bit = i * 8 * static_cast<int>(sizeof(Lane));
    return from_bits<Lane>((bit < 64 ? low : high) >> (bit & 63));
  }

  /// Sets a lane that is still zero.
  template <class Lane>
  AT_HOST_DEVICE void set(int i, Lane value) {
    const int bit = i * 8 * static_cast<int>(sizeof(Lane));
    if (bit < 64) {
      low |= to_bits(value) << bit;
    } else {
      high |= to_bits(value) << (bit - 64);
    }
  }

  /// Drops the lowest byte, and takes `byte` in at the top.
  AT_HOST_DEVICE void shift_in(uint8_t byte) {
    low = low >> 8 | high << 56;
    high = high >> 8 | uint64_t{byte} << 56;
  }

  uint64_t low;
  uint64_t high;
};

AT_HOST_DEVICE Pack load_pack(const char* address) {
#ifdef __CUDA_ARCH__
  const auto words = read<ulonglong2>(address);
  return {words.x, words.y};
#else
  return read<Pack>(address);
#endif
}

AT_HOST_DEVICE void store_pack(char* address, Pack pack) {
#ifdef __CUDA_ARCH__
  write(address, make_ulonglong2(pack.low, pack.high));
#else
  write(address, pack);
#endif
}

template <ScalarType Dtype>
AT_HOST_DEVICE Pack widen_front(Pack pack) {
  Pack result = {};
  AT_UNROLL
  for (int i = 0; i < 4; ++i) result.set(i, widen(pack.get<uint16_t>(i), Dtype));
  return result;
}

/// The first four 16-bit floats, as floats.
AT_HOST_DEVICE Pack widen_front(Pack pack, ScalarType dtype) {
  return dtype == ScalarType::BFloat16 ? widen_front<ScalarType::BFloat16>(pack)
                                       : widen_front<ScalarType::Half>(pack);
}

/// Two floats, as two 16-bit floats.
AT_HOST_DEVICE uint32_t narrow_pair(float low, float high, ScalarType dtype) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
  uint32_t pair;
  if (dtype == ScalarType::BFloat16) {
    asm("cvt.rn.bf16x2.f32 %0, %1, %2;" : "=r"(pair) : "f"(high), "f"(low));
  } else {
    asm("cvt.rn.f16x2.f32 %0, %1, %2;" : "=r"(pair) : "f"(high), "f"(low));
  }
  return pair;
#else
  return uint32_t{narrow(high, dtype)} << 16 | narrow(low, dtype);
#endif
}

/// Four floats, as the first four 16-bit floats.
AT_HOST_DEVICE Pack narrow_all(Pack pack, ScalarType dtype) {
  Pack result = {};
  result.set(0, narrow_pair(pack.get<float>(0), pack.get<float>(1), dtype));
  result.set(1, narrow_pair(pack.get<float>(2), pack.get<float>(3), dtype));
  return result;
}

/// An element of `size` bytes, in every lane.
AT_HOST_DEVICE Pack load_repeated(const char* address, int size) {
  const uint64_t word = size == 8   ? read<uint64_t>(address)
                        : size == 4 ? read<uint32_t>(address) * uint64_t{0x0000000100000001}
                        : size == 2 ? read<uint16_t>(address) * uint64_t{0x0001000100010001}
                                    : read<uint8_t>(address) * uint64_t{0x0101010101010101};
  return {word, word};
}

/// Reads `nbytes` and repeats them, so that spare lanes bring no new values, such as a zero
/// divisor.
AT_HOST_DEVICE Pack load_partial(const char* address, int nbytes) {
  Pack pack = {};
  AT_NO_UNROLL
  for (int i = 0, next = 0; i < 16; ++i, next = next + 1 == nbytes ? 0 : next + 1) {
    pack.shift_in(read<uint8_t>(address + next));
  }
  return pack;
}

AT_HOST_DEVICE void store_partial(char* address, Pack pack, int nbytes) {
  AT_NO_UNROLL
  for (int i = 0; i < nbytes; ++i, pack.shift_in(0)) write(address + i, pack.get<uint8_t>(0));
}

/// Writes the first 2, 4, 8 or 16 bytes in one access.
AT_HOST_DEVICE void store_front(char* address, Pack pack, int nbytes) {
  if (nbytes == 16) return store_pack(address, pack);
  if (nbytes == 8) return write(address, pack.low);
  if (nbytes == 4) return write(address, pack.get<uint32_t>(0));
  write(address, pack.get<uint16_t>(0));
}

}  // namespace at::inline mini::detail::gpu

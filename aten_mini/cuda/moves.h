#pragma once

#include <aten_mini/cuda/operand.h>

// Elements of 1, 2, 4 or 8 bytes, of which only the bits matter. One kernel then serves all dtypes.

namespace at::inline mini::detail::gpu {

AT_HOST_DEVICE uint64_t read_bits(const char* address, int64_t size) {
  return size == 4   ? read<uint32_t>(address)
         : size == 2 ? read<uint16_t>(address)
         : size == 8 ? read<uint64_t>(address)
                     : read<uint8_t>(address);
}

AT_HOST_DEVICE void write_bits(char* address, uint64_t bits, int64_t size) {
  if (size == 4) return write(address, static_cast<uint32_t>(bits));
  if (size == 2) return write(address, static_cast<uint16_t>(bits));
  if (size == 8) return write(address, bits);
  write(address, static_cast<uint8_t>(bits));
}

AT_HOST_DEVICE void move_bits(char* to, const char* from, int64_t size) {
  write_bits(to, read_bits(from, size), size);
}

}  // namespace at::inline mini::detail::gpu

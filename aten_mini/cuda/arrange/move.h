#pragma once

#include <aten_mini/cuda/operand.h>

namespace at::inline mini::detail::gpu {

/// Copies the bits of an element of any dtype. Where `from` is null, it writes a zero.
AT_HOST_DEVICE void move_or_clear(char* to, const char* from, int64_t size) {
  const bool clears = from == nullptr;
  if (size == 1) return write<uint8_t>(to, clears ? 0 : read<uint8_t>(from));
  if (size == 2) return write<uint16_t>(to, clears ? 0 : read<uint16_t>(from));
  if (size == 4) return write<uint32_t>(to, clears ? 0 : read<uint32_t>(from));
  write<uint64_t>(to, clears ? 0 : read<uint64_t>(from));
  if (size == 16) write<uint64_t>(to + 8, clears ? 0 : read<uint64_t>(from + 8));
}

}  // namespace at::inline mini::detail::gpu

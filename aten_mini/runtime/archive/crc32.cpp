// The checksum is the remainder of a polynomial over GF(2). Bit 0 of a word is its highest power.

#ifdef __x86_64__
#include <wmmintrin.h>
#endif

#include <array>
#include <cstring>

#include <aten_mini/runtime/archive/crc32.h>

namespace at::inline mini::runtime::detail {
namespace {

/// `remainder` times x to the `power`.
constexpr uint32_t times_power_of_x(uint32_t remainder, int power) {
  for (; power > 0; --power) remainder = (remainder >> 1U) ^ ((remainder & 1U) * 0xEDB88320);
  return remainder;
}

/// What a byte adds to the remainder if 0 to 7 more bytes follow it.
constexpr auto kRemainders = [] {
  std::array<std::array<uint32_t, 256>, 8> table{};
  for (uint32_t byte = 0; byte < 256; ++byte) {
    uint32_t remainder = byte;
    for (auto& row : table) row[byte] = remainder = times_power_of_x(remainder, 8);
  }
  return table;
}();

uint32_t divide_by_table(std::string_view bytes, uint32_t remainder) {
  for (; bytes.size() >= 8; bytes.remove_prefix(8)) {
    uint64_t word = 0;
    std::memcpy(&word, &bytes.front(), 8);
    word ^= remainder;
    remainder = 0;
#pragma GCC unroll 8
    for (size_t i = 0; i < 8; ++i) remainder ^= kRemainders[7 - i][word >> 8 * i & 0xffU];
  }
  for (const char byte : bytes) {
    remainder =
        (remainder >> 8U) ^ kRemainders[0][(remainder ^ static_cast<uint8_t>(byte)) & 0xffU];
  }
  return remainder;
}

#ifdef __x86_64__
constexpr size_t kFoldBytes = 128;

/// Shortens whole blocks to one with the same remainder: each 8 bytes are multiplied by the
/// remainder of their distance to the next block, and added to that.
[[gnu::target("pclmul")]] uint32_t divide_by_folding(const char* bytes, size_t blocks,
                                                     uint32_t remainder) {
  // A factor stands in the low half of its word, and the product ends one bit short.
  constexpr int kPower = 8 * kFoldBytes - 33;
  constexpr uint32_t kOne = 0x80000000;
  constexpr uint32_t kNear = times_power_of_x(kOne, kPower);
  constexpr uint32_t kFar = times_power_of_x(kOne, kPower + 64);
  const __m128i factors = _mm_set_epi64x(kNear, kFar);
  __m128i sums[kFoldBytes / 16];
  std::memcpy(sums, bytes, kFoldBytes);
  sums[0] ^= _mm_cvtsi32_si128(static_cast<int>(remainder));
  for (const char* end = bytes + (blocks - 1) * kFoldBytes; bytes != end;) {
    bytes += kFoldBytes;
#pragma GCC unroll 8
    for (size_t i = 0; i < std::size(sums); ++i) {
      sums[i] = _mm_clmulepi64_si128(sums[i], factors, 0x00) ^
                _mm_clmulepi64_si128(sums[i], factors, 0x11) ^
                _mm_loadu_si128(reinterpret_cast<const __m128i*>(bytes) + i);
    }
  }
  char folded[kFoldBytes];
  std::memcpy(folded, sums, kFoldBytes);
  return divide_by_table({folded, kFoldBytes}, 0);
}
#endif

}  // namespace

uint32_t crc32(std::string_view bytes, uint32_t previous) {
  uint32_t remainder = ~previous;
#ifdef __x86_64__
  __builtin_cpu_init();
  if (const size_t blocks = bytes.size() / kFoldBytes;
      blocks > 1 && __builtin_cpu_supports("pclmul")) {
    remainder = divide_by_folding(&bytes.front(), blocks, remainder);
    bytes.remove_prefix(blocks * kFoldBytes);
  }
#endif
  return ~divide_by_table(bytes, remainder);
}

}  // namespace at::inline mini::runtime::detail

#pragma once

#include <cstdint>

#include <aten_mini/core/macros.h>

// Note [The random stream]
// A generator is a seed and an offset. Block b of its stream is Philox4x32-10 (Salmon, Moraes, Dror
// and Shaw, 2011) of the counter (low half of b, high half of b, 0, 0) under the key (low half of
// the seed, high half). A call takes whole blocks from the offset on, and reads them as 32-bit
// words. Each element uses a fixed number of words, in row-major order, so any thread or device can
// compute any element on its own.

namespace at::inline mini {

class GeneratorImpl;

struct Philox {
  static constexpr int kRounds = 10;
  static constexpr uint32_t kMultiplier0 = 0xD2511F53;
  static constexpr uint32_t kMultiplier1 = 0xCD9E8D57;
  static constexpr uint32_t kKeyStep0 = 0x9E3779B9;
  static constexpr uint32_t kKeyStep1 = 0xBB67AE85;

  struct Block {
    uint32_t words[4];
  };

  static AT_HOST_DEVICE Block encrypt(Block x, uint64_t key) {
    auto key0 = static_cast<uint32_t>(key);
    auto key1 = static_cast<uint32_t>(key >> 32);
    for (int round = 0; round < kRounds; ++round, key0 += kKeyStep0, key1 += kKeyStep1) {
      const uint64_t first = uint64_t{kMultiplier0} * x.words[0];
      const uint64_t second = uint64_t{kMultiplier1} * x.words[2];
      x = {{static_cast<uint32_t>(second >> 32) ^ x.words[1] ^ key0, static_cast<uint32_t>(second),
            static_cast<uint32_t>(first >> 32) ^ x.words[3] ^ key1, static_cast<uint32_t>(first)}};
    }
    return x;
  }

  /// The block that lies `index` after the offset.
  AT_HOST_DEVICE Block block(uint64_t index) const {
    const uint64_t b = offset + index;
    return encrypt({{static_cast<uint32_t>(b), static_cast<uint32_t>(b >> 32), 0, 0}}, seed);
  }

  uint64_t seed;
  uint64_t offset;
};

/// Reserves `blocks` blocks of a generator's stream for the caller. Raises NotImplementedError if
/// the generator is not the library's own.
AT_API Philox reserve_blocks(GeneratorImpl& generator, uint64_t blocks);

}  // namespace at::inline mini

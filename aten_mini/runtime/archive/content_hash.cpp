#include <algorithm>
#include <cstring>

#include <aten_mini/core/macros.h>
#include <aten_mini/runtime/archive/content_hash.h>

namespace at::inline mini::runtime::detail {
namespace {

/// Both halves of a product with an odd constant, folded together.
AT_INLINE uint64_t stirred(uint64_t word) {
  __extension__ using Wide = unsigned __int128;
  const Wide product = static_cast<Wide>(word ^ 0xA0761D6478BD642F) * 0x9E3779B97F4A7C15;
  return static_cast<uint64_t>(product) ^ static_cast<uint64_t>(product >> 64U);
}

}  // namespace

void ContentHash::add(std::string_view piece) {
  uint64_t lanes[kLanes];
  std::ranges::copy(lanes_, lanes);
  // A lane that lost a difference would have passed it on to its neighbour before.
  const auto absorb = [&](const char* bytes) AT_INLINE_LAMBDA {
    uint64_t before = 0;
#pragma GCC unroll 8
    for (int i = 0; i < kLanes; ++i) {
      uint64_t word = 0;
      std::memcpy(&word, bytes + i * sizeof word, sizeof word);
      lanes[i] = stirred(lanes[i] + word) + std::exchange(before, word);
    }
    lanes[0] += before;
  };
  size_t done = 0;
  for (; done + sizeof lanes <= piece.size(); done += sizeof lanes) absorb(piece.data() + done);
  char rest[sizeof lanes] = {};
  piece.copy(rest, sizeof rest, done);
  absorb(rest);
  lanes[0] += piece.size();
  std::ranges::copy(lanes, lanes_);
}

std::pair<uint64_t, uint64_t> ContentHash::value() const {
  std::pair<uint64_t, uint64_t> result;
  for (int i = 0; i < kLanes; ++i) {
    result = {stirred(result.first + lanes_[i]), stirred(result.second ^ lanes_[kLanes - 1 - i])};
  }
  return result;
}

}  // namespace at::inline mini::runtime::detail

#pragma once

#include <cstdint>
#include <string_view>
#include <utility>

namespace at::inline mini::runtime::detail {

/// 128 bits that tell contents apart, at the speed of memory. A CRC-32 has too few to name a weight
/// among those of other files. It is no defence against someone who looks for a collision.
class ContentHash {
 public:
  /// The result depends on where the pieces end.
  void add(std::string_view piece);
  std::pair<uint64_t, uint64_t> value() const;

 private:
  static constexpr int kLanes = 8;
  uint64_t lanes_[kLanes] = {1, 2, 3, 4, 5, 6, 7, 8};
};

}  // namespace at::inline mini::runtime::detail

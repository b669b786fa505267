#pragma once

#include <aten_mini/cpu/attention/attention_loops.h>
#include <aten_mini/cpu/product/tasks.h>
#include <aten_mini/cpu/product/weight_format.h>

// Note [Hidden keys]
// Attention does not read keys and values that the mask hides from all queries of a block. A key is
// hidden if its score becomes -inf. Models also write the lowest finite number for that, which
// leaves a weight of exactly 0 only if the query sees some other key; so it counts only then.

namespace at::inline mini::detail {

struct KeyMask {
  /// It may be undefined.
  Matrix entries;
  Masking masking = Masking::Adds;
  double fill = 0;
};

/// Sets a byte for each of `keys`, which is 0 only if none of the `queries` sees the key.
void find_seen_keys(const KeyMask& mask, int64_t queries, int64_t keys, uint8_t* seen);

/// From the first seen key of `keys` to the last of the next `most`. Empty if none is seen.
Range next_seen_keys(const uint8_t* seen, Range keys, int64_t most);

}  // namespace at::inline mini::detail

#pragma once

#include <aten_mini/runtime/plan/report.h>

namespace at::inline mini::runtime::detail {

/// Rounded up, so that what follows is aligned for any kernel.
AT_API int64_t aligned_size(size_t nbytes);

struct ArenaSize {
  int64_t nbytes = 0;
  int64_t peak_live_bytes = 0;
};

/// The most bytes that are in use at one step.
int64_t peak_live_bytes(const std::vector<Report::Block>& blocks);

/// Sets the offsets, so that blocks that are in use together lie apart.
AT_API ArenaSize place_blocks(std::vector<Report::Block>& blocks);

}  // namespace at::inline mini::runtime::detail

#pragma once

#include <cstddef>
#include <cstdint>

#include <aten_mini/core/cgroup.h>
#include <aten_mini/core/macros.h>

// A control group does not refuse an allocation beyond its limit: it ends the process when the
// pages are touched. So the library asks beforehand.

namespace at::inline mini::detail {

struct CgroupMemory {
  /// The tightest limit, or SIZE_MAX.
  size_t limit = SIZE_MAX;
  /// The least that any group has left, with the pages that only cache files counted as free.
  size_t room = SIZE_MAX;
};

AT_API CgroupMemory cgroup_memory(const CgroupPaths& paths = {});

/// The machine's memory, or the limit of the process's control groups when it was first asked for.
size_t memory_limit() noexcept;

/// What the control groups leave to the process now. SIZE_MAX, at no cost, if they have no limit.
size_t memory_room() noexcept;

}  // namespace at::inline mini::detail

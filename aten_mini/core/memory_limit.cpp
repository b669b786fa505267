#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <new>

#include <aten_mini/core/memory_limit.h>

namespace at::inline mini::detail {
namespace {

size_t physical_memory() {
  return static_cast<size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
}

size_t number_in(const std::string& text, size_t start = 0) {
  return std::strtoull(text.c_str() + start, nullptr, 10);
}

/// The number on the line of `key` in a group's statistics, or 0.
size_t statistic(const std::string& lines, const std::string& key) {
  const size_t found = ('\n' + lines).find('\n' + key + ' ');
  return found != std::string::npos ? number_in(lines, found + key.size()) : 0;
}

}  // namespace

CgroupMemory cgroup_memory(const CgroupPaths& paths) {
  CgroupMemory memory;
  const auto visit = [&](const Cgroup& group) {
    const bool is_new = group.is_version_2;
    // Without a limit, version 2 says "max" and version 1 gives a huge number.
    const size_t limit = number_in(group.read(is_new ? "memory.max" : "memory.limit_in_bytes"));
    if (limit == 0 || limit >= physical_memory()) return;
    const size_t used = number_in(group.read(is_new ? "memory.current" : "memory.usage_in_bytes"));
    const std::string statistics = group.read("memory.stat");
    const std::string prefix = is_new ? "" : "total_";
    const size_t files = statistic(statistics, prefix + "active_file") +
                         statistic(statistics, prefix + "inactive_file");
    memory.limit = std::min(memory.limit, limit);
    memory.room = std::min(memory.room, limit - std::min(limit, used - std::min(used, files)));
  };
  for_each_cgroup("memory", visit, paths);
  return memory;
}

size_t memory_limit() noexcept try {
  static constinit std::atomic<size_t> limit{0};
  if (limit == 0) limit = std::min(physical_memory(), cgroup_memory().limit);
  return limit;
} catch (const std::bad_alloc&) {
  return physical_memory();
}

size_t memory_room() noexcept try {
  return memory_limit() < physical_memory() ? cgroup_memory().room : SIZE_MAX;
} catch (const std::bad_alloc&) {
  return 0;
}

}  // namespace at::inline mini::detail

#include <unistd.h>

#include <algorithm>
#include <climits>
#include <cstdlib>
#include <string>

#include <aten_mini/core/cgroup.h>
#include <aten_mini/core/cpu_count.h>
#include <aten_mini/core/cpu_set.h>

namespace at::inline mini::detail {
namespace {

/// Reads "QUOTA PERIOD". A group without a limit has "max" or -1 for its quota.
int parse_quota(const std::string& text) {
  char* rest = nullptr;
  const long long quota = std::strtoll(text.c_str(), &rest, 10);
  const long long period = std::strtoll(rest, nullptr, 10);
  if (quota <= 0 || period <= 0) return INT_MAX;
  return static_cast<int>(std::min<long long>((quota - 1) / period + 1, INT_MAX));
}

int affinity_cpus() {
  const int cpus = CpuSet::of_process().count();
  return cpus > 0 ? cpus : static_cast<int>(sysconf(_SC_NPROCESSORS_ONLN));
}

}  // namespace

int cgroup_cpu_quota(const char* membership_file, const char* mount_point) {
  int cpus = INT_MAX;
  const auto tighten = [&](const Cgroup& group) {
    const std::string text =
        group.is_version_2 ? group.read("cpu.max")
                           : group.read("cpu.cfs_quota_us") + ' ' + group.read("cpu.cfs_period_us");
    cpus = std::min(cpus, parse_quota(text));
  };
  for_each_cgroup("cpu", tighten, {membership_file, mount_point});
  return cpus == INT_MAX ? 0 : cpus;
}

int available_cpus() {
  const int cpus = std::max(affinity_cpus(), 1);
  const CgroupPaths paths;
  const int quota = cgroup_cpu_quota(paths.membership_file, paths.mount_point);
  return quota > 0 ? std::min(cpus, quota) : cpus;
}

}  // namespace at::inline mini::detail

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <string_view>

#include <aten_mini/core/cpu_count.h>

namespace at::inline mini::detail {
namespace {

/// The start of a file, or nothing if it cannot be read.
std::string read_text(const std::string& path) {
  std::FILE* file = std::fopen(path.c_str(), "re");
  if (file == nullptr) return {};
  char text[4096];
  const size_t length = std::fread(text, 1, sizeof text, file);
  std::fclose(file);
  return {text, length};
}

/// Reads "QUOTA PERIOD". A group without a limit has "max" or -1 for its quota.
int parse_quota(const std::string& text) {
  char* rest = nullptr;
  const long long quota = std::strtoll(text.c_str(), &rest, 10);
  const long long period = std::strtoll(rest, nullptr, 10);
  if (quota <= 0 || period <= 0) return INT_MAX;
  return static_cast<int>(std::min<long long>((quota - 1) / period + 1, INT_MAX));
}

/// A group is bound by the quotas of its ancestors too.
int tightest_quota(const std::string& root, std::string_view group, bool is_version_2) {
  int cpus = INT_MAX;
  while (true) {
    const std::string folder = root + std::string(group);
    const std::string text = is_version_2 ? read_text(folder + "/cpu.max")
                                          : read_text(folder + "/cpu.cfs_quota_us") + ' ' +
                                                read_text(folder + "/cpu.cfs_period_us");
    cpus = std::min(cpus, parse_quota(text));
    const size_t slash = group.rfind('/');
    if (slash == std::string_view::npos) return cpus;
    group = group.substr(0, slash);
  }
}

/// Removes from `text` and returns what comes before the first `separator`.
std::string_view take_field(std::string_view& text, char separator) {
  const std::string_view field = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(text.size(), field.size() + 1));
  return field;
}

int affinity_cpus() {
#ifdef __linux__
  cpu_set_t sets[8];  // room for 8192 CPUs
  if (sched_getaffinity(0, sizeof sets, sets) == 0) return CPU_COUNT_S(sizeof sets, sets);
#endif
  return static_cast<int>(sysconf(_SC_NPROCESSORS_ONLN));
}

}  // namespace

int cgroup_cpu_quota(const char* membership_file, const char* mount_point) {
  const std::string membership = read_text(membership_file);
  const std::string root = mount_point;
  int cpus = INT_MAX;
  for (std::string_view lines = membership; !lines.empty();) {
    std::string_view line = take_field(lines, '\n');  // ID:CONTROLLERS:GROUP
    take_field(line, ':');
    std::string_view controllers = take_field(line, ':');
    if (controllers.empty()) cpus = std::min(cpus, tightest_quota(root, line, true));
    while (!controllers.empty()) {
      if (take_field(controllers, ',') != "cpu") continue;
      cpus = std::min(cpus, tightest_quota(root + "/cpu", line, false));
    }
  }
  return cpus == INT_MAX ? 0 : cpus;
}

int available_cpus() {
  const int cpus = std::max(affinity_cpus(), 1);
  const int quota = cgroup_cpu_quota("/proc/self/cgroup", "/sys/fs/cgroup");
  return quota > 0 ? std::min(cpus, quota) : cpus;
}

}  // namespace at::inline mini::detail

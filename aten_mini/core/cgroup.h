#pragma once

#include <string>
#include <string_view>

#include <aten_mini/core/function_ref.h>

namespace at::inline mini::detail {

/// Where a process's control groups are listed, and where their file system is mounted.
struct CgroupPaths {
  const char* membership_file = "/proc/self/cgroup";
  const char* mount_point = "/sys/fs/cgroup";
};

/// The folder of one control group, which need not exist.
struct Cgroup {
  /// The start of one of the group's files, or nothing if it cannot be read.
  std::string read(const char* name) const;

  std::string folder;
  bool is_version_2;
};

/// Visits the groups whose limits bind the process: its own and their ancestors up to the root, in
/// the hierarchy of version 2 and in that of the version 1 `controller`, such as "cpu".
void for_each_cgroup(std::string_view controller, FunctionRef<void(const Cgroup&)> visit,
                     const CgroupPaths& paths = {});

}  // namespace at::inline mini::detail

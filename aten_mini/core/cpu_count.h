#pragma once

#include <aten_mini/core/macros.h>

namespace at::inline mini::detail {

/// The CPUs that affinity and control-group quotas leave to this process: at least 1.
int available_cpus();

/// The tightest CPU quota on a process, rounded up to whole CPUs, or 0 if it has none.
/// `membership_file` lists its control groups, whose file system is at `mount_point`.
AT_API int cgroup_cpu_quota(const char* membership_file, const char* mount_point);

}  // namespace at::inline mini::detail

#pragma once

#include <sched.h>

namespace at::inline mini::detail {

/// CPUs that a thread may run on.
class CpuSet {
 public:
  /// Those of the calling thread and of the main one. Where an OpenMP runtime has bound these to
  /// its first place, all of its places, which it chose among the CPUs that the process had.
  static CpuSet of_process();

  /// 0 if the system would not tell.
  int count() const { return CPU_COUNT_S(sizeof sets_, sets_); }

  /// Lets the calling thread run on these, if the system agrees.
  void apply() const { sched_setaffinity(0, sizeof sets_, sets_); }

 private:
  static CpuSet of_thread(pid_t thread);
  static CpuSet before_binding(const CpuSet& bound, void* openmp_library);
  void add(const CpuSet& other) { CPU_OR_S(sizeof sets_, sets_, sets_, other.sets_); }

  cpu_set_t sets_[8] = {};  // room for 8192 CPUs
};

}  // namespace at::inline mini::detail

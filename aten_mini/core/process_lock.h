#pragma once

namespace at::inline mini::detail {

/// Holds the one lock for the library's shared tables. `fork` waits for it, so a child finds every
/// table whole. Hold it only for a moment, and neither allocate nor free host memory meanwhile.
class ProcessLock {
 public:
  ProcessLock();
  ProcessLock(const ProcessLock&) = delete;
  ProcessLock& operator=(const ProcessLock&) = delete;
  ~ProcessLock();
};

}  // namespace at::inline mini::detail

#pragma once

#include <aten_mini/core/device.h>
#include <aten_mini/core/scratch_space.h>

namespace at::inline mini::detail {

class WorkerPool;

/// Counts a thread among the callers, from `enter` on. See Note [Callers share the workers].
class AT_API Presence {
 public:
  Presence() = default;
  Presence(const Presence&) = delete;
  Presence& operator=(const Presence&) = delete;
  ~Presence() {
    if (pool_ != nullptr) leave();
  }

  void enter();

 private:
  void leave();

  WorkerPool* pool_ = nullptr;
};

/// Where, and with what, prepared calls run. While it lives, it also serves whatever else its
/// thread calls, which is how an impl's `parallel_for` and scratch find it.
class AT_API CallContext {
 public:
  /// With 0 `threads`, the process's number holds. `stream` is null for a device's default one.
  explicit CallContext(Device device = kCPU, int threads = 0, void* stream = nullptr);
  CallContext(const CallContext&) = delete;
  CallContext& operator=(const CallContext&) = delete;
  ~CallContext();

  /// The innermost of this thread, or null.
  static const CallContext* current();

  const Device device;
  const int threads;
  void* const stream;
  /// See Note [Scratch space].
  ScratchSpace scratch;

  /// That of the outermost context of the thread.
  Presence& presence() const { return outer_ != nullptr ? outer_->presence() : presence_; }

 private:
  const CallContext* outer_;
  mutable Presence presence_;
};

}  // namespace at::inline mini::detail

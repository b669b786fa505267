#pragma once

#include <memory>

#include <aten_mini/core/function_ref.h>
#include <aten_mini/core/tensor_base.h>

// What the static runtime asks of the CUDA backend. In a build without it, all of this raises.

// Note [Recorded runs]
// A CUDA graph holds the addresses that its kernels were launched with. So a run is named by a key
// that has its plan, its sizes and the addresses of its inputs and outputs; a caching allocator
// hands the same few out again. The first run with a key launches its kernels one by one. The
// second records them, and from then on that run is one launch.
//
// What an impl allocates during a run comes from a block that the queue keeps, since a graph goes
// on using it. The first run with a key measures how large that must be.

namespace at::inline mini::detail::gpu {

/// Orders the uses of some device memory, on whatever streams they are.
class Timeline {
 public:
  /// While it lives, the current stream may use the memory.
  class Turn {
   public:
    /// Does nothing for null.
    explicit Turn(Timeline* timeline) : timeline_(timeline) {
      if (timeline != nullptr) timeline->enter();
    }
    Turn(const Turn&) = delete;
    Turn& operator=(const Turn&) = delete;
    ~Turn() {
      if (timeline_ != nullptr) timeline_->leave();
    }

   private:
    Timeline* timeline_;
  };

  virtual ~Timeline() = default;

 protected:
  virtual void enter() = 0;
  virtual void leave() noexcept = 0;
};

/// The arena and the graphs of one Session. See Note [Recorded runs].
class RunQueue {
 public:
  /// Launches a run's kernels on `stream`, which is current. They may only be recorded.
  using Steps = FunctionRef<void(void* stream, bool is_recorded)>;

  virtual ~RunQueue() = default;

  /// At least so many bytes. They move when they grow.
  virtual char* arena(size_t nbytes) = 0;
  /// Queues a run on the current stream. One with an empty key is never recorded.
  virtual void run(IntArrayRef key, Steps steps) = 0;
  /// Waits for the current stream.
  virtual void wait() = 0;
  virtual size_t held_bytes() const = 0;
};

std::unique_ptr<Timeline> make_timeline(Device device);
std::unique_ptr<RunQueue> make_run_queue(Device device);

/// Memory of its exact size that any stream may use, since freeing it waits for the device.
Storage lasting_storage(size_t nbytes, Device device);

/// Has the device check that the one element of `condition` is nonzero. See Note [Faults].
void require_nonzero(const TensorBase& condition);

/// Whether a chain can run this formula of the pointwise `out=` form that has this OpId.
bool can_be_link(int64_t id, int64_t formula);

}  // namespace at::inline mini::detail::gpu

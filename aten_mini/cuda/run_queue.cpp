// See Note [Recorded runs].

#include <algorithm>
#include <vector>

#include <aten_mini/core/check.h>
#include <aten_mini/core/error.h>
#include <aten_mini/cuda/allocator.h>
#include <aten_mini/cuda/device_guard.h>
#include <aten_mini/cuda/launch.h>
#include <aten_mini/cuda/run_queue.h>
#include <aten_mini/cuda/runtime.h>

namespace at::inline mini::detail::gpu {
namespace {

/// An event, and not the last stream, as that may be gone by the next turn.
class EventTimeline final : public Timeline {
 public:
  explicit EventTimeline(Device device) : device_(device) {
    const cuda::DeviceGuard guard(device);
    event_ = runtime().create_event();
  }
  EventTimeline(const EventTimeline&) = delete;
  EventTimeline& operator=(const EventTimeline&) = delete;
  ~EventTimeline() override { runtime().destroy_event(event_); }

 private:
  void enter() override {
    const cuda::DeviceGuard guard(device_);
    if (std::exchange(has_lost_track_, false)) runtime().synchronize_device();
    runtime().wait_for_event(runtime().current_stream(device_.index()), event_);
  }

  void leave() noexcept override {
    try {
      const cuda::DeviceGuard guard(device_);
      runtime().record_event(event_, runtime().current_stream(device_.index()));
    } catch (...) {
      has_lost_track_ = true;
    }
  }

  Device device_;
  void* event_ = nullptr;
  bool has_lost_track_ = false;
};

/// Stacks what the impls of a run allocate.
class Scratch final : public Lender {
 public:
  /// Lends to this thread while it lives. A recorded run cannot fall back on the cache.
  Scratch(const Storage& memory, bool must_fit)
      : memory_(memory), must_fit_(must_fit), outer_(std::exchange(current(), this)) {}
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() { current() = outer_; }

  size_t peak() const { return peak_; }

 private:
  static constexpr size_t kAlignment = 512;
  static constexpr size_t kMostBlocks = 64;

  struct Block {
    /// Null once it is freed.
    void* data;
    size_t end;
  };

  size_t top() const { return count_ == 0 ? 0 : blocks_[count_ - 1].end; }
  size_t end_after(size_t nbytes) const {
    return top() + (nbytes + kAlignment - 1) / kAlignment * kAlignment;
  }

  void* lend(size_t nbytes) override {
    const bool fits = count_ < kMostBlocks && memory_ && end_after(nbytes) <= memory_.nbytes();
    check(fits || !must_fit_, "a recorded run needs more memory than its first did");
    if (!fits) return nullptr;
    void* data = static_cast<char*>(memory_.data()) + top();
    note(data, nbytes);
    return data;
  }

  void note(void* data, size_t nbytes) override {
    const size_t end = end_after(nbytes);
    if (count_ < kMostBlocks) blocks_[count_++] = {data, end};
    peak_ = std::max(peak_, end);
  }

  bool take_back(void* data) noexcept override {
    bool is_lent = false;
    for (size_t i = 0; i < count_; ++i) {
      if (blocks_[i].data != data) continue;
      blocks_[i].data = nullptr;
      is_lent = memory_ && blocks_[i].end <= memory_.nbytes();
    }
    while (count_ > 0 && blocks_[count_ - 1].data == nullptr) --count_;
    return is_lent;
  }

  const Storage& memory_;
  bool must_fit_;
  Lender* outer_;
  Block blocks_[kMostBlocks];
  size_t count_ = 0;
  size_t peak_ = 0;
};

class GraphQueue final : public RunQueue {
 public:
  explicit GraphQueue(Device device) : device_(device) {}

  char* arena(size_t nbytes) override {
    grow(arena_, nbytes);
    return static_cast<char*>(arena_.data());
  }

  void run(IntArrayRef key, Steps steps) override {
    const cuda::DeviceGuard guard(device_);
    void* stream = runtime().current_stream(device_.index());
    Run* known = key.empty() || launches_block() ? nullptr : find(key);
    if (known != nullptr && known->graph == nullptr && known->can_be_recorded)
      record(*known, steps);
    if (known != nullptr && known->graph != nullptr)
      return runtime().launch_graph(known->graph.get(), stream);
    size_t needed = 0;
    {
      const Scratch scratch(scratch_, false);
      steps(stream, false);
      needed = scratch.peak();
    }
    // The run has succeeded, so a lack of memory only keeps it from being recorded.
    try {
      if (needed > 0) grow(scratch_, needed);
      if (known == nullptr && !key.empty()) remember(key);
    } catch (const OutOfMemoryError&) {  // NOLINT(bugprone-empty-catch)
    }
  }

  void wait() override { cuda::current_stream(device_).synchronize(); }

  size_t held_bytes() const override {
    return (arena_ ? arena_.nbytes() : 0) + (scratch_ ? scratch_.nbytes() : 0);
  }

 private:
  static constexpr size_t kMostRuns = 32;

  struct Destroy {
    void operator()(void* graph) const { runtime().destroy_graph(graph); }
  };

  struct Run {
    std::vector<int64_t> key;
    bool allows_tf32;
    bool can_be_recorded = true;
    std::unique_ptr<void, Destroy> graph = nullptr;
  };

  /// With some to spare, as sizes often grow a little with each run.
  void grow(Storage& memory, size_t nbytes) {
    if (memory && nbytes <= memory.nbytes()) return;
    for (Run& run : runs_) run.graph = nullptr;
    const size_t spare = memory ? nbytes / 4 : 0;
    memory = {};
    memory = lasting_storage(nbytes + spare + 1, device_);
  }

  /// Brings it to the front.
  Run* find(IntArrayRef key) {
    const auto known = std::ranges::find_if(runs_, [&](const Run& run) {
      return key == IntArrayRef(run.key) && run.allows_tf32 == cuda::allows_tf32();
    });
    if (known == runs_.end()) return nullptr;
    std::rotate(runs_.begin(), known, known + 1);
    return runs_.data();
  }

  void remember(IntArrayRef key) {
    if (runs_.size() == kMostRuns) runs_.pop_back();
    runs_.insert(runs_.begin(), {key.vec(), cuda::allows_tf32()});
  }

  /// Other users of CUDA in the process can spoil a recording. The run then goes without.
  void record(Run& run, Steps steps) {
    run.can_be_recorded = false;
    const Scratch scratch(scratch_, true);
    try {
      run.graph.reset(runtime().record_graph([&](void* stream) {
        const cuda::StreamGuard guard(cuda::Stream(stream, device_));
        steps(stream, true);
      }));
    } catch (const Error&) {
      return;
    }
    run.can_be_recorded = true;
  }

  Device device_;
  Storage arena_;
  Storage scratch_;
  /// The latest comes first.
  std::vector<Run> runs_;
};

}  // namespace

std::unique_ptr<Timeline> make_timeline(Device device) {
  return std::make_unique<EventTimeline>(device);
}
std::unique_ptr<RunQueue> make_run_queue(Device device) {
  return std::make_unique<GraphQueue>(device);
}

}  // namespace at::inline mini::detail::gpu

#include <utility>

#include <aten_mini/core/scratch_space.h>
#include <aten_mini/dispatch/dispatch_key.h>
#include <aten_mini/runtime/archive/interrupts.h>

namespace at::inline mini::runtime::detail {
namespace {

constinit thread_local Interrupts* thread_interrupts = nullptr;

}  // namespace

Interrupts::Interrupts(Clock::duration interval)
    : outer_(std::exchange(thread_interrupts, this)),
      interval_(interval),
      due_(Clock::now() + interval) {}

Interrupts::~Interrupts() { thread_interrupts = outer_; }

bool Interrupts::are_watched() { return thread_interrupts != nullptr; }

void Interrupts::poll() {
  Interrupts* const watcher = thread_interrupts;
  if (watcher == nullptr || Clock::now() < watcher->due_) return;
  // What the handler calls is no part of the interrupted work.
  const TracerGuard untraced(false);
  const at::detail::ScratchSpace apart;
  watcher->due_ = Clock::time_point::max();
  watcher->handle();
  watcher->due_ = Clock::now() + watcher->interval_;
}

}  // namespace at::inline mini::runtime::detail

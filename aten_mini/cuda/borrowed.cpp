#include <list>
#include <mutex>

#include <aten_mini/cuda/borrowed.h>
#include <aten_mini/cuda/device_guard.h>
#include <aten_mini/cuda/runtime.h>

namespace at::inline mini::detail::gpu {
namespace {

struct Loan {
  void* event;
  void (*release)(void*);
  void* context;
};

constinit std::mutex mutex;

/// Never destroyed: tensors may outlive static destructors.
std::list<Loan>& loans() {
  static auto* const list = new std::list<Loan>;
  return *list;
}

}  // namespace

void release_later(Device device, void (*release)(void*), void* context) noexcept {
  try {
    const cuda::DeviceGuard guard(device);
    std::list<Loan> loan = {{nullptr, release, context}};
    loan.front().event = runtime().create_event();
    runtime().record_event(loan.front().event, runtime().current_stream(device.index()));
    const std::lock_guard lock(mutex);
    loans().splice(loans().end(), loan);
  } catch (...) {
    release(context);  // the device has failed, and runs nothing more
  }
}

void release_finished() noexcept {
  std::list<Loan> finished;
  {
    const std::lock_guard lock(mutex);
    // Most were made on one stream, so the first that is still out ends the search.
    while (!loans().empty() && runtime().has_passed(loans().front().event))
      finished.splice(finished.end(), loans(), loans().begin());
  }
  for (const Loan& loan : finished) {
    runtime().destroy_event(loan.event);
    loan.release(loan.context);
  }
}

}  // namespace at::inline mini::detail::gpu

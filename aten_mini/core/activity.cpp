#include <aten_mini/core/activity.h>

namespace at::inline mini {
namespace {
constinit thread_local ActivityScope* innermost = nullptr;
}

constinit detail::UseCount ActivityScope::open_scopes_;

ActivityScope::ActivityScope() : outer_(innermost) {
  innermost = this;
  open_scopes_.enter();
}

ActivityScope::~ActivityScope() {
  open_scopes_.leave();
  // Scopes that Python holds need not close in order.
  for (ActivityScope** link = &innermost; *link != nullptr; link = &(*link)->outer_) {
    if (*link == this) {
      *link = outer_;
      break;
    }
  }
}

void ActivityScope::record_allocation(size_t nbytes) {
  for (ActivityScope* scope = innermost; scope != nullptr; scope = scope->outer_) {
    ++scope->allocations_;
    scope->allocated_bytes_ += static_cast<int64_t>(nbytes);
  }
}

void ActivityScope::record_kernel(Kernel kernel) {
  for (ActivityScope* scope = innermost; scope != nullptr; scope = scope->outer_) {
    scope->kernels_.push_back(kernel);
  }
}

}  // namespace at::inline mini

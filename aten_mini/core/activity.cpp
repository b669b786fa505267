#include <algorithm>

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

void ActivityScope::record_size(const void* storage, size_t nbytes) {
  for (ActivityScope* scope = innermost; scope != nullptr; scope = scope->outer_) {
    if (const auto known = scope->sizes_.extract(storage)) scope->live_bytes_ -= known.mapped();
    if (nbytes == 0) continue;
    scope->sizes_.emplace(storage, nbytes);
    scope->live_bytes_ += nbytes;
    scope->peak_bytes_ =
        std::max(scope->peak_bytes_,
                 static_cast<int64_t>(std::min<uint64_t>(scope->live_bytes_, INT64_MAX)));
  }
}

void ActivityScope::record_kernel(Kernel kernel) {
  for (ActivityScope* scope = innermost; scope != nullptr; scope = scope->outer_) {
    scope->kernels_.push_back(kernel);
  }
}

}  // namespace at::inline mini

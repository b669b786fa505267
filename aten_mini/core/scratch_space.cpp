#include <algorithm>

#include <aten_mini/core/host_pool.h>
#include <aten_mini/core/scratch_space.h>
#include <aten_mini/core/worker_pool.h>

namespace at::inline mini::detail {
namespace {

AT_FAST_TLS constinit thread_local ScratchStack* current_stack = nullptr;
constexpr ScratchSize kNothingLent;

}  // namespace

ScratchBlock::ScratchBlock(size_t nbytes)
    : nbytes_((nbytes + kHostAlignment - 1) & ~(kHostAlignment - 1)), stack_(current_stack) {
  if (stack_ == nullptr) {
    data_ = allocate_pooled(nbytes_);
    return;
  }
  end_ = stack_->top + nbytes_;
  data_ = end_ <= stack_->capacity ? stack_->memory + stack_->top : allocate_pooled(nbytes_);
  stack_->top = end_;
  stack_->peak = std::max(stack_->peak, end_);
  ++stack_->blocks;
}

ScratchBlock::~ScratchBlock() {
  if (stack_ == nullptr || end_ > stack_->capacity) free_pooled(data_, nbytes_);
  if (stack_ == nullptr) return;
  // A block that goes before those above it leaves a gap until they have all gone.
  if (stack_->top == end_) stack_->top -= nbytes_;
  if (--stack_->blocks == 0) stack_->top = 0;
}

ScratchSpace::ScratchSpace() : outer_(current_stack), size_(&kNothingLent) {
  serial_.space = this;
  current_stack = &serial_;
}

ScratchSpace::~ScratchSpace() { current_stack = outer_; }

ScratchSize ScratchSpace::take_need() {
  const size_t unserved = unserved_task_.exchange(0);
  const size_t task = std::max(size_->task, unserved);
  // At a smaller size, the impl runs its tasks itself.
  return {std::max(size_->serial, serial_.peak + unserved), task,
          task > 0 ? static_cast<size_t>(get_num_threads()) : 0};
}

/// The stack of one part of a `parallel_for`, over a lane that no other thread holds meanwhile.
class ScratchSpace::Lane {
 public:
  explicit Lane(ScratchSpace& space) : space_(space), outer_(current_stack) {
    static_assert(kMaxLanes >= kMaxThreads);
    const ScratchSize& size = *space.size_;
    while (index_ < size.lanes && !try_claim()) ++index_;
    if (index_ < size.lanes) {
      stack_.memory = space.serial_.memory + size.serial + index_ * size.task;
      stack_.capacity = size.task;
    }
    current_stack = &stack_;
  }
  Lane(const Lane&) = delete;
  Lane& operator=(const Lane&) = delete;

  ~Lane() {
    current_stack = outer_;
    if (stack_.memory != nullptr) word().fetch_and(~bit(), std::memory_order_release);
    if (stack_.peak <= stack_.capacity) return;
    size_t known = 0;
    while (known < stack_.peak &&
           !space_.unserved_task_.compare_exchange_weak(known, stack_.peak)) {
    }
  }

 private:
  std::atomic<uint64_t>& word() const { return space_.busy_lanes_[index_ / 64]; }
  uint64_t bit() const { return uint64_t{1} << (index_ % 64); }
  bool try_claim() const {
    return (word().load(std::memory_order_relaxed) & bit()) == 0 &&
           (word().fetch_or(bit(), std::memory_order_acquire) & bit()) == 0;
  }

  ScratchSpace& space_;
  ScratchStack* outer_;
  ScratchStack stack_;
  size_t index_ = 0;
};

ScratchSpace* ScratchSpace::Tasks::current_space() {
  return current_stack != nullptr ? current_stack->space : nullptr;
}

void ScratchSpace::Tasks::run(const void* tasks, int64_t begin, int64_t end) {
  const auto& self = *static_cast<const Tasks*>(tasks);
  const Lane lane(*self.space);
  self.function(self.context, begin, end);
}

}  // namespace at::inline mini::detail

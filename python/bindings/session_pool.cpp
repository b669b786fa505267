#include "session_pool.h"

#include "unlocked.h"

namespace at::inline mini::python {

std::unique_lock<std::timed_mutex> SessionPool::wait_for_turn() {
  check(holder_ != std::this_thread::get_id(),
        "a model with mutable buffers cannot be used in the middle of its own run");
  std::unique_lock turn(turns_, std::try_to_lock);
  while (!turn.owns_lock()) {
    {
      const Unlocked unlocked;
      if (turn.try_lock_for(kSignalInterval)) break;
    }
    if (PyErr_CheckSignals() != 0) throw_pending();
  }
  return turn;
}

SessionPool::Lease::Lease(SessionPool& pool) : pool_(pool) {
  if (pool.has_state_) {
    check(!visit_.emplace(pool.occupants_).finds_it_abandoned(),
          "another thread was changing the model's mutable buffers when this process was forked; "
          "load the model again");
    turn_ = pool.wait_for_turn();
  }
  if (pool.idle_.empty()) {
    pool.idle_.reserve(++pool.count_);
    entry_ = std::make_unique<Entry>(Entry{runtime::Session(pool.program_), {}});
  } else {
    entry_ = std::move(pool.idle_.back());
    pool.idle_.pop_back();
  }
  if (pool.has_state_) pool.holder_ = std::this_thread::get_id();
}

SessionPool::Lease::~Lease() {
  entry_->inputs.clear();
  pool_.holder_ = {};
  pool_.idle_.push_back(std::move(entry_));
}

}  // namespace at::inline mini::python

#include "session_pool.h"

#include <aten_mini/runtime/session/program_impl.h>
#include <aten_mini/runtime/session/state.h>

#include "unlocked.h"

namespace at::inline mini::python {

SessionPool::SessionPool(runtime::Program program, std::shared_ptr<SharedState> state)
    : program_(std::move(program)),
      state_(std::move(state)),
      has_state_(has_state(program_.unsafe_impl().graph())) {}

std::unique_lock<std::timed_mutex> SessionPool::wait_for_turn() {
  check(state_->holder != std::this_thread::get_id(),
        "a model with mutable buffers cannot be used in the middle of its own run");
  std::unique_lock turn(state_->turns, std::try_to_lock);
  while (!turn.owns_lock()) {
    {
      const Unlocked unlocked;
      if (turn.try_lock_for(kSignalInterval)) break;
    }
    if (PyErr_CheckSignals() != 0) throw_pending();
  }
  return turn;
}

/// Those go that recent calls have not needed. When the last thread leaves, the large ones go too,
/// as there may be no further call.
void SessionPool::drop_spare_sessions() {
  constexpr uint64_t kRecentLeases = 32;
  constexpr size_t kMostSpareBytes = size_t{32} << 20;
  const bool is_quiet = idle_.size() == count_;
  size_t kept = 1;
  for (size_t spare_bytes = 0; kept < idle_.size(); ++kept) {
    const Entry& entry = *idle_[idle_.size() - 1 - kept];
    spare_bytes += entry.session.unsafe_held_bytes();
    if (leases_ - entry.last_lease > kRecentLeases * count_) break;
    if (is_quiet && spare_bytes > kMostSpareBytes) break;
  }
  count_ -= idle_.size() - kept;
  idle_.erase(idle_.begin(), idle_.end() - static_cast<ptrdiff_t>(kept));
}

SessionPool::Lease::Lease(SessionPool& pool, bool uses_state) : pool_(pool) {
  SharedState& state = *pool.state_;
  if (pool.has_state_ || (uses_state && !pool.program_.unsafe_impl().holdings().buffers.empty())) {
    check(!visit_.emplace(state.occupants).finds_it_abandoned(),
          "another thread was changing the model's mutable buffers when this process was forked; "
          "load the model again");
    turn_ = pool.wait_for_turn();
  }
  if (pool.idle_.empty()) {
    pool.idle_.reserve(pool.count_ + 1);
    if (!state.owner) state.owner.emplace(pool.program_);
    entry_ = std::make_unique<Entry>(Entry{runtime::Session(pool.program_, *state.owner), {}});
    ++pool.count_;
  } else {
    entry_ = std::move(pool.idle_.back());
    pool.idle_.pop_back();
  }
  if (turn_) state.holder = std::this_thread::get_id();
}

SessionPool::Lease::~Lease() {
  entry_->inputs.clear();
  if (turn_) pool_.state_->holder = {};
  entry_->last_lease = ++pool_.leases_;
  pool_.idle_.push_back(std::move(entry_));
  if (pool_.idle_.size() > 1) pool_.drop_spare_sessions();
}

}  // namespace at::inline mini::python

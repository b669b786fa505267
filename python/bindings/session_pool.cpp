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

SessionPool::Lease::Lease(SessionPool& pool) : pool_(pool) {
  if (pool.has_state_) {
    check(!visit_.emplace(pool.occupants_).finds_it_abandoned(),
          "another thread was changing the model's mutable buffers when this process was forked; "
          "load the model again");
    turn_ = pool.wait_for_turn();
  }
  if (pool.idle_.empty()) {
    pool.idle_.reserve(pool.count_ + 1);
    entry_ = std::make_unique<Entry>(Entry{runtime::Session(pool.program_), {}});
    ++pool.count_;
  } else {
    entry_ = std::move(pool.idle_.back());
    pool.idle_.pop_back();
  }
  if (pool.has_state_) pool.holder_ = std::this_thread::get_id();
}

SessionPool::Lease::~Lease() {
  entry_->inputs.clear();
  pool_.holder_ = {};
  entry_->last_lease = ++pool_.leases_;
  pool_.idle_.push_back(std::move(entry_));
  if (pool_.idle_.size() > 1) pool_.drop_spare_sessions();
}

}  // namespace at::inline mini::python

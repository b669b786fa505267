#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <thread>

#include <aten_mini/core/occupants.h>
#include <aten_mini/runtime/session.h>

#include "python_api.h"

namespace at::inline mini::python {

/// The mutable buffers of a model, or of the models of a package. Threads take turns with them.
struct SharedState {
  /// The partner of all Sessions, from the first on. It never runs.
  std::optional<runtime::Session> owner;
  at::detail::Occupants occupants;
  std::timed_mutex turns;
  std::thread::id holder;
};

/// Lends a Session to each thread that runs a model. The interpreter's lock guards it.
class SessionPool {
 public:
  struct Entry {
    runtime::Session session;
    /// Room for a run's inputs, so that a call need not allocate it.
    std::vector<Tensor> inputs;
    /// The pool's count of leases when it was last given back.
    uint64_t last_lease = 0;
  };

  /// A model with state has one Session, for which threads take turns.
  SessionPool(runtime::Program program, std::shared_ptr<SharedState> state);

  /// Made and destroyed under the interpreter's lock.
  class Lease {
   public:
    /// For a run. Whoever uses the buffers directly must say so.
    explicit Lease(SessionPool& pool, bool uses_state = false);
    Lease(const Lease&) = delete;
    Lease& operator=(const Lease&) = delete;
    ~Lease();

    Entry* operator->() const { return entry_.get(); }

   private:
    SessionPool& pool_;
    std::optional<at::detail::Occupants::Visit> visit_;
    std::unique_lock<std::timed_mutex> turn_;
    std::unique_ptr<Entry> entry_;
  };

 private:
  std::unique_lock<std::timed_mutex> wait_for_turn();
  void drop_spare_sessions();

  runtime::Program program_;
  std::shared_ptr<SharedState> state_;
  bool has_state_;
  /// The last to be given back comes last. Its capacity is the number of Sessions, so giving one
  /// back cannot fail.
  std::vector<std::unique_ptr<Entry>> idle_;
  size_t count_ = 0;
  uint64_t leases_ = 0;
};

}  // namespace at::inline mini::python

#include <pthread.h>

#include <aten_mini/core/process_lock.h>

namespace at::inline mini::detail {
namespace {

/// It has no destructor, so that a tensor may be freed at any point of the process's exit.
constinit pthread_mutex_t process_mutex = PTHREAD_MUTEX_INITIALIZER;

void lock_process() { pthread_mutex_lock(&process_mutex); }
void unlock_process() { pthread_mutex_unlock(&process_mutex); }

}  // namespace

ProcessLock::ProcessLock() {
  static constinit pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, [] { pthread_atfork(lock_process, unlock_process, unlock_process); });
  lock_process();
}

ProcessLock::~ProcessLock() { unlock_process(); }

}  // namespace at::inline mini::detail

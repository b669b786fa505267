#include <pthread.h>

#include <aten_mini/core/occupants.h>

namespace at::inline mini::detail {
namespace {

constexpr uint64_t kOneFork = uint64_t{1} << 32;

/// Changes only while the process has one thread.
constinit uint64_t forks = 0;

}  // namespace

bool Occupants::enter() {
  static constinit pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, [] { pthread_atfork(nullptr, nullptr, [] { forks += kOneFork; }); });
  uint64_t word = word_.load();
  for (;;) {
    const uint64_t threads = word % kOneFork;
    if (threads > 0 && word - threads != forks) return false;
    if (word_.compare_exchange_weak(word, forks + threads + 1)) return true;
  }
}

}  // namespace at::inline mini::detail

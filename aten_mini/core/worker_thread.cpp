#include <pthread.h>
#include <sys/mman.h>

#include <csignal>
#include <cstddef>
#include <exception>
#include <initializer_list>

#include <aten_mini/core/host_memory.h>
#include <aten_mini/core/worker_thread.h>

namespace at::inline mini::detail {
namespace {

constexpr size_t kStackBytes = size_t{4} << 20;
/// The address space that glibc's `malloc` reserves for a thread.
constexpr size_t kHeapBytes = size_t{64} << 20;

bool can_map(size_t nbytes, int protection) {
  void* area =
      mmap(nullptr, nbytes, protection, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  return area != MAP_FAILED && munmap(area, nbytes) == 0;
}

/// One limit counts all mappings, and others the writable ones.
bool has_room_for(size_t threads) {
  return can_map(threads * (kStackBytes + kHeapBytes), PROT_NONE) &&
         can_map(threads * kStackBytes, PROT_READ | PROT_WRITE);
}

}  // namespace

bool start_worker_thread(void* (*serve)(void*), void* argument, int count) {
  if (!has_room_for(2 * static_cast<size_t>(count))) return false;
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
  pthread_attr_setstacksize(&attributes, kStackBytes);
  // Signals are for the program's own threads, so workers inherit a mask that blocks them.
  sigset_t blocked;
  sigset_t previous;
  sigfillset(&blocked);
  for (const int fault : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGPROF}) sigdelset(&blocked, fault);
  pthread_sigmask(SIG_SETMASK, &blocked, &previous);
  pthread_t thread;
  const bool started = pthread_create(&thread, &attributes, serve, argument) == 0;
  pthread_sigmask(SIG_SETMASK, &previous, nullptr);
  pthread_attr_destroy(&attributes);
  return started;
}

void allocate_thread_data() noexcept {
  // The C++ runtime's, which a thread first needs to throw that memory has run out.
  [[maybe_unused]] const volatile int exceptions = std::uncaught_exceptions();
  try {
    free_host(allocate_host(1), 1);
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the work will fail too
  }
}

}  // namespace at::inline mini::detail

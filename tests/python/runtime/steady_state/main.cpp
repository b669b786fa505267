// Runs a model in some rounds at each of two shapes, and prints what each round did:
// calls of the C library's allocator, and kernels that went through a table or a meta function.

#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <string>

#include <aten_mini/ATen.h>
#include <aten_mini/core/activity.h>
#include <aten_mini/runtime/session.h>

namespace {

std::atomic<int64_t> allocations = 0;

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier, readability-inconsistent-declaration-parameter-name)
extern "C" {
void* __libc_malloc(size_t nbytes);
void* __libc_calloc(size_t count, size_t nbytes);
void* __libc_realloc(void* block, size_t nbytes);
void* __libc_memalign(size_t alignment, size_t nbytes);

void* malloc(size_t nbytes) noexcept { return ++allocations, __libc_malloc(nbytes); }
void* calloc(size_t count, size_t nbytes) noexcept {
  return ++allocations, __libc_calloc(count, nbytes);
}
void* realloc(void* block, size_t nbytes) noexcept {
  return ++allocations, __libc_realloc(block, nbytes);
}
void* aligned_alloc(size_t alignment, size_t nbytes) noexcept {
  return ++allocations, __libc_memalign(alignment, nbytes);
}
int posix_memalign(void** block, size_t alignment, size_t nbytes) noexcept {
  *block = aligned_alloc(alignment, nbytes);
  return *block == nullptr ? ENOMEM : 0;
}
void* mmap(void* address, size_t nbytes, int protection, int flags, int file,
           off_t offset) noexcept {
  ++allocations;
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  return reinterpret_cast<void*>(
      syscall(SYS_mmap, address, nbytes, protection, flags, file, offset));
}
}
// NOLINTEND(bugprone-reserved-identifier, readability-inconsistent-declaration-parameter-name)

int main(int /*argc*/, char** argv) try {
  const auto program = at::runtime::Program::load(argv[1]);
  at::runtime::Session session(program);
  std::vector<at::Tensor> inputs[2];
  std::vector<at::Tensor> outputs[2];
  for (int shape = 0; shape < 2; ++shape) {
    for (const at::runtime::Port& port : program.inputs()) {
      std::vector<int64_t> sizes;
      sizes.reserve(port.sizes.size());
      for (const auto& size : port.sizes)
        sizes.push_back(std::clamp<int64_t>(3 + 20 * shape, size.min, size.max));
      inputs[shape].push_back(at::ones(sizes, port.dtype));
    }
    for (const at::runtime::Port& port : program.outputs())
      outputs[shape].push_back(at::empty({0}, port.dtype));
  }
  for (int round = 0; round < std::stoi(argv[2]); ++round) {
    const at::ActivityScope scope;
    const int64_t before = allocations;
    for (int shape = 0; shape < 2; ++shape) session.run(inputs[shape], outputs[shape]);
    const int64_t count = allocations - before;
    std::printf("%ld %zu\n", count, scope.kernels().size());
  }
  const at::runtime::Report report = session.report();
  std::printf("%ld %ld\n", report.arena_bytes, report.peak_live_bytes);
} catch (const std::exception& error) {
  std::puts(error.what());
  return 1;
}

// Runs a model once for each argument after its path, which is what its dynamic sizes then are. It
// prints what each run did: calls of the C library's allocator, and, where the size is the last
// run's, kernels that went through a table or a meta function.

#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <optional>
#include <string>

#include <aten_mini/ATen.h>
#include <aten_mini/c_api.h>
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

namespace {

/// The allocations of a first and a later run through the C interface, which sets the inputs anew.
void run_from_c(const char* path, at::TensorList inputs) {
  aten_mini_model* model = nullptr;
  const auto require = [](aten_mini_status status) {
    at::check(status == ATEN_MINI_OK, aten_mini_last_error());
  };
  require(aten_mini_load(path, nullptr, &model));
  int64_t counts[5] = {};
  for (int64_t& count : counts) {
    const int64_t before = allocations;
    for (int32_t index = 0; const at::Tensor& input : inputs) {
      const char* name = nullptr;
      int32_t dtype = 0;
      int32_t rank = 0;
      require(aten_mini_port(model, ATEN_MINI_INPUT, index, &name, &dtype, &rank));
      require(aten_mini_set_array(model, ATEN_MINI_INPUT, index++, input.raw_data(), dtype, rank,
                                  input.sizes().data(), ATEN_MINI_ROW_MAJOR));
    }
    require(aten_mini_run(model));
    aten_mini_tensor output;
    require(aten_mini_get(model, ATEN_MINI_OUTPUT, 0, &output));
    count = allocations - before;
  }
  aten_mini_model_free(model);
  std::printf("%ld %ld\n", counts[0], counts[4]);
}

}  // namespace

int main(int argc, char** argv) try {
  const auto program = at::runtime::Program::load(argv[1]);
  at::runtime::Session session(program);
  std::vector<at::Tensor> outputs;
  for (const at::runtime::Port& port : program.outputs())
    outputs.push_back(at::empty({0}, port.dtype));
  // The inputs all come first, as making them takes blocks from the pools.
  std::vector<std::vector<at::Tensor>> inputs(argc);
  for (int run = 2; run < argc; ++run) {
    for (const at::runtime::Port& port : program.inputs()) {
      std::vector<int64_t> sizes;
      sizes.reserve(port.sizes.size());
      for (const auto& size : port.sizes)
        sizes.push_back(std::clamp<int64_t>(std::stoi(argv[run]), size.min, size.max));
      inputs[run].push_back(at::ones(sizes, port.dtype));
    }
  }
  for (int run = 2; run < argc; ++run) {
    std::optional<at::ActivityScope> scope;
    if (run == 2) scope.emplace();
    const int64_t before = allocations;
    session.run(inputs[run], outputs);
    const int64_t count = allocations - before;
    // A scope allocates for its own records, so it watches a run of its own.
    if (run > 2 && std::stoi(argv[run]) == std::stoi(argv[run - 1])) {
      scope.emplace();
      session.run(inputs[run], outputs);
    }
    std::printf("%ld %zu\n", count, scope ? scope->kernels().size() : 0);
  }
  const at::runtime::Report report = session.report();
  std::printf("%ld %ld\n", report.arena_bytes, report.peak_live_bytes);
  run_from_c(argv[1], inputs[2]);
} catch (const std::exception& error) {
  std::puts(error.what());
  return 1;
}

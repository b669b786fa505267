#include <atomic>
#include <cstdlib>
#include <cstring>

#include <aten_mini/core/check.h>
#include <aten_mini/cuda/launch.h>
#include <aten_mini/cuda/runtime.h>

namespace at::inline mini::detail::gpu {
namespace {

constexpr const char* kFaultMessages[kFaultCount] = {
    "integer division by zero (ZeroDivisionError)",
    "std must be 0 or more",
    "p must be from 0 to 1",
    "an index is out of range (IndexError)",
    "an input has a value that its operator refuses",
    "the model's own check failed",
};

/// Null until a device's first launch.
constinit std::atomic<uint32_t*> fault_words[kMaxDevices] = {};

uint32_t* fault_words_of(int device) {
  uint32_t* words = fault_words[device].load();
  if (words != nullptr) return words;
  constexpr size_t kBytes = kFaultCount * sizeof(uint32_t);
  auto* made = static_cast<uint32_t*>(std::memset(runtime().allocate_mapped(kBytes), 0, kBytes));
  return fault_words[device].compare_exchange_strong(words, made) ? made : words;
}

/// Clears all faults, and returns the message of one, or null.
const char* take_fault(int device) {
  uint32_t* words = fault_words[device].load();
  const char* message = nullptr;
  for (int fault = 0; words != nullptr && fault < kFaultCount; ++fault) {
    const std::atomic_ref word(words[fault]);
    if (word.load() != 0 && word.exchange(0) != 0) message = kFaultMessages[fault];
  }
  return message;
}

}  // namespace

bool launches_block() {
  static const bool blocks = [] {
    const char* setting = std::getenv("CUDA_LAUNCH_BLOCKING");
    return setting != nullptr && std::strcmp(setting, "1") == 0;
  }();
  return blocks;
}

void launch(Kernel kernel, const void* plan, int64_t threads, int device) {
  if (threads == 0) return;
  const int64_t blocks = divide_up(threads, kBlockThreads);
  check(blocks <= INT32_MAX, "a CUDA kernel cannot have ", threads, " threads");
  void* stream = runtime().current_stream(device);
  const int status = kernel({plan, static_cast<uint32_t>(blocks), stream, fault_words_of(device)});
  if (status != 0) runtime().fail_launch(status);
  if (launches_block()) {
    runtime().synchronize_stream(stream);
    if (const char* message = take_fault(device)) fail(message);
  }
}

void raise_faults(int device) {
  if (const char* message = take_fault(device)) {
    fail("an earlier kernel on cuda:", device, " failed: ", message,
         "; set CUDA_LAUNCH_BLOCKING=1 to have its operator raise this");
  }
}

}  // namespace at::inline mini::detail::gpu

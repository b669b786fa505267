#include <aten_mini/core/error.h>
#include <aten_mini/dispatch/backend.h>
#include <aten_mini/dispatch/dispatch_key.h>

namespace at::inline mini {
namespace {
constinit thread_local bool is_tracing = false;
}

const char* toString(DispatchKey key) {
  static constexpr const char* kNames[] = {
      "CPU", "CUDA", "PrivateUse1", "Meta", "CustomGenerator", "Tracer", "Composite", "Undefined"};
  return kNames[static_cast<int>(key)];
}

constinit detail::UseCount TracerGuard::live_guards_;

TracerGuard::TracerGuard(bool enabled) : previous_(std::exchange(is_tracing, enabled)) {
  live_guards_.enter();
}

TracerGuard::~TracerGuard() {
  live_guards_.leave();
  is_tracing = previous_;
}

bool TracerGuard::read() { return is_tracing; }

void detail::fail_no_kernel(DispatchKey key) {
  check(key != DispatchKey::Undefined, "an argument is an undefined tensor");
  if (key <= DispatchKey::Meta) {
    const auto type = static_cast<DeviceType>(key);
    allocator_for(type).resolve(type);
  }
  fail<NotImplementedError>("there is no kernel for ", toString(key));
}

void detail::fail_wrong_backend(const char* name, DispatchKey wanted, DispatchKey got) {
  check(got != DispatchKey::Undefined, name, ": an argument is an undefined tensor");
  fail(name, ": a direct call of the ", toString(wanted), " kernel got an argument for ",
       toString(got));
}

}  // namespace at::inline mini

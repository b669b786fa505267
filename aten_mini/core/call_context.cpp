#include <utility>

#include <aten_mini/core/call_context.h>
#include <aten_mini/core/host_pool.h>

namespace at::inline mini::detail {
namespace {

AT_FAST_TLS constinit thread_local const CallContext* current_context = nullptr;

}  // namespace

CallContext::CallContext(Device device, int threads, void* stream)
    : device(device),
      threads(threads),
      stream(stream),
      outer_(std::exchange(current_context, this)) {}

CallContext::~CallContext() { current_context = outer_; }

const CallContext* CallContext::current() { return current_context; }

}  // namespace at::inline mini::detail

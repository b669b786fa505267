#include <utility>

#include <aten_mini/core/interrupter.h>

namespace at::inline mini::detail {
namespace {

constinit thread_local Interrupter* innermost_interrupter = nullptr;

}  // namespace

Interrupter::Interrupter() : outer_(std::exchange(innermost_interrupter, this)) {}

Interrupter::~Interrupter() { innermost_interrupter = outer_; }

Interrupter* Interrupter::current() { return innermost_interrupter; }

}  // namespace at::inline mini::detail

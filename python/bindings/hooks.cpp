#include <algorithm>
#include <optional>

#include <aten_mini/core/parallel.h>

#include "frame.h"
#include "module.h"
#include "unlocked.h"

// Note [Python code in the middle of a call]
// Other Python code runs at two points of a call: during long work, on other threads and in the
// handlers of signals, and in the handler of a warning. It could resize or transpose an argument
// under the kernel's feet. So for that time the call keeps its arguments' headers to itself and
// leaves aliases in the Python objects, and it pins the storages. The other code never waits, and
// only growing a storage in use is refused. A call without long work or a warning pays nothing.

namespace at::inline mini::python {
namespace {

bool have_same_geometry(const Tensor& a, const Tensor& b) {
  return a.sizes() == b.sizes() && a.strides() == b.strides() &&
         a.storage_offset() == b.storage_offset();
}

/// Protects the arguments of the active call, if any. Made and destroyed under the lock.
class Isolation {
 public:
  Isolation() {
    if (frame_ == nullptr) return;
    frame_->retain_operands();
    operands_ = frame_->operands();
    std::vector<Tensor> aliases;
    aliases.reserve(operands_.size());
    for (const auto& operand : operands_) aliases.push_back(alias_of(unwrap(operand.object)));
    for (size_t i = 0; i < operands_.size(); ++i) {
      operands_[i].tensor->storage().pin();
      unwrap(operands_[i].object) = std::move(aliases[i]);
    }
  }
  Isolation(const Isolation&) = delete;
  Isolation& operator=(const Isolation&) = delete;

  ~Isolation() {
    for (const auto& operand : operands_) {
      operand.tensor->storage().unpin();
      // What other code did to the shape of an input stands.
      Tensor& visible = unwrap(operand.object);
      if (operand.is_written || have_same_geometry(visible, *operand.tensor)) {
        visible = *operand.tensor;
      }
    }
  }

  bool writes_an_argument() const {
    return std::ranges::any_of(operands_, &Frame::Operand::is_written);
  }

 private:
  Frame* frame_ = Frame::active();
  Frame::Activation none_active_{nullptr};
  std::vector<Frame::Operand> operands_;
};

struct LongWork {
  // An interrupt must not leave an argument half written.
  LongWork() {
    if (!isolation.writes_an_argument()) poller.emplace(unlocked);
  }

  Isolation isolation;
  Unlocked unlocked;
  std::optional<SignalPoller> poller;
};

void* enter_long_work() noexcept {
  if (Frame::active() == nullptr) return nullptr;
  try {
    return new LongWork;
  } catch (const std::exception&) {
    return nullptr;  // without memory for the aliases, the work runs under the lock
  }
}

void leave_long_work(void* token) { delete static_cast<LongWork*>(token); }

constinit WarningHandler earlier_handler = nullptr;

void warn_in_python(const char* message) {
  // C++ code may outlive the interpreter.
  if (Frame::active() == nullptr && Py_IsInitialized() == 0) return earlier_handler(message);
  const nb::gil_scoped_acquire lock;
  const Interlude interlude;
  const Isolation isolation;
  if (PyErr_WarnEx(PyExc_UserWarning, message, 1) != 0) throw_pending();
}

}  // namespace

void install_hooks() {
  static constexpr at::detail::LongWorkHooks kHooks = {enter_long_work, leave_long_work};
  at::detail::set_long_work_hooks(&kHooks);
  earlier_handler = set_warning_handler(warn_in_python);
}

}  // namespace at::inline mini::python

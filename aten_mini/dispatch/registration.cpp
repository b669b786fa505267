#include <atomic>
#include <map>
#include <mutex>

#include <aten_mini/core/error.h>
#include <aten_mini/dispatch/registration.h>
#include <aten_mini/dispatch/registry.h>

namespace at::inline mini {
namespace {

struct Claims {
  std::mutex mutex;
  std::map<std::pair<const Operator*, DispatchKey>, std::string> owners;
};

/// Never destroyed, since registrations with static lifetime end at any time.
Claims& claims() {
  static auto* const instance = new Claims;
  return *instance;
}

constinit std::atomic<BoxedFallback> fallbacks[kNumDispatchKeys] = {};
constinit thread_local const detail::ThreadTracer* thread_tracer = nullptr;

/// Claims the slot for `owner`, or returns who has it.
std::string try_claim(const Operator* op, DispatchKey key, const std::string& owner) {
  const std::lock_guard lock(claims().mutex);
  const auto found = claims().owners.find({op, key});
  if (found != claims().owners.end()) return str("the one from ", found->second);
  if (op != nullptr && op->kind() == Operator::Kind::Composite) return "the operator's composite";
  if (op != nullptr && op->has_kernel(key)) return "the one that its YAML declares";
  claims().owners.emplace(std::pair(op, key), owner);
  return {};
}

}  // namespace

Registration::Registration(Operator* op, DispatchKey key, Clear clear, SourceLocation where)
    : op_(op), key_(key) {
  check(key < DispatchKey::Composite, "nothing can be registered for the key ", toString(key));
  const std::string owner = str(where.file, ":", where.line);
  const std::string rival = try_claim(op, key, owner);
  if (rival.empty()) {
    clear_ = clear;
    return;
  }
  const std::string what = op != nullptr ? str("kernel of ", qualified_name(*op)) : "fallback";
  detail::report_clash(
      str("the ", toString(key), " ", what, " from ", owner, " clashes with ", rival));
}

Registration::~Registration() {
  if (clear_ == nullptr) return;
  const std::lock_guard lock(claims().mutex);
  clear_(op_, key_);
  claims().owners.erase({op_, key_});
}

Registration register_fallback(DispatchKey key, BoxedFallback fallback, SourceLocation where) {
  const auto clear = [](Operator* /*op*/, DispatchKey slot) {
    fallbacks[static_cast<int>(slot)] = nullptr;
  };
  Registration registration(nullptr, key, clear, where);
  if (registration) fallbacks[static_cast<int>(key)] = fallback;
  return registration;
}

BoxedFallback detail::fallback_for(DispatchKey key) { return fallbacks[static_cast<int>(key)]; }

detail::ThreadTracer::ThreadTracer(Handler handler)
    : handler(handler), outer_(std::exchange(thread_tracer, this)) {}

detail::ThreadTracer::~ThreadTracer() { thread_tracer = outer_; }

const detail::ThreadTracer* detail::ThreadTracer::current() { return thread_tracer; }

}  // namespace at::inline mini

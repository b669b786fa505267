#pragma once

#include <algorithm>

#include <aten_mini/runtime/session/binding.h>
#include <aten_mini/runtime/session/program_impl.h>
#include <aten_mini/runtime/session/replay.h>

namespace at::inline mini::runtime::detail {

/// Those of a Session for the whole graph, or for the region at one node. The latest comes first.
using Bindings = std::vector<std::shared_ptr<Binding>>;

/// False if none of `bindings` suits.
template <class Suits>
bool bring_to_front(Bindings& bindings, const Suits& suits) {
  for (auto known = bindings.begin(); known != bindings.end(); ++known) {
    if (!(*known)->is_bound() || !suits(**known)) continue;
    if (known != bindings.begin()) std::rotate(bindings.begin(), known, known + 1);
    return true;
  }
  return false;
}

/// Finds a Session a Binding for inputs that none of its own is bound to.
class Binder {
 public:
  /// Gives the words of the inputs that a plan takes. They last until it is called again.
  using Inputs = FunctionRef<const Signature&(const Plan&)>;

  /// Both must outlive it.
  Binder(const ProgramImpl& program, State& state) : program_(program), state_(state) {}

  /// Puts one in front of `bindings`: of a plan that the Session has, or else that the Program has
  /// under `key`, or else that `make` gives.
  void bind(Bindings& bindings, size_t key, const ResultChecker& checker, Inputs inputs,
            FunctionRef<Plan()> make);

 private:
  bool rebind(Bindings& bindings, const ResultChecker& checker, Inputs inputs);
  std::shared_ptr<Binding> share(const Bindings& bindings, size_t key, const ResultChecker& checker,
                                 Inputs inputs);
  const int64_t* replay(const Plan& plan, const Signature& inputs, const ResultChecker& checker);

  const ProgramImpl& program_;
  State& state_;
  /// Null until a plan can vary.
  std::unique_ptr<Replay> replay_;
};

}  // namespace at::inline mini::runtime::detail

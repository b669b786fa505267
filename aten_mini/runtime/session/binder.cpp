#include <aten_mini/core/make_tensor.h>
#include <aten_mini/runtime/session/binder.h>

namespace at::inline mini::runtime::detail {

void Binder::bind(Bindings& bindings, size_t key, const ResultChecker& checker, Inputs inputs,
                  FunctionRef<Plan()> make) {
  const TracerGuard untraced(false);
  if (rebind(bindings, checker, inputs)) return;
  std::shared_ptr<Binding> binding = share(bindings, key, checker, inputs);
  if (binding == nullptr) {
    binding = std::make_shared<Binding>(program_.graph(), program_.add_plan(key, make), state_);
  }
  if (const Plan& plan = binding->plan(); plan.can_vary()) {
    // A first replay fills the pools, so that a later one need not allocate, even after the run has
    // taken the outputs' headers from them.
    std::vector<Tensor> outputs;
    outputs.reserve(plan.outputs.size());
    for (const Tensor& output : plan.outputs)
      outputs.emplace_back(at::detail::allocate_contiguous(output.sizes(), output.dtype(), kMeta));
    replay(plan, inputs(plan), checker);
  }
  bindings.insert(bindings.begin(), std::move(binding));
  if (bindings.size() > program_.options().max_plans) bindings.pop_back();
}

bool Binder::rebind(Bindings& bindings, const ResultChecker& checker, Inputs inputs) {
  for (const bool is_likely : {true, false}) {
    for (auto known = bindings.begin(); known != bindings.end(); ++known) {
      Binding& binding = **known;
      const Signature& signature = inputs(binding.plan());
      if ((binding.inputs().ones == signature.ones) != is_likely) continue;
      if (!binding.plan().cut_because.empty()) {
        binding.bind(signature);
      } else {
        const int64_t* words = replay(binding.plan(), signature, checker);
        if (words == nullptr || !binding.bind(signature, words)) continue;
      }
      std::rotate(bindings.begin(), known, known + 1);
      return true;
    }
  }
  return false;
}

std::shared_ptr<Binding> Binder::share(const Bindings& bindings, size_t key,
                                       const ResultChecker& checker, Inputs inputs) {
  for (const std::shared_ptr<const Plan>& plan : program_.plans().find(key)) {
    if (std::ranges::any_of(bindings, [&](const auto& own) { return &own->plan() == &*plan; })) {
      continue;
    }
    const Signature& signature = inputs(*plan);
    const bool fits = plan->signature == signature || !plan->cut_because.empty();
    const int64_t* words = fits ? nullptr : replay(*plan, signature, checker);
    if (!fits && words == nullptr) continue;
    auto binding = std::make_shared<Binding>(program_.graph(), plan, state_);
    if (fits) binding->bind(signature);
    if (fits || binding->bind(signature, words)) return binding;
  }
  return nullptr;
}

const int64_t* Binder::replay(const Plan& plan, const Signature& inputs,
                              const ResultChecker& checker) {
  if (!plan.can_vary()) return nullptr;
  if (replay_ == nullptr) replay_ = std::make_unique<Replay>(program_.graph());
  replay_->checker = checker;
  return replay_->run(plan, inputs);
}

}  // namespace at::inline mini::runtime::detail

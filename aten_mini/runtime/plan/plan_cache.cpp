#include <algorithm>

#include <aten_mini/runtime/plan/plan_cache.h>

namespace at::inline mini::runtime::detail {

using at::detail::Occupants;

PlanCache::~PlanCache() {
  if (!Occupants::Visit(contents_.load()->occupants).finds_it_abandoned()) delete contents_.load();
}

std::shared_ptr<const Plan> PlanCache::Contents::find(TensorList inputs) {
  const auto found = std::find_if(plans.begin(), plans.end(), [&](const auto& plan) {
    return plan->signature.matches(inputs);
  });
  if (found == plans.end()) return nullptr;
  std::rotate(plans.begin(), found, found + 1);
  return plans.front();
}

std::shared_ptr<const Plan> PlanCache::with_lock(
    FunctionRef<std::shared_ptr<const Plan>(Contents&)> use) {
  for (Contents* contents = contents_;; contents = contents_) {
    const Occupants::Visit visit(contents->occupants);
    if (!visit.finds_it_abandoned()) {
      const std::lock_guard lock(contents->mutex);
      return use(*contents);
    }
    auto* fresh = new Contents;
    if (!contents_.compare_exchange_strong(contents, fresh)) delete fresh;
  }
}

std::shared_ptr<const Plan> PlanCache::find(TensorList inputs) {
  return with_lock([&](Contents& contents) { return contents.find(inputs); });
}

std::shared_ptr<const Plan> PlanCache::add(const Graph& graph, TensorList inputs, Plan plan) {
  return with_lock([&](Contents& contents) {
    if (std::shared_ptr<const Plan> known = contents.find(inputs)) return known;
    plan.folded =
        contents.constants.evaluate(graph, plan.trace, std::exchange(plan.constant_steps, {}));
    // Only now may an old plan go, or the packed weights would go with the last one.
    contents.plans.insert(contents.plans.begin(), std::make_shared<Plan>(std::move(plan)));
    if (contents.plans.size() > capacity_) contents.plans.pop_back();
    return contents.plans.front();
  });
}

}  // namespace at::inline mini::runtime::detail

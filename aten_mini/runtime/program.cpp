#include <algorithm>

#include <aten_mini/runtime/plan/plan.h>
#include <aten_mini/runtime/program_impl.h>

namespace at::inline mini::runtime {
namespace detail {

ProgramImpl::ProgramImpl(Graph graph, Options options)
    : graph_(std::move(graph)),
      options_(std::move(options)),
      constants_(std::make_unique<ConstantCache>()) {}

ProgramImpl::~ProgramImpl() = default;

std::shared_ptr<const Plan> ProgramImpl::plan_for(TensorList inputs) const {
  const std::lock_guard lock(mutex_);
  const auto found = std::find_if(plans_.begin(), plans_.end(), [&](const auto& plan) {
    return plan->signature.matches(inputs);
  });
  if (found != plans_.end()) {
    std::rotate(plans_.begin(), found, found + 1);
    return plans_.front();
  }
  const auto plan = std::make_shared<Plan>(make_plan(graph_, inputs, options_));
  plan->folded = constants_->evaluate(graph_, plan->trace, std::exchange(plan->constant_steps, {}));
  // Only now may an old plan go, or the packed weights would go with the last one.
  plans_.insert(plans_.begin(), plan);
  if (plans_.size() > options_.max_plans) plans_.pop_back();
  return plan;
}

}  // namespace detail

Program Program::load(const std::string& path, const Options& options) {
  check<ValueError>(options.max_plans > 0, "max_plans must be at least 1");
  detail::check_pass_names(options.disabled_passes);
  return Program(std::make_shared<detail::ProgramImpl>(detail::read_graph(path), options));
}

ArrayRef<Port> Program::inputs() const { return impl_->graph().inputs; }

ArrayRef<Port> Program::outputs() const { return impl_->graph().outputs; }

Report Program::describe(TensorList inputs) const {
  const detail::Plan plan = detail::make_plan(impl_->graph(), inputs, impl_->options());
  return detail::describe(impl_->graph(), plan, detail::ArenaLayout(plan.trace, {}));
}

}  // namespace at::inline mini::runtime

#include <aten_mini/runtime/plan/plan_cache.h>
#include <aten_mini/runtime/program_impl.h>

namespace at::inline mini::runtime {
namespace detail {

ProgramImpl::ProgramImpl(Graph graph, Options options)
    : graph_(std::move(graph)),
      options_(std::move(options)),
      plans_(std::make_unique<PlanCache>(options_.max_plans)) {}

ProgramImpl::~ProgramImpl() = default;

std::shared_ptr<const Plan> ProgramImpl::plan_for(TensorList inputs) const {
  if (std::shared_ptr<const Plan> known = plans_->find(inputs)) return known;
  // No lock is held meanwhile: planning may warn, and a handler of warnings may do anything.
  return plans_->add(graph_, inputs, make_plan(graph_, inputs, options_));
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

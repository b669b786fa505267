#include <aten_mini/core/call_context.h>
#include <aten_mini/core/error.h>
#include <aten_mini/core/worker_pool.h>
#include <aten_mini/runtime/archive/archive.h>
#include <aten_mini/runtime/archive/printable.h>
#include <aten_mini/runtime/passes/pipeline.h>
#include <aten_mini/runtime/plan/folding.h>
#include <aten_mini/runtime/session/program_impl.h>

namespace at::inline mini::runtime {
namespace detail {

ProgramImpl::ProgramImpl(Archive& archive, Options options)
    : graph_(read_graph(archive)),
      options_(std::move(options)),
      checksum_(archive.checksum()),
      weights_(graph_, archive.file(), options_.mmap),
      plans_(options_.max_plans) {}

std::shared_ptr<const Plan> ProgramImpl::plan_for(TensorList inputs) const {
  if (std::shared_ptr<const Plan> known = plans_.find(inputs)) return known;
  const at::detail::CallContext context(kCPU, options_.threads);
  const auto plan =
      std::make_shared<Plan>(make_plan(graph_, weights_, inputs, options_.disabled_passes));
  const PlanCache::Turn turn(plans_);
  if (std::shared_ptr<const Plan> known = plans_.find(inputs)) return known;
  if (plan->unplanned_because.empty()) {
    plan->values = fold(graph_, weights_, plan->trace, std::exchange(plan->constant_steps, {}));
  } else {
    for (const Weight& weight : graph_.weights) plan->values.push_back(weights_.plain(weight));
  }
  plans_.add(plan);
  return plan;
}

}  // namespace detail

std::vector<std::string> pass_names() { return detail::names_of_passes(); }

Program Program::load(const std::string& path, const Options& options) {
  check<ValueError>(options.max_plans > 0, "max_plans must be at least 1");
  check<ValueError>(options.threads >= 0 && options.threads <= at::detail::kMaxThreads,
                    "threads must be from 1 to ", at::detail::kMaxThreads, ", got ",
                    options.threads);
  detail::check_pass_names(options.disabled_passes);
  try {
    check<ValueError>(path.find('\0') == std::string::npos, "a path cannot hold a null character");
    detail::Archive archive(path);
    return Program(std::make_shared<detail::ProgramImpl>(archive, options));
  } catch (Error& error) {
    error.set_operator(detail::printable(path));
    throw;
  }
}

ArrayRef<Port> Program::inputs() const { return impl_->graph().inputs; }

ArrayRef<Port> Program::outputs() const { return impl_->graph().outputs; }

Report Program::describe(TensorList inputs) const {
  const detail::Plan plan =
      detail::make_plan(impl_->graph(), impl_->weights(), inputs, impl_->options().disabled_passes);
  return detail::describe(impl_->graph(), plan, detail::ArenaLayout(plan.trace, {}));
}

}  // namespace at::inline mini::runtime

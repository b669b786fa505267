#include <aten_mini/core/call_context.h>
#include <aten_mini/core/error.h>
#include <aten_mini/core/worker_pool.h>
#include <aten_mini/runtime/archive/archive.h>
#include <aten_mini/runtime/archive/printable.h>
#include <aten_mini/runtime/passes/pipeline.h>
#include <aten_mini/runtime/plan/folding.h>
#include <aten_mini/runtime/session/preview.h>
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
  return find_or_make(
      PlanCache::kWholeGraph, [&](const Plan& plan) { return plan.signature.matches(inputs); },
      [&] { return make_plan(graph_, weights_, inputs, options_.disabled_passes); });
}

std::shared_ptr<const Plan> ProgramImpl::plan_for(const Interpreter& run, size_t begin) const {
  return find_or_make(
      begin, [&](const Plan& plan) { return plan.region.matches(graph_, run); },
      [&] { return make_plan(graph_, weights_, run, begin, options_.disabled_passes); });
}

std::shared_ptr<const Plan> ProgramImpl::find_or_make(size_t key,
                                                      FunctionRef<bool(const Plan&)> suits,
                                                      FunctionRef<Plan()> make) const {
  if (std::shared_ptr<const Plan> known = plans_.find(key, suits)) return known;
  const at::detail::CallContext context(kCPU, options_.threads);
  const auto plan = std::make_shared<Plan>(make());
  const PlanCache::Turn turn(plans_);
  if (std::shared_ptr<const Plan> known = plans_.find(key, suits)) return known;
  plan->values = fold(graph_, weights_, plan->trace, std::exchange(plan->constant_steps, {}));
  plans_.add(key, plan);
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

Report Program::describe(TensorList inputs) const { return detail::preview(*impl_, inputs); }

}  // namespace at::inline mini::runtime

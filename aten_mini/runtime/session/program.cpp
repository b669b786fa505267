#include <aten_mini/core/call_context.h>
#include <aten_mini/runtime/archive/archive.h>
#include <aten_mini/runtime/passes/pipeline.h>
#include <aten_mini/runtime/plan/folding.h>
#include <aten_mini/runtime/session/coverage.h>
#include <aten_mini/runtime/session/preview.h>
#include <aten_mini/runtime/session/program_impl.h>

namespace at::inline mini::runtime {
namespace detail {

ProgramImpl::ProgramImpl(Graph graph, std::shared_ptr<Holdings> holdings)
    : graph_(std::move(graph)), holdings_(std::move(holdings)), plans_(options().max_plans) {}

std::shared_ptr<const Plan> ProgramImpl::add_plan(size_t key, FunctionRef<Plan()> make) const {
  const at::detail::CallContext context(kCPU, options().threads);
  const auto plan = std::make_shared<Plan>(make());
  const PlanCache::Turn turn(plans_);
  // Another thread may have been quicker.
  for (std::shared_ptr<const Plan>& known : plans_.find(key)) {
    if (known->signature == plan->signature && known->region.end == plan->region.end) return known;
  }
  plan->values = fold(graph_, weights(), plan->trace, std::exchange(plan->constant_steps, {}));
  plans_.add(key, plan);
  return plan;
}

}  // namespace detail

std::vector<std::string> pass_names() { return detail::names_of_passes(); }

Program Program::load(const std::string& path, const Options& options) {
  return unsafe_load({path}, options);
}

Program Program::load_bytes(ArrayRef<char> bytes, const Options& options) {
  return unsafe_load({detail::kBytesTitle, bytes}, options);
}

const ExtraFiles& Program::extra_files() const { return impl_->holdings().extra_files; }

Program Program::unsafe_load(const detail::Source& source, const Options& options) {
  std::shared_ptr<detail::ProgramImpl> impl;
  detail::load_from(source.path, options, [&](std::string& /*part*/) {
    detail::Archive archive(source);
    archive.choose_the_model();
    std::vector<detail::Graph> graphs;
    graphs.push_back(read_graph(archive, {}, options.only_describes));
    const auto holdings = std::make_shared<detail::Holdings>(graphs, std::vector{archive.file()},
                                                             archive.checksum(), options);
    archive.read_extra_files(holdings->extra_files);
    impl = std::make_shared<detail::ProgramImpl>(std::move(graphs[0]), holdings);
    check_device_has_all(*impl);
  });
  return Program(std::move(impl));
}

ArrayRef<Port> Program::inputs() const { return impl_->graph().inputs; }

ArrayRef<Port> Program::outputs() const { return impl_->graph().outputs; }

Report Program::describe(TensorList inputs) const { return detail::preview(*impl_, inputs); }

}  // namespace at::inline mini::runtime

#include <set>

#include <aten_mini/core/error.h>
#include <aten_mini/core/make_tensor.h>
#include <aten_mini/runtime/graph/operands.h>
#include <aten_mini/runtime/session/coverage.h>
#include <aten_mini/runtime/session/preview.h>

namespace at::inline mini::runtime::detail {
namespace {

/// On Meta, but for numbers.
std::vector<Tensor> exported_example(const Graph& graph) {
  std::vector<Tensor> inputs;
  for (size_t i = 0; i < graph.inputs.size(); ++i) {
    const IntArrayRef sizes = graph.input_details[i].example;
    const bool is_number = graph.inputs[i].kind == Port::Kind::Number;
    const Tensor& input = inputs.emplace_back(at::detail::allocate_contiguous(
        is_number ? IntArrayRef() : sizes, graph.inputs[i].dtype, is_number ? kCPU : kMeta));
    if (is_number) Scalar(sizes.empty() ? 1 : sizes[0]).store(input.raw_data(), input.dtype());
  }
  return inputs;
}

}  // namespace

void check_device_has_all(const ProgramImpl& program) {
  if (program.device().is_cpu() || program.options().only_describes) return;
  const Graph& graph = program.graph();
  std::map<std::string_view, const Node*> calls;
  std::set<std::string> lacking;
  for (const Node& node : graph.nodes) {
    if (node.op == nullptr) continue;
    calls.emplace(node.name, &node);
    if (!node.op->has_kernel(DispatchKey::CUDA)) lacking.insert(name_of_call(node));
  }
  // Only a plan tells what a composite calls.
  for (const Report::Step& step : preview(program, exported_example(graph)).steps) {
    const auto call = calls.find(step.node);
    if (step.is_missing)
      lacking.insert(call != calls.end() ? name_of_call(*call->second) : step.op);
  }
  std::string listed;
  for (const std::string& name : lacking) listed += str(listed.empty() ? "" : ", ", name);
  check<NotImplementedError>(lacking.empty(), "the model cannot run on CUDA, which lacks ", listed,
                             ". Load it for the CPU");
}

}  // namespace at::inline mini::runtime::detail

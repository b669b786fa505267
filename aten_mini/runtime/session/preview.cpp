#include <aten_mini/core/error.h>
#include <aten_mini/core/make_tensor.h>
#include <aten_mini/runtime/graph/operands.h>
#include <aten_mini/runtime/passes/pipeline.h>
#include <aten_mini/runtime/plan/describe.h>
#include <aten_mini/runtime/session/capacity.h>
#include <aten_mini/runtime/session/preview.h>

namespace at::inline mini::runtime::detail {
namespace {

bool runs_on_cuda(const Step& step) {
  bool is_complex = false;
  for (const IValue& argument : step.arguments)
    for_each_tensor(argument, [&](const Tensor& tensor) { is_complex |= tensor.is_complex(); });
  return step.op == nullptr || (!is_complex && step.op->has_kernel(DispatchKey::CUDA));
}

void add_plan(Report& report, Capacity& capacity, const ProgramImpl& program, const Plan& plan) {
  const size_t first = report.steps.size();
  add_to_report(report, program.graph(), plan.trace.steps, ArenaLayout(plan.trace));
  for (size_t i = 0; program.device().is_cuda() && i < plan.trace.steps.size(); ++i)
    report.steps[first + i].is_missing = !runs_on_cuda(plan.trace.steps[i]);
  capacity.add(plan);
}

/// Goes once through a graph that is cut, both branches and each loop's body included, and plans
/// the regions whose inputs are known without data.
class Previewer : Interpreter {
 public:
  Previewer(const ProgramImpl& program, Report& report, Capacity& capacity)
      : Interpreter(program.graph(), kMeta),
        program_(program),
        report_(report),
        capacity_(capacity) {}

  void run(TensorList inputs) {
    checker.expect_inputs(graph_, inputs);
    for (size_t i = 0; i < inputs.size(); ++i) {
      const Tensor& input = inputs[i];
      const ValueId id = graph_.input_details[i].value;
      graph_.inputs[i].kind == Port::Kind::Number
          ? set(id, Scalar::load(input.raw_data(), input.dtype()))
          : place(id, input);
    }
    for (const Weight& weight : graph_.weights) place(weight.value, weight.tensor);
    for (size_t index = 0; index < graph_.nodes.size();) index = advance(index);
  }

 private:
  void provide(ValueId /*id*/) override { fail("the value is not known"); }

  size_t advance(size_t index) {
    const Node& node = graph_.nodes[index];
    if (node.is_fixed) return index + 1;
    if (may_start_region(graph_, node)) {
      const Plan plan = make_plan(graph_, program_.weights(), *this, index, program_.options());
      add_plan(report_, capacity_, program_, plan);
      for (const Region::Output& output : plan.region.outputs)
        set(output.id, output.value, output.shift.value);
      if (plan.region.end > index) return plan.region.end;
    }
    if (node.op != nullptr) add_to_report(report_, node);
    if (node.op != nullptr || node.is_marker()) {
      for (const ValueId id : node.results) assume(id);
    } else if (node.kind != Node::Kind::Assert) {
      try {
        run_node(index);
      } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the number stays unknown
      }
    }
    return index + 1;
  }

  /// Takes a tensor to be as the file declares it, if that tells its sizes.
  void assume(ValueId id) {
    const std::optional<Recorded>& declared = graph_.values[id].recorded;
    if (!declared || declared->dtype == ScalarType::Undefined) return;
    DimVector sizes;
    for (size_t d = 0; d < declared->sizes.size(); ++d) {
      const std::optional<int64_t> size = checker.expected_size(*declared, d);
      if (!size || *size < 0) return;
      sizes.push_back(*size);
    }
    place(id, Tensor(at::detail::allocate_strided(sizes, declared->strides_for(sizes),
                                                  declared->dtype, kMeta)));
  }

  const ProgramImpl& program_;
  Report& report_;
  Capacity& capacity_;
};

}  // namespace

Report preview(const ProgramImpl& program, TensorList inputs) {
  const Plan plan = make_plan(program.graph(), program.weights(), inputs, program.options());
  Report report = begin_report(program.graph(), plan, plan.outputs);
  Capacity capacity(program);
  add_plan(report, capacity, program, plan);
  if (!plan.cut_because.empty()) Previewer(program, report, capacity).run(inputs);
  capacity.fill(report);
  return report;
}

}  // namespace at::inline mini::runtime::detail

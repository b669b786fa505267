#include <aten_mini/dispatch/boxing.h>
#include <aten_mini/runtime/passes/passes.h>
#include <aten_mini/structured/prepared_call.h>

namespace at::inline mini::runtime::detail {

void add_temporaries(Trace& trace) {
  for (Step& step : trace.take_steps()) {
    if (!step.needs_temporary) {
      trace.steps.push_back(std::move(step));
      continue;
    }
    const at::detail::UnboxedArguments arguments(step.op->schema(), step.arguments);
    const at::detail::PreparedCall call(*step.op, arguments.get());
    Step detour = step;
    for (size_t i = 0; i < step.output_count(); ++i) {
      const Tensor temporary(call.temporary(i));
      if (!temporary.defined()) continue;
      if (call.has(MetaBase::kReadsOutput)) trace.add_copy(temporary, step.output(i), step.node);
      detour.arguments[step.first_output + i] = temporary;
    }
    trace.add(std::move(detour));
    for (size_t i = 0; i < step.output_count(); ++i) {
      const Tensor temporary(call.temporary(i));
      if (temporary.defined()) trace.add_copy(step.output(i), temporary, step.node);
    }
  }
}

}  // namespace at::inline mini::runtime::detail

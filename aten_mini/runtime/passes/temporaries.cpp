#include <algorithm>
#include <numeric>

#include <aten_mini/dispatch/boxing.h>
#include <aten_mini/runtime/passes/passes.h>
#include <aten_mini/structured/prepared_call.h>

namespace at::inline mini::runtime::detail {
namespace {

/// With the dtype of `model` and the order of its dimensions, and the sizes of `output`.
Tensor allocate_like(SizeTape& sizes, const Tensor& model, const Tensor& output) {
  std::vector<int64_t> order(model.dim());
  std::iota(order.rbegin(), order.rend(), 0);
  std::ranges::stable_sort(order, {}, [&](int64_t dim) { return model.stride(dim); });
  return sizes.allocate(sizes.geometry_of(output).sizes, model.dtype(), order);
}

}  // namespace

void add_temporaries(Trace& trace) {
  for (Step& step : trace.take_steps()) {
    if (!step.needs_temporary) {
      trace.steps.push_back(std::move(step));
      continue;
    }
    const at::detail::UnboxedArguments arguments(step.op->schema(), step.arguments);
    const at::detail::PreparedCall call(*step.op, arguments.get());
    Step detour = step;
    std::vector<Tensor> temporaries(step.output_count());
    for (size_t i = 0; i < step.output_count(); ++i) {
      if (!call.temporary(i).defined()) continue;
      const Tensor& temporary = temporaries[i] =
          allocate_like(trace.sizes, Tensor(call.temporary(i)), step.output(i));
      if (call.has(MetaBase::kReadsOutput)) trace.add_copy(temporary, step.output(i), step.node);
      detour.arguments[step.first_output + i] = temporary;
    }
    trace.add(std::move(detour));
    for (size_t i = 0; i < step.output_count(); ++i) {
      if (temporaries[i].defined()) trace.add_copy(step.output(i), temporaries[i], step.node);
    }
  }
}

}  // namespace at::inline mini::runtime::detail

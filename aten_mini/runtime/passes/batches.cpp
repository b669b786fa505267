#include <aten_mini/runtime/passes/layer.h>
#include <aten_mini/runtime/passes/passes.h>
#include <aten_mini/runtime/passes/views.h>
#include <aten_mini/runtime/plan/constants.h>

namespace at::inline mini::runtime::detail {
namespace {

bool shares_one_weight(Trace& trace, const Step& step) {
  if (!step.is(OpId::bmm_out) || is_constant(trace, step)) return false;
  const Tensor& weights = step["mat2"].toTensor();
  SizeTape& sizes = trace.sizes;
  return weights.numel() > 0 && trace.is_constant(weights) &&
         !trace.buffer_of(weights).is_viewed_by_shapes &&
         (sizes.are_equal(sizes.size(weights, 0), 1) ||
          sizes.are_equal(sizes.stride(weights, 0), 0)) &&
         is_contiguous(sizes, step.output());
}

/// Of contiguous matrices.
Tensor stacked_rows(SizeTape& sizes, const Tensor& batch) {
  const Size width = sizes.size(batch, 2);
  return sizes.view(batch, {sizes.product(sizes.size(batch, 0), sizes.size(batch, 1)), width},
                    {width, 1});
}

}  // namespace

void flatten_batches(Trace& trace) {
  if (!has_operators({OpId::mm})) return;
  find_constants(trace);
  SizeTape& sizes = trace.sizes;
  for (Step& step : trace.take_steps()) {
    if (!shares_one_weight(trace, step)) {
      trace.steps.push_back(std::move(step));
      continue;
    }
    Tensor input = step["self"].toTensor();
    if (!is_contiguous(sizes, input)) {
      const Tensor source =
          std::exchange(input, sizes.allocate(sizes.geometry_of(input).sizes, input.dtype()));
      trace.add_copy(input, source, step.node);
    }
    const Tensor& weights = step["mat2"].toTensor();
    const Geometry all = sizes.geometry_of(weights);
    trace.add(Trace::make_step(OpId::mm_out,
                               {{"self", stacked_rows(sizes, input)},
                                {"mat2", sizes.view(weights, {all.sizes[1], all.sizes[2]},
                                                    {all.strides[1], all.strides[2]})},
                                {"out", stacked_rows(sizes, step.output())}},
                               step.node));
  }
}

}  // namespace at::inline mini::runtime::detail

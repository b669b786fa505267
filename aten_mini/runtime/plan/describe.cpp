#include <algorithm>
#include <unordered_set>

#include <aten_mini/core/error.h>
#include <aten_mini/ops/packed/chain.h>
#include <aten_mini/runtime/plan/describe.h>

namespace at::inline mini::runtime::detail {
namespace {

/// Products count each multiply-add; whatever else computes counts one for each element of its
/// largest tensor. Sizes on Meta can be too large to multiply as integers.
double count_flops(const Step& step) {
  if (step.kind != Step::Kind::Call || step.is_copy_or_fill() || step.is(OpId::cat_out) ||
      step.is(OpId::index_select_out) || step.is(OpId::gather_out) ||
      step.is(OpId::_index_dims_out) || step.is(OpId::_packed_rows_out) ||
      step.is(OpId::_narrow_rows_out)) {
    return 0;
  }
  const auto numel = [](const Tensor& tensor) { return static_cast<double>(tensor.numel()); };
  const auto size = [&](std::string_view name, int64_t dim) {
    return static_cast<double>(step[name].toTensor().size(dim));
  };
  const double results = numel(step.output());
  if (results == 0) return 0;
  if (step.is(OpId::mm_out) || step.is(OpId::addmm_out) || step.is(OpId::bmm_out) ||
      step.is(OpId::_int_mm_out))
    return 2 * results * size("mat2", -2);
  if (step.is(OpId::baddbmm_out)) return 2 * results * size("batch2", -2);
  if (step.is(OpId::_packed_linear_out) || step.is(OpId::_packed_experts_out) ||
      step.is(OpId::_narrow_linear_out) || step.is(OpId::_narrow_experts_out)) {
    return 2 * results * size("input", 1);
  }
  if (step.is(OpId::_grouped_mm_out)) return 2 * numel(step["self"].toTensor()) * size("mat2", -1);
  if (step.is(OpId::_recur_out)) return 2 * numel(step["gates"].toTensor()) * size("hidden", 1);
  if (step.is(OpId::convolution_out)) {
    const double places = step["transposed"].toBool() ? numel(step["input"].toTensor()) : results;
    return 2 * places * numel(step["weight"].toTensor()) / size("weight", 0);
  }
  if (step.is(OpId::_packed_convolution_out) || step.is(OpId::_narrow_convolution_out)) {
    const IntArrayRef weight = step["weight_shape"].toIntList();
    return 2 * results * static_cast<double>(weight[1] * weight[2] * weight[3]);
  }
  if (step.is(OpId::scaled_dot_product_attention_out) || step.is(OpId::_attention_out)) {
    const double scores = results / size("value", -1) * size("key", -2);
    return 2 * scores * (size("query", -1) + size("value", -1));
  }
  if (step.is(OpId::_chain_out))
    return results * static_cast<double>(step["links"].toIntList().size()) / Link::kSize;
  double largest = results;
  step.for_each_input(
      [&](const Tensor& input, size_t /*position*/) { largest = std::max(largest, numel(input)); });
  return largest;
}

std::string name_of(const Operator* op) {
  return op != nullptr ? str(op->schema().name_space, "::", op->schema().name) : "check";
}

Report::Shape shape_of(const Tensor& tensor) { return {tensor.dtype(), tensor.sizes().vec()}; }

}  // namespace

Report begin_report(const Graph& graph, const Plan& plan, TensorList outputs) {
  Report report;
  std::unordered_set<const void*> counted;
  for (const Weight& weight : graph.weights) {
    const Storage& storage = weight.tensor.storage();
    if (counted.insert(storage.identity()).second) {
      report.weight_bytes += static_cast<int64_t>(storage.nbytes());
    }
  }
  report.cut_because = plan.cut_because;
  for (const Tensor& output : outputs) report.outputs.push_back(shape_of(output));
  return report;
}

void add_to_report(Report& report, const Graph& graph, ArrayRef<Step> steps,
                   const ArenaLayout& layout, int64_t scratch_bytes) {
  std::vector<Report::Block> blocks = layout.blocks();
  if (scratch_bytes > 0) {
    blocks.push_back({layout.nbytes(), scratch_bytes, 0, std::ssize(steps) - 1, true});
  }
  report.arena_bytes = std::max(report.arena_bytes, layout.nbytes() + scratch_bytes);
  report.peak_live_bytes = std::max(report.peak_live_bytes, peak_live_bytes(blocks));
  for (Report::Block& block : blocks) {
    block.first += std::ssize(report.steps);
    block.last += std::ssize(report.steps);
    report.blocks.push_back(block);
  }
  for (const Step& step : steps) {
    Report::Step row = {step.node < graph.nodes.size() ? graph.nodes[step.node].name : "output",
                        name_of(step.op),
                        {},
                        static_cast<int64_t>(std::min(count_flops(step), 0x1p62))};
    for (size_t i = 0; i < step.output_count(); ++i)
      row.outputs.push_back(shape_of(step.output(i)));
    report.steps.push_back(std::move(row));
  }
}

void add_to_report(Report& report, const Node& node) {
  report.steps.push_back({node.name, name_of_call(node), {}, 0, node.op->id() == OpId::_missing});
}

}  // namespace at::inline mini::runtime::detail

#include <aten_mini/core/error.h>
#include <aten_mini/core/geometry.h>
#include <aten_mini/core/make_tensor.h>
#include <aten_mini/runtime/graph/operands.h>
#include <aten_mini/runtime/graph/probe.h>

namespace at::inline mini::runtime::detail {
namespace {

Tensor make_stand_in(const Recorded& recorded, Geometry geometry) {
  std::vector<int64_t> sizes = recorded.sizes;
  std::vector<int64_t> strides = recorded.strides;
  if (geometry == Geometry::Single) sizes.assign(sizes.size(), 1);
  int64_t stride = 2;
  for (size_t d = 0; geometry == Geometry::Scattered && d < sizes.size(); ++d) {
    strides[d] = stride;
    stride = checked_mul(stride, checked_add(sizes[d], 1));
  }
  return Tensor(at::detail::allocate_strided(sizes, strides, recorded.dtype, kMeta));
}

}  // namespace

std::optional<ValueId> Probed::base_of(size_t result) const {
  for (const auto& [id, tensor] : arguments) {
    if (results[result].is_alias_of(tensor)) return id;
  }
  return std::nullopt;
}

std::optional<Probed> probe(const Graph& graph, const Node& node, Geometry geometry) try {
  const TracerGuard untraced(false);
  Probed probed;
  bool is_complete = true;
  const auto fill_in = [&](Operand& operand) {
    if (operand.kind != Operand::Kind::Value) return;
    const Value& value = graph.values[operand.value];
    if (!value.is_tensor) {
      operand = constant_operand(value.example);
    } else if (value.recorded && value.recorded->dtype != ScalarType::Undefined) {
      probed.arguments.emplace_back(operand.value, make_stand_in(*value.recorded, geometry));
      operand = constant_operand(probed.arguments.back().second);
    } else {
      is_complete = false;
    }
  };
  const Schema& schema = node.op->schema();
  std::vector<Operand> operands = node.arguments;
  at::detail::UnboxedArguments arguments(schema);
  for (Operand& operand : operands) {
    fill_in(operand);
    for (Operand& item : operand.items) fill_in(item);
    if (!is_complete) return std::nullopt;
    add_operand(arguments, operand, {}, kMeta);
  }
  UntypedResults results;
  node.op->call_untyped(arguments.get(), results);
  probed.results = std::move(results.list);
  for (size_t i = 0; !gives_list(schema) && i < schema.results.size(); ++i) {
    if (schema.results[i].type != SchemaType::Tensor) return std::nullopt;
    probed.results.push_back(tensor_result(schema, arguments.get(), results, i));
  }
  if (probed.results.size() != node.results.size()) return std::nullopt;
  return probed;
} catch (const Error&) {
  return std::nullopt;
}

}  // namespace at::inline mini::runtime::detail

#include <algorithm>

#include <aten_mini/dispatch/registry.h>
#include <aten_mini/ops/packed/packed.h>
#include <aten_mini/runtime/passes/layer.h>
#include <aten_mini/runtime/passes/views.h>

namespace at::inline mini::runtime::detail {

std::optional<Layer> Layer::of(Trace& trace, const Step& step) {
  Layer layer;
  if (step.is(OpId::convolution_out) && !step["transposed"].toBool() && step.output().dim() <= 4) {
    layer.kind = Kind::Convolution;
    layer.input = step["input"].toTensor();
    layer.weight = step["weight"].toTensor();
    if (!step["bias"].isNone()) layer.bias = step["bias"].toTensor();
  } else if (step.is(OpId::mm_out)) {
    layer.input = step["self"].toTensor();
    layer.weight = transposed(trace.sizes, step["mat2"].toTensor());
  } else if (step.is(OpId::addmm_out) && !step.output().is_complex() &&
             step["alpha"].toScalar().toDouble() == 1 && step["beta"].toScalar().toDouble() == 1) {
    layer.input = step["mat1"].toTensor();
    layer.weight = transposed(trace.sizes, step["mat2"].toTensor());
    const Tensor& term = step["self"].toTensor();
    SizeTape& sizes = trace.sizes;
    const std::vector<Size> shape = sizes.geometry_of(step.output()).sizes;
    const Size strides[] = {stride_along(sizes, term, step.output(), -2),
                            stride_along(sizes, term, step.output(), -1)};
    // A packed operator may overwrite its residual, but not its bias.
    if ((sizes.are_equal(strides[0], 0) || sizes.are_equal(shape[0], 1)) &&
        !term.is_alias_of(step.output())) {
      layer.bias = sizes.view(term, shape[1], strides[1]);
    } else {
      layer.residual = sizes.view(term, shape, strides);
    }
  } else if (step.is(OpId::_grouped_mm_out) && step["self"].toTensor().dim() == 2 &&
             step["mat2"].toTensor().dim() == 3) {
    layer.kind = Kind::Experts;
    layer.input = step["self"].toTensor();
    layer.weight = transposed(trace.sizes, step["mat2"].toTensor());
  } else if (step.is(OpId::_recur_out)) {
    layer.kind = Kind::Recurrence;
    layer.input = step["gates"].toTensor();
    layer.weight = step["weight"].toTensor();
  } else {
    return {};
  }
  const Tensor& out = step.output();
  if (out.dtype() != kFloat || layer.weight.dtype() != kFloat || out.numel() == 0 ||
      layer.input.numel() == 0 || !trace.is_constant(layer.weight) || trace.is_constant(out)) {
    return {};
  }
  if (trace.buffer_of(layer.weight).is_viewed_by_shapes) return {};
  trace.sizes.fix_all(layer.weight);
  return layer;
}

bool has_open_epilogue(const Step& step) {
  return (step.is(OpId::_packed_linear_out) || step.is(OpId::_packed_convolution_out)) &&
         step["activation"].toInt() == static_cast<int64_t>(Activation::None);
}

Tensor dense_vector(Trace& trace, const Tensor& vector, size_t node) {
  trace.sizes.fix_layout(vector);
  if (vector.is_contiguous()) return vector;
  const Tensor copy = trace.call(
      OpId::clone, {{"self", vector}, {"memory_format", MemoryFormat::Contiguous}}, node);
  trace.buffer_of(copy).is_transient = true;
  return copy;
}

double weight_bytes(const Trace& trace) {
  double nbytes = 0;
  for (const Buffer& buffer : trace.buffers) {
    if (buffer.role == Buffer::Role::Weight) nbytes += static_cast<double>(buffer.storage.nbytes());
  }
  return nbytes;
}

bool has_operators(std::initializer_list<OpId> ids) {
  return std::all_of(ids.begin(), ids.end(), [](OpId id) { return find_operator(id) != nullptr; });
}

}  // namespace at::inline mini::runtime::detail

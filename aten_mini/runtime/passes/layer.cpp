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
  } else if (step.is(OpId::mm_out) || step.is(OpId::_int_mm_out)) {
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
    } else if (term.dtype() == kHalf) {
      return {};  // a residual is added to a product that has been rounded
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
  const bool has_floats = out.dtype() == kFloat ||
                          (isReducedFloatingType(out.dtype()) && layer.kind != Kind::Recurrence);
  if (!(step.is(OpId::_int_mm_out) || (has_floats && layer.weight.dtype() == out.dtype())) ||
      out.numel() == 0 || layer.input.numel() == 0 || !trace.is_constant(layer.weight) ||
      trace.is_constant(out)) {
    return {};
  }
  if (trace.buffer_of(layer.weight).is_viewed_by_shapes) return {};
  trace.sizes.fix_all(layer.weight);
  return layer;
}

std::vector<int64_t> as_pair(const Step& step, std::string_view name, int64_t neutral) {
  const IntArrayRef list = step[name].toIntList();
  return {step.output().dim() == 4 ? list.front() : neutral, list.back()};
}

Tensor pack_narrow(Trace& trace, const Tensor& weight, Format format, int64_t groups, size_t node) {
  return trace.call(
      OpId::_pack_narrow,
      {{"weight", weight}, {"format", static_cast<int64_t>(format)}, {"groups", groups}}, node);
}

Step packed_step(Trace& trace, const Step& step, const Layer& layer, const Tensor& packed,
                 std::optional<Format> format) {
  if (layer.kind == Layer::Kind::Recurrence) {
    Step same = step;
    same["weight"] = packed;
    return same;
  }
  // By the kind of layer.
  constexpr OpId kPlain[] = {OpId::_packed_linear_out, OpId::_packed_convolution_out,
                             OpId::_packed_experts_out};
  constexpr OpId kNarrow[] = {OpId::_narrow_linear_out, OpId::_narrow_convolution_out,
                              OpId::_narrow_experts_out};
  const auto placed = [&](const Tensor& tensor) {
    return layer.is_convolution() ? as_image(trace.sizes, tensor) : tensor;
  };
  Step call = Trace::make_step(
      (format ? kNarrow : kPlain)[static_cast<size_t>(layer.kind)],
      {{"input", placed(layer.input)}, {"packed", packed}, {"out", placed(step.output())}},
      step.node);
  if (format) call["format"] = static_cast<int64_t>(*format);
  if (layer.is_convolution()) {
    call["weight_shape"] = placed(layer.weight).sizes();
    call["stride"] = as_pair(step, "stride", 1);
    call["padding"] = as_pair(step, "padding", 0);
    call["dilation"] = as_pair(step, "dilation", 1);
    call["groups"] = step["groups"];
  } else {
    call["features"] = layer.weight.size(-2);
  }
  if (layer.kind == Layer::Kind::Experts) {
    call["offs"] = step["offs"];
    return call;
  }
  if (layer.bias.defined()) call["bias"] = dense_vector(trace, layer.bias, step.node);
  if (layer.residual.defined()) call["residual"] = layer.residual;
  call["activation"] = static_cast<int64_t>(Activation::None);
  call["low"] = call["high"] = 0.0;
  if (format) {
    call["rounding"] = std::vector<double>();
    call["dtype"] = step.output().dtype();
  }
  return call;
}

Step packed_rows(const Step& step, const Tensor& packed, IntArrayRef shape,
                 std::optional<Format> format) {
  Step rows = Trace::make_step(format ? OpId::_narrow_rows_out : OpId::_packed_rows_out,
                               {{"packed", packed},
                                {"index", step["index"]},
                                {"weight_shape", shape},
                                {"out", step.output()}},
                               step.node);
  if (format) {
    rows["format"] = static_cast<int64_t>(*format);
    rows["dtype"] = step.output().dtype();
  }
  return rows;
}

bool is_narrow_layer(const Step& step) {
  return step.is(OpId::_narrow_linear_out) || step.is(OpId::_narrow_convolution_out);
}

bool has_open_epilogue(const Step& step) {
  return (is_narrow_layer(step) || step.is(OpId::_packed_linear_out) ||
          step.is(OpId::_packed_convolution_out)) &&
         step["activation"].toInt() == static_cast<int64_t>(Activation::None);
}

Tensor dense_vector(Trace& trace, const Tensor& vector, size_t node) {
  trace.sizes.fix_layout(vector);
  if (vector.is_contiguous() && vector.dtype() == kFloat) return vector;
  const Tensor copy = trace.sizes.allocate({vector.numel()}, kFloat);
  trace.add_copy(copy, vector, node);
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

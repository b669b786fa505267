#include <aten_mini/core/dim_vector.h>
#include <aten_mini/core/make_tensor.h>
#include <aten_mini/runtime/passes/layer.h>
#include <aten_mini/runtime/passes/pairs.h>
#include <aten_mini/runtime/passes/passes.h>

namespace at::inline mini::runtime::detail {
namespace {

/// Adds steps on constants, where an undefined tensor is a factor of 1 or a term of 0.
struct Arithmetic {
  Tensor times(const Tensor& a, const Tensor& factor) const {
    if (!a.defined() || !factor.defined()) return a;
    return trace.call("aten::mul.Tensor", {{"self", a}, {"other", factor}}, node);
  }

  Tensor plus(const Tensor& a, const Tensor& b) const {
    if (!a.defined() || !b.defined()) return a.defined() ? a : b;
    return trace.call("aten::add.Tensor", {{"self", a}, {"other", b}, {"alpha", 1}}, node);
  }

  Tensor unary(std::string_view name, const Tensor& a) const {
    return trace.call(name, {{"self", a}}, node);
  }

  Trace& trace;
  size_t node;
};

/// x * scale + shift, for each channel.
struct Affine {
  Tensor scale;
  Tensor shift;
};

std::optional<Affine> batch_norm_of(const Pair& pair, const Arithmetic& math) {
  const Step& norm = pair.consumer;
  bool is_foldable = norm["input"].toTensor().is_same(pair.link) && pair.is_channel_dim(1);
  norm.for_each_input([&](const Tensor& input, size_t position) {
    is_foldable &= position == 0 ||
                   (math.trace.is_constant(input) && input.dtype() == kFloat && input.dim() == 1);
  });
  is_foldable &=
      has_operators({"aten::add.Tensor", "aten::mul.Tensor", "aten::neg", "aten::rsqrt"});
  if (!is_foldable) return {};
  const auto vector = [&](std::string_view name) {
    return norm[name].isNone() ? Tensor() : norm[name].toTensor();
  };
  const Tensor variance =
      math.plus(vector("running_var"), Tensor(wrapped_number(norm["eps"].toScalar())));
  const Tensor scale = math.times(math.unary("aten::rsqrt", variance), vector("weight"));
  const Tensor mean = math.times(math.unary("aten::neg", vector("running_mean")), scale);
  return Affine{scale, math.plus(mean, vector("bias"))};
}

std::optional<Affine> affine_of(const Pair& pair, const Arithmetic& math) {
  if (pair.consumer.is("_native_batch_norm_legit_no_training")) return batch_norm_of(pair, math);
  if (const Tensor* term = pair.other_operand("add")) {
    const Tensor shift = pair.per_channel(math.trace, *term);
    if (shift.defined()) return Affine{{}, shift};
  }
  if (const Tensor* factor = pair.other_operand("mul")) {
    // One factor for all may come from the inputs' shapes, and give each plan its own weight.
    const Tensor scale = pair.per_channel(math.trace, *factor);
    if (scale.defined() && scale.stride(0) != 0) return Affine{scale, {}};
  }
  return {};
}

std::optional<Step> fold(Trace& trace, const Pair& pair) {
  const std::optional<Layer> layer = Layer::of(trace, pair.producer);
  if (!layer || layer->residual.defined() || !trace.is_constant(layer->bias)) return {};
  if (!layer->is_convolution && !has_operators({"aten::addmm.out"})) return {};
  const Arithmetic math = {trace, pair.producer.node};
  const std::optional<Affine> affine = affine_of(pair, math);
  if (!affine) return {};

  Tensor weight = layer->weight;
  if (affine->scale.defined()) {
    DimVector sizes(weight.sizes().size(), 1);
    sizes[0] = weight.size(0);
    const DimVector strides(sizes.size(), affine->scale.stride(0));
    weight = math.times(weight, viewed_as(affine->scale, sizes, strides));
  }
  const Tensor bias = math.plus(math.times(layer->bias, affine->scale), affine->shift);
  Step step = pair.producer;
  if (layer->is_convolution) {
    step["weight"] = weight;
    if (bias.defined()) step["bias"] = bias;
  } else if (bias.defined()) {
    step = Trace::make_step("aten::addmm.out",
                            {{"self", bias},
                             {"mat1", layer->input},
                             {"mat2", transposed(weight)},
                             {"beta", 1},
                             {"alpha", 1}},
                            step.node);
  } else {
    step["mat2"] = transposed(weight);
  }
  return step;
}

}  // namespace

void fold_scales(Trace& trace) {
  fuse_pairs(
      trace, [&](const Step& step) { return Layer::of(trace, step).has_value(); },
      [&](const Pair& pair) { return fold(trace, pair); });
}

}  // namespace at::inline mini::runtime::detail

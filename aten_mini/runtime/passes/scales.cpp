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
    return call(OpId::mul_Tensor, {{"self", a}, {"other", factor}});
  }

  Tensor plus(const Tensor& a, const Tensor& b) const {
    if (!a.defined() || !b.defined()) return a.defined() ? a : b;
    return call(OpId::add_Tensor, {{"self", a}, {"other", b}, {"alpha", 1}});
  }

  Tensor unary(OpId id, const Tensor& a) const { return call(id, {{"self", a}}); }

  /// The operands may be parts of weights that the shapes chose.
  Tensor call(OpId id, Trace::Named arguments) const {
    const Tensor result = trace.call(id, arguments, node);
    trace.buffer_of(result).is_transient = true;
    return result;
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
                   (math.trace.is_constant(input) && input.dtype() != kDouble && input.dim() == 1);
  });
  is_foldable &= has_operators({OpId::add_Tensor, OpId::mul_Tensor, OpId::neg, OpId::rsqrt});
  if (!is_foldable) return {};
  const auto vector = [&](std::string_view name) {
    return norm[name].isNone() ? Tensor()
                               : dense_vector(math.trace, norm[name].toTensor(), math.node);
  };
  const Tensor variance =
      math.plus(vector("running_var"), Tensor(wrapped_number(norm["eps"].toScalar())));
  const Tensor scale = math.times(math.unary(OpId::rsqrt, variance), vector("weight"));
  const Tensor mean = math.times(math.unary(OpId::neg, vector("running_mean")), scale);
  return Affine{scale, math.plus(mean, vector("bias"))};
}

std::optional<Affine> affine_of(const Pair& pair, const Arithmetic& math) {
  if (pair.consumer.is(OpId::_native_batch_norm_legit_no_training_out))
    return batch_norm_of(pair, math);
  if (const Tensor* term = pair.other_operand(OpId::add_out)) {
    const Tensor shift = pair.per_channel(*term);
    if (shift.defined()) return Affine{{}, shift};
  }
  if (const Tensor* factor = pair.other_operand(OpId::mul_out)) {
    const Tensor scale = pair.per_channel(*factor);
    if (scale.defined()) return Affine{scale, {}};
  }
  return {};
}

/// Each of the epilogue's operations is used once, in their order: to combine two would save a
/// rounding on which the model may rely, as in `x + 2**23 - 2**23`.
std::optional<Step> fold_scale(Trace& trace, const Pair& pair) {
  Step step = pair.producer;
  if (!step["residual"].isNone() || !step["shift"].isNone()) return {};
  // Each step on 16 bits rounds coarsely, so just one goes into the scale and shift. Only a narrow
  // operator then overflows where float16 would.
  const ScalarType dtype = pair.link.dtype();
  if (dtype != kFloat && (!step["scale"].isNone() || (dtype == kHalf && !is_narrow_layer(step))))
    return {};
  const std::optional<Affine> affine = affine_of(pair, {trace, step.node});
  if (!affine) return {};
  if (affine->scale.defined()) {
    if (!step["scale"].isNone()) return {};
    step["scale"] = dense_vector(trace, affine->scale, step.node);
  }
  if (affine->shift.defined()) {
    const bool is_first = dtype == kFloat && step["bias"].isNone() && step["scale"].isNone();
    step[is_first ? "bias" : "shift"] = dense_vector(trace, affine->shift, step.node);
  }
  return step;
}

}  // namespace

void fold_scales(Trace& trace) {
  fuse_pairs(
      trace, [](const Step& step) { return has_open_epilogue(step); },
      [&](const Pair& pair) { return fold_scale(trace, pair); });
}

}  // namespace at::inline mini::runtime::detail

#include <cmath>

#include <aten_mini/ops/packed/packed.h>
#include <aten_mini/runtime/passes/layer.h>
#include <aten_mini/runtime/passes/pairs.h>
#include <aten_mini/runtime/passes/passes.h>

namespace at::inline mini::runtime::detail {
namespace {

struct Epilogue {
  Activation activation;
  double low = 0;
  double high = 0;
};

std::optional<Epilogue> clamp_between(const IValue& low, const IValue& high) {
  const Epilogue clamp = {Activation::Clamp, low.isNone() ? -HUGE_VAL : low.toScalar().toDouble(),
                          high.isNone() ? HUGE_VAL : high.toScalar().toDouble()};
  // Bounds that cross, or are NaN, are left to the operator.
  return clamp.low <= clamp.high ? std::optional(clamp) : std::nullopt;
}

std::optional<Epilogue> epilogue_of(const Step& step) {
  if (step.is(OpId::relu_out)) return clamp_between(0, {});
  if (step.is(OpId::hardtanh_out)) return clamp_between(step["min_val"], step["max_val"]);
  if (step.is(OpId::clamp_out)) return clamp_between(step["min"], step["max"]);
  if (step.is(OpId::hardswish_out)) return Epilogue{Activation::Hardswish};
  if (step.is(OpId::hardsigmoid_out)) return Epilogue{Activation::Hardsigmoid};
  if (step.is(OpId::silu_out)) return Epilogue{Activation::Silu};
  if (step.is(OpId::sigmoid_out)) return Epilogue{Activation::Sigmoid};
  if (step.is(OpId::tanh_out)) return Epilogue{Activation::Tanh};
  if (step.is(OpId::leaky_relu_out)) {
    return Epilogue{Activation::LeakyRelu, step["negative_slope"].toScalar().toDouble()};
  }
  if (step.is(OpId::gelu_out)) {
    const bool is_exact = *step["approximate"].get_if<std::string>() == "none";
    return Epilogue{is_exact ? Activation::Gelu : Activation::GeluTanh};
  }
  return {};
}

std::optional<Step> fuse(const Pair& pair) {
  Step step = pair.producer;
  if (const std::optional<Epilogue> epilogue = epilogue_of(pair.consumer)) {
    // The others would show that a sum has not overflowed.
    if (pair.link.dtype() == kHalf && !is_narrow_layer(step) &&
        epilogue->activation != Activation::Clamp)
      return {};
    step["activation"] = static_cast<int64_t>(epilogue->activation);
    step["low"] = epilogue->low;
    step["high"] = epilogue->high;
    return step;
  }
  const Tensor* term = pair.other_operand(OpId::add_out);
  if (term == nullptr || !term->is_meta() || !step["residual"].isNone() ||
      (term->dtype() != kFloat && !is_narrow_layer(step)) ||
      !pair.trace.sizes.have_same_layout(*term, pair.link)) {
    return {};
  }
  step["residual"] = pair.as_produced(*term);
  return step;
}

}  // namespace

void fuse_epilogues(Trace& trace) {
  fuse_pairs(
      trace, [](const Step& step) { return has_open_epilogue(step); },
      [](const Pair& pair) { return fuse(pair); });
}

}  // namespace at::inline mini::runtime::detail

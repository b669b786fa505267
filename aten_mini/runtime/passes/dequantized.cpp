#include <cmath>

#include <aten_mini/runtime/passes/dequantized.h>
#include <aten_mini/runtime/passes/views.h>

namespace at::inline mini::runtime::detail {
namespace {

bool has_bytes(const Tensor& tensor) {
  return tensor.defined() && (tensor.dtype() == kChar || tensor.dtype() == kByte);
}

bool has_no_factor(const Step& step) {
  return step["alpha"].toScalar().toComplexDouble() == Complex<double>(1, 0);
}

/// Follows a view back through pointwise steps. It becomes undefined where strides cannot do that.
struct Walker {
  const Step* maker_of(const Reading& reading, OpId id) const {
    const auto maker = reading.tensor.defined() ? history.maker_of(reading) : std::nullopt;
    return maker && trace.steps[*maker].is(id) ? &trace.steps[*maker] : nullptr;
  }

  Reading operand(const Reading& reading, const Step& maker, std::string_view name) const {
    const Tensor& tensor = maker[name].toTensor();
    const size_t index = &maker - trace.steps.data();
    if (!tensor.is_meta()) return {tensor.numel() == 1 ? tensor : Tensor(), index};
    return {translate_across_dtypes(trace.sizes, reading.tensor, maker.output(), tensor), index};
  }

  /// Through the copies that change a small integer's value not at all, and a float's by rounding.
  Reading source_of(Reading reading) const {
    while (const Step* copy =
               has_bytes(reading.tensor) ? nullptr : maker_of(reading, OpId::copy_out)) {
      const ScalarType from = (*copy)["src"].toTensor().dtype();
      const ScalarType to = reading.tensor.dtype();
      const bool widens = isIntegralType(from, false) && isIntegralType(to, false) &&
                          elementSize(to) >= elementSize(from);
      if (!widens && !(isFloatingType(to) && !isComplexType(from))) break;
      reading = operand(reading, *copy, "src");
    }
    return reading;
  }

  std::optional<Dequantized> steps_of(Reading reading) const {
    reading = source_of(reading);
    if (has_bytes(reading.tensor)) return Dequantized{reading};
    const Step* sub = maker_of(reading, OpId::sub_out);
    if (sub == nullptr || !has_no_factor(*sub)) return {};
    // A narrower difference would wrap.
    if (!reading.tensor.is_floating_point() && reading.tensor.element_size() < 4) return {};
    Dequantized found = {source_of(operand(reading, *sub, "self")),
                         source_of(operand(reading, *sub, "other"))};
    const bool subtracts_bytes =
        has_bytes((*sub)["self"].toTensor()) && !(*sub)["other"].toTensor().is_floating_point();
    if (!has_bytes(found.integers.tensor) || !found.zero_point.tensor.defined() || subtracts_bytes)
      return {};
    return found;
  }

  std::optional<Dequantized> scaled_steps_of(const Reading& floats) const {
    const Reading reading = source_of(floats);
    const Step* mul = maker_of(reading, OpId::mul_out);
    if (mul == nullptr) return steps_of(reading);
    for (const auto& [name, other] : {std::pair("self", "other"), std::pair("other", "self")}) {
      std::optional<Dequantized> found = steps_of(operand(reading, *mul, name));
      if (!found) continue;
      found->scale = operand(reading, *mul, other);
      const bool is_in_floats = (*mul)[name].toTensor().is_floating_point() ||
                                (*mul)[other].toTensor().is_floating_point();
      if (found->scale.tensor.defined() && is_in_floats) return found;
    }
    return {};
  }

  Trace& trace;
  const History& history;
};

}  // namespace

std::optional<Dequantized> Dequantized::of(Trace& trace, const History& history,
                                           const Reading& floats) {
  std::optional<Dequantized> found = Walker{trace, history}.scaled_steps_of(floats);
  if (!found || !found->integers.tensor.is_meta()) return {};
  for (const Reading* part : {&found->integers, &found->zero_point, &found->scale}) {
    if (part->tensor.defined() && !history.lasts_until(*part, floats.index)) return {};
  }
  return found;
}

std::optional<Quantized> Quantized::of(Trace& trace, const History& history, size_t index) {
  const Step& copy = trace.steps[index];
  if (!copy.is(OpId::copy_out) || !has_bytes(copy.output())) return {};
  Reading reading = {copy["src"].toTensor(), index};
  // Moves on to the first operand of the step that made `reading`, if that is of this operator.
  const auto step_back = [&](OpId id) -> const Step* {
    const Step* step = Walker{trace, history}.maker_of(reading, id);
    if (step == nullptr || step->has_varying_number || reading.tensor.dtype() != kFloat ||
        history.uses_of(reading.tensor).all.size() != 2 ||
        !trace.sizes.are_same_view(reading.tensor, step->output()) ||
        !trace.sizes.have_same_layout((*step)["self"].toTensor(), step->output())) {
      return nullptr;
    }
    reading = {(*step)["self"].toTensor(), static_cast<size_t>(step - trace.steps.data())};
    return step;
  };
  const auto other_number = [&](const Step* step) {
    const Tensor& other = (*step)["other"].toTensor();
    return history.number_of({other, reading.index}).value_or(NAN);
  };
  const Step* clamp = step_back(OpId::clamp_out);
  if (clamp == nullptr || (*clamp)["min"].isNone() || (*clamp)["max"].isNone()) return {};
  const double low = (*clamp)["min"].toScalar().toDouble();
  const double high = (*clamp)["max"].toScalar().toDouble();
  const Step* add = step_back(OpId::add_out);
  const double zero = add == nullptr ? 0 : has_no_factor(*add) ? other_number(add) : NAN;
  if (step_back(OpId::round_out) == nullptr) return {};
  const Step* mul = step_back(OpId::mul_out);
  const double factor = mul != nullptr ? other_number(mul) : 1;
  const double least = copy.output().dtype() == kChar ? -128 : 0;
  for (const double number : {low, high, zero}) {
    if (number != std::trunc(number) || number < least || number > least + 255) return {};
  }
  if (low > high || std::isnan(factor)) return {};
  return Quantized{reading, {factor, zero, low, high}};
}

}  // namespace at::inline mini::runtime::detail

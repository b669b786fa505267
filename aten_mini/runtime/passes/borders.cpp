// A convolution pads by itself and takes any strides, so it needs neither step before it.

#include <algorithm>

#include <aten_mini/runtime/passes/history.h>
#include <aten_mini/runtime/passes/passes.h>
#include <aten_mini/runtime/passes/views.h>

namespace at::inline mini::runtime::detail {
namespace {

/// What a step adds around an image or a sequence, if that is just zeros: above, to the left, below
/// and to the right.
std::optional<std::vector<int64_t>> zeros_added_by(const Step& step) {
  const bool has_mode = step.is(OpId::pad_out);
  if (!(has_mode || step.is(OpId::constant_pad_nd_out)) || step.has_varying_number) return {};
  if (has_mode && *step["mode"].get_if<std::string>() != "constant") return {};
  const IValue& value = step["value"];
  if (!value.isNone() && !are_identical(value.toScalar().toDouble(), 0.0)) return {};
  std::vector<int64_t> pad = step["pad"].toIntList().vec();
  const auto spatial = static_cast<size_t>(2 * step.output().dim() - 4);
  for (size_t i = 0; i < pad.size(); ++i) {
    if (pad[i] < 0 || pad[i] > (i < spatial ? 1 << 20 : 0)) return {};
  }
  pad.resize(4);
  return std::vector{pad[2], pad[0], pad[3], pad[1]};
}

/// Says whether it changed the convolution at `index`, and tells where its input was then read.
bool read_source(Trace& trace, const History& history, Step& step, Reading& input, size_t index) {
  SizeTape& sizes = trace.sizes;
  const std::optional<size_t> maker = history.maker_of(input);
  if (!maker) return false;
  const Step& made = trace.steps[*maker];
  const bool is_copy = made.is(OpId::copy_out);
  const int64_t rank = made.output().dim();
  const auto zeros = rank == 3 || rank == 4 ? zeros_added_by(made) : std::nullopt;
  if (!is_copy && !zeros) return false;
  const Tensor& source = made[is_copy ? "src" : "self"].toTensor();
  if (!source.is_meta() || source.dtype() != input.tensor.dtype() || source.numel() == 0 ||
      source.is_alias_of(step.output()) || !history.lasts_until({source, *maker}, index)) {
    return false;
  }
  if (is_copy) {
    const Tensor through = translate(sizes, input.tensor, made.output(), source);
    if (!through.defined() || !sizes.are_equal(sizes.stride(through, 1), 1)) return false;
    input = {through, *maker};
  } else {
    if (!sizes.are_same_view(as_image(sizes, made.output()), input.tensor)) return false;
    const IntArrayRef own = step["padding"].toIntList();
    std::vector<int64_t> padding = *zeros;
    for (size_t i = 0; i < padding.size(); ++i) padding[i] += own[i % own.size()];
    step["padding"] = padding;
    input = {as_image(sizes, source), *maker};
  }
  step["input"] = input.tensor;
  return true;
}

}  // namespace

void convolve_in_place(Trace& trace) {
  const History history(trace);
  std::map<size_t, Step> changed;
  for (size_t index = 0; index < trace.steps.size(); ++index) {
    if (!trace.steps[index].is(OpId::_packed_convolution_out) &&
        !trace.steps[index].is(OpId::_narrow_convolution_out))
      continue;
    Step step = trace.steps[index];
    // Integers are padded with their zero point.
    if (!step["input"].toTensor().is_floating_point()) continue;
    Reading input = {step["input"].toTensor(), index};
    while (read_source(trace, history, step, input, index)) changed.insert_or_assign(index, step);
  }
  if (changed.empty()) return;
  trace.replace(std::move(changed));
  drop_dead_steps(trace);
}

}  // namespace at::inline mini::runtime::detail

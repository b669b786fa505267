#include <algorithm>
#include <cmath>

#include <aten_mini/runtime/passes/history.h>

namespace at::inline mini::runtime::detail {
namespace {

/// As a tensor of that dtype holds it.
std::optional<double> rounded(const Scalar& number, ScalarType dtype) {
  if (number.isComplex() || isComplexType(dtype)) return {};
  alignas(double) char element[kMaxElementSize];
  number.store(element, dtype);
  return Scalar::load(element, dtype).toDouble();
}

}  // namespace

std::optional<size_t> History::maker_of(const Reading& reading) const {
  if (!reading.tensor.is_meta()) return {};
  const std::vector<size_t>& writers = uses_of(reading.tensor).writers;
  const auto next = std::ranges::lower_bound(writers, reading.index);
  if (next == writers.begin()) return {};
  const Step& step = trace_.steps[next[-1]];
  const bool is_whole = step.output_count() == 1 &&
                        step.output().dtype() == reading.tensor.dtype() &&
                        trace_.is_whole_temporary(step.output());
  return is_whole ? std::optional(next[-1]) : std::nullopt;
}

bool History::lasts_until(const Reading& reading, size_t index) const {
  if (!reading.tensor.is_meta()) return true;
  const std::vector<size_t>& writers = uses_of(reading.tensor).writers;
  const auto next = std::ranges::lower_bound(writers, reading.index);
  return next == writers.end() || *next >= index;
}

bool History::are_same(const Reading& a, const Reading& b) const {
  SizeTape& sizes = trace_.sizes;
  if (a.index > b.index) return are_same(b, a);
  if (a.tensor.is_alias_of(b.tensor))
    return sizes.are_same_view(a.tensor, b.tensor) && lasts_until(a, b.index);
  const std::optional<size_t> i = maker_of(a), j = maker_of(b);
  if (!i || !j) return false;
  const Step &first = trace_.steps[*i], &second = trace_.steps[*j];
  return first.is(OpId::copy_out) && second.is(OpId::copy_out) &&
         are_same({first["src"].toTensor(), *i}, {second["src"].toTensor(), *j}) &&
         sizes.have_same_layout(first.output(), second.output()) &&
         sizes.have_same_layout(a.tensor, b.tensor) &&
         sizes.are_equal(sizes.geometry_of(a.tensor).offset, sizes.geometry_of(b.tensor).offset);
}

std::optional<double> History::number_of(const Reading& reading) const {
  const Tensor& tensor = reading.tensor;
  if (trace_.steps[reading.index].has_varying_number) return {};
  if (!tensor.is_meta()) {
    if (tensor.numel() != 1) return {};
    trace_.sizes.fix_all(tensor);
    return rounded(number_in(tensor), tensor.dtype());
  }
  const std::optional<size_t> maker = maker_of(reading);
  if (!maker) return {};
  const Step& step = trace_.steps[*maker];
  if (step.is(OpId::fill_Scalar_out)) {
    // The sizes that vary may be just its own, but then so may the number.
    if (step.has_varying_number && tensor.dim() == 0) return {};
    return rounded(step["value"].toScalar(), tensor.dtype());
  }
  if (!step.is(OpId::copy_out) || step["src"].toTensor().is_meta()) return {};
  const std::optional<double> source = number_of({step["src"].toTensor(), *maker});
  return source ? rounded(*source, tensor.dtype()) : std::nullopt;
}

std::optional<std::pair<Tensor, double>> History::as_scaling(size_t index) const {
  const Step& step = trace_.steps[index];
  const bool divides = step.is(OpId::div_out);
  if (!divides && !step.is(OpId::mul_out)) return {};
  for (const size_t position : {1, 0}) {
    const Tensor& scaled = step.arguments[1 - position].toTensor();
    const Tensor& factor = step.arguments[position].toTensor();
    if (factor.dim() > 0 || !scaled.is_meta() || scaled.dtype() != step.output().dtype() ||
        (divides && position == 0)) {
      continue;
    }
    const std::optional<double> number = number_of({factor, index});
    if (number && std::isnormal(static_cast<float>(*number))) {
      return std::pair(scaled, divides ? 1 / *number : *number);
    }
  }
  return {};
}

}  // namespace at::inline mini::runtime::detail

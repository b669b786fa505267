#include <aten_mini/core/geometry.h>
#include <aten_mini/structured/loop_nest.h>
#include <aten_mini/structured/result_strides.h>

namespace at::inline mini {
namespace {

using Tensors = ArrayRef<const TensorBase*>;

enum class Verdict : uint8_t { Inside, Outside, Open };

/// Where dimension `a` lies relative to `b`, by the first input that is broadcast in neither.
Verdict compare_dims(IntArrayRef shape, Tensors inputs, int64_t a, int64_t b) {
  for (const TensorBase* input : inputs) {
    const int64_t stride_a = detail::broadcast_stride(*input, shape, a);
    const int64_t stride_b = detail::broadcast_stride(*input, shape, b);
    if (stride_a == 0 || stride_b == 0) continue;
    if (stride_a != stride_b) return stride_a < stride_b ? Verdict::Inside : Verdict::Outside;
    if (shape[a] > shape[b]) return Verdict::Outside;
  }
  return Verdict::Open;
}

/// The dimensions, innermost first. The comparison is no strict order, so the result depends on
/// this very procedure: each dimension sinks inwards, and jumps over those that have no verdict.
DimVector memory_order(IntArrayRef shape, Tensors inputs) {
  DimVector order;
  for (size_t d = shape.size(); d-- > 0;) {
    order.push_back(static_cast<int64_t>(d));
    size_t place = order.size() - 1;
    for (size_t other = place; other-- > 0;) {
      const Verdict verdict = compare_dims(shape, inputs, order[other], order[place]);
      if (verdict == Verdict::Inside) break;
      if (verdict == Verdict::Outside) std::swap(order[other], order[std::exchange(place, other)]);
    }
  }
  return order;
}

/// Dense strides in `order`, where a size counts as at least `least_size`.
DimVector strides_in_order(IntArrayRef shape, IntArrayRef order, int64_t least_size) {
  DimVector strides(shape.size(), 1);
  for (size_t i = 1; i < order.size(); ++i) {
    const int64_t size = shape[order[i - 1]];
    strides[order[i]] = checked_mul(strides[order[i - 1]], size > least_size ? size : least_size);
  }
  return strides;
}

template <class Predicate>
bool all_of(Tensors inputs, Predicate holds) {
  for (const TensorBase* input : inputs) {
    if (!holds(*input)) return false;
  }
  return true;
}

}  // namespace

DimVector pointwise_strides(IntArrayRef shape, Tensors inputs) {
  if (all_of(inputs, [&](const TensorBase& t) { return t.sizes() == shape; })) {
    for (const MemoryFormat format : {MemoryFormat::Contiguous, MemoryFormat::ChannelsLast}) {
      if (all_of(inputs, [&](const TensorBase& t) { return t.is_contiguous(format); })) {
        return strides_for(shape, format);
      }
    }
    const IntArrayRef first = inputs[0]->strides();
    if (inputs[0]->is_non_overlapping_and_dense() &&
        all_of(inputs, [&](const TensorBase& t) { return t.strides() == first; })) {
      return first;
    }
  }
  const DimVector order = memory_order(shape, inputs);
  bool is_row_major = true;
  for (size_t i = 1; i < order.size(); ++i) is_row_major &= order[i] < order[i - 1];
  return strides_in_order(shape, order, is_row_major ? 1 : 0);
}

DimVector strides_like(const TensorBase& model, std::optional<MemoryFormat> format) {
  if (format && *format != MemoryFormat::Preserve) return strides_for(model.sizes(), *format);
  if (model.is_non_overlapping_and_dense()) return model.strides();
  return strides_in_order(model.sizes(), memory_order(model.sizes(), &model), 1);
}

}  // namespace at::inline mini

#include <aten_mini/structured/loop_nest.h>

namespace at::inline mini {
namespace {

using Loop = LoopNest::Loop;
using Operands = ArrayRef<const TensorBase*>;

/// A product that wraps, which only the strides of a tensor without elements can make it do.
int64_t times(int64_t a, int64_t b) {
  return static_cast<int64_t>(static_cast<uint64_t>(a) * static_cast<uint64_t>(b));
}

/// Appends `loop`, and moves it inwards past those from `first` on that `operand` strides wider in.
void insert_sorted(LoopNest& nest, int first, const Loop& loop, int operand) {
  int place = nest.depth++;
  for (; place > first && nest.loops[place - 1].strides[operand] > loop.strides[operand]; --place) {
    nest.loops[place] = nest.loops[place - 1];
  }
  nest.loops[place] = loop;
}

bool continues(const Loop& inner, const Loop& outer, int operand_count) {
  for (int i = 0; i < operand_count; ++i) {
    if (times(inner.size, inner.strides[i]) != outer.strides[i]) return false;
  }
  return true;
}

/// Merges neighbours among the loops from `first` on, and leaves at least one there.
void coalesce(LoopNest& nest, int first) {
  if (nest.depth == first) nest.loops[nest.depth++] = {1, {}};
  int last = first;
  for (int next = first + 1; next < nest.depth; ++next) {
    if (continues(nest.loops[last], nest.loops[next], nest.operand_count)) {
      nest.loops[last].size = times(nest.loops[last].size, nest.loops[next].size);
    } else {
      nest.loops[++last] = nest.loops[next];
    }
  }
  nest.depth = last + 1;
}

void build_over_output(LoopNest& nest, Operands operands, bool in_memory_order) {
  const IntArrayRef shape = operands[0]->sizes();
  nest.depth = 0;
  nest.reduced_depth = 0;
  nest.operand_count = static_cast<int>(operands.size());
  nest.numel = operands[0]->numel() == 0 ? 0 : 1;
  for (auto d = static_cast<int64_t>(shape.size()); d-- > 0 && nest.numel != 0;) {
    if (shape[d] == 1) continue;
    Loop loop{shape[d], {}};
    int64_t moves = 0;
    for (size_t i = 0; i < operands.size(); ++i) {
      loop.strides[i] =
          detail::broadcast_stride(*operands[i], shape, d) * operands[i]->element_size();
      moves |= loop.strides[i];
    }
    if (in_memory_order && moves == 0) continue;
    insert_sorted(nest, in_memory_order ? 0 : nest.depth, loop, 0);
    nest.numel *= loop.size;
  }
  if (nest.depth > 0) {
    coalesce(nest, 0);
    return;
  }
  // No step is taken, so the loop may as well pass for a dense one.
  nest.loops[nest.depth++] = {nest.numel, {}};
  for (size_t i = 0; i < operands.size(); ++i) {
    nest.loops[0].strides[i] = operands[i]->element_size();
  }
}

}  // namespace

void LoopNest::build_pointwise(Operands operands) { build_over_output(*this, operands, true); }

void LoopNest::build_row_major(Operands operands) { build_over_output(*this, operands, false); }

void LoopNest::build_reduction(const TensorBase& output, const TensorBase& input,
                               uint64_t reduced_dims) {
  depth = 0;
  operand_count = 2;
  numel = input.numel();
  const bool keeps_dims = output.dim() == input.dim();
  const auto add_group = [&](bool reduced) {
    const int first = depth;
    for (int64_t d = input.dim(), output_dim = output.dim(); d-- > 0;) {
      const bool is_reduced = ((reduced_dims >> d) & 1U) != 0;
      if (keeps_dims || !is_reduced) --output_dim;
      if (is_reduced != reduced || input.sizes()[d] == 1) continue;
      const int64_t output_stride = reduced ? 0 : output.strides()[output_dim];
      const Loop loop{input.sizes()[d],
                      {times(output_stride, output.element_size()),
                       times(input.strides()[d], input.element_size())}};
      insert_sorted(*this, first, loop, 1);
    }
    coalesce(*this, first);
  };
  if (numel == 0) {  // the product of the other sizes may overflow
    loops[depth++] = {0, {0, input.element_size()}};
  } else {
    add_group(true);
  }
  reduced_depth = depth;
  add_group(false);
}

}  // namespace at::inline mini

// Plans the passes of a reduction.

#include <algorithm>
#include <bit>

#include <aten_mini/cuda/block.h>
#include <aten_mini/cuda/reduction.h>
#include <aten_mini/cuda/reduction_plan.h>
#include <aten_mini/structured/tensor_iterator.h>

namespace at::inline mini::detail::gpu {
namespace {

static_assert(std::extent_v<decltype(ReductionPlan::constants)> == kMaxConstants);

constexpr int kOutput = 0;
constexpr int kInput = 1;

/// Elements for one thread: enough to pay for its start, and at most what keeps rounding small.
constexpr int64_t kFewElements = 16;
constexpr int64_t kMostElements = 1024;
/// Enough to fill the largest devices twice.
constexpr int64_t kManyBlocks = 2048;

/// The least shift, up to `limit`, for which 2^shift is at least `n`.
int shift_for(int64_t n, int limit) {
  return n <= 1 ? 0 : std::min<int>(std::bit_width(static_cast<uint64_t>(n - 1)), limit);
}

/// Sets the size of a team and the number of parts, and returns the number of blocks.
int64_t choose_teams(ReductionPlan& plan) {
  const int busy = shift_for(divide_up(plan.length, kFewElements), kBlockShift);
  plan.team_shift =
      plan.by_rows ? std::max(busy, shift_for(divide_up(plan.length, kReductionBatch), kWarpShift))
                   : std::min(busy, kBlockShift - shift_for(plan.outputs, kWarpShift));
  const int64_t groups = divide_up(plan.outputs, kBlockThreads >> plan.team_shift);
  const int64_t each = divide_up(plan.length, int64_t{1} << plan.team_shift);
  const int64_t parts =
      std::max({int64_t{1}, divide_up(each, kMostElements),
                std::min(divide_up(kManyBlocks, groups), each / (2 * kFewElements))});
  check(parts <= INT32_MAX / groups, "the reduction is too large for a CUDA kernel");
  plan.parts = static_cast<uint32_t>(parts);
  return groups * parts;
}

/// Makes the dense totals of the parts the input, in place of what `plan` has just read.
void read_parts(ReductionPlan& plan, const LoopNest& nest) {
  plan.input = plan.output;
  plan.length = plan.parts;
  plan.by_rows = true;
  plan.is_first = false;
  auto stride = static_cast<int64_t>(elementSize(plan.input.dtype));
  plan.reduced = {};
  plan.reduced.add_loop(plan.length, &stride);
  stride *= plan.length;
  plan.kept = {};
  for (int d = nest.reduced_depth; d < nest.depth; stride *= nest.loops[d++].size) {
    const int64_t strides[] = {nest.loops[d].strides[kOutput], stride};
    plan.kept.add_loop(nest.loops[d].size, strides);
  }
}

void read_input(ReductionPlan& plan, const LoopNest& nest) {
  plan.length = 1;
  for (int d = 0; d < nest.reduced_depth && nest.numel > 0; ++d) {
    plan.reduced.add_loop(nest.loops[d].size, &nest.loops[d].strides[kInput]);
    plan.length *= nest.loops[d].size;
  }
  if (nest.numel == 0) plan.length = 0;
  plan.count = plan.length;
  for (int d = nest.reduced_depth; d < nest.depth; ++d) {
    plan.kept.add_loop(nest.loops[d].size, nest.loops[d].strides);
  }
  plan.by_rows = plan.outputs == 1 ||
                 nest.loops[0].strides[kInput] < nest.loops[nest.reduced_depth].strides[kInput];
  plan.is_first = true;
}

}  // namespace

void run_reduction(const TensorIteratorBase& iter, const ReductionKernels& kernels) {
  const ScalarType common = iter.common_dtype();
  check_dtype(common, kernels.dtypes);
  const TensorBase& output = iter.output();
  const TensorBase& input = iter.operand(kInput);
  if (output.numel() == 0) return;
  const Kernel kernel = kernels.kernel[static_cast<int>(common)];
  const ScalarType compute = kernels.compute[static_cast<int>(common)];

  ReductionPlan plan;
  uint64_t* next = plan.constants;
  for (const Scalar& constant : iter.constants()) {
    *next++ = Operand::number(constant, compute, compute).bits;
  }
  plan.input = Operand::tensor(input.raw_data(), input.dtype(), common, compute);
  plan.outputs = output.numel();
  read_input(plan, iter.loops());

  // All is allocated on one stream, so memory may be freed as soon as its reader is queued.
  Storage totals;
  const int device = output.device().index();
  int64_t blocks = choose_teams(plan);
  for (; plan.parts > 1; blocks = choose_teams(plan)) {
    Storage written(plan.outputs * plan.parts * elementSize(compute), output.device());
    plan.output = Operand::tensor(static_cast<char*>(written.data()), compute, compute, compute);
    launch(kernel, &plan, blocks * kBlockThreads, device);
    totals = std::move(written);
    read_parts(plan, iter.loops());
  }
  plan.output = Operand::tensor(output.raw_data(), output.dtype(), iter.result_dtype(), compute);
  launch(kernel, &plan, blocks * kBlockThreads, device);
}

}  // namespace at::inline mini::detail::gpu

// Chooses between the two kernels of a formula, and plans the launch.

#include <algorithm>

#include <aten_mini/cuda/pointwise_plan.h>
#include <aten_mini/structured/tensor_iterator.h>

namespace at::inline mini::detail::gpu {
namespace {

static_assert(kMaxTensors == kMaxOperands && kMaxSlots == kMaxOperands + kMaxConstants);
static_assert(kMaxLoops == kMaxDims);

/// Whether every row of a tensor starts at a multiple of `alignment`, a power of two.
bool has_aligned_rows(const PointwiseCall& call, int operand, int64_t alignment) {
  auto bits = reinterpret_cast<intptr_t>(call.operands[operand].data);
  for (int d = 1; d < call.nest.depth; ++d) bits |= call.nest.loops[d].strides[operand];
  return (bits & (alignment - 1)) == 0;
}

bool try_plan_dense(const PointwiseCall& call, ScalarType result, DensePlan& plan) {
  const LoopNest& nest = call.nest;
  const LoopNest::Loop& row = nest.loops[0];
  const auto size = static_cast<int64_t>(elementSize(call.common));
  const bool is_widened = size != static_cast<int64_t>(elementSize(compute_dtype(call.common)));
  if (is_widened && !isReducedFloatingType(call.common)) return false;
  const int64_t lanes = kPackBytes / size;
  plan.tail = static_cast<int>(row.size & (lanes - 1));
  if (nest.depth > decltype(plan.indexer)::kCapacity || (nest.depth > 1 && plan.tail != 0)) {
    return false;
  }

  int64_t steps[kMaxTensors] = {};
  plan.repeats = 0;
  for (int i = 0; i < nest.operand_count; ++i) {
    const Operand& operand = call.operands[i];
    if (operand.data == nullptr) continue;
    if (operand.dtype != (i == 0 ? result : call.common)) return false;
    if (i > 0 && row.strides[i] == 0) {
      plan.repeats |= 1U << i;
      continue;
    }
    if (row.strides[i] != static_cast<int64_t>(elementSize(operand.dtype))) return false;
    steps[i] = row.strides[i] * lanes;
    if (!has_aligned_rows(call, i, steps[i])) return false;
  }

  plan.packs = divide_up(row.size, lanes);
  plan.indexer.add_loop(plan.packs, steps);
  for (int d = 1; d < nest.depth; ++d) {
    plan.indexer.add_loop(nest.loops[d].size, nest.loops[d].strides, nest.operand_count);
    plan.packs *= nest.loops[d].size;
  }
  plan.dtype = call.common;
  std::copy_n(call.operands, call.count, plan.operands);
  return true;
}

}  // namespace

void run_pointwise(const PointwiseCall& call, const PointwiseKernels& kernels) {
  const LoopNest& nest = call.nest;
  if (nest.numel == 0) return;
  const auto dtype = static_cast<int>(call.common);
  DensePlan dense;
  if (try_plan_dense(call, kernels.is_predicate ? kBool : call.common, dense)) {
    if (kernels.flat_halves != nullptr && isReducedFloatingType(call.common) && nest.depth == 1 &&
        dense.tail == 0 && dense.repeats == 0) {
      return launch(kernels.flat_halves, &dense,
                    divide_up(dense.packs, int64_t{kFlatPacks} * kBlockThreads) * kBlockThreads,
                    call.device);
    }
    return launch(kernels.dense[dtype], &dense, dense.packs, call.device);
  }
  GeneralPlan general;
  std::copy_n(call.operands, call.count, general.operands);
  for (int d = 0; d < nest.depth; ++d) {
    general.indexer.add_loop(nest.loops[d].size, nest.loops[d].strides, nest.operand_count);
  }
  general.numel = nest.numel;
  launch(kernels.general[dtype], &general, nest.numel, call.device);
}

void run_pointwise(const TensorIteratorBase& iter, const PointwiseKernels& kernels) {
  const ScalarType common = iter.common_dtype();
  check_dtype(common, kernels.dtypes);
  const int inputs = iter.operand_count() - 1;
  const auto constants = static_cast<int>(iter.constants().size());
  check(inputs + constants == kernels.arity && constants >= kernels.constants, "the formula takes ",
        kernels.arity, " arguments, at least ", kernels.constants, " of them constants, got ",
        inputs, " inputs and ", constants, " constants");

  const ScalarType compute = compute_dtype(common);
  const TensorBase& output = iter.output();
  PointwiseCall call = {iter.loops(), common, output.device().index()};
  call.operands[call.count++] =
      Operand::tensor(output.raw_data(), output.dtype(), iter.result_dtype(), compute);
  if (call.nest.numel == 0) return;
  for (int i = 1; i <= inputs; ++i) {
    const TensorBase& input = iter.operand(i);
    const ScalarType via = iter.skips_common_dtype(i) ? compute : common;
    call.operands[call.count++] =
        input.is_cpu()
            ? Operand::number(Scalar::load(input.raw_data(), input.dtype()), via, compute)
            : Operand::tensor(input.raw_data(), input.dtype(), via, compute);
  }
  const ScalarType via = isReducedFloatingType(iter.result_dtype()) ? compute : common;
  for (const Scalar& constant : iter.constants()) {
    call.operands[call.count++] = Operand::number(constant, via, compute);
  }
  run_pointwise(call, kernels);
}

}  // namespace at::inline mini::detail::gpu

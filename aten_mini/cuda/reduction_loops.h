#pragma once

#include <utility>

#include <aten_mini/cuda/kernel.h>
#include <aten_mini/cuda/reduction.h>
#include <aten_mini/cuda/reduction_plan.h>

// For .cu files only: defines ReductionKernel. A formula has one kernel for each compute type.

namespace at::inline mini {
namespace detail::gpu {

// The optional members of a formula, as callables that refuse a wrong number of arguments. They are
// found by trying calls: nvcc holds that a member template has no address, and would skip them.

template <class Formula>
struct Map {
  template <class F = Formula, class... T>
  AT_HOST_DEVICE auto operator()(T... x) const -> decltype(F().map(x...)) {
    return F().map(x...);
  }
};

template <class Formula>
struct Finish {
  template <class F = Formula, class... T>
  AT_HOST_DEVICE auto operator()(T... x) const -> decltype(F().finish(x...)) {
    return F().finish(x...);
  }
};

/// Calls `Member` with the arguments and as many constants as it takes, or else returns `x`.
template <class Member, int Spare = 3, class T, class... More>
AT_HOST_DEVICE T call_optional(const uint64_t* constants, T x, More... more) {
  if constexpr (std::is_invocable_v<Member, T, More...>) {
    return Member()(x, more...);
  } else if constexpr (Spare > 0) {
    return call_optional<Member, Spare - 1>(constants + 1, x, more..., from_bits<T>(*constants));
  } else {
    return x;
  }
}

/// Each thread totals its elements; each later step halves the team; its first thread writes.
template <class Formula, class T>
struct ReductionBody {
  using Plan = ReductionPlan;
  struct Shared {
    T totals[kBlockThreads];
  };

  static AT_HOST_DEVICE void run(const Plan& plan, const Block& block, Shared& shared) {
    AT_NO_UNROLL
    for (int step = 0; step <= plan.team_shift; ++step)
      block.each([&](const Thread& thread) { run_step(plan, thread, step, shared); });
  }

  static AT_HOST_DEVICE void run_step(const Plan& plan, const Thread& thread, int step,
                                      Shared& shared) {
    const uint32_t team_size = 1U << plan.team_shift;
    const int teams_shift = kBlockShift - plan.team_shift;
    const uint32_t member =
        plan.by_rows ? thread.index & (team_size - 1) : thread.index >> teams_shift;
    const uint32_t team =
        plan.by_rows ? thread.index >> plan.team_shift : thread.index & ((1U << teams_shift) - 1);
    const uint32_t part = thread.block % plan.parts;
    const int64_t output = (int64_t{thread.block / plan.parts} << teams_shift) + team;
    const uint32_t active = team_size >> step;
    if (output >= plan.outputs || member >= active) return;

    T& total = shared.totals[thread.index];
    if (step == 0) {
      total = total_of(plan, output, int64_t{part} * team_size + member);
    } else {
      const uint32_t distance = plan.by_rows ? active : active << teams_shift;
      total = Formula().combine(total, shared.totals[thread.index + distance]);
    }
    if (active == 1) write_total(plan, output, part, total);
  }

  static AT_HOST_DEVICE T mapped(const Plan& plan, T value) {
    return plan.is_first ? call_optional<Map<Formula>>(plan.constants, value) : value;
  }

  /// The threads of all parts take an output's elements in turns.
  static AT_HOST_DEVICE T total_of(const Plan& plan, int64_t output, int64_t first) {
    int64_t origin[2];
    plan.kept.locate(output, origin);
    const int64_t stride = int64_t{plan.parts} << plan.team_shift;
    const T identity = Formula().template identity<T>();
    T total = identity;
    if (plan.input.is_plain && plan.reduced.is_one_loop()) {
      // Most work is here, with nothing to do between loads but to step a pointer.
      const char* next = plan.input.data + origin[1] + first * plan.reduced.innermost_stride(0);
      const int64_t step = stride * plan.reduced.innermost_stride(0);
      AT_NO_UNROLL
      for (; first + (kPlainBatch - 1) * stride < plan.length; first += kPlainBatch * stride) {
        T values[kPlainBatch];
        AT_UNROLL
        for (int i = 0; i < kPlainBatch; ++i) values[i] = read<T>(next + i * step);
        next += kPlainBatch * step;
        T batch = identity;
        AT_UNROLL
        for (int i = 0; i < kPlainBatch; ++i)
          batch = Formula().combine(batch, mapped(plan, values[i]));
        total = Formula().combine(total, batch);
      }
    }
    AT_NO_UNROLL
    for (; first < plan.length; first += kReductionBatch * stride) {
      T values[kReductionBatch] = {};
      AT_UNROLL
      for (int i = 0; i < kReductionBatch; ++i) {
        if (first + i * stride >= plan.length) continue;
        int64_t offset[1];
        plan.reduced.locate(first + i * stride, offset);
        values[i] = load<T>(plan.input, origin[1] + offset[0]);
      }
      T batch = identity;
      AT_UNROLL
      for (int i = 0; i < kReductionBatch; ++i) {
        if (first + i * stride >= plan.length) continue;
        const T value = mapped(plan, values[i]);
        batch = Formula().combine(batch, value);
      }
      total = Formula().combine(total, batch);
    }
    return total;
  }

  static AT_HOST_DEVICE void write_total(const Plan& plan, int64_t output, uint32_t part, T total) {
    if (plan.parts > 1)
      return write(plan.output.data + (output * plan.parts + part) * sizeof(T), total);
    int64_t offset[1];
    plan.kept.locate(output, offset);
    store(plan.output, offset[0],
          call_optional<Finish<Formula>>(plan.constants, total, static_cast<T>(plan.count)));
  }
};

template <class Formula, Dtypes Set, ScalarType Dtype>
void add_kernel(ReductionKernels& kernels) {
  if constexpr (contains(Set, Dtype)) {
    constexpr ScalarType kCompute = formula::compute_dtype_for<Formula>(Dtype);
    kernels.kernel[static_cast<int>(Dtype)] = start<ReductionBody<Formula, ElementType<kCompute>>>;
    kernels.compute[static_cast<int>(Dtype)] = kCompute;
  }
}

template <class Formula, Dtypes Set, size_t... Dtype>
ReductionKernels make_reduction_kernels(std::index_sequence<Dtype...> /*dtypes*/) {
  ReductionKernels kernels = {};
  kernels.dtypes = Set;
  (add_kernel<Formula, Set, static_cast<ScalarType>(Dtype)>(kernels), ...);
  return kernels;
}

}  // namespace detail::gpu

template <class Formula, Dtypes Set, cuda::Target T>
const detail::gpu::ReductionKernels& cuda::ReductionKernel<Formula, Set, T>::kernels() {
  static const auto table = detail::gpu::make_reduction_kernels<Formula, Set>(
      std::make_index_sequence<kNumScalarTypes>());
  return table;
}

}  // namespace at::inline mini

#pragma once

#include <utility>

#include <aten_mini/cuda/kernel.h>
#include <aten_mini/cuda/reduction.h>
#include <aten_mini/cuda/reduction_plan.h>

// For .cu files only: defines ReductionKernel. A formula has one kernel for each compute type.

namespace at::inline mini {
namespace detail::gpu {

/// Calls `map` with `arguments` and then as many constants as it takes, or else returns `x`.
template <class Formula, class T, class... Constants>
AT_HOST_DEVICE T call_map(const uint64_t* next, T x, Constants... constants) {
  if constexpr (!requires { &Formula::template map<T>; }) {
    return x;
  } else if constexpr (requires { Formula().map(x, constants...); }) {
    return Formula().map(x, constants...);
  } else {
    static_assert(sizeof...(Constants) < 3, "map must take only arguments of type T");
    return call_map<Formula>(next + 1, x, constants..., from_bits<T>(*next));
  }
}

/// The same for `finish`.
template <class Formula, class T, class... Constants>
AT_HOST_DEVICE T call_finish(const uint64_t* next, T total, T count, Constants... constants) {
  if constexpr (!requires { &Formula::template finish<T>; }) {
    return total;
  } else if constexpr (requires { Formula().finish(total, count, constants...); }) {
    return Formula().finish(total, count, constants...);
  } else {
    static_assert(sizeof...(Constants) < 3, "finish must take only arguments of type T");
    return call_finish<Formula>(next + 1, total, count, constants..., from_bits<T>(*next));
  }
}

/// Each thread totals its elements; each later step halves the team; its first thread writes.
template <class Formula, class T>
struct ReductionBody {
  using Plan = ReductionPlan;
  struct Shared {
    T totals[kBlockThreads];
  };

  static AT_HOST_DEVICE int steps(const Plan& plan) { return plan.team_shift + 1; }

  static AT_HOST_DEVICE void run(const Plan& plan, const Thread& thread, int step, Shared& shared) {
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

  /// The threads of all parts take an output's elements in turns.
  static AT_HOST_DEVICE T total_of(const Plan& plan, int64_t output, int64_t first) {
    int64_t origin[2];
    plan.kept.locate(output, origin);
    const int64_t stride = int64_t{plan.parts} << plan.team_shift;
    const T identity = Formula().template identity<T>();
    T total = identity;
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
        const T value = plan.is_first ? call_map<Formula>(plan.constants, values[i]) : values[i];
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
          call_finish<Formula>(plan.constants, total, static_cast<T>(plan.count)));
  }
};

template <class Formula, Dtypes Set, ScalarType Dtype>
void add_kernel(ReductionKernels& kernels) {
  if constexpr (contains(Set, Dtype)) {
    constexpr ScalarType kCompute = formula::compute_dtype_for<Formula>(Dtype);
    kernels.kernel[static_cast<int>(Dtype)] = start<ReductionBody<Formula, ComputeType<kCompute>>>;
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

#pragma once

#include <utility>

#include <aten_mini/cuda/kernel.h>
#include <aten_mini/cuda/pack.h>
#include <aten_mini/cuda/pointwise_plan.h>

// For .cu files only: defines PointwiseKernel. A formula has two kernels for each compute type.

namespace at::inline mini {
namespace detail::gpu {

template <class Formula>
constexpr int count_constants() {
  if constexpr (requires { Formula::kConstants; }) {
    return Formula::kConstants;
  } else {
    return 0;
  }
}

template <class Formula, class T, class = std::make_index_sequence<formula::arity<Formula, T>>>
struct Signature;

template <class Formula, class T, size_t... I>
struct Signature<Formula, T, std::index_sequence<I...>> {
  static constexpr int kArity = sizeof...(I);
  static constexpr int kConstants = count_constants<Formula>();
  /// The arguments that may be tensors.
  static constexpr int kInputs =
      kArity - kConstants < kMaxTensors ? kArity - kConstants : kMaxTensors - 1;
  static constexpr bool kIsPredicate = std::is_same_v<decltype(Formula()(Repeat<I, T>()...)), bool>;

  static AT_HOST_DEVICE T apply(const T (&arguments)[kArity]) {
    return static_cast<T>(Formula()(arguments[I]...));
  }
};

template <class Formula, class T>
struct GeneralBody {
  using Plan = GeneralPlan;
  using F = Signature<Formula, T>;

  static AT_HOST_DEVICE void run(const Plan& plan, const Thread& thread) {
    if (thread.position() >= plan.numel) return;
    int64_t offsets[F::kInputs + 1];
    plan.indexer.locate(thread.position(), offsets);
    T arguments[F::kArity];
    AT_UNROLL
    for (int i = 0; i < F::kInputs; ++i) {
      arguments[i] = load<T>(plan.operands[i + 1], offsets[i + 1]);
    }
    AT_UNROLL
    for (int i = F::kInputs; i < F::kArity; ++i) {
      arguments[i] = from_bits<T>(plan.operands[i + 1].bits);
    }
    store(plan.operands[0], offsets[0], F::apply(arguments));
  }
};

/// The kernel for float also serves the 16-bit floats, whose packs take two rounds of its lanes.
template <class Formula, class T>
struct DenseBody {
  using Plan = DensePlan;
  using F = Signature<Formula, T>;

  static constexpr int kLanes = kPackBytes / sizeof(T);
  static constexpr bool kIsFloat = std::is_same_v<T, float>;

  static AT_HOST_DEVICE void run(const Plan& plan, const Thread& thread) {
    if (thread.position() >= plan.packs) return;
    int64_t offsets[F::kInputs + 1];
    plan.indexer.locate(thread.position(), offsets);
    const bool is_narrow = kIsFloat && plan.dtype != ScalarType::Float;
    const int size = is_narrow ? 2 : static_cast<int>(sizeof(T));
    const int tail = thread.position() + 1 == plan.packs ? plan.tail : 0;

    Pack inputs[F::kInputs] = {};
    AT_UNROLL
    for (int i = 0; i < F::kInputs; ++i) {
      const char* data = plan.operands[i + 1].data;
      if (data == nullptr) continue;
      if ((plan.repeats >> (i + 1) & 1U) != 0) {
        inputs[i] = load_repeated(data + offsets[i + 1], size);
      } else if (tail != 0) {
        inputs[i] = load_partial(data + offsets[i + 1], tail * size);
      } else {
        inputs[i] = load_pack(data + offsets[i + 1]);
      }
    }

    Pack output = {};
    AT_NO_UNROLL
    for (int round = 0; round < (is_narrow ? 2 : 1); ++round) {
      const Pack results = apply_to_lanes(plan, inputs, is_narrow);
      if (round == 0) {
        output = results;
      } else if (F::kIsPredicate) {
        output.low |= results.low << 32;
      } else {
        output.high = results.low;
      }
      AT_UNROLL
      for (int i = 0; i < F::kInputs; ++i) inputs[i].low = inputs[i].high;
    }

    char* address = plan.operands[0].data + offsets[0];
    if (tail != 0) return store_partial(address, output, F::kIsPredicate ? tail : tail * size);
    store_front(address, output, !F::kIsPredicate ? kPackBytes : is_narrow ? 2 * kLanes : kLanes);
  }

  /// The results for the first kLanes elements, in the output's dtype.
  static AT_HOST_DEVICE Pack apply_to_lanes(const Plan& plan, const Pack (&inputs)[F::kInputs],
                                            bool is_narrow) {
    T arguments[kLanes][F::kArity];
    AT_UNROLL
    for (int i = 0; i < F::kArity; ++i) {
      const Operand& operand = plan.operands[i + 1];
      const bool is_number = i >= F::kInputs || operand.data == nullptr;
      Pack values = inputs[i < F::kInputs ? i : 0];
      if (!is_number && is_narrow) values = widen_front(values, plan.dtype);
      AT_UNROLL
      for (int lane = 0; lane < kLanes; ++lane) {
        arguments[lane][i] = is_number ? from_bits<T>(operand.bits) : values.get<T>(lane);
      }
    }
    Pack results = {};
    AT_UNROLL
    for (int lane = 0; lane < kLanes; ++lane) {
      const T result = F::apply(arguments[lane]);
      if constexpr (F::kIsPredicate) {
        results.set<uint8_t>(lane, result != T(0));
      } else if constexpr (std::is_same_v<T, uint8_t>) {
        results.set(lane, plan.dtype == ScalarType::Byte ? result : T(result != 0));
      } else {
        results.set(lane, result);
      }
    }
    return is_narrow && !F::kIsPredicate ? narrow_all(results, plan.dtype) : results;
  }
};

/// With half the bytes for each element, a cheap formula keeps up with memory only if little else
/// is done for each pack, and more of them are under way.
template <class Formula>
struct FlatHalvesBody {
  using Plan = DensePlan;
  using F = Signature<Formula, float>;

  static AT_HOST_DEVICE void run(const Plan& plan, const Thread& thread) {
    plan.dtype == kHalf ? run_as<kHalf>(plan, thread) : run_as<kBFloat16>(plan, thread);
  }

  template <ScalarType Dtype>
  static AT_HOST_DEVICE void run_as(const Plan& plan, const Thread& thread) {
    const int64_t first = int64_t{thread.block} * kFlatPacks * kBlockThreads + thread.index;
    Pack inputs[kFlatPacks][F::kInputs] = {};
    AT_UNROLL
    for (int turn = 0; turn < kFlatPacks * F::kInputs; ++turn) {
      const int64_t pack = first + turn / F::kInputs * kBlockThreads;
      const char* data = plan.operands[turn % F::kInputs + 1].data;
      if (data != nullptr && pack < plan.packs)
        inputs[turn / F::kInputs][turn % F::kInputs] = load_pack(data + pack * kPackBytes);
    }
    AT_UNROLL
    for (int turn = 0; turn < kFlatPacks; ++turn) {
      const int64_t pack = first + turn * kBlockThreads;
      if (pack >= plan.packs) return;
      Pack output = {};
      AT_UNROLL
      for (int pair = 0; pair < 4; ++pair) {
        output.set(pair, narrow_pair(apply<Dtype>(plan, inputs[turn], 2 * pair),
                                     apply<Dtype>(plan, inputs[turn], 2 * pair + 1), Dtype));
      }
      store_pack(plan.operands[0].data + pack * kPackBytes, output);
    }
  }

  template <ScalarType Dtype>
  static AT_HOST_DEVICE float apply(const Plan& plan, const Pack (&inputs)[F::kInputs], int lane) {
    float arguments[F::kArity];
    AT_UNROLL
    for (int i = 0; i < F::kArity; ++i) {
      const Operand& operand = plan.operands[i + 1];
      const bool is_number = i >= F::kInputs || operand.data == nullptr;
      arguments[i] =
          is_number ? from_bits<float>(operand.bits)
                    : widen(inputs[i < F::kInputs ? i : 0].template get<uint16_t>(lane), Dtype);
    }
    return F::apply(arguments);
  }
};

template <class Formula, Dtypes Set, ScalarType Dtype>
void add_kernels(PointwiseKernels& kernels) {
  if constexpr (contains(Set, Dtype)) {
    using T = ElementType<compute_dtype(Dtype)>;
    using F = Signature<Formula, T>;
    kernels.dense[static_cast<int>(Dtype)] = start<DenseBody<Formula, T>>;
    kernels.general[static_cast<int>(Dtype)] = start<GeneralBody<Formula, T>>;
    if constexpr (Dtype == kBFloat16 && std::is_base_of_v<formula::Algebraic, Formula> &&
                  !F::kIsPredicate)
      kernels.flat_halves = start<FlatHalvesBody<Formula>>;
    kernels.arity = F::kArity;
    kernels.constants = F::kConstants;
    kernels.is_predicate = F::kIsPredicate;
  }
}

template <class Formula, Dtypes Set, size_t... Dtype>
PointwiseKernels make_pointwise_kernels(std::index_sequence<Dtype...> /*dtypes*/) {
  PointwiseKernels kernels = {};
  kernels.dtypes = Set;
  (add_kernels<Formula, Set, static_cast<ScalarType>(Dtype)>(kernels), ...);
  return kernels;
}

}  // namespace detail::gpu

template <class Formula, Dtypes Set, cuda::Target T>
const detail::gpu::PointwiseKernels& cuda::PointwiseKernel<Formula, Set, T>::kernels() {
  static const auto table = detail::gpu::make_pointwise_kernels<Formula, Set>(
      std::make_index_sequence<kNumScalarTypes>());
  return table;
}

}  // namespace at::inline mini

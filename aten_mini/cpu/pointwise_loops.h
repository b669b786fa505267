#pragma once

#include <utility>

#include <aten_mini/cpu/loop_tables.h>
#include <aten_mini/cpu/vec/math.h>
#include <aten_mini/ops/formula.h>

// For loop files only: defines PointwiseKernel for the target that is being built.

namespace at::inline mini::cpu {
inline namespace AT_CPU_NAMESPACE {
namespace pointwise_detail {

/// Walks along one row of an input. A repeated value is read from `splat` with a step of 0, so one
/// loop serves every mix of dense and broadcast inputs.
template <class T>
class Reader {
 public:
  AT_INLINE Reader(const detail::Rows& rows, int64_t row, Vec<T>& splat)
      : next_(reinterpret_cast<const T*>(rows.data + row * rows.stride)), step_(Vec<T>::kLanes) {
    if (rows.repeats) {
      splat = Vec<T>(native::load<T>(next_));
      next_ = reinterpret_cast<const T*>(&splat);
      step_ = 0;
    }
  }

  AT_INLINE Vec<T> read() {
    const Vec<T> values = Vec<T>::load(next_);
    next_ += step_;
    return values;
  }

  AT_INLINE Vec<T> read_tail(int64_t count) const { return Vec<T>::load_tail(next_, count); }

 private:
  const T* next_;
  int64_t step_;
};

template <class Formula, class T, class = std::make_index_sequence<formula::arity<Formula, Vec<T>>>>
struct Loop;

template <class Formula, class T, size_t... I>
struct Loop<Formula, T, std::index_sequence<I...>> {
  static constexpr int kArity = sizeof...(I);
  static constexpr bool kIsPredicate =
      std::is_same_v<decltype(Formula()(detail::Repeat<I, Vec<T>>()...)), Mask<T>>;
  using Result = std::conditional_t<kIsPredicate, bool, T>;

  static void run(const detail::Rows* operands, int64_t width, int64_t height) {
    Vec<T> splats[kArity];
    int64_t row = 0;
    do {
      run_row(reinterpret_cast<Result*>(operands[0].data + row * operands[0].stride), width,
              Reader<T>(operands[I + 1], row, splats[I])...);
    } while (++row < height);
  }

  static AT_INLINE void run_row(Result* output, int64_t width,
                                detail::Repeat<I, Reader<T>>... inputs) {
    constexpr int kLanes = Vec<T>::kLanes;
    const int64_t rest = width & (kLanes - 1);
    for (const Result* end = output + (width - rest); output != end; output += kLanes) {
      Formula()(inputs.read()...).store(output);
    }
    if (rest != 0) Formula()(inputs.read_tail(rest)...).store_tail(output, rest);
  }
};

template <class Formula, Dtypes Set, ScalarType Dtype>
consteval void add_loop(detail::PointwiseLoops& loops) {
  if constexpr (contains(Set, Dtype)) {
    using Chosen = Loop<Formula, detail::ComputeType<compute_dtype(Dtype)>>;
    loops.by_dtype[static_cast<int>(Dtype)] = Chosen::run;
    loops.arity = Chosen::kArity;
    loops.is_predicate = Chosen::kIsPredicate;
  }
}

template <class Formula, Dtypes Set, Target T, size_t... Dtype>
consteval detail::PointwiseLoops make_loops(std::index_sequence<Dtype...>) {
  static_assert(T == kTarget, "a loop file builds its own target only: do not run kernels from it");
  detail::PointwiseLoops loops = {};
  loops.dtypes = Set;
  (add_loop<Formula, Set, static_cast<ScalarType>(Dtype)>(loops), ...);
  return loops;
}

}  // namespace pointwise_detail
}  // namespace AT_CPU_NAMESPACE

template <class Formula, Dtypes Set, Target T>
constinit const detail::PointwiseLoops PointwiseKernel<Formula, Set, T>::loops =
    pointwise_detail::make_loops<Formula, Set, T>(std::make_index_sequence<kNumScalarTypes>());

}  // namespace at::inline mini::cpu

#pragma once

#include <utility>

#include <aten_mini/cpu/loop_tables.h>
#include <aten_mini/cpu/vec/elementary.h>
#include <aten_mini/cpu/vec/half_pairs.h>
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
  AT_INLINE Reader(const T* row, bool repeats, Vec<T>& splat) : next_(row), step_(Vec<T>::kLanes) {
    if (repeats) {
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

 private:
  const T* next_;
  int64_t step_;
};

/// Stands in for the Reader of an argument that is known to be a constant.
template <class T>
struct Constant {
  AT_INLINE Constant(const T* row, bool /*repeats*/, Vec<T>& /*splat*/)
      : value(native::load<T>(row)) {}
  AT_INLINE Vec<T> read() const { return value; }

  Vec<T> value;
};

template <class Formula>
consteval size_t declared_constants() {
  if constexpr (requires { Formula::kConstants; }) return Formula::kConstants;
  return 0;
}

template <class Formula, class T, class = std::make_index_sequence<formula::arity<Formula, Vec<T>>>>
struct Loop;

template <class Formula, class T, size_t... I>
struct Loop<Formula, T, std::index_sequence<I...>> {
  static constexpr int kArity = sizeof...(I);
  using Answer = decltype(Formula()(detail::Repeat<I, Vec<T>>()...));
  static constexpr bool kIsConstant = std::is_same_v<Answer, bool>;
  static constexpr bool kIsPredicate = kIsConstant || std::is_same_v<Answer, Mask<T>>;
  using Result = std::conditional_t<kIsPredicate, bool, T>;

  static constexpr int kLanes = Vec<T>::kLanes;
  static constexpr size_t kInputs = kArity - declared_constants<Formula>();

  template <size_t Index>
  using Source = std::conditional_t<(Index < kInputs), Reader<T>, Constant<T>>;

  static void run(const detail::Rows* operands, int64_t width, int64_t height) {
    if constexpr (kIsConstant) {
      const bool answer = Formula()(detail::Repeat<I, Vec<T>>(0)...);
      for (int64_t row = 0; row < height; ++row)
        __builtin_memset(address<bool>(operands[0], row), answer ? 1 : 0, width);
    } else if (width < kLanes && height == 1) {
      run_tail(operands, 0, 0, width);
    } else {
      run_rows(operands, width, height);
    }
  }

  [[gnu::noinline]] static void run_rows(const detail::Rows* operands, int64_t width,
                                         int64_t height) {
    const int64_t rest = width & (kLanes - 1);
    Vec<T> splats[kArity];
    for (int64_t row = 0; row < height; ++row) {
      run_vectors(
          address<Result>(operands[0], row), width - rest,
          Source<I>(address<T>(operands[I + 1], row), operands[I + 1].repeats, splats[I])...);
      if (rest != 0) run_tail(operands, row, width - rest, rest);
    }
  }

  [[gnu::noinline]] static Answer call(detail::Repeat<I, Vec<T>>... arguments) {
    return Formula()(arguments...);
  }

  static AT_INLINE Answer apply(detail::Repeat<I, Vec<T>>... arguments) {
    if constexpr (std::is_base_of_v<formula::Lengthy, Formula>) {
      return call(arguments...);
    } else {
      return Formula()(arguments...);
    }
  }

  static AT_INLINE void run_vectors(Result* output, int64_t count, Source<I>... inputs) {
    const Result* const end = output + count;
#ifdef AT_CPU_TARGET_AVX2
    // Narrowing a mask costs more than testing one operand does.
    if constexpr (kIsPredicate && !kIsConstant && kArity == 1 && std::is_floating_point_v<T>) {
      for (; end - output >= 4 * kLanes; output += 4 * kLanes) {
        Mask<T>::store({apply(inputs.read()...), apply(inputs.read()...), apply(inputs.read()...),
                        apply(inputs.read()...)},
                       output);
      }
    }
#endif
    for (; output != end; output += kLanes) {
      apply(inputs.read()...).store(output);
    }
  }

  /// A function of its own, so that a tiny call does not pay for setting up the loops.
  [[gnu::noinline]] static void run_tail(const detail::Rows* operands, int64_t row, int64_t first,
                                         int64_t count) {
    apply(read_tail<I>(operands[I + 1], row, first, count)...)
        .store_tail(address<Result>(operands[0], row) + first, count);
  }

  template <size_t Index>
  static AT_INLINE Vec<T> read_tail(const detail::Rows& rows, int64_t row, int64_t first,
                                    int64_t count) {
    if (Index >= kInputs) return Vec<T>(native::load<T>(rows.data));
    const T* data = address<T>(rows, row);
    return rows.repeats ? Vec<T>(native::load<T>(data)) : Vec<T>::load_tail(data + first, count);
  }

  template <class U>
  static AT_INLINE U* address(const detail::Rows& rows, int64_t row) {
    return reinterpret_cast<U*>(rows.data + row * rows.stride);
  }
};

/// A formula that reads and writes bools as they lie in memory, where any byte but 0 is true.
template <class Formula, class = std::make_index_sequence<formula::arity<Formula, Vec<uint8_t>>>>
struct OnBools;

template <class Formula, size_t... I>
struct OnBools<Formula, std::index_sequence<I...>> {
  using V = Vec<uint8_t>;
  static constexpr size_t kConstants = declared_constants<Formula>();

  AT_INLINE auto operator()(detail::Repeat<I, V>... bytes) const {
    const auto result = Formula()(minimum(bytes, V(1))...);
    if constexpr (std::is_same_v<decltype(result), const V>) {
      return minimum(result, V(1));
    } else {
      return result;
    }
  }
};

#ifdef AT_CPU_HAS_HALF_AND_LOOKUP

/// One row of an input of a loop on 16-bit floats.
template <class Format, bool IsConstant>
class PairReader {
 public:
  AT_INLINE PairReader(const detail::Rows& rows, int64_t row)
      : repeated_(IsConstant || rows.repeats ? native::load<float>(rows.data) : 0),
        row_(rows.repeats ? nullptr : reinterpret_cast<uint16_t*>(rows.data + row * rows.stride)) {}

  AT_INLINE FloatPair read(int64_t first) const {
    if (IsConstant || row_ == nullptr) return {repeated_, repeated_};
    return Format::load(row_ + first);
  }

 private:
  Vec<float> repeated_;
  const uint16_t* row_;
};

/// See Note [Loops on 16-bit floats].
template <class Formula, class Format,
          class = std::make_index_sequence<formula::arity<Formula, Vec<float>>>>
struct PairLoop;

template <class Formula, class Format, size_t... I>
struct PairLoop<Formula, Format, std::index_sequence<I...>> {
  static constexpr int64_t kStep = 2 * Vec<float>::kLanes;
  static_assert(kStep <= detail::kLeast16BitWidth);

  template <size_t Index>
  using Source = PairReader<Format, Index >= sizeof...(I) - declared_constants<Formula>()>;

  static void run(const detail::Rows* operands, int64_t width, int64_t height) {
    for (int64_t row = 0; row < height; ++row) {
      run_row(reinterpret_cast<uint16_t*>(operands[0].data + row * operands[0].stride),
              width - kStep, Source<I>(operands[I + 1], row)...);
    }
  }

  /// The last step overlaps the one before it. Each is stored only once the next has been read, so
  /// the output may be an input.
  static AT_INLINE void run_row(uint16_t* output, int64_t last, Source<I>... inputs) {
    uint16_t nowhere[kStep];
    uint16_t* place = nowhere;
    FloatPair result = {Vec<float>(0), Vec<float>(0)};
    for (int64_t first = 0;; first = first + kStep < last ? first + kStep : last) {
      const FloatPair next = apply(inputs.read(first)...);
      Format::store(place, result);
      result = next;
      place = output + first;
      if (first == last) break;
    }
    Format::store(place, result);
  }

  static AT_INLINE FloatPair apply(detail::Repeat<I, FloatPair>... inputs) {
    return {Formula()(inputs.first...), Formula()(inputs.second...)};
  }
};

template <class Formula, Dtypes Set>
consteval void add_pair_loops(detail::PointwiseLoops& loops) {
  if constexpr (std::is_base_of_v<formula::OnSignAlone, Formula>) {
    loops.on_halves = loops.on_bfloat16s = PairLoop<Formula, SignPairs>::run;
  } else if constexpr (std::is_base_of_v<formula::Algebraic, Formula> && contains(Set, kHalf)) {
    if constexpr (!Loop<Formula, float>::kIsPredicate) {
      loops.on_halves = PairLoop<Formula, HalfPairs>::run;
      loops.on_bfloat16s = PairLoop<Formula, BFloat16Pairs>::run;
    }
  }
}

#endif

template <class Formula, ScalarType>
struct Adapted : std::type_identity<Formula> {};
template <class Formula>
struct Adapted<Formula, kBool> : std::type_identity<OnBools<Formula>> {};

template <class Formula, Dtypes Set, ScalarType Dtype>
consteval void add_loop(detail::PointwiseLoops& loops) {
  if constexpr (contains(Set, Dtype)) {
    using Chosen =
        Loop<typename Adapted<Formula, Dtype>::type, detail::ElementType<compute_dtype(Dtype)>>;
    loops.by_dtype[static_cast<int>(Dtype)] = Chosen::run;
    loops.arity = Chosen::kArity;
    loops.hoisted = declared_constants<Formula>();
    loops.is_predicate = Chosen::kIsPredicate;
  }
}

template <class Formula, Dtypes Set, Target T, size_t... Dtype>
consteval detail::PointwiseLoops make_loops(std::index_sequence<Dtype...>) {
  static_assert(T == kTarget, "a loop file builds its own target only: do not run kernels from it");
  detail::PointwiseLoops loops = {};
  loops.dtypes = Set;
  loops.is_algebraic = std::is_base_of_v<formula::Algebraic, Formula>;
  (add_loop<Formula, Set, static_cast<ScalarType>(Dtype)>(loops), ...);
#ifdef AT_CPU_HAS_HALF_AND_LOOKUP
  add_pair_loops<Formula, Set>(loops);
#endif
  return loops;
}

}  // namespace pointwise_detail
}  // namespace AT_CPU_NAMESPACE

template <class Formula, Dtypes Set, Target T>
constinit const detail::PointwiseLoops PointwiseKernel<Formula, Set, T>::loops =
    pointwise_detail::make_loops<Formula, Set, T>(std::make_index_sequence<kNumScalarTypes>());

}  // namespace at::inline mini::cpu

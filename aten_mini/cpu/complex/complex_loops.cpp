// The complex counterparts of pointwise formulas. See Note [Complex tensors].

#include <aten_mini/cpu/complex/complex_loops.h>
#include <aten_mini/cpu/complex/complex_math.h>

namespace at::inline mini {
namespace cpu::inline AT_CPU_NAMESPACE {
namespace {

template <class T>
struct Formulas : ComplexMath<T> {
  using Math = ComplexMath<T>;
  using V = Vec<T>;
  using Z = ComplexVec<T>;

  /// A real factor leaves an infinite part in its place.
  static AT_INLINE Z Add(Z a, Z b, Z alpha) {
    return a + select(alpha.im == V(0), b * alpha.re, b * alpha);
  }
  static AT_INLINE Z Mul(Z a, Z b) { return a * b; }
  static AT_INLINE Z Div(Z a, Z b) { return Math::quotient(a, b); }
  static AT_INLINE Z Neg(Z z) { return {-z.re, -z.im}; }
  static AT_INLINE Z Conjugate(Z z) { return z.conjugate(); }
  static AT_INLINE Z Reciprocal(Z z) { return Math::quotient({V(1), V(0)}, z); }
  static AT_INLINE Z Square(Z z) { return z * z; }
  static AT_INLINE Z Cube(Z z) { return z * z * z; }
  static AT_INLINE Z Pow(Z base, Z exponent) { return Math::power(base, exponent); }
  static AT_INLINE Z Exp(Z z) { return Math::exponential(z.re, z.im); }
  static AT_INLINE Z Log(Z z) { return Math::logarithm(z.re, z.im); }
  static AT_INLINE Z Sqrt(Z z) { return Math::root(z.re, z.im); }
  static AT_INLINE Z Rsqrt(Z z) { return Reciprocal(Sqrt(z)); }

  static AT_INLINE V Abs(Z z) { return Math::magnitude(z); }
  static AT_INLINE V Angle(Z z) { return Math::angle(z.re, z.im); }

  static AT_INLINE Mask<T> Equal(Z a, Z b) { return a.re == b.re && a.im == b.im; }
  static AT_INLINE Mask<T> NotEqual(Z a, Z b) { return !Equal(a, b); }
  static AT_INLINE Mask<T> IsNan(Z z) { return is_nan(z.re) || is_nan(z.im); }
  static AT_INLINE Mask<T> IsInf(Z z) { return Math::is_infinite(z); }
  static AT_INLINE Mask<T> IsFinite(Z z) { return !(IsNan(z) || IsInf(z)); }

  // Conditions and real arguments arrive as complex numbers too.
  static AT_INLINE Z Where(Z condition, Z a, Z b) { return select(condition.re != V(0), a, b); }
  static AT_INLINE Z MaskedFill(Z z, Z mask, Z value) { return Where(mask, value, z); }
  static AT_INLINE Z FromParts(Z re, Z im) { return {re.re, im.re}; }
  static AT_INLINE Z FromPolar(Z radius, Z angle) { return Math::turn(angle.re) * radius.re; }
};

template <class T, auto Formula>
struct Loop;

template <class T, class Result, class... Arguments, Result (*Formula)(Arguments...)>
struct Loop<T, Formula> {
  static constexpr size_t kArity = sizeof...(Arguments);
  static constexpr bool kIsPredicate = std::is_same_v<Result, Mask<T>>;
  static constexpr bool kGivesReal = std::is_same_v<Result, Vec<T>>;
  using Out = std::conditional_t<kIsPredicate, bool, T>;
  static constexpr int64_t kOutParts = kIsPredicate || kGivesReal ? 1 : 2;

  /// On whole vectors.
  static void run_vectors(char* to, const detail::Rows* inputs, int64_t count) {
    apply(reinterpret_cast<Out*>(to), inputs, count, std::make_index_sequence<kArity>());
  }

  template <size_t... I>
  static AT_INLINE void apply(Out* to, const detail::Rows* inputs, int64_t count,
                              std::index_sequence<I...>) {
    const detail::Rows rows[] = {inputs[I]...};  // which no store can alias
    for (int64_t i = 0; i < count; i += Vec<T>::kLanes) {
      const Result result = Formula(read(rows[I], i)...);
      if constexpr (kOutParts == 2) {
        result.store_mixed(to + 2 * i);
      } else {
        result.store(to + i);
      }
    }
  }

  static AT_INLINE ComplexVec<T> read(const detail::Rows& row, int64_t i) {
    const auto* pairs = reinterpret_cast<const T*>(row.data);
    if (row.repeats) return ComplexVec<T>::broadcast(pairs);
    return kOutParts == 2 ? ComplexVec<T>::load_mixed(pairs + 2 * i)
                          : ComplexVec<T>::load(pairs + 2 * i);
  }

  static void run(const detail::Rows* operands, int64_t width, int64_t height);
};

constexpr size_t kMostArguments = 3;

/// A tail is padded, so that it passes through the same vector code.
[[gnu::noinline]] void run_rows(void (*run_vectors)(char*, const detail::Rows*, int64_t),
                                size_t arity, int64_t in_size, int64_t out_size,
                                const detail::Rows* operands, int64_t width, int64_t height) {
  const int64_t lanes = 2 * kVectorBytes / in_size;
  const int64_t tail = width & (lanes - 1);
  const int64_t whole = width - tail;
  alignas(kVectorBytes) char padded[kMostArguments + 1][2 * kVectorBytes] = {};
  for (int64_t row = 0; row < height; ++row) {
    detail::Rows inputs[kMostArguments];
    for (size_t i = 0; i < arity; ++i) {
      inputs[i] = operands[i + 1];
      inputs[i].data += row * inputs[i].stride;
    }
    char* const out = operands[0].data + row * operands[0].stride;
    run_vectors(out, inputs, whole);
    if (tail == 0) continue;
    for (size_t i = 0; i < arity; ++i) {
      if (inputs[i].repeats) continue;
      __builtin_memcpy(padded[i], inputs[i].data + whole * in_size, tail * in_size);
      inputs[i].data = padded[i];
    }
    run_vectors(padded[kMostArguments], inputs, lanes);
    __builtin_memcpy(out + whole * out_size, padded[kMostArguments], tail * out_size);
  }
#ifdef AT_CPU_AVX
  __builtin_ia32_vzeroupper();  // which GCC leaves out after calls that take vectors
#endif
}

template <class T, class Result, class... Arguments, Result (*Formula)(Arguments...)>
void Loop<T, Formula>::run(const detail::Rows* operands, int64_t width, int64_t height) {
  static_assert(kArity <= kMostArguments);
  run_rows(run_vectors, kArity, 2 * sizeof(T), kOutParts * sizeof(Out), operands, width, height);
}

template <class OnFloats, class OnDoubles>
consteval detail::PointwiseLoops make_loops() {
  detail::PointwiseLoops loops = {};
  loops.by_dtype[static_cast<int>(kComplexFloat)] = OnFloats::run;
  loops.by_dtype[static_cast<int>(kComplexDouble)] = OnDoubles::run;
  loops.dtypes = Dtypes::Complex;
  loops.arity = OnFloats::kArity;
  loops.is_predicate = OnFloats::kIsPredicate;
  loops.gives_real = OnFloats::kGivesReal;
  return loops;
}

}  // namespace
}  // namespace cpu::inline AT_CPU_NAMESPACE

#define AT_COMPLEX_LOOPS(Name)                                          \
  namespace formula {                                                   \
  struct Name;                                                          \
  }                                                                     \
  template <>                                                           \
  template <>                                                           \
  constinit const detail::PointwiseLoops                                \
      detail::ComplexKernels<formula::Name>::For<cpu::kTarget>::loops = \
          cpu::make_loops<cpu::Loop<float, cpu::Formulas<float>::Name>, \
                          cpu::Loop<double, cpu::Formulas<double>::Name>>();

AT_COMPLEX_LOOPS(Abs)
AT_COMPLEX_LOOPS(Add)
AT_COMPLEX_LOOPS(Angle)
AT_COMPLEX_LOOPS(Conjugate)
AT_COMPLEX_LOOPS(Cube)
AT_COMPLEX_LOOPS(Div)
AT_COMPLEX_LOOPS(Equal)
AT_COMPLEX_LOOPS(Exp)
AT_COMPLEX_LOOPS(FromParts)
AT_COMPLEX_LOOPS(FromPolar)
AT_COMPLEX_LOOPS(IsFinite)
AT_COMPLEX_LOOPS(IsInf)
AT_COMPLEX_LOOPS(IsNan)
AT_COMPLEX_LOOPS(Log)
AT_COMPLEX_LOOPS(MaskedFill)
AT_COMPLEX_LOOPS(Mul)
AT_COMPLEX_LOOPS(Neg)
AT_COMPLEX_LOOPS(NotEqual)
AT_COMPLEX_LOOPS(Pow)
AT_COMPLEX_LOOPS(Reciprocal)
AT_COMPLEX_LOOPS(Rsqrt)
AT_COMPLEX_LOOPS(Sqrt)
AT_COMPLEX_LOOPS(Square)
AT_COMPLEX_LOOPS(Where)

}  // namespace at::inline mini

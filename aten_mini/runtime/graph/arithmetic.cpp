#include <cmath>

#include <aten_mini/core/check.h>
#include <aten_mini/core/geometry.h>
#include <aten_mini/runtime/graph/arithmetic.h>

namespace at::inline mini::runtime::detail {
namespace {

using enum Function;

struct Spellings {
  Function function;
  /// With a space after each. The first is the one that we print.
  std::string_view names;
};

constexpr Spellings kSpellings[] = {
    {Add, "add Add sym_sum "},
    {Mul, "mul Mul "},
    {Max, "max Max sym_max "},
    {Min, "min Min sym_min "},
    {And, "and_ And BitwiseFn_bitwise_and "},
    {Or, "or_ Or BitwiseFn_bitwise_or "},
    {Xor, "xor BitwiseFn_bitwise_xor "},
    {Sub, "sub "},
    {TrueDiv, "truediv IntTrueDiv FloatTrueDiv Rational "},
    {FloorDiv, "floordiv FloorDiv CleanDiv "},
    {CeilDiv, "ceildiv CeilDiv "},
    {Mod, "mod Mod PythonMod "},
    {Pow, "pow Pow PowByNatural FloatPow "},
    {LeftShift, "lshift LShift "},
    {RightShift, "rshift RShift "},
    {Eq, "eq Eq Equality "},
    {Ne, "ne Ne Unequality "},
    {Lt, "lt StrictLessThan "},
    {Le, "le LessThan "},
    {Gt, "gt StrictGreaterThan "},
    {Ge, "ge GreaterThan "},
    {Identity, "pos Identity Integer "},
    {Neg, "neg "},
    {Abs, "abs Abs "},
    {Not, "not_ Not sym_not "},
    {Floor, "floor FloorToInt "},
    {Ceil, "ceil ceiling CeilToInt "},
    {Trunc, "trunc int sym_int TruncToInt "},
    {Round, "round RoundToInt "},
    {Float, "float Float sym_float ToFloat "},
    {Sqrt, "sqrt sym_sqrt _sym_sqrt OpaqueUnaryFn_sqrt "},
    {Log2, "log2 _sym_log2 OpaqueUnaryFn_log2 "},
    {Where, "where Where sym_ite "},
};

int64_t to_integer(double value) {
  check(std::abs(value) < 0x1p63, "cannot convert ", value, " to an integer");
  return static_cast<int64_t>(value);
}

int64_t negated(int64_t value) { return checked_mul(value, -1); }

int64_t floor_divide(int64_t a, int64_t b) {
  check(b != 0, "division by zero");
  if (b == -1) return negated(a);
  return a / b - (a % b != 0 && (a < 0) != (b < 0) ? 1 : 0);
}

int64_t power(int64_t base, int64_t exponent) {
  int64_t result = 1;
  for (; exponent > 0; exponent /= 2) {
    if (exponent % 2 != 0) result = checked_mul(result, base);
    if (exponent > 1) base = checked_mul(base, base);
  }
  return result;
}

/// `remainder` has the sign of the dividend, and Python's has that of the divisor.
template <class T>
T python_remainder(T remainder, T divisor) {
  return remainder != 0 && (remainder < 0) != (divisor < 0) ? remainder + divisor : remainder;
}

template <class T>
Scalar compare(Function function, T a, T b) {
  switch (function) {
    case Max: return a < b ? b : a;
    case Min: return b < a ? b : a;
    case Eq: return a == b;
    case Ne: return a != b;
    case Lt: return a < b;
    case Le: return a <= b;
    case Gt: return a > b;
    case Ge: return a >= b;
    default: fail(name_of(function), " takes integers");
  }
}

Scalar on_reals(Function function, double a, double b) {
  if (function >= TrueDiv && function <= Mod) check(b != 0, "division by zero");
  switch (function) {
    case Add: return a + b;
    case Sub: return a - b;
    case Mul: return a * b;
    case TrueDiv: return a / b;
    case FloorDiv: return std::round((a - python_remainder(std::fmod(a, b), b)) / b);
    case CeilDiv: return std::ceil(a / b);
    case Mod: return python_remainder(std::fmod(a, b), b);
    case Pow: return std::pow(a, b);
    default: return compare(function, a, b);
  }
}

Scalar on_integers(Function function, int64_t a, int64_t b) {
  if (function == LeftShift || function == RightShift) check(b >= 0, "a shift by ", b);
  switch (function) {
    case Add: return checked_add(a, b);
    case Sub: return checked_add(a, negated(b));
    case Mul: return checked_mul(a, b);
    case And: return a & b;
    case Or: return a | b;
    case Xor: return a ^ b;
    case FloorDiv: return floor_divide(a, b);
    case CeilDiv: return negated(floor_divide(negated(a), b));
    case Mod: check(b != 0, "division by zero"); return b == -1 ? 0 : python_remainder(a % b, b);
    case Pow: return power(a, b);
    case LeftShift: return a == 0 ? 0 : checked_mul(a, power(2, b));
    case RightShift: return a >> (b < 63 ? b : 63);
    default: return compare(function, a, b);
  }
}

Scalar binary(Function function, const Scalar& a, const Scalar& b) {
  if (a.isFloatingPoint() || b.isFloatingPoint() || function == TrueDiv ||
      (function == Pow && b.cast<int64_t>() < 0)) {
    return on_reals(function, a.cast<double>(), b.cast<double>());
  }
  const Scalar result = on_integers(function, a.cast<int64_t>(), b.cast<int64_t>());
  const bool is_logical = function >= And && function <= Xor && a.isBoolean() && b.isBoolean();
  return is_logical ? result.toBool() : result;
}

Scalar unary(Function function, const Scalar& a) {
  const auto real = a.cast<double>();
  const auto rounded = [&](double value) {
    return a.isFloatingPoint() ? to_integer(value) : a.cast<int64_t>();
  };
  switch (function) {
    case Neg: return binary(Mul, a, -1);
    case Abs: return binary(Mul, a, std::signbit(real) ? -1 : 1);
    case Not: return !a.toBool();
    case Floor: return rounded(std::floor(real));
    case Ceil: return rounded(std::ceil(real));
    case Trunc: return rounded(std::trunc(real));
    case Round: return rounded(std::nearbyint(real));
    case Float: return real;
    case Sqrt: check(!(real < 0), "the square root of ", real); return std::sqrt(real);
    case Log2: check(!(real <= 0), "the logarithm of ", real); return std::log2(real);
    default: return a;
  }
}

}  // namespace

std::optional<Function> find_function(std::string_view name) {
  name.remove_prefix(name.rfind('.') + 1);
  for (const Spellings& entry : kSpellings) {
    for (std::string_view names = entry.names; !names.empty();) {
      const size_t length = names.find(' ');
      if (names.substr(0, length) == name) return entry.function;
      names.remove_prefix(length + 1);
    }
  }
  return std::nullopt;
}

std::string_view name_of(Function function) {
  const std::string_view names = kSpellings[static_cast<size_t>(function)].names;
  return names.substr(0, names.find(' '));
}

void check_argument_count(Function function, size_t count) {
  const size_t wanted = function == Where ? 3 : function >= Identity ? 1 : 2;
  check<NotImplementedError>(function < Sub ? count > 0 : count == wanted, name_of(function),
                             " with ", count, " arguments");
}

Scalar calculate(Function function, ArrayRef<Scalar> arguments) {
  if (function == Where) return arguments[arguments[0].toBool() ? 1 : 2];
  if (function >= Identity) return unary(function, arguments[0]);
  Scalar result = arguments[0];
  for (const Scalar& next : arguments.slice(1)) result = binary(function, result, next);
  return result;
}

}  // namespace at::inline mini::runtime::detail

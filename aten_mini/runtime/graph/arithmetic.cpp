#include <charconv>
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
    {Add, "add Add sum "},
    {Mul, "mul Mul "},
    {Max, "max Max "},
    {Min, "min Min "},
    {And, "and_ And BitwiseFn_bitwise_and "},
    {Or, "or_ Or BitwiseFn_bitwise_or "},
    {Xor, "xor Xor BitwiseFn_bitwise_xor "},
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
    {RoundDecimal, "RoundDecimal "},
    {Identity, "pos Identity Integer "},
    {Neg, "neg "},
    {Abs, "abs Abs "},
    {Not, "not_ Not not "},
    {Floor, "floor FloorToInt "},
    {Ceil, "ceil ceiling CeilToInt "},
    {Trunc, "trunc int TruncToInt "},
    {Round, "round RoundToInt "},
    {Float, "float Float ToFloat "},
    {TruncToFloat, "TruncToFloat "},
    {IsNan, "isnan "},
    {Sqrt, "sqrt "},
    {Exp, "exp "},
    {Log, "log "},
    {Log2, "log2 "},
    {Sin, "sin "},
    {Cos, "cos "},
    {Tan, "tan "},
    {Asin, "asin "},
    {Acos, "acos "},
    {Atan, "atan "},
    {Sinh, "sinh "},
    {Cosh, "cosh "},
    {Tanh, "tanh "},
    {Asinh, "asinh "},
    {Where, "where Where ite ITE "},
    {ModularIndexing, "ModularIndexing "},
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

/// As in Python, it is the exact value of `number` that is rounded, and a tie goes to even.
double round_decimal(double number, int64_t digits) {
  constexpr int64_t kMostDigits = 330;
  if (!std::isfinite(number) || digits > kMostDigits) return number;
  if (digits < 0) {
    const double unit = std::pow(10.0, -static_cast<double>(digits));
    return std::isinf(unit) ? 0 : number - std::remainder(number, unit);
  }
  char text[2 * kMostDigits];
  const char* end = std::to_chars(text, std::end(text), number, std::chars_format::fixed,
                                  static_cast<int>(digits))
                        .ptr;
  std::from_chars(text, end, number);
  return number;
}

Scalar binary(Function function, const Scalar& a, const Scalar& b) {
  if (function == RoundDecimal) return round_decimal(a.cast<double>(), b.toLong());
  if (a.isFloatingPoint() || b.isFloatingPoint() || function == TrueDiv ||
      (function == Pow && b.cast<int64_t>() < 0)) {
    return on_reals(function, a.cast<double>(), b.cast<double>());
  }
  const Scalar result = on_integers(function, a.cast<int64_t>(), b.cast<int64_t>());
  const bool is_logical = function >= And && function <= Xor && a.isBoolean() && b.isBoolean();
  return is_logical ? result.toBool() : result;
}

double transcendental(Function function, double a) {
  switch (function) {
    case Sqrt: return std::sqrt(a);
    case Exp: return std::exp(a);
    case Log: return std::log(a);
    case Log2: return std::log2(a);
    case Sin: return std::sin(a);
    case Cos: return std::cos(a);
    case Tan: return std::tan(a);
    case Asin: return std::asin(a);
    case Acos: return std::acos(a);
    case Atan: return std::atan(a);
    case Sinh: return std::sinh(a);
    case Cosh: return std::cosh(a);
    case Tanh: return std::tanh(a);
    default: return std::asinh(a);
  }
}

Scalar unary(Function function, const Scalar& a) {
  const auto real = a.cast<double>();
  if (function >= Sqrt) {
    const double result = transcendental(function, real);
    // Python raises outside a function's domain, and on overflow.
    check(std::isfinite(result) || std::isnan(real) || (std::isinf(real) && !std::isnan(result)),
          name_of(function), " has no value at ", real);
    return result;
  }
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
    case TruncToFloat: return std::trunc(real);
    case IsNan: return std::isnan(real);
    default: return a;
  }
}

}  // namespace

std::optional<Function> find_function(std::string_view name, size_t argument_count) {
  name.remove_prefix(name.rfind('.') + 1);
  for (const std::string_view prefix : {"OpaqueUnaryFn_", "_sym_", "sym_"}) {
    if (name.starts_with(prefix)) name.remove_prefix(prefix.size());
  }
  if (name == "round" && argument_count == 2) return RoundDecimal;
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
  const size_t wanted = function >= Where ? 3 : function >= Identity ? 1 : 2;
  check<NotImplementedError>(function < Sub ? count > 0 : count == wanted, name_of(function),
                             " with ", count, " arguments");
}

Scalar calculate(Function function, ArrayRef<Scalar> arguments) {
  if (function == Where) return arguments[arguments[0].toBool() ? 1 : 2];
  if (function == ModularIndexing) {
    return binary(Mod, binary(FloorDiv, arguments[0], arguments[1]), arguments[2]);
  }
  if (function >= Identity) return unary(function, arguments[0]);
  Scalar result = arguments[0];
  for (const Scalar& next : arguments.slice(1)) result = binary(function, result, next);
  return result;
}

}  // namespace at::inline mini::runtime::detail

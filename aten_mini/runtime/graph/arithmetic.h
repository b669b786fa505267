#pragma once

#include <optional>
#include <string_view>

#include <aten_mini/core/array_ref.h>
#include <aten_mini/core/scalar.h>

// Python's arithmetic on numbers, as a file's nodes, sizes and guards use it.

namespace at::inline mini::runtime::detail {

enum class Function : uint8_t {
  // Of one or more arguments.
  Add,
  Mul,
  Max,
  Min,
  And,
  Or,
  Xor,
  // Of two.
  Sub,
  TrueDiv,
  FloorDiv,
  CeilDiv,
  Mod,
  Pow,
  LeftShift,
  RightShift,
  Eq,
  Ne,
  Lt,
  Le,
  Gt,
  Ge,
  RoundDecimal,
  // Of one.
  Identity,
  Neg,
  Abs,
  Not,
  Floor,
  Ceil,
  Trunc,
  Round,
  Float,
  TruncToFloat,
  IsNan,
  Sqrt,
  Exp,
  Log,
  Log2,
  Sin,
  Cos,
  Tan,
  Asin,
  Acos,
  Atan,
  Sinh,
  Cosh,
  Tanh,
  Asinh,
  // Of three.
  Where,
  ModularIndexing,
};

/// Finds a function by the name that Python, PyTorch or SymPy gives it, with or without a module.
/// Python's `round` is one of two, by its number of arguments.
std::optional<Function> find_function(std::string_view name, size_t argument_count = 1);

std::string_view name_of(Function function);

/// Raises NotImplementedError unless our `function` takes that many arguments; Python's may take
/// more.
void check_argument_count(Function function, size_t count);

/// Overflow and division by zero are errors. The number of arguments must have been checked.
Scalar calculate(Function function, ArrayRef<Scalar> arguments);

}  // namespace at::inline mini::runtime::detail

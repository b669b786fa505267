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
  Sqrt,
  Log2,
  // Of three.
  Where,
};

/// Finds a function by the name that Python, PyTorch or SymPy gives it, with or without a module.
std::optional<Function> find_function(std::string_view name);

std::string_view name_of(Function function);

/// Raises NotImplementedError unless our `function` takes that many arguments; Python's may take
/// more.
void check_argument_count(Function function, size_t count);

/// Overflow and division by zero are errors. The number of arguments must have been checked.
Scalar calculate(Function function, ArrayRef<Scalar> arguments);

}  // namespace at::inline mini::runtime::detail

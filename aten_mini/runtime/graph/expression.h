#pragma once

#include <string>
#include <vector>

#include <aten_mini/core/function_ref.h>
#include <aten_mini/core/pooled_vector.h>
#include <aten_mini/runtime/graph/arithmetic.h>

namespace at::inline mini::runtime::detail {

/// Arithmetic on the symbols that stand for dynamic sizes. Symbols are numbered.
class Expression {
 public:
  /// Gives the meaning of a symbol's name or of a Python path such as `L['x'].size()[0]`, or
  /// raises.
  using Resolver = at::detail::FunctionRef<Expression(std::string_view name)>;

  static Expression constant(const Scalar& value);
  static Expression symbol(size_t index);
  /// Stands for any value, as a stride does in a guard.
  static Expression unknown();
  /// Reads what SymPy's `srepr` writes, and Python's infix notation.
  static Expression parse(std::string_view text, Resolver resolve);

  /// Null unless it is a symbol and nothing more.
  std::optional<size_t> as_symbol() const;
  /// Each symbol that it mentions, once.
  at::detail::PooledVector<size_t> symbols() const;

  Scalar evaluate(IntArrayRef symbols) const;
  /// Nothing if the value depends on what is unknown. As in Python, an error in an operand that
  /// `and`, `or` or `if` does not need is none.
  std::optional<Scalar> evaluate_partly(
      at::detail::FunctionRef<std::optional<int64_t>(size_t symbol)> value_of) const;
  /// Such as "2*s0 + 1".
  std::string format(at::detail::FunctionRef<std::string(size_t symbol)> name) const;

 private:
  class Parser;

  struct Term {
    enum class Kind : uint8_t { Constant, Symbol, Unknown, Call };

    Kind kind = Kind::Constant;
    Function function = Function::Identity;
    /// The index of a symbol, or the number of arguments of a call.
    size_t operand = 0;
    Scalar constant;
  };

  /// In postfix order, so that nothing but parsing recurses.
  std::vector<Term> terms_;
};

}  // namespace at::inline mini::runtime::detail

#pragma once

#include <string_view>
#include <vector>

#include <aten_mini/dispatch/operator.h>

namespace at::inline mini {

/// The operators of one namespace, sorted by name. The overloads of a name keep their YAML order.
struct OperatorLibrary {
  const char* name_space;
  /// Where it was declared, for the message about a clash.
  const char* origin;
  ArrayRef<const Operator*> operators;
};

/// Finds "aten::add.out", or "aten::add" for the unnamed overload. Null if there is none.
AT_API const Operator* find_operator(std::string_view name);

/// The same, but a missing operator is an error.
AT_API const Operator& get_operator(std::string_view name);

/// All overloads of a name such as "aten::add".
AT_API std::vector<const Operator*> find_overloads(std::string_view name);

/// Every operator, the built-in ones first.
AT_API std::vector<const Operator*> all_operators();

}  // namespace at::inline mini

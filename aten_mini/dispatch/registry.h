#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <aten_mini/dispatch/operator.h>

namespace at::inline mini {

/// Another name for all overloads of `target`, such as "clip" for "clamp".
struct Synonym {
  const char* name_space;
  const char* name;
  const char* target;
};

/// Operators, sorted by namespace and name. The overloads of a name keep their YAML order.
struct OperatorLibrary {
  /// Where it was declared, for the message about a clash.
  const char* origin;
  ArrayRef<const Operator*> operators;
  ArrayRef<Synonym> synonyms;
};

/// Such as "aten::add.out".
AT_API std::string qualified_name(const Operator& op);

/// Finds "aten::add.out", or "aten::add" for the unnamed overload. Null if there is none.
/// A synonym gives the operator that it stands for.
AT_API const Operator* find_operator(std::string_view name);

/// The same, but a missing operator is an error.
AT_API const Operator& get_operator(std::string_view name);

/// One of the library's own operators. Null if this build leaves it out.
AT_API const Operator* find_operator(OpId id);

/// The same, but a left-out operator is a NotImplementedError.
AT_API const Operator& get_operator(OpId id);

/// All overloads of a name such as "aten::add". Outside `aten`, a name that another library has
/// takes the place of the built-in one.
AT_API std::vector<const Operator*> find_overloads(std::string_view name);

/// Every operator, the built-in ones first.
AT_API std::vector<const Operator*> all_operators();

/// Every synonym, in the same order.
AT_API std::vector<Synonym> all_synonyms();

/// Loads a shared library of operators or kernels, which stays loaded. Raises if it cannot be
/// loaded, or if what it registers clashes with what is there.
AT_API void load_library(const char* path);

namespace detail {

/// Defined by the generator.
extern const OperatorLibrary library;
extern const Operator* const kOperatorsById[];

/// Adds an outside library's operators to the registry for as long as it lives.
class AT_API LibraryRegistration {
 public:
  explicit LibraryRegistration(const OperatorLibrary& operators);
  LibraryRegistration(const LibraryRegistration&) = delete;
  LibraryRegistration& operator=(const LibraryRegistration&) = delete;
  ~LibraryRegistration();

 private:
  const OperatorLibrary* library_;
};

/// Raises `message`; but under `load_library`, where an exception cannot leave a static
/// initialiser, returns and has that call raise it.
void report_clash(const std::string& message);

}  // namespace detail
}  // namespace at::inline mini

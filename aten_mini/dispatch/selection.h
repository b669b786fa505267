#pragma once

#include <string_view>

#include <aten_mini/core/macros.h>
#include <aten_mini/dispatch/traits.h>

// What a build with ATEN_MINI_OPERATORS knows of the operators that it lacks.

namespace at::inline mini::detail {

/// For each OpId, its name if it is one of them, and a space; then their synonyms. Defined by the
/// generator.
extern const char* const kLeftOut;

/// The same for the Python module.
AT_API const char* left_out_names();

/// Whether `name`, such as "aten::add" or "aten::add.out", is one of them.
AT_API bool is_left_out(std::string_view name);

/// Raises the NotImplementedError that says so.
[[noreturn]] AT_API void fail_left_out(const char* name);
[[noreturn]] void fail_left_out(OpId id);

}  // namespace at::inline mini::detail

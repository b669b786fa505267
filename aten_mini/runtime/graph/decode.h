#pragma once

#include <unordered_map>

#include <aten_mini/runtime/archive/json.h>
#include <aten_mini/runtime/graph/graph.h>

// The small records of PyTorch's export schema. What is valid there and beyond us raises
// NotImplementedError with a phrase, such as "dtype complex64", for a list of such things.

namespace at::inline mini::runtime::detail {

/// The members of a large object, by name.
using JsonIndex = std::unordered_map<std::string_view, const Json*>;
JsonIndex index_members(const Json& object);

ScalarType decode_dtype(const Json& code);

/// The member of an `Argument` that is a constant and no list, such as `"as_int": 3`. An integer
/// beyond int64 is rounded to a real number.
IValue decode_constant(const Json& choice);
/// The same for an input or output, which keeps any integer as it is.
Literal decode_literal(const Json& choice);

/// The value that a `SymInt` had in the exported example. One that depends on the values of
/// tensors had none, and gets a size that is neither 0 nor 1.
int64_t decode_example(const Json& sym_int);

/// A `TensorMeta`.
Recorded decode_recorded(const Json& meta);

}  // namespace at::inline mini::runtime::detail

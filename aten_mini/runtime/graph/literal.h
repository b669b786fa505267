#pragma once

#include <aten_mini/dispatch/ivalue.h>
#include <aten_mini/runtime/archive/json.h>

namespace at::inline mini::runtime::detail {

/// A Python value that a file holds beside its graph: a constant, a dict's key, or what a container
/// says of itself.
struct Literal {
  enum class Kind : uint8_t {
    /// `value`.
    Plain,
    /// `value` is its decimal digits.
    LargeInteger,
    /// A tuple or list of `items`.
    Sequence,
    /// `items` are names and values in turn. A member of an enum is written as one.
    Object,
  };

  const std::string* text() const {
    return kind == Kind::Plain ? value.get_if<std::string>() : nullptr;
  }

  Kind kind = Kind::Plain;
  IValue value;
  std::vector<Literal> items;
};

Literal read_literal(const Json& json);

/// A text that two keys have in common if they are the same. It is not for printing.
std::string fingerprint(const Literal& key);

/// The fingerprints that a key may have of which Python's `repr` is `text`. A member of an enum has
/// two, since a file holds one that is also a number or a string as its value.
std::vector<std::string> fingerprints_of_repr(std::string_view text);

/// The length of the Python subscript that `text` starts with, such as `['a]']`; 0 if it has no
/// end.
size_t subscript_length(std::string_view text);

}  // namespace at::inline mini::runtime::detail

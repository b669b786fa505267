#pragma once

#include <optional>
#include <string>
#include <vector>

#include <aten_mini/core/macros.h>

namespace at::inline mini::runtime::detail {

/// What a pickle of protocol 2 to 5 describes, as data. Nothing is imported or called: where Python
/// would call something, there is a value that names it and holds its arguments.
class Pickle {
 public:
  /// Indexes `values`. Values may be shared, and may contain themselves.
  using Id = uint32_t;

  enum class Kind : uint8_t {
    None,
    Bool,
    Integer,
    /// `text` has its bytes, in two's complement with the lowest first.
    LargeInteger,
    Real,
    /// `text`, which should be UTF-8.
    Text,
    Bytes,
    ByteArray,
    Tuple,
    List,
    /// `items` are keys and values in turn.
    Dict,
    Set,
    FrozenSet,
    /// `text` is such as "collections.OrderedDict".
    Name,
    /// `items` are what is called, its arguments, the state that it is given or None, and then the
    /// keys and values that are set in it.
    Call,
    /// `items` has the key of something that is stored outside the pickle.
    Outside,
  };

  struct Value {
    Kind kind = Kind::None;
    union {
      int64_t integer = 0;
      double real;
    };
    std::string text = {};
    std::vector<Id> items = {};
  };

  /// Reads the pickle that `bytes` starts with, and takes it off them. Nothing if they end first.
  static std::optional<Pickle> read(std::string_view& bytes);

  const Value& operator[](Id id) const { return values[id]; }

  std::vector<Value> values;
  Id root = 0;
};

}  // namespace at::inline mini::runtime::detail

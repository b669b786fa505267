#pragma once

#include <array>
#include <vector>

#include <aten_mini/dispatch/operator.h>

#include "python_api.h"

// How Python spells the arguments of a schema. Worked out once, at an operator's first call.

namespace at::inline mini::python {

enum class Style : uint8_t {
  /// `ops.aten.add`: exactly as the schema has it.
  Schema,
  /// `aten_mini.add`: `input` for `self`, one `out`, sizes as separate arguments, `requires_grad`.
  Function,
  /// `Tensor.add`: the same, with `self` first.
  Method,
};

/// The distinct keywords of a set of overloads. A call looks each of its keywords up once.
class Keywords {
 public:
  static constexpr size_t kCapacity = 48;
  static constexpr int kUnknown = -1;

  /// Returns the keyword's number.
  int add(const char* name);

  int find(PyObject* name) const {
    // A keyword written in source code is interned, as ours are.
    for (size_t i = 0; i < names_.size(); ++i) {
      if (names_[i].ptr() == name) return static_cast<int>(i);
    }
    return find_by_text(name);
  }

 private:
  int find_by_text(PyObject* name) const;

  std::vector<nb::object> names_;
};

/// Where a keyword's value goes in one overload: to the argument of that index, or as named here.
enum KeywordTarget : int8_t {
  kNotTaken = -1,
  /// `out` of a function: one tensor, or a tuple if the overload has several outputs.
  kOutputs = -2,
  /// `out` of a function, in an overload without outputs: only None will do.
  kNoOutputs = -3,
  /// This and the following are only checked.
  kRequiresGrad = -4,
  /// The options of a factory, in its `out=` form: they must agree with the output.
  kDtypeOfOutput = -5,
  kDeviceOfOutput = -6,
  kLayoutOfOutput = -7,
};

/// What the parser needs of a SchemaArgument.
struct Parameter {
  /// The position in the schema.
  uint8_t index;
  SchemaType type;
  uint8_t list_size;
  bool is_optional;
  bool is_written;
  /// Whether a number may stand for this tensor.
  bool takes_number;
  /// Whether None may stand for this list, whose default is the empty one.
  bool takes_none = false;
};

/// One overload, as Python calls it. A set of arguments has one bit for each.
struct Signature {
  static constexpr size_t kNoVarargs = SIZE_MAX;

  const Operator* op = nullptr;
  /// The position from which all remaining arguments may be the entries of an integer list.
  size_t varargs = kNoVarargs;
  uint8_t position_count = 0;
  uint8_t output_count = 0;
  /// The `device` of a factory that takes after no tensor, or -1.
  int8_t open_device = -1;
  /// The arguments without a default, and those of `out=`.
  uint32_t required = 0;
  uint32_t outputs = 0;
  /// The arguments that so many positional ones give.
  std::array<uint32_t, kMaxArguments + 1> given_by_position{};
  /// In the order of a Python call.
  std::array<Parameter, kMaxArguments> positional{};
  /// In the order of the schema.
  std::array<Parameter, kMaxArguments> parameters{};
  std::array<const void*, kMaxArguments> defaults{};
  /// A KeywordTarget for each of the Keywords.
  std::array<int8_t, Keywords::kCapacity> targets{};
};

/// The signatures of `overloads` in the order in which to try them. Fills `keywords`.
std::vector<Signature> make_signatures(ArrayRef<const Operator*> overloads, Style style,
                                       Keywords& keywords);

}  // namespace at::inline mini::python

#pragma once

#include <aten_mini/core/array_ref.h>

namespace at::inline mini {

/// The type of an argument or a result. Beside each stands the C++ type of its value, and of its
/// optional form where that is not `std::optional<T>`.
enum class SchemaType : uint8_t {
  Tensor,              ///< Tensor
  TensorList,          ///< TensorList; as a result, std::vector<Tensor>
  OptionalTensorList,  ///< ArrayRef<std::optional<Tensor>>
  Scalar,              ///< Scalar
  Int,                 ///< int64_t
  IntList,             ///< IntArrayRef, OptionalIntArrayRef
  Float,               ///< double
  FloatList,           ///< ArrayRef<double>, OptionalArrayRef<double>
  Bool,                ///< bool
  String,              ///< std::string_view
  ScalarType,          ///< ScalarType
  Layout,              ///< Layout
  Device,              ///< Device
  MemoryFormat,        ///< MemoryFormat
  Generator,           ///< Generator
};

struct SchemaArgument {
  enum Flag : uint8_t {
    kOptional = 1,
    kKeywordOnly = 2,
    /// The operator writes to it. An `out=` argument is both this and keyword-only.
    kWritten = 4,
    /// A call is in training mode if all such arguments are set: a tensor given, a number not zero.
    kMarksTraining = 8,
  };

  constexpr bool is_optional() const { return (flags & kOptional) != 0; }
  constexpr bool is_keyword_only() const { return (flags & kKeywordOnly) != 0; }
  constexpr bool is_written() const { return (flags & kWritten) != 0; }
  constexpr bool is_out() const { return is_written() && is_keyword_only(); }
  constexpr bool marks_training() const { return (flags & kMarksTraining) != 0; }

  const char* name;
  SchemaType type;
  uint8_t flags = 0;
  /// N for `int[N]`, where one integer may stand for N equal ones; else 0.
  uint8_t list_size = 0;
  /// The default, as a constant of the argument's C++ type; null if there is none.
  const void* default_value = nullptr;
};

struct SchemaResult {
  /// Empty if the schema gives it no name.
  const char* name;
  SchemaType type;
  /// The index of the written argument that is returned here, or -1.
  int8_t argument = -1;
  /// The index of the argument, not written, whose memory it may share; or -1.
  int8_t aliased = -1;
  /// Whether it is such a view for any strides and dtypes that the operator takes. Otherwise the
  /// operator decides in each call between a view and a copy, as `reshape` does.
  bool is_always_view = false;
};

/// An operator's schema, as constant data.
struct Schema {
  constexpr bool has_training_mode() const {
    for (const SchemaArgument& argument : arguments) {  // NOLINT(readability-use-anyofallof)
      if (argument.marks_training()) return true;
    }
    return false;
  }

  /// Such as "aten", "add" and "out". The unnamed overload is "".
  const char* name_space;
  const char* name;
  const char* overload;
  /// The whole schema, with its namespace.
  const char* text;
  ArrayRef<SchemaArgument> arguments;
  ArrayRef<SchemaResult> results;
};

/// The most arguments and tensor results that a schema may have.
inline constexpr size_t kMaxArguments = 20;
inline constexpr size_t kMaxResults = 5;

}  // namespace at::inline mini

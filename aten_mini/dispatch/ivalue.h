#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include <aten_mini/Tensor.h>
#include <aten_mini/core/generator.h>

namespace at::inline mini {

/// An owned argument or result of any type that a schema can name.
class AT_API IValue {
 public:
  /// None.
  IValue();
  IValue(std::nullopt_t);
  IValue(Tensor value);
  IValue(bool value);
  IValue(int64_t value);
  IValue(int value) : IValue(int64_t{value}) {}
  IValue(double value);
  /// Stored as the bool, integer, double or complex number that it holds.
  IValue(const Scalar& value);
  IValue(std::string_view value);
  IValue(const char* value) : IValue(std::string_view(value)) {}
  IValue(ScalarType value);
  IValue(Layout value);
  IValue(Device value);
  IValue(MemoryFormat value);
  IValue(Generator value);
  IValue(std::vector<int64_t> value);
  IValue(std::vector<double> value);
  IValue(std::vector<Tensor> value);
  IValue(std::vector<std::optional<Tensor>> value);
  template <class T>
  IValue(ArrayRef<T> value) : IValue(value.vec()) {}
  template <class T>
  IValue(const std::optional<T>& value) : IValue(value ? IValue(*value) : IValue()) {}

  IValue(const IValue& other);
  IValue(IValue&& other) noexcept;
  IValue& operator=(const IValue& other);
  IValue& operator=(IValue&& other) noexcept;
  ~IValue();

  /// The value if it is a T, else null.
  template <class T>
  const T* get_if() const {
    return std::get_if<T>(&value_);
  }

  bool isNone() const { return value_.index() == 0; }
  bool isTensor() const { return get_if<Tensor>() != nullptr; }
  bool isTensorList() const { return get_if<std::vector<Tensor>>() != nullptr; }
  bool isBool() const { return get_if<bool>() != nullptr; }
  bool isInt() const { return get_if<int64_t>() != nullptr; }
  bool isDouble() const { return get_if<double>() != nullptr; }
  bool isComplexDouble() const { return get_if<Complex<double>>() != nullptr; }
  bool isScalar() const { return isBool() || isInt() || isDouble() || isComplexDouble(); }
  bool isIntList() const { return get_if<std::vector<int64_t>>() != nullptr; }

  /// Each raises TypeError if the value is of another type.
  const Tensor& toTensor() const;
  TensorList toTensorList() const;
  bool toBool() const;
  int64_t toInt() const;
  double toDouble() const;
  Scalar toScalar() const;
  IntArrayRef toIntList() const;

  /// The type as a schema spells it, such as "Tensor[]".
  const char* type_name() const;

 private:
  std::variant<std::monostate, Tensor, bool, int64_t, double, std::string, ScalarType, Layout,
               Device, MemoryFormat, Generator, std::vector<int64_t>, std::vector<double>,
               std::vector<Tensor>, std::vector<std::optional<Tensor>>, Complex<double>>
      value_;
};

/// A boxed call pops its arguments from the end of a stack and pushes its results there.
using Stack = std::vector<IValue>;

}  // namespace at::inline mini

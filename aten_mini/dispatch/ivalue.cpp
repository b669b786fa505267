#include <aten_mini/dispatch/ivalue.h>

namespace at::inline mini {
namespace {

template <class T>
const T& expect(const IValue& value, const char* type) {
  const T* held = value.get_if<T>();
  if (held == nullptr) fail<TypeError>("expected a boxed ", type, ", got ", value.type_name());
  return *held;
}

}  // namespace

IValue::IValue() = default;
IValue::IValue(std::nullopt_t /*none*/) {}
IValue::IValue(Tensor value) : value_(std::move(value)) {}
IValue::IValue(bool value) : value_(value) {}
IValue::IValue(int64_t value) : value_(value) {}
IValue::IValue(double value) : value_(value) {}
IValue::IValue(std::string_view value) : value_(std::string(value)) {}
IValue::IValue(ScalarType value) : value_(value) {}
IValue::IValue(Layout value) : value_(value) {}
IValue::IValue(Device value) : value_(value) {}
IValue::IValue(MemoryFormat value) : value_(value) {}
IValue::IValue(Generator value) : value_(std::move(value)) {}
IValue::IValue(std::vector<int64_t> value) : value_(std::move(value)) {}
IValue::IValue(std::vector<double> value) : value_(std::move(value)) {}
IValue::IValue(std::vector<Tensor> value) : value_(std::move(value)) {}
IValue::IValue(std::vector<std::optional<Tensor>> value) : value_(std::move(value)) {}

IValue::IValue(const Scalar& value) : value_(value.cast<double>()) {
  if (value.isBoolean()) value_ = value.cast<bool>();
  if (value.isIntegral(false)) value_ = value.cast<int64_t>();
  if (value.isComplex()) value_ = value.toComplexDouble();
}

IValue::IValue(const IValue& other) = default;
IValue::IValue(IValue&& other) noexcept = default;
IValue& IValue::operator=(const IValue& other) = default;
IValue& IValue::operator=(IValue&& other) noexcept = default;
IValue::~IValue() = default;

const Tensor& IValue::toTensor() const { return expect<Tensor>(*this, "Tensor"); }
TensorList IValue::toTensorList() const { return expect<std::vector<Tensor>>(*this, "Tensor[]"); }
bool IValue::toBool() const { return expect<bool>(*this, "bool"); }
int64_t IValue::toInt() const { return expect<int64_t>(*this, "int"); }
double IValue::toDouble() const { return expect<double>(*this, "float"); }
IntArrayRef IValue::toIntList() const { return expect<std::vector<int64_t>>(*this, "int[]"); }

Scalar IValue::toScalar() const {
  if (isBool()) return toBool();
  if (isInt()) return toInt();
  if (const auto* number = get_if<Complex<double>>()) return *number;
  return expect<double>(*this, "Scalar");
}

const char* IValue::type_name() const {
  static constexpr const char* kNames[] = {"None",    "Tensor",       "bool",       "int",
                                           "float",   "str",          "ScalarType", "Layout",
                                           "Device",  "MemoryFormat", "Generator",  "int[]",
                                           "float[]", "Tensor[]",     "Tensor?[]",  "complex"};
  static_assert(std::size(kNames) == std::variant_size_v<decltype(value_)>);
  return kNames[value_.index()];
}

}  // namespace at::inline mini

#include <array>

#include <aten_mini/core/error.h>
#include <aten_mini/core/scalar_type.h>

namespace at::inline mini {

double largest_finite(ScalarType dtype) {
  // Worked out once: the exponent has the bits that the sign and the fraction leave.
  static constexpr auto kLargest = [] {
    std::array<double, kNumScalarTypes> values = {};
    for (int i = 0; i < kNumScalarTypes; ++i) {
      const detail::DtypeRow& row = detail::kDtypeRows[i];
      if (row.kind != detail::DtypeKind::Floating) continue;
      const int exponent_bits = 8 * static_cast<int>(row.size) - row.precision;
      values[i] = 2 - 2 / static_cast<double>(uint64_t{1} << row.precision);
      for (int e = 1; e < 1 << (exponent_bits - 1); ++e) values[i] *= 2;
    }
    return values;
  }();
  return kLargest[static_cast<int>(dtype)];
}

const char* toString(ScalarType dtype) {
  return dtype == ScalarType::Undefined ? "undefined" : detail::row_of(dtype).name;
}

void detail::fail_unsupported_dtype(ScalarType dtype, Dtypes supported) {
  std::string names;
  for (int i = 0; i < kNumScalarTypes; ++i) {
    const auto candidate = static_cast<ScalarType>(i);
    if (contains(supported, candidate)) names += str(names.empty() ? "" : ", ", candidate);
  }
  fail<NotImplementedError>("the dtype must be one of ", names, ", got ", dtype);
}

}  // namespace at::inline mini

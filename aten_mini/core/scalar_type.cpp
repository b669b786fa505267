#include <aten_mini/core/error.h>
#include <aten_mini/core/scalar_type.h>

namespace at::inline mini {

const char* toString(ScalarType dtype) {
  static constexpr const char* kNames[] = {"uint8", "int8",     "int16",    "int32",
                                           "int64", "float16",  "float32",  "float64",
                                           "bool",  "bfloat16", "undefined"};
  return kNames[static_cast<int>(dtype)];
}

void detail::fail_unsupported_dtype(ScalarType dtype, Dtypes supported) {
  std::string names;
  for (const ScalarType candidate :
       {kBool, kByte, kChar, kShort, kInt, kLong, kHalf, kBFloat16, kFloat, kDouble}) {
    if (contains(supported, candidate)) names += str(names.empty() ? "" : ", ", candidate);
  }
  fail<NotImplementedError>("the dtype must be one of ", names, ", got ", dtype);
}

}  // namespace at::inline mini

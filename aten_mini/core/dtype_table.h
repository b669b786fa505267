#pragma once

#include <cstdint>

#include <aten_mini/core/complex.h>
#include <aten_mini/core/half.h>

// Note [The table of dtypes]
// A row is all that the library knows of a dtype, beside its conversions. The columns are:
//
//   - its name in C++, which gives `ScalarType::Name` and `kName`;
//   - the type of an element, whose size must be a power of two;
//   - its name in Python;
//   - its `DtypeKind`;
//   - its compute dtype, in which formulas see its values. Each real one needs a loop of every
//     formula;
//   - the bits of a value's magnitude that it holds exactly;
//   - the number by which an exported file names it.

// Note [Complex tensors]
// Complex dtypes are for signals, and few operators take them. They are in no set that YAML can
// name, so they add no loops to formulas. The output policy refuses them, as inputs and as outputs,
// unless the operator's entry says `complex`; on CUDA they can only be made and moved. Where a
// formula takes them, the CPU runs its counterpart from cpu/complex/ through the same driver.

#define AT_FOR_EACH_DTYPE(ROW)                                                  \
  ROW(Bool, bool, "bool", Bool, Byte, 1, 12)                                    \
  ROW(Byte, uint8_t, "uint8", Unsigned, Byte, 8, 1)                             \
  ROW(Char, int8_t, "int8", Signed, Int, 7, 2)                                  \
  ROW(Short, int16_t, "int16", Signed, Int, 15, 3)                              \
  ROW(Int, int32_t, "int32", Signed, Int, 31, 4)                                \
  ROW(Long, int64_t, "int64", Signed, Long, 63, 5)                              \
  ROW(Half, Half, "float16", Floating, Float, 11, 6)                            \
  ROW(BFloat16, BFloat16, "bfloat16", Floating, Float, 8, 13)                   \
  ROW(Float, float, "float32", Floating, Float, 24, 7)                          \
  ROW(Double, double, "float64", Floating, Double, 53, 8)                       \
  ROW(ComplexFloat, Complex<float>, "complex64", Complex, ComplexFloat, 24, 10) \
  ROW(ComplexDouble, Complex<double>, "complex128", Complex, ComplexDouble, 53, 11)

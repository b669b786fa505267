#include <aten_mini/cpu/pointwise/pointwise_loops.h>
#include <aten_mini/cpu/reduction/reduction_loops.h>

#include "../test_formulas.h"

namespace at::inline mini::cpu {

using formula::testing::Apply;
using formula::testing::Word;

template struct PointwiseKernel<Apply<Word::Floor>, Dtypes::Floating, kTarget>;
template struct PointwiseKernel<Apply<Word::Ceil>, Dtypes::Floating, kTarget>;
template struct PointwiseKernel<Apply<Word::Trunc>, Dtypes::Floating, kTarget>;
template struct PointwiseKernel<Apply<Word::Rint>, Dtypes::Floating, kTarget>;
template struct PointwiseKernel<Apply<Word::Sqrt>, Dtypes::Floating, kTarget>;
template struct PointwiseKernel<Apply<Word::Fmod>, Dtypes::Floating, kTarget>;
template struct PointwiseKernel<Apply<Word::Copysign>, Dtypes::Floating, kTarget>;
template struct PointwiseKernel<Apply<Word::Abs>, Dtypes::Numeric, kTarget>;
template struct PointwiseKernel<Apply<Word::Min>, Dtypes::Numeric, kTarget>;
template struct PointwiseKernel<Apply<Word::Max>, Dtypes::Numeric, kTarget>;
template struct PointwiseKernel<Apply<Word::Clamp>, Dtypes::Numeric, kTarget>;
template struct PointwiseKernel<formula::testing::Less, Dtypes::All, kTarget>;
template struct ReductionKernel<formula::testing::Spread, Dtypes::Floating, kTarget>;
template struct ReductionKernel<formula::testing::Least, Dtypes::Numeric, kTarget>;

}  // namespace at::inline mini::cpu

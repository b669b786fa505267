#include <aten_mini/core/check.h>
#include <aten_mini/ops/formula.h>

namespace at::inline mini::detail {

void fail_division_by_zero() { fail("integer division by zero (ZeroDivisionError)"); }

}  // namespace at::inline mini::detail

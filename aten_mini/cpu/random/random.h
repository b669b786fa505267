#pragma once

#include <aten_mini/core/generator.h>

namespace at::inline mini::detail {

/// The next `count` draws that are uniform on [0, 1), as `rand` gives them in float64.
void draw_fractions(GeneratorImpl& generator, double* values, int64_t count);

}  // namespace at::inline mini::detail

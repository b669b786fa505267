#pragma once

#include <aten_mini/core/check.h>

// What the meta function, the impl and the composites of quantiles agree on.

namespace at::inline mini::native {

enum class Interpolation : uint8_t { Linear, Lower, Higher, Midpoint, Nearest };

Interpolation interpolation_named(std::string_view name);

inline void check_share(double q) { check(q >= 0 && q <= 1, "q must be from 0 to 1, got ", q); }

}  // namespace at::inline mini::native

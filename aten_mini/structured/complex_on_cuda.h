#pragma once

#include <aten_mini/structured/meta_base.h>

namespace at::inline mini::detail {

/// A trait for the meta function of an operator whose CUDA impl takes complex tensors too. Without
/// it they are refused there, so that no kernel for real numbers meets one.
inline constexpr auto kTakesComplexOnCuda =
    static_cast<MetaBase::Trait>(MetaBase::kTakesComplex << 1);

}  // namespace at::inline mini::detail

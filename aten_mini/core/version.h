#pragma once

#include <aten_mini/core/macros.h>

namespace at::inline mini::detail {

/// Such as "0.1.0".
AT_API const char* library_version();

/// Of the kernels' sources, as they were when the build was configured.
const char* kernels_digest();

}  // namespace at::inline mini::detail

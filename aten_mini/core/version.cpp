#include <aten_mini/core/version.h>

namespace at::inline mini::detail {

const char* library_version() { return AT_VERSION; }
const char* kernels_digest() { return AT_KERNELS_DIGEST; }

}  // namespace at::inline mini::detail

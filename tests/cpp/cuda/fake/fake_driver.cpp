// The one function of libcuda.so.1 that the backend calls.

#include "fake_runtime.h"

extern "C" AT_API int cuDevicePrimaryCtxGetState(int device, unsigned* flags, int* is_active) {
  *flags = 0;
  *is_active = fake_cuda::has_context(device) ? 1 : 0;
  return 0;
}

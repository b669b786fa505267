#include <aten_mini/ViaFunctions.h>
#include <aten_mini/native/prims_functions.h>

namespace at::inline mini::native {

Tensor prims_scalar_tensor(Backend backend, const Scalar& s, std::optional<ScalarType> dtype,
                           std::optional<Device> device) {
  return via::scalar_tensor(backend, s,
                            TensorOptions().dtype(dtype.value_or(s.type())).device(device));
}

}  // namespace at::inline mini::native

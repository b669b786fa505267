#include <aten_mini/ViaFunctions.h>
#include <aten_mini/core/geometry.h>
#include <aten_mini/core/make_tensor.h>
#include <aten_mini/native/factory_functions.h>

namespace at::inline mini::native {

Tensor empty_strided(IntArrayRef size, IntArrayRef stride, TensorOptions options) {
  check(!options.pinned_memory(), "pin_memory=True is not supported");
  return Tensor(detail::allocate_strided(size, stride, options.dtype(), options.device()));
}

/// As in PyTorch, `out` takes the shape and keeps strides of its own.
Tensor& empty_strided_out(Backend backend, IntArrayRef size, IntArrayRef stride, Tensor& out) {
  storage_bytes(size, stride, 0, out.dtype());
  return via::empty_out(backend, out, size);
}

Tensor linspace(Backend backend, const Tensor& start, const Tensor& end, int64_t steps,
                TensorOptions options) {
  check(start.dim() == 0 && end.dim() == 0, "start and end must have no dimensions, got shapes ",
        start.sizes(), " and ", end.sizes());
  // A result on Meta needs no values, but a tracer must see that they are read.
  const bool is_meta = backend.key() != DispatchKey::Tracer &&
                       options.or_else(backend.default_device()).device().is_meta();
  const auto value = [&](const Tensor& tensor) {
    return is_meta && tensor.is_meta() ? Scalar(0) : via::_local_scalar_dense(backend, tensor);
  };
  return via::linspace(backend, value(start), value(end), steps, options);
}

Tensor eye(Backend backend, int64_t n, int64_t m, TensorOptions options) {
  check(n >= 0 && m >= 0, "n and m cannot be negative, got ", n, " and ", m);
  Tensor result = via::zeros(backend, {n, m}, options);
  Tensor diagonal = via::diagonal(backend, result);
  via::fill_(backend, diagonal, 1);
  return result;
}

}  // namespace at::inline mini::native

#include <aten_mini/core/function_ref.h>
#include <aten_mini/core/geometry.h>
#include <aten_mini/core/make_tensor.h>
#include <aten_mini/native/factory_functions.h>
#include <aten_mini/native/random_functions.h>
#include <aten_mini/ops/composite.h>

namespace at::inline mini::native {
namespace {

std::pair<Scalar, Scalar> read_ends(Backend backend, const Tensor& start, const Tensor& end,
                                    TensorOptions options) {
  check(start.dim() == 0 && end.dim() == 0, "start and end must have no dimensions, got shapes ",
        start.sizes(), " and ", end.sizes());
  // A result on Meta needs no values, but a tracer must see that they are read.
  const bool is_meta = backend.key() != DispatchKey::Tracer &&
                       options.or_else(backend.default_device()).device().is_meta();
  const auto value = [&](const Tensor& tensor) {
    return is_meta && tensor.is_meta() ? Scalar(0) : via::_local_scalar_dense(backend, tensor);
  };
  return {value(start), value(end)};
}

/// What `shape` makes of the cosines of one turn.
Tensor cosine_window(Backend backend, int64_t length, bool periodic, TensorOptions options,
                     detail::FunctionRef<Tensor(Tensor&)> shape) {
  const ScalarType dtype = options.dtype();
  check(isFloatingType(dtype), "dtype must be floating, got ", dtype);
  check(length >= 0, "window_length cannot be negative, got ", length);
  if (length <= 1) return via::ones(backend, {length}, options);
  Tensor angles = via::arange(backend, length, options.dtype(compute_dtype(dtype)));
  via::mul_(backend, angles, 6.283185307179586 / static_cast<double>(length - (periodic ? 0 : 1)));
  return via::to(backend, shape(via::cos_(backend, angles)), dtype);
}

int64_t read_high(Backend backend, const Tensor& high) {
  check(high.dim() == 0, "high must have no dimensions, got shape ", high.sizes());
  return has_values(backend, high) ? via::item(backend, high).toLong() : 1;
}

}  // namespace

Tensor empty_strided(IntArrayRef size, IntArrayRef stride, TensorOptions options) {
  check(!options.pinned_memory(), "pin_memory=True is not supported");
  return Tensor(detail::allocate_strided(size, stride, options.dtype(), options.device()));
}

/// As in PyTorch, `out` takes the shape and keeps strides of its own.
Tensor& empty_strided_out(Backend backend, IntArrayRef size, IntArrayRef stride, Tensor& out) {
  storage_bytes(size, stride, 0, out.dtype());
  return via::empty_out(backend, out, size);
}

Tensor new_empty_strided(Backend backend, const Tensor& self, IntArrayRef size, IntArrayRef stride,
                         TensorOptions options) {
  return via::empty_strided(backend, size, stride, options.or_else(self.options()));
}

Tensor empty_permuted(Backend backend, IntArrayRef size, IntArrayRef physical_layout,
                      TensorOptions options) {
  const auto rank = static_cast<int64_t>(size.size());
  const auto refuse_unless = [&](bool holds) {
    check(holds, "physical_layout must name each of the ", rank, " dimensions from 0 on, got ",
          physical_layout);
  };
  refuse_unless(physical_layout.size() == size.size());
  checked_numel(size);
  DimVector strides(size.size(), 0);
  int64_t filled = 1;
  for (size_t i = size.size(); i-- > 0;) {
    const int64_t d = physical_layout[i];
    refuse_unless(d >= 0 && d < rank && strides[d] == 0);
    strides[d] = std::exchange(filled, checked_mul(filled, size[d] > 0 ? size[d] : 1));
  }
  return via::empty_strided(backend, size, strides, options);
}

Tensor linspace(Backend backend, const Tensor& start, const Tensor& end, int64_t steps,
                TensorOptions options) {
  const auto [first, last] = read_ends(backend, start, end, options);
  return via::linspace(backend, first, last, steps, options);
}

Tensor logspace(Backend backend, const Scalar& start, const Scalar& end, int64_t steps, double base,
                TensorOptions options) {
  const ScalarType dtype = options.dtype();
  if (steps > 1) check_dtype(dtype, Dtypes::Numeric);
  const auto exponent = [&](const Scalar& value) {
    return isFloatingType(dtype) || steps == 1 ? value : Scalar(value.toLong());
  };
  const Tensor exponents =
      via::linspace(backend, exponent(start), exponent(end), steps, options.dtype(kDouble));
  return via::to(backend, via::pow(backend, base, exponents), dtype);
}

Tensor logspace(Backend backend, const Tensor& start, const Tensor& end, int64_t steps, double base,
                TensorOptions options) {
  const auto [first, last] = read_ends(backend, start, end, options);
  return logspace(backend, first, last, steps, base, options);
}

Tensor hamming_window(Backend backend, int64_t window_length, bool periodic, double alpha,
                      double beta, TensorOptions options) {
  return cosine_window(backend, window_length, periodic, options, [&](Tensor& cosine) {
    return via::add_(backend, via::mul_(backend, cosine, -beta), alpha);
  });
}

/// 0.42 - 0.5 cos(x) + 0.08 cos(2 x), in factors.
Tensor blackman_window(Backend backend, int64_t window_length, bool periodic,
                       TensorOptions options) {
  return cosine_window(backend, window_length, periodic, options, [&](Tensor& cosine) {
    Tensor factor = via::rsub(backend, cosine, 2.125);
    via::mul_(backend, factor, via::rsub(backend, cosine, 1));
    return via::mul_(backend, factor, 0.16);
  });
}

Tensor eye(Backend backend, int64_t n, int64_t m, TensorOptions options) {
  check(n >= 0 && m >= 0, "n and m cannot be negative, got ", n, " and ", m);
  Tensor result = via::zeros(backend, {n, m}, options);
  Tensor diagonal = via::diagonal(backend, result);
  via::fill_(backend, diagonal, 1);
  return result;
}

Tensor randint_like(Backend backend, const Tensor& self, const Tensor& high,
                    const std::optional<Generator>& generator, TensorOptions options,
                    std::optional<MemoryFormat> memory_format) {
  return via::randint_like(backend, self, 0, read_high(backend, high), generator, options,
                           memory_format);
}

Tensor& randint_like_out(Backend backend, const Tensor& self, const Tensor& high,
                         const std::optional<Generator>& generator,
                         std::optional<MemoryFormat> memory_format, Tensor& out) {
  return via::randint_like_out(backend, out, self, 0, read_high(backend, high), generator,
                               memory_format);
}

}  // namespace at::inline mini::native

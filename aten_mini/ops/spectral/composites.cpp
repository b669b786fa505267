// The functions of the module `fft`.

#include <aten_mini/ViaFunctions.h>
#include <aten_mini/core/geometry.h>
#include <aten_mini/native/spectral_functions.h>
#include <aten_mini/ops/spectral/spectral.h>

namespace at::inline mini::native {
namespace {

using Norm = std::optional<std::string_view>;

enum class Transform : uint8_t { Forward, Inverse, FromReal, ToReal, FromHermitian, ToHermitian };

bool gives_real(Transform kind) {
  return kind == Transform::ToReal || kind == Transform::FromHermitian;
}
bool takes_real(Transform kind) {
  return kind == Transform::FromReal || kind == Transform::ToHermitian;
}
bool is_forward(Transform kind) {
  return kind == Transform::Forward || kind == Transform::FromReal ||
         kind == Transform::FromHermitian;
}

/// `norm` names the direction that is divided by the length.
int64_t normalization_of(Norm norm, bool forward) {
  if (norm == "ortho") return kByRootOfLength;
  check(!norm || norm == "backward" || norm == "forward",
        "norm must be None, 'backward', 'forward' or 'ortho', got '", norm.value_or(""), "'");
  return (norm == "forward") == forward ? kByLength : kUnscaled;
}

/// Those that are named, or else the last `count`.
DimVector chosen_dims(const Tensor& self, OptionalIntArrayRef dim, size_t count) {
  DimVector dims;
  if (dim) {
    check<IndexError>(self.dim() > 0 || dim->empty(), "self has no dimension to transform");
    dim_mask(*dim, self.dim());
    for (const int64_t d : *dim) dims.push_back(wrap_dim(d, self.dim()));
    return dims;
  }
  check(count <= self.sizes().size(), "s has ", count, " entries, but self has shape ",
        self.sizes());
  for (int64_t d = self.dim() - static_cast<int64_t>(count); d < self.dim(); ++d) dims.push_back(d);
  return dims;
}

/// Cut, or padded with zeros, at the end of each of `dims`.
Tensor with_lengths(Backend backend, Tensor signal, IntArrayRef dims, IntArrayRef lengths) {
  for (size_t i = 0; i < dims.size(); ++i) {
    const int64_t lacking = lengths[i] - signal.size(dims[i]);
    if (lacking < 0) signal = via::slice(backend, signal, dims[i], 0, lengths[i]);
    if (lacking <= 0) continue;
    DimVector pad(2 * (signal.dim() - dims[i]), 0);
    pad.back() = lacking;
    signal = via::constant_pad_nd(backend, signal, pad);
  }
  return signal;
}

Tensor transform(Backend backend, Transform kind, const Tensor& self, OptionalIntArrayRef s,
                 OptionalIntArrayRef dim, Norm norm) {
  check<NotImplementedError>(!isReducedFloatingType(self.dtype()), "self cannot be ", self.dtype(),
                             "; convert it with float() first");
  const DimVector dims = chosen_dims(self, dim, s ? s->size() : self.sizes().size());
  check(!s || s->size() == dims.size(), "s and dim must have as many entries as each other, got ",
        s.value_or({}), " and ", dims);
  check(!dims.empty() || !(gives_real(kind) || takes_real(kind)),
        "there must be a dimension to transform");
  check(!self.is_complex() || !takes_real(kind), "self must be real, got ", self.dtype());
  DimVector lengths;
  for (size_t i = 0; i < dims.size(); ++i) {
    const int64_t size = self.size(dims[i]);
    const bool is_half = gives_real(kind) && i + 1 == dims.size();
    lengths.push_back(s && (*s)[i] != -1 ? (*s)[i] : is_half ? checked_mul(size - 1, 2) : size);
    check(lengths[i] > 0, "a transform must have a positive length, got ", lengths[i],
          " for shape ", self.sizes());
  }
  const int64_t normalization = normalization_of(norm, is_forward(kind));
  if (gives_real(kind)) {
    const int64_t length = std::exchange(lengths.back(), lengths.back() / 2 + 1);
    const Tensor spectrum =
        via::to(backend, with_lengths(backend, self, dims, lengths), toComplexType(self.dtype()));
    return via::_fft_c2r(backend,
                         is_forward(kind) ? via::conj_physical(backend, spectrum) : spectrum, dims,
                         normalization, length);
  }
  const bool is_real = !self.is_complex() && !dims.empty();
  const ScalarType dtype = toComplexType(self.dtype());
  const Tensor signal = via::to(backend, with_lengths(backend, self, dims, lengths),
                                is_real ? toRealValueType(dtype) : dtype);
  if (!is_real) return via::_fft_c2c(backend, signal, dims, normalization, is_forward(kind));
  Tensor spectrum =
      via::_fft_r2c(backend, signal, dims, normalization, /*onesided=*/takes_real(kind));
  return is_forward(kind) ? spectrum : via::conj_physical_(backend, spectrum);
}

Tensor transform_along(Backend backend, Transform kind, const Tensor& self,
                       std::optional<int64_t> n, int64_t dim, Norm norm) {
  check(n.value_or(1) > 0, "n must be positive, got ", n.value_or(1));
  return transform(backend, kind, self, n.value_or(-1), dim, norm);
}

/// Rolls by half of each size, rounded up if `round_up` is 1.
Tensor shift(Backend backend, const Tensor& self, OptionalIntArrayRef dim, int64_t round_up) {
  const DimVector dims = dim ? DimVector(*dim) : chosen_dims(self, {}, self.sizes().size());
  DimVector shifts;
  for (const int64_t d : dims) shifts.push_back(self.size(d) / 2 + self.size(d) % 2 * round_up);
  return via::roll(backend, self, shifts, dims);
}

/// The first `count` frequencies, of which those from `negative` on are less by the sampling rate.
Tensor frequencies(Backend backend, int64_t n, double d, int64_t count, int64_t negative,
                   TensorOptions options) {
  check(n >= 0, "n cannot be negative, got ", n);
  options = options.or_else(kDefaultFloat);
  check_dtype(options.dtype(), Dtypes::Floating);
  Tensor steps = via::arange(backend, count, options.dtype(kLong));
  Tensor later = via::slice(backend, steps, 0, negative);
  via::sub_(backend, later, n);
  Tensor result = via::to(backend, steps, options.dtype());
  return via::mul_(backend, result, 1 / (static_cast<double>(n) * d));
}

}  // namespace

Tensor fft_fft(Backend backend, const Tensor& self, std::optional<int64_t> n, int64_t dim,
               Norm norm) {
  return transform_along(backend, Transform::Forward, self, n, dim, norm);
}

Tensor fft_fftn(Backend backend, const Tensor& self, OptionalIntArrayRef s, OptionalIntArrayRef dim,
                Norm norm) {
  return transform(backend, Transform::Forward, self, s, dim, norm);
}

Tensor fft_ifft(Backend backend, const Tensor& self, std::optional<int64_t> n, int64_t dim,
                Norm norm) {
  return transform_along(backend, Transform::Inverse, self, n, dim, norm);
}

Tensor fft_ifftn(Backend backend, const Tensor& self, OptionalIntArrayRef s,
                 OptionalIntArrayRef dim, Norm norm) {
  return transform(backend, Transform::Inverse, self, s, dim, norm);
}

Tensor fft_rfft(Backend backend, const Tensor& self, std::optional<int64_t> n, int64_t dim,
                Norm norm) {
  return transform_along(backend, Transform::FromReal, self, n, dim, norm);
}

Tensor fft_rfftn(Backend backend, const Tensor& self, OptionalIntArrayRef s,
                 OptionalIntArrayRef dim, Norm norm) {
  return transform(backend, Transform::FromReal, self, s, dim, norm);
}

Tensor fft_irfft(Backend backend, const Tensor& self, std::optional<int64_t> n, int64_t dim,
                 Norm norm) {
  return transform_along(backend, Transform::ToReal, self, n, dim, norm);
}

Tensor fft_irfftn(Backend backend, const Tensor& self, OptionalIntArrayRef s,
                  OptionalIntArrayRef dim, Norm norm) {
  return transform(backend, Transform::ToReal, self, s, dim, norm);
}

Tensor fft_hfft(Backend backend, const Tensor& self, std::optional<int64_t> n, int64_t dim,
                Norm norm) {
  return transform_along(backend, Transform::FromHermitian, self, n, dim, norm);
}

Tensor fft_hfftn(Backend backend, const Tensor& self, OptionalIntArrayRef s,
                 OptionalIntArrayRef dim, Norm norm) {
  return transform(backend, Transform::FromHermitian, self, s, dim, norm);
}

Tensor fft_ihfft(Backend backend, const Tensor& self, std::optional<int64_t> n, int64_t dim,
                 Norm norm) {
  return transform_along(backend, Transform::ToHermitian, self, n, dim, norm);
}

Tensor fft_ihfftn(Backend backend, const Tensor& self, OptionalIntArrayRef s,
                  OptionalIntArrayRef dim, Norm norm) {
  return transform(backend, Transform::ToHermitian, self, s, dim, norm);
}

Tensor fft_fftshift(Backend backend, const Tensor& self, OptionalIntArrayRef dim) {
  return shift(backend, self, dim, 0);
}

Tensor fft_ifftshift(Backend backend, const Tensor& self, OptionalIntArrayRef dim) {
  return shift(backend, self, dim, 1);
}

Tensor fft_fftfreq(Backend backend, int64_t n, double d, TensorOptions options) {
  return frequencies(backend, n, d, n, n - n / 2, options);
}

Tensor fft_rfftfreq(Backend backend, int64_t n, double d, TensorOptions options) {
  return frequencies(backend, n, d, n / 2 + 1, n / 2 + 1, options);
}

}  // namespace at::inline mini::native

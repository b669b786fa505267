// The short-time Fourier transform, and its inverse.

#include <algorithm>

#include <aten_mini/ViaFunctions.h>
#include <aten_mini/core/geometry.h>
#include <aten_mini/native/spectral_functions.h>
#include <aten_mini/ops/spectral/spectral.h>

namespace at::inline mini::native {
namespace {

using MaybeInt = std::optional<int64_t>;

struct Framing {
  Framing(int64_t n_fft, MaybeInt hop_length, MaybeInt win_length,
          const std::optional<Tensor>& given)
      : size(n_fft),
        hop(hop_length.value_or(n_fft / 4)),
        window_size(win_length.value_or(n_fft)),
        window(given.value_or(Tensor())) {
    check(size > 0 && hop > 0, "n_fft and hop_length must be positive, got ", size, " and ", hop);
    check(window_size > 0 && window_size <= size, "win_length must be from 1 to n_fft, ", size,
          ", got ", window_size);
    check(!window.defined() || window.sizes() == window_size, "window must have shape [",
          window_size, "], got ", window.sizes());
  }

  /// The window in the middle of a frame. Without one it is ones, like `model`.
  Tensor whole_window(Backend backend, const Tensor& model) const {
    const Tensor values = window.defined() ? window
                                           : via::new_ones(backend, model, window_size,
                                                           toRealValueType(model.dtype()));
    const int64_t spare = size - window_size;
    return spare == 0 ? values
                      : via::constant_pad_nd(backend, values, {spare / 2, spare - spare / 2});
  }

  int64_t size;
  int64_t hop;
  int64_t window_size;
  Tensor window;
};

}  // namespace

Tensor stft(Backend backend, const Tensor& self, int64_t n_fft, MaybeInt hop_length,
            MaybeInt win_length, const std::optional<Tensor>& window, bool center,
            std::string_view pad_mode, bool normalized, std::optional<bool> onesided,
            std::optional<bool> return_complex, std::optional<bool> align_to_window) {
  const Framing framing(n_fft, hop_length, win_length, window);
  check(self.dim() == 1 || self.dim() == 2, "self must be a signal or a batch of them, got shape ",
        self.sizes());
  check_dtype(self.dtype(), kFloatOrDouble | Dtypes::Complex);
  const bool is_complex = self.is_complex() || framing.window.is_complex();
  check(return_complex || is_complex,
        "return_complex must be given for a real signal; True gives a complex tensor");
  check(!is_complex || onesided != true, "onesided cannot be True for a complex signal or window");
  check(!center || !align_to_window, "align_to_window can be given only with center=False");

  Tensor signal = self;
  if (center) {
    signal = via::squeeze(
        backend,
        via::pad(backend, via::unsqueeze(backend, self, 0), {n_fft / 2, n_fft / 2}, pad_mode), 0);
  }
  check(n_fft <= signal.size(-1), "n_fft must be at most the ", signal.size(-1),
        " samples of the signal, got ", n_fft);
  if (const int64_t spare = n_fft - framing.window_size; align_to_window == true) {
    signal = via::constant_pad_nd(backend, signal, {spare / 2, spare - spare / 2});
  }
  Tensor frames = via::unfold(backend, signal, -1, n_fft, framing.hop);
  if (framing.window.defined() || framing.window_size < n_fft) {
    frames = via::mul(backend, frames, framing.whole_window(backend, self));
  }
  const int64_t normalization = normalized ? kByRootOfLength : kUnscaled;
  const Tensor spectra =
      is_complex
          ? via::_fft_c2c(backend, frames, self.dim(), normalization, /*forward=*/true)
          : via::_fft_r2c(backend, frames, self.dim(), normalization, onesided.value_or(true));
  const Tensor result = via::transpose(backend, spectra, -1, -2);
  return return_complex.value_or(true) ? result : via::view_as_real(backend, result);
}

Tensor istft(Backend backend, const Tensor& self, int64_t n_fft, MaybeInt hop_length,
             MaybeInt win_length, const std::optional<Tensor>& window, bool center, bool normalized,
             std::optional<bool> onesided, MaybeInt length, bool return_complex) {
  const Framing framing(n_fft, hop_length, win_length, window);
  check(self.is_complex(), "self must be complex, as stft gives it with return_complex=True, got ",
        self.dtype());
  check(
      (self.dim() == 2 || self.dim() == 3) && self.numel() > 0,
      "self must have the dimensions (batch,) frequency and frame, none of them empty, got shape ",
      self.sizes());
  const bool is_half = onesided.value_or(self.size(-2) != n_fft);
  const int64_t bins = is_half ? n_fft / 2 + 1 : n_fft;
  check(self.size(-2) == bins, "self must have ", bins, " frequencies, got shape ", self.sizes());
  check(framing.hop <= framing.window_size, "hop_length can be at most win_length, ",
        framing.window_size, ", got ", framing.hop);
  check(return_complex ? !is_half : !framing.window.is_complex(),
        "a complex signal needs return_complex=True and both sides of the spectrum");
  check(length.value_or(1) > 0, "length must be positive, got ", length.value_or(1));

  const int64_t normalization = normalized ? kByRootOfLength : kByLength;
  const Tensor spectra = via::transpose(backend, self, -1, -2);
  const Tensor frames =
      return_complex
          ? via::_fft_c2c(backend, spectra, self.dim() - 1, normalization, /*forward=*/false)
          : via::_fft_c2r(backend, spectra, self.dim() - 1, normalization, n_fft);
  const int64_t start = center ? n_fft / 2 : 0;
  const int64_t covered = checked_add(checked_mul(framing.hop, self.size(-1) - 1), n_fft) - start;
  const int64_t kept = length ? std::min(*length, covered) : covered - start;
  const Tensor weights = framing.whole_window(backend, self);
  const Tensor squares = via::expand(
      backend,
      via::to(backend, via::mul(backend, weights, weights),
              weights.is_complex() || weights.dtype() == kDouble ? weights.dtype() : kFloat),
      {self.size(-1), n_fft});
  const Tensor signal =
      via::div(backend,
               via::_overlap_add(backend, via::mul(backend, frames, weights), framing.hop, start,
                                 kept, false),
               via::_overlap_add(backend, squares, framing.hop, start, kept, /*is_divisor=*/true));
  return length > kept ? via::constant_pad_nd(backend, signal, {0, *length - kept}) : signal;
}

}  // namespace at::inline mini::native

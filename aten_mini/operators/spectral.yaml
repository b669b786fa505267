- family: spectral

- func: _fft_c2c.out(Tensor self, SymInt[] dim, int normalization, bool forward, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  complex: True
  dispatch: {CPU: fft_c2c_cpu}
  autogen: [functional]

- func: _fft_r2c.out(Tensor self, int[] dim, int normalization, bool onesided, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  complex: True
  dispatch: {CPU: fft_r2c_cpu}
  autogen: [functional]

- func: _fft_c2r.out(Tensor self, int[] dim, int normalization, SymInt last_dim_size, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  complex: True
  dispatch: {CPU: fft_c2r_cpu}
  autogen: [functional]

- func: fft_fft(Tensor self, SymInt? n=None, int dim=-1, str? norm=None) -> Tensor
  autogen: [out]
  python_module: fft
  needs: [_fft_c2c, _fft_c2r, _fft_r2c, conj_physical, constant_pad_nd]

- func: fft_fft2.out(Tensor self, SymInt[1]? s=None, int[1] dim=[-2, -1], str? norm=None, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: fft_fftn.out
  autogen: [functional]
  python_module: fft

- func: fft_fftn(Tensor self, SymInt[1]? s=None, int[1]? dim=None, str? norm=None) -> Tensor
  autogen: [out]
  python_module: fft
  needs: [_fft_c2c, _fft_c2r, _fft_r2c, conj_physical, constant_pad_nd]

- func: fft_ifft(Tensor self, SymInt? n=None, int dim=-1, str? norm=None) -> Tensor
  autogen: [out]
  python_module: fft
  needs: [_fft_c2c, _fft_c2r, _fft_r2c, conj_physical, constant_pad_nd]

- func: fft_ifft2.out(Tensor self, SymInt[1]? s=None, int[1] dim=[-2, -1], str? norm=None, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: fft_ifftn.out
  autogen: [functional]
  python_module: fft

- func: fft_ifftn(Tensor self, SymInt[1]? s=None, int[1]? dim=None, str? norm=None) -> Tensor
  autogen: [out]
  python_module: fft
  needs: [_fft_c2c, _fft_c2r, _fft_r2c, conj_physical, constant_pad_nd]

- func: fft_rfft(Tensor self, SymInt? n=None, int dim=-1, str? norm=None) -> Tensor
  autogen: [out]
  python_module: fft
  needs: [_fft_c2c, _fft_c2r, _fft_r2c, conj_physical, constant_pad_nd]

- func: fft_rfft2.out(Tensor self, SymInt[1]? s=None, int[1] dim=[-2, -1], str? norm=None, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: fft_rfftn.out
  autogen: [functional]
  python_module: fft

- func: fft_rfftn(Tensor self, SymInt[1]? s=None, int[1]? dim=None, str? norm=None) -> Tensor
  autogen: [out]
  python_module: fft
  needs: [_fft_c2c, _fft_c2r, _fft_r2c, conj_physical, constant_pad_nd]

- func: fft_irfft(Tensor self, SymInt? n=None, int dim=-1, str? norm=None) -> Tensor
  autogen: [out]
  casts_output: True
  python_module: fft
  needs: [_fft_c2c, _fft_c2r, _fft_r2c, conj_physical, constant_pad_nd]

- func: fft_irfft2.out(Tensor self, SymInt[1]? s=None, int[1] dim=[-2, -1], str? norm=None, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: fft_irfftn.out
  autogen: [functional]
  python_module: fft

- func: fft_irfftn(Tensor self, SymInt[1]? s=None, int[1]? dim=None, str? norm=None) -> Tensor
  autogen: [out]
  casts_output: True
  python_module: fft
  needs: [_fft_c2c, _fft_c2r, _fft_r2c, conj_physical, constant_pad_nd]

- func: fft_hfft(Tensor self, SymInt? n=None, int dim=-1, str? norm=None) -> Tensor
  autogen: [out]
  casts_output: True
  python_module: fft
  needs: [_fft_c2c, _fft_c2r, _fft_r2c, conj_physical, constant_pad_nd]

- func: fft_hfft2.out(Tensor self, SymInt[1]? s=None, int[1] dim=[-2, -1], str? norm=None, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: fft_hfftn.out
  autogen: [functional]
  python_module: fft

- func: fft_hfftn(Tensor self, SymInt[1]? s=None, int[1]? dim=None, str? norm=None) -> Tensor
  autogen: [out]
  casts_output: True
  python_module: fft
  needs: [_fft_c2c, _fft_c2r, _fft_r2c, conj_physical, constant_pad_nd]

- func: fft_ihfft(Tensor self, SymInt? n=None, int dim=-1, str? norm=None) -> Tensor
  autogen: [out]
  python_module: fft
  needs: [_fft_c2c, _fft_c2r, _fft_r2c, conj_physical, constant_pad_nd]

- func: fft_ihfft2.out(Tensor self, SymInt[1]? s=None, int[1] dim=[-2, -1], str? norm=None, *, Tensor(a!) out) -> Tensor(a!)
  alias_of: fft_ihfftn.out
  autogen: [functional]
  python_module: fft

- func: fft_ihfftn(Tensor self, SymInt[1]? s=None, int[1]? dim=None, str? norm=None) -> Tensor
  autogen: [out]
  python_module: fft
  needs: [_fft_c2c, _fft_c2r, _fft_r2c, conj_physical, constant_pad_nd]

- func: fft_fftshift(Tensor self, int[1]? dim=None) -> Tensor
  python_module: fft
  needs: [roll]

- func: fft_ifftshift(Tensor self, int[1]? dim=None) -> Tensor
  python_module: fft
  needs: [roll]

- func: fft_fftfreq(int n, float d=1., *, ScalarType? dtype=None, Layout? layout=None, Device? device=None, bool? pin_memory=None) -> Tensor
  autogen: [out]
  python_module: fft
  needs: [arange, mul, sub]

- func: fft_rfftfreq(int n, float d=1., *, ScalarType? dtype=None, Layout? layout=None, Device? device=None, bool? pin_memory=None) -> Tensor
  autogen: [out]
  python_module: fft
  needs: [arange, mul, sub]

# Files have this one, after a padding of their own. In Python, frames are centred by default.
- func: stft(Tensor self, int n_fft, int? hop_length=None, int? win_length=None, Tensor? window=None, bool normalized=False, bool? onesided=None, bool? return_complex=None, bool? align_to_window=None) -> Tensor
  alias_of: stft.center
  bind: {center: False}
  variants: function, method
  python_hides: function, method
  cpp_no_default_args: [hop_length, win_length, window, normalized]

- func: stft.center(Tensor self, int n_fft, int? hop_length=None, int? win_length=None, Tensor? window=None, bool center=True, str pad_mode="reflect", bool normalized=False, bool? onesided=None, bool? return_complex=None, bool? align_to_window=None) -> Tensor
  variants: function, method
  needs: [_fft_c2c, _fft_r2c, constant_pad_nd, mul, new_ones, pad, squeeze, unfold, unsqueeze, view_as_real]

- func: istft(Tensor self, int n_fft, int? hop_length=None, int? win_length=None, Tensor? window=None, bool center=True, bool normalized=False, bool? onesided=None, int? length=None, bool return_complex=False) -> Tensor
  variants: function, method
  needs: [_fft_c2c, _fft_c2r, _overlap_add, constant_pad_nd, div, expand, mul, new_ones]

# Adds up frames that start `hop` apart, and gives `length` of the sums from `start` on. With
# `is_divisor`, a sum of about 0 is an error.
- func: _overlap_add.out(Tensor frames, int hop, int start, int length, bool is_divisor, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  complex: True
  dispatch: {CPU: overlap_add_cpu, CUDA: overlap_add_cuda}
  autogen: [functional]
  python_hides: function
  can_fail: values

#include <algorithm>
#include <cmath>

#include <aten_mini/core/make_tensor.h>
#include <aten_mini/core/parallel.h>
#include <aten_mini/cpu/spectral/fft.h>
#include <aten_mini/cpu/tile/grid.h>
#include <aten_mini/native/_fft_c2c.h>
#include <aten_mini/native/_fft_c2r.h>
#include <aten_mini/native/_fft_r2c.h>
#include <aten_mini/native/_overlap_add.h>
#include <aten_mini/ops/spectral/spectral.h>

namespace at::inline mini::native {
namespace {

using namespace detail;

double scale_of(const TensorBase& signal, IntArrayRef dims, int64_t normalization) {
  double length = 1;
  for (const int64_t dim : dims) length *= static_cast<double>(signal.size(dim));
  return 1 / (normalization == kByLength         ? length
              : normalization == kByRootOfLength ? std::sqrt(length)
                                                 : 1);
}

/// Along each of `dims`, the last first.
void transform_dims(const TensorBase& to, const TensorBase& from, IntArrayRef dims, bool is_inverse,
                    double scale) {
  for (size_t i = dims.size(); i-- > 0;) {
    transform_lines({to, i + 1 == dims.size() ? from : to, wrap_dim(dims[i], to.dim()), is_inverse,
                     i == 0 ? scale : 1});
  }
}

/// Sizes count Ts. `start` is the position of the first of `sums` in the whole signal.
template <class T>
void add_frames(T* __restrict sums, int64_t start, int64_t length, const T* __restrict frames,
                int64_t count, int64_t size, int64_t hop) {
  std::fill_n(sums, length, T(0));
  for (int64_t frame = start < size ? 0 : (start - size) / hop + 1;
       frame < count && frame * hop < start + length; ++frame) {
    const int64_t shift = frame * hop - start;
    const int64_t end = std::min(size, length - shift);
    for (int64_t i = std::max<int64_t>(-shift, 0); i < end; ++i)
      sums[shift + i] += frames[frame * size + i];
  }
}

template <class T>
void check_divisors(const T* sums, int64_t length, int64_t parts) {
  constexpr T kLeast = kLeastOverlap;
  for (int64_t i = 0; i < length; i += parts) {
    check(!(std::abs(sums[i]) < kLeast && std::abs(sums[i + parts - 1]) < kLeast),
          "the squares of the overlapping windows add up to 0 at some samples, which therefore "
          "cannot be recovered");
  }
}

}  // namespace

void fft_c2c_cpu::impl(const TensorBase& self, IntArrayRef dim, int64_t normalization, bool forward,
                       const TensorBase& out) const {
  if (out.numel() == 0 || dim.empty()) return cpu::copy(out, self);
  transform_dims(out, self, dim, !forward, scale_of(self, dim, normalization));
}

void fft_r2c_cpu::impl(const TensorBase& self, IntArrayRef dim, int64_t normalization,
                       bool /*onesided*/, const TensorBase& out) const {
  if (out.numel() > 0) transform_dims(out, self, dim, false, scale_of(self, dim, normalization));
}

void fft_c2r_cpu::impl(const TensorBase& self, IntArrayRef dim, int64_t normalization,
                       int64_t last_dim_size, const TensorBase& out) const {
  if (out.numel() == 0) return;
  const int64_t last = wrap_dim(dim.back(), out.dim());
  DimVector shape(self.sizes());
  shape[last] = last_dim_size / 2 + 1;
  const TensorBase half = make_view(self, shape, self.strides(), self.storage_offset());
  const TensorBase spectra = dim.size() == 1 ? half : scratch_tensor(shape, self.dtype());
  transform_dims(spectra, half, dim.slice(0, dim.size() - 1), true, 1);
  transform_lines({out, spectra, last, true, scale_of(out, dim, normalization)});
}

void overlap_add_cpu::impl(const TensorBase& frames, int64_t hop, int64_t start, int64_t length,
                           bool is_divisor, const TensorBase& out) const {
  if (out.numel() == 0) return;
  const TensorBase dense = dense_as(frames, frames.dtype());
  const int64_t parts = frames.is_complex() ? 2 : 1;
  const int64_t count = frames.size(-2);
  const int64_t size = parts * frames.size(-1);
  const int64_t pieces = divide_up(length, kGrainElements);
  parallel_for(0, out.numel() / length * pieces, kGrainElements / length,
               [&](int64_t begin, int64_t end) {
                 visit_real(toRealValueType(out.dtype()), [&]<class T>() {
                   for (int64_t task = begin; task < end; ++task) {
                     const int64_t signal = task / pieces;
                     const int64_t first = task % pieces * kGrainElements;
                     const int64_t piece = parts * std::min(kGrainElements, length - first);
                     T* sums = elements_of<T>(out) + parts * (signal * length + first);
                     add_frames(sums, parts * (start + first), piece,
                                elements_of<T>(dense) + signal * count * size, count, size,
                                count > 1 ? parts * hop : size);
                     if (is_divisor) check_divisors(sums, piece, parts);
                   }
                 });
               });
}

}  // namespace at::inline mini::native

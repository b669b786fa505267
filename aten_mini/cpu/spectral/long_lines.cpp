// Transforms that are made of several shorter or smoother ones, on a dense complex copy.

#include <algorithm>

#include <aten_mini/core/function_ref.h>
#include <aten_mini/core/make_tensor.h>
#include <aten_mini/core/parallel.h>
#include <aten_mini/cpu/spectral/fft.h>
#include <aten_mini/cpu/tile/grid.h>

namespace at::inline mini::detail {
namespace {

/// The first `count` positions along `dim`, which becomes the last dimension.
TensorBase lines_of(const TensorBase& tensor, int64_t dim, int64_t count) {
  DimVector sizes(tensor.sizes());
  DimVector strides(tensor.strides());
  sizes.erase(dim);
  strides.erase(dim);
  sizes.push_back(count);
  strides.push_back(tensor.stride(dim));
  return make_view(tensor, sizes, strides, tensor.storage_offset());
}

/// Calls `visit(elements, row)` for the first `count` rows of a contiguous tensor, on all threads.
template <class T>
void for_each_row(const TensorBase& rows, int64_t count,
                  FunctionRef<void(Complex<T>*, int64_t)> visit) {
  const int64_t width = rows.size(-1);
  parallel_for(0, count, kGrainElements / width, [&](int64_t begin, int64_t end) {
    for (int64_t row = begin; row < end; ++row)
      visit(elements_of<Complex<T>>(rows) + row * width, row);
  });
}

/// The largest divisor of `length` that is not above its square root.
int64_t middle_divisor(int64_t length) {
  auto divisor = static_cast<int64_t>(__builtin_sqrt(static_cast<double>(length)));
  while (length % divisor != 0) --divisor;
  return divisor;
}

/// Each line is taken as a matrix, whose columns are transformed, and then its rows.
template <class T>
TensorBase in_four_steps(const TensorBase& lines, bool is_inverse, double scale) {
  const int64_t length = lines.size(1);
  const int64_t height = middle_divisor(length);
  const int64_t width = length / height;
  const int64_t shape[] = {lines.size(0), height, width};
  const TensorBase matrices = make_view(lines, shape, {length, width, 1}, 0);
  transform_lines({matrices, matrices, 1, is_inverse});
  const Roots roots(length);
  for_each_row<T>(matrices, lines.size(0) * height, [&](Complex<T>* row, int64_t index) {
    const int64_t step = index % height;
    const double sign = is_inverse ? -1 : 1;
    for (int64_t j = 0; j < width; ++j) {
      const Complex<double> root = roots[j * step];
      row[j] = times(row[j], Complex<T>(static_cast<T>(root.re), static_cast<T>(sign * root.im)));
    }
  });
  TensorBase result = scratch_tensor(lines.sizes(), lines.dtype());
  transform_lines(
      {make_view(result, shape, {length, 1, height}, 0), matrices, 2, is_inverse, scale});
  return result;
}

/// At least `length`, and of small factors.
int64_t convenient_length(int64_t length) {
  int64_t best = INT64_MAX;
  for (int64_t candidate : {1, 3, 5, 9, 15, 25}) {
    while (candidate < length) candidate = checked_mul(candidate, 2);
    best = std::min(best, candidate);
  }
  return best;
}

/// Bluestein's algorithm: j k is (j^2 + k^2 - (k - j)^2) / 2, which makes a convolution of it.
template <class T>
void by_convolution(const TensorBase& lines, bool is_inverse, double scale) {
  const int64_t count = lines.size(0);
  const int64_t length = lines.size(1);
  const int64_t padded = convenient_length(2 * length - 1);
  const Scratch<Complex<T>> chirp(length);
  const Roots roots(2 * length);
  for (int64_t j = 0, square = 0; j < length; ++j) {
    chirp[j] = convert<Complex<T>>(is_inverse ? conjugate(roots[square]) : roots[square]);
    square += 2 * j + 1;
    if (square >= 2 * length) square -= 2 * length;
  }
  // The last row is the kernel.
  const TensorBase work = scratch_tensor({count + 1, padded}, lines.dtype());
  const Complex<T>* signals = elements_of<Complex<T>>(lines);
  for_each_row<T>(work, count + 1, [&](Complex<T>* row, int64_t index) {
    std::fill(row + length, row + padded, Complex<T>(0, 0));
    for (int64_t j = 0; j < length; ++j)
      row[j] = index < count ? times(signals[index * length + j], chirp[j]) : conjugate(chirp[j]);
    if (index == count) std::reverse_copy(row + 1, row + length, row + padded - length + 1);
  });
  transform_lines({work, work, 1, false});
  const Complex<T>* kernel = elements_of<Complex<T>>(work) + count * padded;
  for_each_row<T>(work, count, [&](Complex<T>* row, int64_t /*index*/) {
    for (int64_t j = 0; j < padded; ++j) row[j] = times(row[j], kernel[j]);
  });
  const TensorBase products = make_view(work, {count, padded}, work.strides(), 0);
  transform_lines({products, products, 1, true, scale / static_cast<double>(padded)});
  for_each_row<T>(lines, count, [&](Complex<T>* row, int64_t index) {
    const Complex<T>* sums = elements_of<Complex<T>>(work) + index * padded;
    for (int64_t j = 0; j < length; ++j) row[j] = times(sums[j], chirp[j]);
  });
}

template <class T>
void transform_copy(const LineTransform& transform) {
  const int64_t length = transform.length();
  const int64_t given = transform.to.is_complex() ? length : length / 2 + 1;
  const TensorBase from = lines_of(transform.from, transform.dim, given);
  const TensorBase to = lines_of(transform.to, transform.dim, transform.to.size(transform.dim));
  const int64_t count = from.numel() / given;
  DimVector shape(from.sizes());
  shape.back() = length;
  const DimVector strides = contiguous_strides(shape);
  TensorBase lines = scratch_tensor({count, length}, dtype_of<Complex<T>>);
  cpu::copy(make_view(lines, from.sizes(), strides, 0), from);
  if (given < length) {
    for_each_row<T>(lines, count, [&](Complex<T>* row, int64_t /*index*/) {
      for (int64_t k = given; k < length; ++k) row[k] = conjugate(row[length - k]);
    });
  }
  if (!is_smooth(length)) {
    by_convolution<T>(lines, transform.is_inverse, transform.scale);
  } else if (length > kLongestLine) {
    lines = in_four_steps<T>(lines, transform.is_inverse, transform.scale);
  } else {
    transform_lines({lines, lines, 1, transform.is_inverse, transform.scale});
  }
  if (!from.is_complex()) {
    // These are real, and a rounding error would decide the sign of their angle.
    for_each_row<T>(lines, count, [&](Complex<T>* row, int64_t /*index*/) {
      row[0].im = row[length % 2 == 0 ? length / 2 : 0].im = 0;
    });
  }
  cpu::copy(to, make_view(lines, to.sizes(), strides, 0));
}

}  // namespace

void transform_long_lines(const LineTransform& transform) {
  visit_real(toRealValueType(transform.to.dtype()),
             [&]<class T>() { transform_copy<T>(transform); });
}

}  // namespace at::inline mini::detail

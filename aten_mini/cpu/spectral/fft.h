#pragma once

#include <aten_mini/cpu/scratch.h>

namespace at::inline mini::detail {

/// In complex positions. The buffers of longer lines would not stay in the second-level cache.
inline constexpr int64_t kLongestLine = 4096;

/// A transform along one dimension. If `from` is real it is forward, and gives as many frequencies
/// as `to` has room for. If `to` is real it is inverse, and reads one side of the spectrum.
struct LineTransform {
  int64_t length() const { return (to.is_complex() ? from : to).size(dim); }

  /// It has elements, and may be `from`.
  const TensorBase& to;
  const TensorBase& from;
  int64_t dim;
  bool is_inverse;
  double scale = 1;
};

/// For any length.
void transform_lines(const LineTransform& transform);

/// For a line that is too long for the cache, has a large prime factor, or is real and odd.
void transform_long_lines(const LineTransform& transform);

/// Whether no prime factor of `length` is too large for a butterfly.
bool is_smooth(int64_t length);

/// exp(-2 pi i k / count), for k below `count`, from two short tables.
class Roots {
 public:
  explicit Roots(int64_t count);

  Complex<double> operator[](int64_t k) const {
    return times(table_[(k >> shift_) + (int64_t{1} << shift_)],
                 table_[k & ((int64_t{1} << shift_) - 1)]);
  }

 private:
  int shift_;
  /// For the low bits of k, and then for the high ones.
  Scratch<Complex<double>> table_;
};

}  // namespace at::inline mini::detail

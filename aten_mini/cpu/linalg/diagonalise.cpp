#include <algorithm>
#include <cfloat>
#include <cmath>

#include <aten_mini/cpu/linalg/diagonalise.h>
#include <aten_mini/cpu/scratch.h>

namespace at::inline mini::detail {
namespace {

/// It takes about two sweeps for each value.
constexpr int64_t kMostSweepsEach = 60;

/// The rotation that turns (x, z) into (length, 0).
struct Givens {
  AT_INLINE Givens(double x, double z) {
    const double squares = x * x + z * z;
    if (squares > 0x1p-900) [[likely]] {
      // The root and the reciprocal do not wait for each other.
      length = __builtin_sqrt(squares);
      const double reciprocal = length * (1 / squares);
      cos = x * reciprocal;
      sin = z * reciprocal;
    } else if (length = std::hypot(x, z); length >= DBL_MIN) {
      cos = x / length;
      sin = z / length;
    }
  }

  double cos = 1;
  double sin = 0;
  double length;
};

/// Collects many sweeps, so that each strip of the vectors meets them all while it is in the cache.
class Recorder {
 public:
  Recorder(int64_t size, RotationSink sink)
      : capacity_(std::min<int64_t>(size, 16) * size), rotations_(capacity_), sink_(sink) {}

  AT_INLINE void add(int64_t first, int64_t second, const Givens& turn) {
    if (count_ == capacity_) flush();
    rotations_[count_++] = {static_cast<int32_t>(first), static_cast<int32_t>(second), turn.cos,
                            turn.sin};
  }
  void flush() { sink_(rotations_.data(), std::exchange(count_, 0)); }

 private:
  int64_t capacity_;
  Scratch<Rotation<double>> rotations_;
  RotationSink sink_;
  int64_t count_ = 0;
};

/// The eigenvalue of [[a, b], [b, c]] that is nearer to c: Wilkinson's shift.
double nearer_eigenvalue(double a, double b, double c) {
  const double half = (a - c) / 2;
  const double divisor = half + std::copysign(Givens(half, b).length, half);
  return divisor == 0 ? c : c - b * (b / divisor);
}

/// Calls `sweep(first, last, largest)` on the last block that is not yet diagonal, until none is.
void deflate(const Bands& bands, FunctionRef<void(int64_t, int64_t, double)> sweep) {
  const double* d = bands.diagonal;
  double* e = bands.above;
  double largest = 0;
  for (int64_t i = 0; i < bands.size; ++i)
    largest = std::max({largest, std::abs(d[i]), i > 0 ? std::abs(e[i - 1]) : 0});
  const double floor = largest * DBL_EPSILON * DBL_EPSILON;
  int64_t sweeps = 0;
  for (int64_t last = bands.size - 1; last > 0;) {
    int64_t first = last;
    while (first > 0 && std::abs(e[first - 1]) >
                            floor + bands.tolerance * (std::abs(d[first - 1]) + std::abs(d[first])))
      --first;
    if (first > 0) e[first - 1] = 0;
    if (first == last) {
      --last;
      continue;
    }
    check<LinAlgError>(++sweeps <= kMostSweepsEach * bands.size, "the iteration did not converge");
    sweep(first, last, largest);
  }
}

/// A zero on the diagonal of a bidiagonal block would stop a sweep. It splits the block instead,
/// once the rest of its row, or else of its column, is rotated away.
void split_at_zero(const Bands& bands, int64_t first, int64_t zero, int64_t last, Recorder& left,
                   Recorder& right) {
  double* d = bands.diagonal;
  double* e = bands.above;
  d[zero] = 0;
  const bool is_row = zero < last;
  const int64_t step = is_row ? 1 : -1;
  const int64_t end = is_row ? last : first;
  double bulge = std::exchange(e[is_row ? zero : zero - 1], 0);
  for (int64_t j = zero + step;; j += step) {
    const Givens turn(d[j], bulge);
    d[j] = turn.length;
    (is_row ? left : right).add(j, zero, turn);
    if (j == end) return;
    double& next = e[is_row ? j : j - 1];
    bulge = -turn.sin * next;
    next *= turn.cos;
  }
}

}  // namespace

void diagonalise_symmetric(const Bands& bands, RotationSink vectors) {
  Recorder recorder(bands.size, vectors);
  deflate(bands,
          [d = bands.diagonal, e = bands.above, &recorder](int64_t first, int64_t last, double) {
            double here = d[first];
            double beside = e[first];
            double x = here - nearer_eigenvalue(d[last - 1], e[last - 1], d[last]);
            double bulge = beside;
            for (int64_t k = first; k < last; ++k) {
              const Givens turn(x, bulge);
              recorder.add(k, k + 1, turn);
              if (k > first) e[k - 1] = turn.length;
              const double mixed = turn.sin * (d[k + 1] - here) + turn.cos * (2 * beside);
              d[k] = here + turn.sin * mixed;
              here = d[k + 1] - turn.sin * mixed;
              x = turn.cos * mixed - beside;
              const double next = k + 1 < last ? e[k + 1] : 0;
              bulge = turn.sin * next;
              beside = turn.cos * next;
            }
            d[last] = here;
            e[last - 1] = x;
          });
  recorder.flush();
}

void diagonalise_bidiagonal(const Bands& bands, RotationSink left, RotationSink right) {
  Recorder lefts(bands.size, left);
  Recorder rights(bands.size, right);
  deflate(bands,
          [&, d = bands.diagonal, e = bands.above](int64_t first, int64_t last, double largest) {
            for (int64_t k = last; k >= first; --k) {
              if (std::abs(d[k]) <= DBL_EPSILON * largest)
                return split_at_zero(bands, first, k, last, lefts, rights);
            }
            // The shift is that for B^T B.
            const double before = last - 1 > first ? e[last - 2] : 0;
            const double shift = nearer_eigenvalue(d[last - 1] * d[last - 1] + before * before,
                                                   d[last - 1] * e[last - 1],
                                                   d[last] * d[last] + e[last - 1] * e[last - 1]);
            double here = d[first];
            double beside = e[first];
            double x = here * here - shift;
            double bulge = here * beside;
            for (int64_t k = first; k < last; ++k) {
              const Givens columns(x, bulge);
              rights.add(k, k + 1, columns);
              if (k > first) e[k - 1] = columns.length;
              const Givens rows(columns.cos * here + columns.sin * beside, columns.sin * d[k + 1]);
              lefts.add(k, k + 1, rows);
              d[k] = rows.length;
              const double upper = columns.cos * beside - columns.sin * here;
              const double lower = columns.cos * d[k + 1];
              x = rows.cos * upper + rows.sin * lower;
              here = rows.cos * lower - rows.sin * upper;
              const double next = k + 1 < last ? e[k + 1] : 0;
              bulge = rows.sin * next;
              beside = rows.cos * next;
            }
            d[last] = here;
            e[last - 1] = x;
          });
  lefts.flush();
  rights.flush();
}

}  // namespace at::inline mini::detail

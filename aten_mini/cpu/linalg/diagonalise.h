#pragma once

#include <aten_mini/core/function_ref.h>
#include <aten_mini/cpu/linalg/column_loops.h>

// The implicit QR algorithm, on a matrix that is nearly diagonal already. It costs little beside
// the rotation of the vectors, and so is always in double.

namespace at::inline mini::detail {

/// Takes the rotations of one matrix of vectors, some at a time.
using RotationSink = FunctionRef<void(const Rotation<double>* rotations, int64_t count)>;

struct Bands {
  int64_t size;
  double* diagonal;
  /// The `size` - 1 elements above it.
  double* above;
  /// An element that is this much smaller than its neighbours counts as 0.
  double tolerance;
};

/// Leaves the eigenvalues of a symmetric tridiagonal matrix on its diagonal, in any order.
void diagonalise_symmetric(const Bands& bands, RotationSink vectors);

/// The same for the singular values of an upper bidiagonal one, with any signs.
void diagonalise_bidiagonal(const Bands& bands, RotationSink left, RotationSink right);

}  // namespace at::inline mini::detail

#pragma once

#include <aten_mini/core/device.h>
#include <aten_mini/core/scalar_type.h>

// cuBLAS, which is opened at the first product. So a CUDA build neither links nor needs it.

namespace at::inline mini::detail::gpu {

/// Matrices whose columns are dense, or with `is_transposed` their rows. Strides count elements.
struct BlasMatrices {
  void* data;
  ScalarType dtype;
  bool is_transposed;
  int64_t leading_stride;
  int64_t batch_stride;
};

struct BlasProduct {
  int64_t batch;
  int64_t rows;
  int64_t columns;
  int64_t depth;
  double alpha;
  /// With 0, `out` is not read.
  double beta;
  BlasMatrices left;
  BlasMatrices right;
  /// Not transposed.
  BlasMatrices out;
};

/// Each size and leading stride must be from 1 to this.
inline constexpr int64_t kLargestForBlas = INT32_MAX;

bool has_cublas();

/// Queues out = alpha * left * right + beta * out on the current stream of `device`, which must be
/// current. Sums are in float32 at least. Without cuBLAS, it raises with the remedy.
void multiply_by_cublas(const BlasProduct& product, Device device);

}  // namespace at::inline mini::detail::gpu

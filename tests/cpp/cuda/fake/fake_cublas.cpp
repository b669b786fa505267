// A cuBLAS on the fake runtime, which refuses what the real one's manual forbids. It is also strict
// about what the backend promises: a workspace for each stream, and sums that are never narrow.

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <vector>

#include <aten_mini/core/scalar.h>

#include "fake_runtime.h"

namespace {

enum Status : uint8_t {
  kSuccess = 0,
  kNotInitialised = 1,
  kInvalidValue = 7,
  kExecutionFailed = 13,
  kNotSupported = 15
};

struct Handle {
  int device = fake_cuda::current_device();
  int math_mode = 0;
  void* stream = nullptr;
  char* workspace = nullptr;
  size_t workspace_bytes = 0;
};

at::ScalarType dtype_of(int code) {
  return code == 0    ? at::kFloat
         : code == 1  ? at::kDouble
         : code == 2  ? at::kHalf
         : code == 14 ? at::kBFloat16
                      : at::kBool;
}

/// Column by column.
struct Matrices {
  char* at(int64_t batch, int64_t row, int64_t column) const {
    if (is_transposed) std::swap(row, column);
    const auto size = static_cast<int64_t>(elementSize(dtype));
    return static_cast<char*>(const_cast<void*>(data)) +
           (batch * stride + row + column * leading) * size;
  }

  double get(int64_t batch, int64_t row, int64_t column) const {
    return at::Scalar::load(at(batch, row, column), dtype).toDouble();
  }

  bool is_aligned() const { return reinterpret_cast<uintptr_t>(data) % elementSize(dtype) == 0; }

  const void* data;
  at::ScalarType dtype;
  bool is_transposed;
  int64_t leading;
  int64_t stride;
};

double as_tf32(double value) {
  const auto bits = __builtin_bit_cast(uint32_t, static_cast<float>(value));
  return __builtin_bit_cast(float, bits & ~0x1fffU);
}

bool has_types_for(int compute, at::ScalarType a, at::ScalarType b, at::ScalarType c) {
  if (a != b) return false;
  if (compute == 70) return a == at::kDouble && c == a;
  if (compute == 77) return a == at::kFloat && c == a;
  return compute == 68 && (a == at::kFloat || isReducedFloatingType(a)) &&
         (c == a || c == at::kFloat);
}

/// Whether no two results of a batch share memory.
bool are_apart(const Matrices& c, int64_t rows, int64_t columns, int64_t count) {
  if (count <= 1 || c.stride >= (columns - 1) * c.leading + rows) return true;
  return c.stride >= rows && (count - 1) * c.stride + rows <= c.leading;
}

}  // namespace

extern "C" {

AT_API int cublasCreate_v2(Handle** handle) {
  if (fake_cuda::is_any_stream_recorded()) return kNotInitialised;
  *handle = new Handle;
  return kSuccess;
}

AT_API int cublasSetMathMode(Handle* handle, int mode) {
  handle->math_mode = mode;
  return kSuccess;
}

AT_API int cublasSetStream_v2(Handle* handle, void* stream) {
  handle->stream = stream;
  handle->workspace = nullptr;
  return kSuccess;
}

AT_API int cublasSetWorkspace_v2(Handle* handle, void* workspace, size_t nbytes) {
  if (reinterpret_cast<uintptr_t>(workspace) % 256 != 0) return kInvalidValue;
  handle->workspace = static_cast<char*>(workspace);
  handle->workspace_bytes = nbytes;
  return kSuccess;
}

AT_API int cublasGemmStridedBatchedEx(const Handle* handle, int transposes_a, int transposes_b,
                                      int m, int n, int k, const void* alpha, const void* a_data,
                                      int a_type, int lda, int64_t a_stride, const void* b_data,
                                      int b_type, int ldb, int64_t b_stride, const void* beta,
                                      void* c_data, int c_type, int ldc, int64_t c_stride,
                                      int count, int compute, int algorithm) {
  if (handle == nullptr || handle->device != fake_cuda::current_device()) return kNotInitialised;
  const Matrices a = {a_data, dtype_of(a_type), transposes_a == 1, lda, a_stride};
  const Matrices b = {b_data, dtype_of(b_type), transposes_b == 1, ldb, b_stride};
  const Matrices c = {c_data, dtype_of(c_type), false, ldc, c_stride};
  if (std::min({m, n, k, count, transposes_a, transposes_b}) < 0 ||
      std::max(transposes_a, transposes_b) > 1 || lda < std::max(1, a.is_transposed ? k : m) ||
      ldb < std::max(1, b.is_transposed ? n : k) || ldc < std::max(1, m) || alpha == nullptr ||
      beta == nullptr || !a.is_aligned() || !b.is_aligned() || !c.is_aligned() ||
      !are_apart(c, m, n, count)) {
    return kInvalidValue;
  }
  if (!has_types_for(compute, a.dtype, b.dtype, c.dtype) || algorithm != -1 ||
      handle->math_mode != 16 || handle->workspace == nullptr) {
    return kNotSupported;
  }
  const at::ScalarType scale_type = compute == 70 ? at::kDouble : at::kFloat;
  const double scale = at::Scalar::load(alpha, scale_type).toDouble();
  const double kept = at::Scalar::load(beta, scale_type).toDouble();
  const auto work = [=, used = *handle] {
    // Whoever else has this memory will notice.
    std::memset(used.workspace, 0x7b, std::min<size_t>(used.workspace_bytes, 1 << 16));
    used.workspace[used.workspace_bytes - 1] = 0x7b;
    const auto factor = [&](double value) { return compute == 77 ? as_tf32(value) : value; };
    std::vector<double> left(size_t{1} * m * k);
    std::vector<double> right(k);
    for (int64_t batch = 0; batch < count; ++batch) {
      for (int64_t i = 0; i < int64_t{m} * k; ++i) left[i] = factor(a.get(batch, i / k, i % k));
      for (int64_t column = 0; column < n; ++column) {
        for (int64_t i = 0; i < k; ++i) right[i] = factor(b.get(batch, i, column));
        for (int64_t row = 0; row < m; ++row) {
          double sum = 0;
          for (int64_t i = 0; i < k; ++i) sum += left[row * k + i] * right[i];
          sum = scale * sum + (kept != 0 ? kept * c.get(batch, row, column) : 0);
          at::Scalar(sum).store(c.at(batch, row, column), c.dtype);
        }
      }
    }
  };
  return fake_cuda::launch(handle->stream, work) == 0 ? kSuccess : kExecutionFailed;
}

AT_API int cublasGemmEx(const Handle* handle, int transposes_a, int transposes_b, int m, int n,
                        int k, const void* alpha, const void* a, int a_type, int lda, const void* b,
                        int b_type, int ldb, const void* beta, void* c, int c_type, int ldc,
                        int compute, int algorithm) {
  return cublasGemmStridedBatchedEx(handle, transposes_a, transposes_b, m, n, k, alpha, a, a_type,
                                    lda, 0, b, b_type, ldb, 0, beta, c, c_type, ldc, 0, 1, compute,
                                    algorithm);
}

}  // extern "C"

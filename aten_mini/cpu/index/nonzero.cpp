#include <aten_mini/core/long_work.h>
#include <aten_mini/core/make_tensor.h>
#include <aten_mini/cpu/scratch.h>
#include <aten_mini/native/index_functions.h>

namespace at::inline mini::native {

Tensor nonzero_cpu(const Tensor& self) {
  const TensorBase mask = detail::dense_as(self, kBool);
  const uint8_t* flags = detail::elements_of<uint8_t>(mask);
  const int64_t numel = mask.numel();
  const detail::LongWorkScope long_work(numel);
  int64_t count = 0;
  for (int64_t i = 0; i < numel; ++i) count += flags[i] != 0 ? 1 : 0;

  // Each coordinate is a dense column, as in PyTorch.
  const int64_t rank = self.dim();
  Tensor result(detail::allocate_strided({count, rank}, {1, count}, kLong, kCPU));
  if (rank == 0) return result;
  int64_t* columns = detail::elements_of<int64_t>(result);
  const int64_t width = self.size(-1);
  DimVector row(static_cast<size_t>(rank));
  for (int64_t start = 0, found = 0; start < numel && found < count; start += width) {
    const int64_t first = found;
    // Writing every candidate and keeping some spares a branch that no predictor gets right.
    for (int64_t x = 0; x < width && found < count; ++x) {
      columns[(rank - 1) * count + found] = x;
      found += flags[start + x] != 0 ? 1 : 0;
    }
    for (int64_t d = 0; d < rank - 1; ++d) {
      for (int64_t i = first; i < found; ++i) columns[d * count + i] = row[d];
    }
    for (int64_t d = rank - 2; d >= 0; --d) {
      if (++row[d] < self.size(d)) break;
      row[d] = 0;
    }
  }
  return result;
}

}  // namespace at::inline mini::native

// The operators whose result has a place for each true element. They wait for the count.

#include <aten_mini/core/geometry.h>
#include <aten_mini/cuda/device_guard.h>
#include <aten_mini/cuda/index/compaction.h>
#include <aten_mini/cuda/index/places.h>
#include <aten_mini/cuda/temporaries.h>
#include <aten_mini/native/index_functions.h>
#include <aten_mini/native/memory_functions.h>
#include <aten_mini/ops/index/index.h>

namespace at::inline mini {

using namespace detail::gpu;

int64_t detail::gpu::read_last(const TensorBase& sums) {
  if (sums.numel() == 0) return 0;
  return native::local_scalar_cuda(Tensor(stretch_of(sums, sums.numel() - 1, 1))).cast<int64_t>();
}

Tensor native::nonzero_cuda(const Tensor& self) {
  check_dtype(self.dtype(), Dtypes::All);
  const cuda::DeviceGuard guard(self.device());
  const TensorBase sums = number_true(self, self.sizes());
  const int64_t count = read_last(sums);
  // Each coordinate is a dense column, as on the CPU.
  Tensor result(detail::allocate_strided({count, self.dim()}, {1, count}, kLong, self.device()));
  write_coordinates(sums, self.sizes(), 0, result);
  return result;
}

Tensor native::masked_select_cuda(const Tensor& self, const Tensor& mask) {
  const DimVector shape = shape_to_select_from(self, mask);
  check_dtype(self.dtype(), Dtypes::All);
  const cuda::DeviceGuard guard(self.device());
  const TensorBase sums = number_true(mask, shape);
  const int64_t count = read_last(sums);
  const TensorBase line = as_rows(broadcast_view(self, shape), ~uint64_t{0});
  Tensor result(detail::allocate_contiguous(count, self.dtype(), self.device()));
  read_places(places_of_slices(line, 0, true_positions(sums, count)), result);
  return result;
}

}  // namespace at::inline mini

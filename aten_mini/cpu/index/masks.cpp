// The operators that go through the true elements of a mask in row-major order. Each loop writes
// every candidate and keeps some, which spares a branch that no predictor gets right.

#include <algorithm>

#include <aten_mini/core/long_work.h>
#include <aten_mini/core/make_tensor.h>
#include <aten_mini/cpu/scratch.h>
#include <aten_mini/native/index_functions.h>
#include <aten_mini/native/masked_scatter.h>
#include <aten_mini/native/nonzero_static.h>
#include <aten_mini/ops/index/index.h>

namespace at::inline mini::native {
namespace {

using namespace detail;

/// `tensor` broadcast to `shape`, as dense elements of `dtype`.
TensorBase spread(const TensorBase& tensor, IntArrayRef shape, ScalarType dtype) {
  if (tensor.sizes() == shape) return dense_as(tensor, dtype);
  TensorBase copy = scratch_tensor(shape, dtype);
  cpu::copy(copy, tensor);
  return copy;
}

int64_t count_true(const TensorBase& mask) {
  constexpr int64_t kMostForAByte = 240;
  const uint8_t* flags = elements_of<uint8_t>(mask);
  int64_t count = 0;
  for (int64_t first = 0, numel = mask.numel(); first < numel; first += kMostForAByte) {
    uint8_t part = 0;
    for (int64_t i = first; i < std::min(numel, first + kMostForAByte); ++i)
      part += flags[i] != 0 ? 1 : 0;
    count += part;
  }
  return count;
}

/// Writes the coordinates of the first `count` true elements, and returns how many there were.
/// Those of one element are `dim_step` apart, and those along one dimension `step`.
int64_t write_positions(const TensorBase& mask, int64_t count, int64_t* positions, int64_t step,
                        int64_t dim_step) {
  const uint8_t* flags = elements_of<uint8_t>(mask);
  const int64_t rank = mask.dim();
  const int64_t width = mask.size(-1);
  int64_t* last = positions + (rank - 1) * dim_step;
  DimVector row(static_cast<size_t>(rank));
  int64_t found = 0;
  for (int64_t start = 0; start < mask.numel() && found < count; start += width) {
    const int64_t first = found;
    for (int64_t x = 0; x < width && found < count; ++x) {
      last[found * step] = x;
      found += flags[start + x] != 0 ? 1 : 0;
    }
    for (int64_t d = 0; d < rank - 1; ++d) {
      const int64_t coordinate = row[d];
      for (int64_t i = first; i < found; ++i) positions[d * dim_step + i * step] = coordinate;
    }
    for (int64_t d = rank - 2; d >= 0; --d) {
      if (++row[d] < mask.size(d)) break;
      row[d] = 0;
    }
  }
  return found;
}

}  // namespace

Tensor nonzero_cpu(const Tensor& self) {
  const TensorBase mask = dense_as(self, kBool);
  const LongWorkScope long_work(mask.numel());
  const int64_t count = count_true(mask);
  // Each coordinate is a dense column, as in PyTorch.
  Tensor result(allocate_strided({count, self.dim()}, {1, count}, kLong, kCPU));
  if (self.dim() > 0) write_positions(mask, count, elements_of<int64_t>(result), 1, count);
  return result;
}

void nonzero_static_cpu::impl(const TensorBase& self, int64_t size, int64_t fill_value,
                              const TensorBase& out) const {
  if (out.numel() == 0) return;
  const TensorBase mask = dense_as(self, kBool);
  const LongWorkScope long_work(mask.numel());
  int64_t* positions = elements_of<int64_t>(out);
  const int64_t found = write_positions(mask, size, positions, self.dim(), 1);
  std::fill(positions + found * self.dim(), positions + out.numel(), fill_value);
}

Tensor masked_select_cpu(const Tensor& self, const Tensor& mask) {
  const DimVector shape = shape_to_select_from(self, mask);
  const TensorBase dense = spread(self, shape, self.dtype());
  const TensorBase chosen = spread(mask, shape, kBool);
  const LongWorkScope long_work(dense.numel());
  Tensor result(allocate_contiguous(count_true(chosen), self.dtype(), kCPU));
  visit_any_bits(self.element_size(), [&]<class T>() {
    const uint8_t* flags = elements_of<uint8_t>(chosen);
    const T* from = elements_of<T>(dense);
    T* to = elements_of<T>(result);
    const int64_t count = result.numel();
    for (int64_t i = 0, found = 0, numel = dense.numel(); i < numel && found < count; ++i) {
      to[found] = from[i];
      found += flags[i] != 0 ? 1 : 0;
    }
  });
  return result;
}

void masked_scatter_cpu::impl(const TensorBase& self, const TensorBase& mask,
                              const TensorBase& source, const TensorBase& out) const {
  const TensorBase chosen = spread(mask, out.sizes(), kBool);
  const LongWorkScope long_work(out.numel());
  const int64_t count = count_true(chosen);
  check(count <= source.numel(), "the ", count, " true elements of mask are out of range for the ",
        source.numel(), " of source");
  const TensorBase dense = dense_as(source, source.dtype());
  if (!out.is_same(self)) cpu::copy(out, self);
  visit_bits(out.element_size(), [&]<class T>() {
    const uint8_t* flags = elements_of<uint8_t>(chosen);
    const T* from = elements_of<T>(dense);
    T* to = elements_of<T>(out);
    for (int64_t i = 0, used = 0, numel = out.numel(); i < numel && used < count; ++i) {
      const int64_t takes = flags[i] != 0 ? 1 : 0;
      const T* options[] = {to + i, from + used};
      to[i] = *options[takes];
      used += takes;
    }
  });
}

}  // namespace at::inline mini::native

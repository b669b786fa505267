#include <aten_mini/cuda/index/compaction.h>
#include <aten_mini/cuda/kernel.h>
#include <aten_mini/cuda/lines.h>
#include <aten_mini/cuda/order/keys.h>
#include <aten_mini/cuda/scan/totals.h>
#include <aten_mini/cuda/temporaries.h>
#include <aten_mini/native/_repeated_positions.h>
#include <aten_mini/native/masked_scatter.h>
#include <aten_mini/native/nonzero_static.h>

namespace at::inline mini {
namespace detail::gpu {
namespace {

struct Sums {
  explicit Sums(const TensorBase& tensor) : data(data_of<int64_t>(tensor)), count(tensor.numel()) {}

  /// The place of the first sum above n, or `count`.
  AT_HOST_DEVICE int64_t find(int64_t n) const {
    return count_while(count, [&](int64_t i) { return data[i] <= n; });
  }
  AT_HOST_DEVICE int64_t before(int64_t i) const { return i > 0 ? data[i - 1] : 0; }

  const int64_t* data;
  int64_t count;
};

struct Coordinates {
  AT_HOST_DEVICE void operator()(int64_t n, const Thread& /*thread*/) const {
    int64_t position = sums.find(n);
    const bool exists = position < sums.count;
    for (int64_t d = rank - 1; d >= 0; --d) {
      const int64_t outer = exists ? position / sizes[d] : 0;
      out[n * row_stride + d * column_stride] = exists ? position - outer * sizes[d] : filler;
      position = outer;
    }
  }

  Sums sums;
  int64_t* out;
  int64_t row_stride;
  int64_t column_stride;
  int64_t filler;
  int64_t rank;
  int64_t sizes[kMaxDims];
};

struct MaskedScatter {
  AT_HOST_DEVICE void operator()(int64_t i, const Thread& thread) const {
    const int64_t n = sums.before(i);
    if (sums.data[i] == n) return;
    if (n >= available) return thread.report(kBadIndex);
    move_bits(out + i * size, source + n * size, size);
  }

  Sums sums;
  const char* source;
  int64_t available;
  char* out;
  int64_t size;
};

/// Thread i checks the ith count, and writes the ith position.
struct RepeatedPositions {
  AT_HOST_DEVICE void operator()(int64_t i, const Thread& thread) const {
    if (i < sums.count && (repeats[i] < 0 || repeats[i] > length)) thread.report(kBadIndex);
    if (i == 0 && sums.before(sums.count) != length) thread.report(kBadIndex);
    if (i < length) write_bits(out + i * size, sums.find(i), size);
  }

  Sums sums;
  Keys repeats;
  int64_t length;
  char* out;
  int64_t size;
};

}  // namespace

TensorBase number_true(const TensorBase& mask, IntArrayRef shape) {
  return running_sums(contiguous_on(mask.device(), broadcast_view(mask, shape), kBool));
}

void write_coordinates(const TensorBase& sums, IntArrayRef shape, int64_t filler,
                       const TensorBase& out) {
  if (out.numel() == 0) return;
  Coordinates work = {
      Sums(sums), data_of<int64_t>(out), out.stride(0), out.stride(1), filler, out.size(1), {}};
  for (size_t d = 0; d < shape.size(); ++d) work.sizes[d] = shape[d];
  launch_each(work, out.size(0), out.device());
}

TensorBase true_positions(const TensorBase& sums, int64_t count) {
  const TensorBase column = allocate_contiguous({count, 1}, kLong, sums.device());
  write_coordinates(sums, sums.sizes(), sums.numel(), column);
  return stretch_of(column, 0, count);
}

}  // namespace detail::gpu

void native::nonzero_static_cuda::impl(const TensorBase& self, int64_t /*size*/, int64_t fill_value,
                                       const TensorBase& out) const {
  using namespace detail::gpu;
  write_coordinates(number_true(self, self.sizes()), self.sizes(), fill_value, out);
}

void native::masked_scatter_cuda::impl(const TensorBase& self, const TensorBase& mask,
                                       const TensorBase& source, const TensorBase& out) const {
  using namespace detail::gpu;
  const TensorBase sums = number_true(mask, out.sizes());
  const TensorBase dense = contiguous_on(out.device(), source, source.dtype());
  overwrite(out, self);
  launch_each(MaskedScatter{Sums(sums), dense.raw_data(), dense.numel(), out.raw_data(),
                            out.element_size()},
              out.numel(), out.device());
}

void native::repeated_positions_cuda::impl(const TensorBase& repeats, int64_t size,
                                           const TensorBase& out) const {
  using namespace detail::gpu;
  const TensorBase dense = contiguous_on(out.device(), repeats, repeats.dtype());
  const TensorBase sums = running_sums(dense);
  launch_each(RepeatedPositions{Sums(sums), Keys(dense), size, out.raw_data(), out.element_size()},
              formula::maximum(size, dense.numel()), out.device());
}

}  // namespace at::inline mini

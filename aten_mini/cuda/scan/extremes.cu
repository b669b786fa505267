// The largest and smallest elements with their positions, of whole lines and so far.

#include <aten_mini/cuda/order/keys.h>
#include <aten_mini/cuda/scan/candidate.h>
#include <aten_mini/cuda/scan/reduce_lines.h>
#include <aten_mini/cuda/scan/scan_lines.h>
#include <aten_mini/cuda/scan/totals.h>
#include <aten_mini/native/argmax.h>
#include <aten_mini/native/argmin.h>
#include <aten_mini/native/cummax.h>
#include <aten_mini/native/cummin.h>
#include <aten_mini/native/max.h>
#include <aten_mini/native/min.h>
#include <aten_mini/ops/reduction/reduce.h>

namespace at::inline mini {
namespace detail::gpu {
namespace {

/// Of equal extremes, a running result takes the last, and that of a whole line the first.
template <bool IsRunning>
struct Extreme : BestCandidate<IsRunning> {
  AT_HOST_DEVICE Candidate read(const Spot<3>& spot, const Thread& /*thread*/) const {
    const int64_t key = keys.at(spot.offset(0));
    return {largest || keys.is_nan(key) ? key : ~key, spot.k};
  }
  AT_HOST_DEVICE void write(const Spot<3>& spot, Candidate best) const {
    if (values != nullptr) keys.move_to(values + spot.offset(1), spot.offset(0, best.index));
    if (indices != nullptr) gpu::write(indices + spot.offset(2), best.index);
  }

  Keys keys;
  bool largest;
  char* values;
  char* indices;
};

void find_running_extremes(bool largest, const TensorBase& self, int64_t dim,
                           const TensorBase& values, const TensorBase& indices) {
  scan_lines(Extreme<true>{{}, Keys(self), largest, values.raw_data(), indices.raw_data()},
             Lines<3>({&self, &values, &indices}, wrap_dim(dim, self.dim())), self.device());
}

}  // namespace

void find_extremes(bool largest, const TensorBase& self, uint64_t dims, const TensorBase& values,
                   const TensorBase& indices) {
  const auto data = [](const TensorBase& out) { return out.defined() ? out.raw_data() : nullptr; };
  const TensorBase rows = as_rows(self, dims);
  const TensorBase results[] = {per_row(values, self, dims), per_row(indices, self, dims)};
  reduce_lines(Extreme<false>{{}, Keys(rows), largest, data(values), data(indices)},
               Lines<3>({&rows, &results[0], &results[1]}, rows.dim() - 1), self.device());
}

}  // namespace detail::gpu

namespace native {

void argmax_cuda::impl(const TensorBase& self, std::optional<int64_t> dim, bool /*keepdim*/,
                       const TensorBase& out) const {
  detail::gpu::find_extremes(true, self, reduced_dims(self, dim), {}, out);
}

void argmin_cuda::impl(const TensorBase& self, std::optional<int64_t> dim, bool /*keepdim*/,
                       const TensorBase& out) const {
  detail::gpu::find_extremes(false, self, reduced_dims(self, dim), {}, out);
}

void max_cuda::impl(const TensorBase& self, int64_t dim, bool /*keepdim*/, const TensorBase& max,
                    const TensorBase& max_values) const {
  detail::gpu::find_extremes(true, self, one_dim(self, dim), max, max_values);
}

void min_cuda::impl(const TensorBase& self, int64_t dim, bool /*keepdim*/, const TensorBase& min,
                    const TensorBase& min_indices) const {
  detail::gpu::find_extremes(false, self, one_dim(self, dim), min, min_indices);
}

void cummax_cuda::impl(const TensorBase& self, int64_t dim, const TensorBase& values,
                       const TensorBase& indices) const {
  detail::gpu::find_running_extremes(true, self, dim, values, indices);
}

void cummin_cuda::impl(const TensorBase& self, int64_t dim, const TensorBase& values,
                       const TensorBase& indices) const {
  detail::gpu::find_running_extremes(false, self, dim, values, indices);
}

}  // namespace native
}  // namespace at::inline mini

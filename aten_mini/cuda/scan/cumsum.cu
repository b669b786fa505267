// Running sums and products. As on the CPU, floats are totalled in double, and integers wrap.

#include <aten_mini/core/geometry.h>
#include <aten_mini/cuda/scan/scan_lines.h>
#include <aten_mini/cuda/scan/totals.h>
#include <aten_mini/native/cumprod.h>
#include <aten_mini/native/cumsum.h>

namespace at::inline mini {
namespace detail::gpu {
namespace {

template <class T>
struct RunningTotal {
  using Total = std::conditional_t<std::is_integral_v<T>, uint64_t, T>;

  AT_HOST_DEVICE Total none() const { return multiplies ? 1 : 0; }
  AT_HOST_DEVICE Total join(Total a, Total b) const { return multiplies ? a * b : a + b; }
  AT_HOST_DEVICE Total read(const Spot<2>& spot, const Thread& /*thread*/) const {
    return static_cast<Total>(load<T>(self, spot.offset(0)));
  }
  AT_HOST_DEVICE void write(const Spot<2>& spot, Total total) const {
    store(out, spot.offset(1), static_cast<T>(total));
  }

  Operand self;
  Operand out;
  bool multiplies;
};

template <class T>
void scan_as(bool multiplies, const TensorBase& self, int64_t dim, const TensorBase& out) {
  scan_lines(RunningTotal<T>{numbers_of<T>(self), numbers_of<T>(out), multiplies},
             Lines<2>({&self, &out}, wrap_dim(dim, self.dim())), out.device());
}

void write_totals(bool multiplies, const TensorBase& self, int64_t dim, const TensorBase& out) {
  // Each element is first rounded to the result's dtype. Among integers that changes no total.
  const bool rounds =
      self.dtype() != out.dtype() && (self.is_floating_point() || out.is_floating_point());
  if (rounds) overwrite(out, self);
  (out.is_floating_point() ? scan_as<double> : scan_as<int64_t>)(multiplies, rounds ? out : self,
                                                                 dim, out);
}

}  // namespace

TensorBase running_sums(const TensorBase& dense) {
  TensorBase sums = allocate_contiguous(dense.numel(), kLong, dense.device());
  write_totals(false, stretch_of(dense, 0, dense.numel()), 0, sums);
  return sums;
}

}  // namespace detail::gpu

void native::cumsum_cuda::impl(const TensorBase& self, int64_t dim,
                               std::optional<ScalarType> /*dtype*/, const TensorBase& out) const {
  detail::gpu::write_totals(false, self, dim, out);
}

void native::cumprod_cuda::impl(const TensorBase& self, int64_t dim,
                                std::optional<ScalarType> /*dtype*/, const TensorBase& out) const {
  detail::gpu::write_totals(true, self, dim, out);
}

}  // namespace at::inline mini

// The logarithm of a sum of exponentials, of whole lines and so far.

#include <aten_mini/cuda/scan/reduce_lines.h>
#include <aten_mini/cuda/scan/scan_lines.h>
#include <aten_mini/native/logcumsumexp.h>
#include <aten_mini/native/logsumexp.h>
#include <aten_mini/ops/reduction/reduce.h>

namespace at::inline mini::native {
namespace {

using namespace detail::gpu;

struct LogSum {
  /// The sum is (1 + others) * exp(largest), so nothing overflows, and 1 swallows no small term.
  struct Total {
    double largest;
    double others;
  };

  AT_HOST_DEVICE Total none() const { return {-__builtin_huge_val(), -1}; }
  AT_HOST_DEVICE Total join(Total a, Total b) const {
    const Total high = b.largest > a.largest ? b : a;
    const Total low = b.largest > a.largest ? a : b;
    if (low.others < 0) return high;
    if (high.others < 0) return low;
    const double ratio = low.largest == high.largest ? 1 : std::exp(low.largest - high.largest);
    return {high.largest, high.others + (low.others + 1) * ratio};
  }
  AT_HOST_DEVICE Total read(const Spot<2>& spot, const Thread& /*thread*/) const {
    return {load<double>(self, spot.offset(0)), 0};
  }
  AT_HOST_DEVICE void write(const Spot<2>& spot, Total total) const {
    store(out, spot.offset(1), total.largest + std::log1p(total.others));
  }

  Operand self;
  Operand out;
};

}  // namespace

void logsumexp_cuda::impl(const TensorBase& self, IntArrayRef dim, bool /*keepdim*/,
                          const TensorBase& out) const {
  const uint64_t dims = reduced_dims(self, dim);
  const TensorBase rows = as_rows(self, dims);
  const TensorBase results = per_row(out, self, dims);
  reduce_lines(LogSum{numbers_of<double>(rows), numbers_of<double>(out)},
               Lines<2>({&rows, &results}, rows.dim() - 1), out.device());
}

void logcumsumexp_cuda::impl(const TensorBase& self, int64_t dim, const TensorBase& out) const {
  scan_lines(LogSum{numbers_of<double>(self), numbers_of<double>(out)},
             Lines<2>({&self, &out}, wrap_dim(dim, self.dim())), out.device());
}

}  // namespace at::inline mini::native

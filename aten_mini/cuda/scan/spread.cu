// Variances and deviations, in two passes and in double.

#include <aten_mini/cuda/scan/reduce_lines.h>
#include <aten_mini/native/std.h>
#include <aten_mini/native/var.h>
#include <aten_mini/ops/reduction/reduce.h>

namespace at::inline mini::native {
namespace {

using namespace detail::gpu;

enum class Goal : uint8_t { Mean, Variance, Deviation };

/// Elements count from their line's first one, so that equal elements have no spread at all.
struct Spread {
  using Total = double;

  AT_HOST_DEVICE double none() const { return 0; }
  AT_HOST_DEVICE double join(double a, double b) const { return a + b; }
  AT_HOST_DEVICE double read(const Spot<2>& spot, const Thread& /*thread*/) const {
    const double x = load<double>(self, spot.offset(0)) - load<double>(self, spot.starts[0]);
    return goal == Goal::Mean ? x : (x - means[spot.line]) * (x - means[spot.line]);
  }
  AT_HOST_DEVICE void write(const Spot<2>& spot, double total) const {
    const double share = total / divisor;
    if (goal == Goal::Mean) {
      means[spot.line] = share;
    } else {
      store(out, spot.starts[1], goal == Goal::Deviation ? formula::sqrt(share) : share);
    }
  }

  Operand self;
  Operand out;
  double* means;
  Goal goal;
  double divisor;
};

void find_spread(Goal goal, const TensorBase& self, OptionalIntArrayRef dim,
                 const std::optional<Scalar>& correction, const TensorBase& out) {
  const uint64_t dims = reduced_dims(self, dim);
  const TensorBase rows = as_rows(self, dims);
  const TensorBase results = per_row(out, self, dims);
  const Lines<2> lines({&rows, &results}, rows.dim() - 1);
  const TensorBase means = detail::allocate_contiguous(lines.count, kDouble, out.device());
  const auto count = static_cast<double>(lines.length);
  const double freedom = count - correction.value_or(1).toDouble();
  Spread op = {numbers_of<double>(rows), numbers_of<double>(out), data_of<double>(means),
               Goal::Mean, count};
  reduce_lines(op, lines, out.device());
  op.goal = goal;
  op.divisor = count > 0 && freedom > 0 ? freedom : 0;
  reduce_lines(op, lines, out.device());
}

}  // namespace

void var_cuda::impl(const TensorBase& self, OptionalIntArrayRef dim,
                    const std::optional<Scalar>& correction, bool /*keepdim*/,
                    const TensorBase& out) const {
  find_spread(Goal::Variance, self, dim, correction, out);
}

void std_cuda::impl(const TensorBase& self, OptionalIntArrayRef dim,
                    const std::optional<Scalar>& correction, bool /*keepdim*/,
                    const TensorBase& out) const {
  find_spread(Goal::Deviation, self, dim, correction, out);
}

}  // namespace at::inline mini::native

#include <aten_mini/core/geometry.h>
#include <aten_mini/native/_cdist_forward.h>
#include <aten_mini/native/_pdist_forward.h>

namespace at::inline mini::native {

void _cdist_forward_meta::meta(const TensorBase& x1, const TensorBase& x2, double p,
                               std::optional<int64_t> compute_mode) {
  check(x1.dim() >= 2 && x2.dim() >= 2 && x1.size(-1) == x2.size(-1),
        "x1 and x2 must have the shapes [..., P, M] and [..., R, M], got ", x1.sizes(), " and ",
        x2.sizes());
  check(x1.is_floating_point() && x2.dtype() == x1.dtype(),
        "x1 and x2 must share one floating dtype, got ", x1.dtype(), " and ", x2.dtype());
  check(p >= 0, "p cannot be negative, got ", p);
  const int64_t mode = compute_mode.value_or(0);
  check(mode >= 0 && mode <= 2, "compute_mode must be 0, 1 or 2, got ", mode);
  const auto batch = [](const TensorBase& x) { return x.sizes().slice(0, x.sizes().size() - 2); };
  DimVector shape = broadcast_shapes(batch(x1), batch(x2));
  shape.append({x1.size(-2), x2.size(-2)});
  set_output_contiguous(0, shape, x1.options());
}

void _pdist_forward_meta::meta(const TensorBase& self, double p) {
  check(self.dim() == 2, "self must have 2 dimensions, got shape ", self.sizes());
  check_dtype(self.dtype(), Dtypes::Floating);
  check(p >= 0, "p cannot be negative, got ", p);
  set_output_contiguous(0, checked_mul(self.size(0), self.size(0) - 1) / 2, self.options());
}

}  // namespace at::inline mini::native

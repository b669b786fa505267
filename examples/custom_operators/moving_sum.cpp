#include <myops/native/moving_sum.h>

namespace myops::native {

auto moving_sum_meta::meta(const at::TensorBase& self, int64_t window) -> Precomputed {
  at::check(self.dim() == 1, "self must have 1 dimension, got shape ", self.sizes());
  at::check(window >= 1 && window <= self.numel(), "window must be from 1 to ", self.numel(),
            ", got ", window);
  at::check_dtype(self.dtype(), at::Dtypes::Floating);
  const int64_t count = self.numel() - window + 1;
  set_output_contiguous(0, {count}, self.options());
  return {.count = count};
}

void moving_sum_cpu::impl(const at::TensorBase& self, int64_t window, int64_t count,
                          const at::TensorBase& out) const {
  at::visit_dtype<at::Dtypes::Floating>(self.dtype(), [&]<class T>() {
    const T* input = self.const_data_ptr<T>();
    T* output = out.data_ptr<T>();
    const int64_t stride = self.stride(0);
    for (int64_t i = 0; i < count; ++i) {
      double sum = 0;
      for (int64_t j = i; j < i + window; ++j) sum += input[j * stride];
      output[i] = at::convert<T>(sum);
    }
  });
}

}  // namespace myops::native

#include <aten_mini/cuda/pointwise_loops.h>

namespace at::inline mini::detail::gpu {

struct Identity {
  template <class T>
  AT_HOST_DEVICE T operator()(T x) const {
    return x;
  }
};

}  // namespace at::inline mini::detail::gpu

template struct at::cuda::PointwiseKernel<at::detail::gpu::Identity, at::Dtypes::All,
                                          at::cuda::kTarget>;

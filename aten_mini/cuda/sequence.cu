#include <aten_mini/cuda/kernel.h>
#include <aten_mini/native/arange.h>
#include <aten_mini/native/linspace.h>
#include <aten_mini/ops/sequence_elements.h>

namespace at::inline mini {
namespace detail::gpu {

template <class Sequence, class T>
struct SequenceBody {
  struct Plan {
    Sequence element;
    T* data;
    int64_t numel;
  };

  static AT_HOST_DEVICE void run(const Plan& plan, const Thread& thread) {
    const int64_t i = thread.position();
    if (i < plan.numel) plan.data[i] = plan.element(i);
  }
};

template <template <class> class Sequence, class... Arguments>
void write_sequence(const TensorBase& out, const Arguments&... arguments) {
  visit_dtype(out.dtype(), [&]<class T>() {
    auto* data = reinterpret_cast<T*>(out.raw_data());
    launch<SequenceBody<Sequence<T>, T>>({Sequence<T>(arguments...), data, out.numel()},
                                         out.numel(), out.device().index());
  });
}

}  // namespace detail::gpu

void native::arange_cuda::impl(const Scalar& start, const Scalar& /*end*/, const Scalar& step,
                               const TensorBase& out) const {
  detail::gpu::write_sequence<formula::Arange>(out, start, step);
}

void native::linspace_cuda::impl(const Scalar& start, const Scalar& end, int64_t steps,
                                 const TensorBase& out) const {
  detail::gpu::write_sequence<formula::Linspace>(out, start, end, steps);
}

}  // namespace at::inline mini

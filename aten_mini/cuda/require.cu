#include <aten_mini/cuda/kernel.h>
#include <aten_mini/cuda/lines.h>
#include <aten_mini/cuda/run_queue.h>

namespace at::inline mini::detail::gpu {

struct Require {
  AT_HOST_DEVICE void operator()(int64_t /*i*/, const Thread& thread) const {
    if (load<double>(condition, 0) == 0) thread.report(kFailedCheck);
  }

  Operand condition;
};

void require_nonzero(const TensorBase& condition) {
  launch_each(Require{operand_of(condition, kDouble)}, 1, condition.device());
}

}  // namespace at::inline mini::detail::gpu

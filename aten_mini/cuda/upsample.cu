#include <aten_mini/cuda/indexer.h>
#include <aten_mini/cuda/kernel.h>
#include <aten_mini/native/upsample_nearest1d.h>
#include <aten_mini/native/upsample_nearest1d_backward.h>
#include <aten_mini/ops/upsample/source_index.h>

namespace at::inline mini {
namespace detail::gpu {

/// A thread writes one element of a contiguous tensor from the matching row of a strided one.
template <class T>
struct RowPlan {
  RowPlan(const TensorBase& source, NearestIndex rule, const TensorBase& target)
      : from(reinterpret_cast<const T*>(source.raw_data())),
        to(reinterpret_cast<T*>(target.raw_data())),
        numel(target.numel()),
        width(source.sizes()[2]),
        stride(source.strides()[2]),
        index(rule) {
    for (int d = 2; d >= 0; --d) {
      const int64_t steps[] = {d == 2 ? 1 : 0, d == 2 ? 0 : source.strides()[d]};
      places.add_loop(target.sizes()[d], steps);
    }
  }

  const T* from;
  T* to;
  int64_t numel;
  /// Of a row of the source.
  int64_t width;
  int64_t stride;
  NearestIndex index;
  /// Gives the target's column, and where the source's row begins.
  Indexer<2, 3> places;
};

template <class T>
struct UpsampleBody {
  using Plan = RowPlan<T>;

  static AT_HOST_DEVICE void run(const Plan& plan, const Thread& thread) {
    if (thread.position() >= plan.numel) return;
    int64_t place[2];
    plan.places.locate(thread.position(), place);
    plan.to[thread.position()] = plan.from[place[1] + plan.index(place[0]) * plan.stride];
  }
};

/// Each input position gathers from its readers, so nothing is atomic.
template <class T>
struct UpsampleBackwardBody {
  using Plan = RowPlan<T>;
  using Total = std::conditional_t<std::is_same_v<T, double>, double, float>;

  /// Runs of this length are summed as on the CPU, and their totals in double.
  static constexpr int64_t kShortRun = 32;

  static AT_HOST_DEVICE void run(const Plan& plan, const Thread& thread) {
    if (thread.position() >= plan.numel) return;
    int64_t place[2];
    plan.places.locate(thread.position(), place);
    const int64_t end = plan.index.first_reader(place[0] + 1, plan.width);
    double total = 0;
    for (int64_t reader = plan.index.first_reader(place[0], plan.width); reader < end;) {
      const int64_t stop = end - reader < kShortRun ? end : reader + kShortRun;
      Total run = 0;
      for (; reader < stop; ++reader) {
        run += convert<Total>(plan.from[place[1] + reader * plan.stride]);
      }
      total += run;
    }
    plan.to[thread.position()] = convert<T>(total);
  }
};

template <class Body>
void launch_over_rows(const TensorBase& source, NearestIndex index, const TensorBase& target) {
  if (target.numel() == 0) return;
  launch<Body>({source, index, target}, target.numel(), target.device().index());
}

}  // namespace detail::gpu

void native::upsample_nearest1d_cuda::impl(const TensorBase& self, IntArrayRef /*output_size*/,
                                           double step, const TensorBase& out) const {
  const detail::NearestIndex index(step, self.sizes()[2], self.dtype());
  visit_dtype<detail::kNearestDtypes>(self.dtype(), [&]<class T>() {
    detail::gpu::launch_over_rows<detail::gpu::UpsampleBody<T>>(self, index, out);
  });
}

void native::upsample_nearest1d_backward_cuda::impl(const TensorBase& grad_output,
                                                    IntArrayRef /*output_size*/,
                                                    IntArrayRef input_size, double step,
                                                    const TensorBase& grad_input) const {
  const detail::NearestIndex index(step, input_size[2], grad_output.dtype());
  visit_dtype<Dtypes::Floating>(grad_output.dtype(), [&]<class T>() {
    detail::gpu::launch_over_rows<detail::gpu::UpsampleBackwardBody<T>>(grad_output, index,
                                                                        grad_input);
  });
}

}  // namespace at::inline mini

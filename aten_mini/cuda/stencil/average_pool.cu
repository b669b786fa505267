// Average pooling. Where windows are large and few, as in global pooling, a team of threads shares
// each.

#include <algorithm>

#include <aten_mini/core/geometry.h>
#include <aten_mini/cuda/stencil/voxels.h>
#include <aten_mini/native/_adaptive_avg_pool2d.h>
#include <aten_mini/native/_adaptive_avg_pool3d.h>
#include <aten_mini/native/avg_pool2d.h>
#include <aten_mini/native/avg_pool3d.h>
#include <aten_mini/ops/convolution/pooled_inputs.h>

namespace at::inline mini::native {
namespace {

using namespace detail;
using namespace detail::gpu;

/// About as many threads as keep a large GPU busy.
constexpr int64_t kEnoughThreads = 1 << 17;
/// With fewer elements for each, threads would spend longer combining than adding.
constexpr int64_t kLeastShare = 8;
/// The longest running sum that float32 is trusted with.
constexpr int64_t kLongestSingleSum = 128;

struct Averaging {
  AT_HOST_DEVICE PooledInputs inputs_along(const Window& window, int64_t inputs, int64_t outputs,
                                           int64_t output, double& count) const {
    const PooledInputs read = is_adaptive ? adaptive_inputs(inputs, outputs, output)
                                          : sliding_inputs(window, inputs, output);
    count *= static_cast<double>(counts_padding ? count_with_padding(window, inputs, output)
                                                : read.end - read.begin);
    return read;
  }

  /// For an adaptive pooling, only their sizes are used, and only as an estimate.
  Windows windows;
  bool is_adaptive = false;
  bool counts_padding = false;
  /// 0 for the number of elements.
  int64_t divisor = 0;
};

/// The threads of one window, as a rectangle that moves over its slices.
struct Team {
  AT_HOST_DEVICE int shift() const { return across_shift + down_shift; }

  int across_shift = 0;
  int down_shift = 0;
};

template <class T>
struct WindowAverage {
  struct Plan {
    VolumeView self;
    VolumeView out;
    VoxelOrder order;
    Averaging rule;
    Team team;
  };
  struct Shared {};

  static AT_HOST_DEVICE void run(const Plan& plan, const Block& block, Shared& /*shared*/) {
    const int shift = plan.team.shift();
    const uint32_t last_member = (1U << shift) - 1;
    Own<T> totals;
    Own<T> divisors;
    Own<int64_t> offsets;
    block.apart([&](const Thread& thread) {
      totals[thread] = 0;
      if (thread.position() >> shift >= plan.order.count()) return;
      const Voxel at = plan.order[thread.position() >> shift];
      offsets[thread] = plan.out.offset(at);
      totals[thread] = sum_share(plan, at, thread.index & last_member, divisors[thread]);
    });
    block.combine(totals, 1 << shift, [](T a, T b) { return a + b; });
    block.apart([&](const Thread& thread) {
      if ((thread.index & last_member) == 0 && thread.position() >> shift < plan.order.count())
        store(plan.out.operand, offsets[thread], totals[thread] / divisors[thread]);
    });
  }

  static AT_HOST_DEVICE T sum_share(const Plan& plan, const Voxel& at, int64_t member, T& divisor) {
    const Averaging& rule = plan.rule;
    const Voxel& inputs = plan.self.sizes;
    const Voxel& outputs = plan.out.sizes;
    double count = 1;
    const PooledInputs slices = rule.inputs_along(rule.windows.z, inputs.z, outputs.z, at.z, count);
    const PooledInputs rows = rule.inputs_along(rule.windows.y, inputs.y, outputs.y, at.y, count);
    const PooledInputs columns =
        rule.inputs_along(rule.windows.x, inputs.x, outputs.x, at.x, count);
    divisor = rule.divisor != 0 ? static_cast<T>(rule.divisor) : static_cast<T>(count);
    const int across = 1 << plan.team.across_shift;
    const int down = 1 << plan.team.down_shift;
    // A sum that starts from -0 leaves a single term as it is.
    T total = -0.0;
    for (int64_t z = slices.begin; z < slices.end; ++z) {
      T slice = -0.0;
      for (int64_t y = rows.begin + (member >> plan.team.across_shift); y < rows.end; y += down) {
        T row = -0.0;
        AT_NO_UNROLL
        for (int64_t x = columns.begin + (member & (across - 1)); x < columns.end; x += across)
          row += plan.self.template get<T>({at.image, at.channel, z, y, x});
        slice += row;
      }
      total += slice;
    }
    return total;
  }
};

Team team_for(const Windows& windows, int64_t outputs) {
  Team team;
  const auto can_grow = [&] {
    return team.shift() < kBlockShift && outputs < kEnoughThreads >> team.shift() &&
           windows.y.size * windows.x.size >> team.shift() >= 2 * kLeastShare;
  };
  while (can_grow() && windows.x.size >> team.across_shift > 1) ++team.across_shift;
  while (can_grow() && windows.y.size >> team.down_shift > 1) ++team.down_shift;
  return team;
}

void average(const Averaging& rule, int64_t dims, const TensorBase& self, const TensorBase& out) {
  if (out.numel() == 0) return;
  const Windows& windows = rule.windows;
  const Team team = team_for(windows, out.numel());
  const int64_t longest = std::max(
      {windows.z.size, windows.y.size >> team.down_shift, windows.x.size >> team.across_shift});
  const bool is_single = compute_dtype(self.dtype()) == kFloat && longest <= kLongestSingleSum;
  visit_dtype<kFloatOrDouble>(is_single ? kFloat : kDouble, [&]<class T>() {
    const VolumeView to(out, dims, dtype_of<T>);
    launch<WindowAverage<T>>({{self, dims, dtype_of<T>}, to, VoxelOrder(to), rule, team},
                             out.numel() << team.shift(), out.device().index());
  });
}

void average_adaptively(int64_t dims, const TensorBase& self, const TensorBase& out) {
  if (out.numel() == 0) return;
  const auto along = [&](int64_t dim) {
    checked_mul(self.size(dim), out.size(dim));
    return Window{gpu::divide_up(self.size(dim), out.size(dim))};
  };
  average({{along(-2), along(-1), dims == 3 ? along(-3) : Window()}, true}, dims, self, out);
}

}  // namespace

void avg_pool2d_cuda::impl(const TensorBase& self, IntArrayRef kernel_size, IntArrayRef stride,
                           IntArrayRef padding, bool /*ceil_mode*/, bool count_include_pad,
                           std::optional<int64_t> divisor_override, const TensorBase& out) const {
  average({pooling_windows(kernel_size, stride, padding, {1}), false, count_include_pad,
           divisor_override.value_or(0)},
          2, self, out);
}

void avg_pool3d_cuda::impl(const TensorBase& self, IntArrayRef kernel_size, IntArrayRef stride,
                           IntArrayRef padding, bool /*ceil_mode*/, bool count_include_pad,
                           std::optional<int64_t> divisor_override, const TensorBase& out) const {
  average({pooling_windows(kernel_size, stride, padding, {1}, 3), false, count_include_pad,
           divisor_override.value_or(0)},
          3, self, out);
}

void adaptive_avg_pool2d_cuda::impl(const TensorBase& self, IntArrayRef /*output_size*/,
                                    const TensorBase& out) const {
  average_adaptively(2, self, out);
}

void adaptive_avg_pool3d_cuda::impl(const TensorBase& self, IntArrayRef /*output_size*/,
                                    const TensorBase& out) const {
  average_adaptively(3, self, out);
}

}  // namespace at::inline mini::native

// The CPU's shuffle, found for all places at once. Its step i moves what lies at a random target
// up to i to the place i, and puts i at the target. So a place ends with the last step that aimed
// at it. If none did, it has what its own step fetched: the previous step with the same target, or
// failing that, what the target's own step fetched. Such chains have logarithmic length.

#include <aten_mini/core/philox.h>
#include <aten_mini/cuda/kernel.h>
#include <aten_mini/cuda/lines.h>
#include <aten_mini/cuda/order/keys.h>
#include <aten_mini/cuda/order/sorter.h>
#include <aten_mini/cuda/temporaries.h>
#include <aten_mini/native/randperm.h>
#include <aten_mini/ops/distributions.h>
#include <aten_mini/ops/random_operator.h>

namespace at::inline mini::native {
namespace {

using namespace detail::gpu;

struct DrawTargets {
  static_assert(distribution::UniformInteger::kWords == 4, "a step takes one block of the stream");

  AT_HOST_DEVICE void operator()(int64_t step, const Thread& /*thread*/) const {
    const Philox::Block block = stream.block(step);
    write_bits(targets + step * size, distribution::UniformInteger::below(block.words, step + 1),
               size);
  }

  Philox stream;
  char* targets;
  int64_t size;
};

/// Both tables start as -1.
struct LinkSteps {
  AT_HOST_DEVICE void operator()(int64_t i, const Thread& /*thread*/) const {
    const int64_t target = sorted[i];
    if (i > 0 && sorted[i - 1] == target) previous[steps[i]] = steps[i - 1];
    if (i + 1 == count || sorted[i + 1] != target) last[target] = steps[i];
  }

  Keys sorted;
  const int64_t* steps;
  int64_t count;
  int64_t* previous;
  int64_t* last;
};

struct FollowSteps {
  AT_HOST_DEVICE void operator()(int64_t place, const Thread& /*thread*/) const {
    int64_t value = last[place];
    for (int64_t step = place; value < 0; step = targets[step]) value = previous[step];
    store(out, place * size, value);
  }

  Keys targets;
  const int64_t* previous;
  const int64_t* last;
  Operand out;
  int64_t size;
};

}  // namespace

void randperm_cuda::impl(int64_t n, const std::optional<Generator>& generator,
                         const TensorBase& out) const {
  const Device device = out.device();
  const Philox stream = reserve_blocks(generator_or_default(generator), n);
  const TensorBase targets = detail::allocate_contiguous(n, n <= INT32_MAX ? kInt : kLong, device);
  launch_each(DrawTargets{stream, targets.raw_data(), targets.element_size()}, n, device);
  const Sorted sorted = sorted_rows(targets);
  const TensorBase tables = filled({2, n}, -1, kLong, device);
  int64_t* previous = data_of<int64_t>(tables);
  launch_each(
      LinkSteps{Keys(sorted.values), data_of<int64_t>(sorted.order), n, previous, previous + n}, n,
      device);
  launch_each(FollowSteps{Keys(targets), previous, previous + n, operand_of(out, kLong),
                          out.element_size()},
              n, device);
}

}  // namespace at::inline mini::native

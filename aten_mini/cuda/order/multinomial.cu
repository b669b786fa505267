// Draws with replacement search the running totals of their row. Without replacement each draw
// depends on those before it, so only a few are made as the CPU makes them. For more, the
// categories run a race, which has the same distribution.

#include <aten_mini/core/philox.h>
#include <aten_mini/cuda/order/keys.h>
#include <aten_mini/cuda/order/sorter.h>
#include <aten_mini/cuda/scan/scan_lines.h>
#include <aten_mini/native/multinomial.h>
#include <aten_mini/ops/distributions.h>
#include <aten_mini/ops/random/sum_tree.h>
#include <aten_mini/ops/random_operator.h>

namespace at::inline mini::native {
namespace {

using namespace detail::gpu;
using detail::allocate_contiguous;

constexpr int64_t kMostDrawsInTurn = 128;

/// Uniform on [0, 1). See Note [The random stream].
struct Fractions {
  Fractions(const std::optional<Generator>& generator, int64_t count)
      : stream(reserve_blocks(generator_or_default(generator), divide_up(count, 2))) {}

  AT_HOST_DEVICE double operator[](int64_t i) const {
    const Philox::Block block = stream.block(i / 2);
    return i % 2 == 0 ? distribution::unit_interval<double>(block.words)
                      : distribution::unit_interval<double>(block.words + 2);
  }

  Philox stream;
};

struct Running {
  double sum;
  /// The last category so far that has a chance.
  int64_t possible;
};

/// It also checks the chances.
struct RunningChances {
  using Total = Running;

  AT_HOST_DEVICE Total none() const { return {0, 0}; }
  AT_HOST_DEVICE Total join(Total a, Total b) const {
    return {a.sum + b.sum, formula::maximum(a.possible, b.possible)};
  }
  AT_HOST_DEVICE Total read(const Spot<1>& spot, const Thread& /*thread*/) const {
    const auto chance = load<double>(self, spot.offset(0));
    return {chance < 0 ? __builtin_huge_val() : chance, chance > 0 ? spot.k : 0};
  }
  AT_HOST_DEVICE void write(const Spot<1>& spot, Total total) const {
    totals[spot.line * count + spot.k] = total;
  }

  Operand self;
  Running* totals;
  int64_t count;
};

/// With no `chosen`, it only checks the rows.
struct DrawFromTotals {
  AT_HOST_DEVICE void operator()(int64_t i, const Thread& thread) const {
    const Running* row = totals + i / samples * count;
    const double whole = row[count - 1].sum;
    if (!(whole > 0 && whole < __builtin_huge_val())) thread.report(kBadValue);
    if (chosen == nullptr) return;
    const double share = draws[i] * whole;
    // Neighbouring totals are rounded apart, so one may rise where a category has no chance.
    chosen[i] =
        row[count_while(count - 1, [&](int64_t k) { return row[k].sum <= share; })].possible;
  }

  const Running* totals;
  int64_t count;
  int64_t samples;
  Fractions draws;
  int64_t* chosen;
};

/// The nodes from `first` on of each row's tree, `width` of them.
struct GrowTrees {
  AT_HOST_DEVICE void operator()(int64_t i, const Thread& /*thread*/) const {
    const int64_t row = i / width;
    const int64_t node = first + i - row * width;
    const SumTree tree = {nodes + 2 * count * row, count};
    if (node < count) return tree.add_up(node);
    tree.nodes[node] = chances[i];
  }

  const double* chances;
  double* nodes;
  int64_t count;
  int64_t first;
  int64_t width;
};

struct DrawFromTrees {
  AT_HOST_DEVICE void operator()(int64_t row, const Thread& /*thread*/) const {
    const auto draw = [&](int64_t i) { return draws[row * samples + i]; };
    SumTree{nodes + 2 * count * row, count}.choose(chances + count * row, draw, samples,
                                                   chosen + samples * row);
  }

  const double* chances;
  double* nodes;
  int64_t count;
  int64_t samples;
  Fractions draws;
  int64_t* chosen;
};

/// The logarithm of when each category arrives, at a rate that is its chance.
struct Arrivals {
  AT_HOST_DEVICE void operator()(int64_t i, const Thread& /*thread*/) const {
    times[i] =
        times[i] > 0 ? std::log(-std::log1p(-draws[i])) - std::log(times[i]) : __builtin_huge_val();
  }

  Fractions draws;
  /// The chances, at first.
  double* times;
};

void draw_in_turn(const TensorBase& self, const Fractions& draws, const TensorBase& chosen) {
  const Device device = self.device();
  const int64_t count = self.size(-1);
  const int64_t rows = self.numel() / count;
  const TensorBase chances = contiguous_on(device, self, kDouble);
  const TensorBase nodes = allocate_contiguous({rows, 2, count}, kDouble, device);
  // The children of the nodes in a stretch all lie beyond it.
  for (int64_t end = 2 * count; end > 1; end = divide_up(end, 2)) {
    const int64_t first = divide_up(end, 2);
    launch_each(
        GrowTrees{data_of<double>(chances), data_of<double>(nodes), count, first, end - first},
        rows * (end - first), device);
  }
  launch_each(DrawFromTrees{data_of<double>(chances), data_of<double>(nodes), count,
                            chosen.size(-1), draws, data_of<int64_t>(chosen)},
              rows, device);
}

void draw_by_race(const TensorBase& self, const Fractions& draws, const TensorBase& chosen) {
  const TensorBase times = copy_on(self.device(), self, kDouble);
  launch_each(Arrivals{draws, data_of<double>(times)}, times.numel(), times.device());
  sort_lines(times, times.dim() - 1, false,
             allocate_contiguous(chosen.sizes(), kDouble, times.device()), chosen);
}

}  // namespace

void multinomial_cuda::impl(const TensorBase& self, int64_t num_samples, bool replacement,
                            const std::optional<Generator>& generator,
                            const TensorBase& out) const {
  const Device device = out.device();
  const int64_t count = self.size(-1);
  const bool are_independent = replacement || num_samples == 1;
  const bool races = !are_independent && num_samples > kMostDrawsInTurn;
  const Fractions draws(generator, races ? self.numel() : out.numel());
  const TensorBase chosen =
      out.is_contiguous() ? out : allocate_contiguous(out.sizes(), kLong, device);
  const TensorBase totals =
      allocate_contiguous({self.numel(), int64_t{sizeof(Running)}}, kByte, device);
  scan_lines(RunningChances{numbers_of<double>(self), data_of<Running>(totals), count},
             Lines<1>({&self}, self.dim() - 1), device);
  launch_each(DrawFromTotals{data_of<Running>(totals), count, num_samples, draws,
                             are_independent ? data_of<int64_t>(chosen) : nullptr},
              out.numel(), device);
  if (!are_independent) (races ? draw_by_race : draw_in_turn)(self, draws, chosen);
  overwrite(out, chosen);
}

}  // namespace at::inline mini::native

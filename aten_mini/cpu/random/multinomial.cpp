#include <algorithm>

#include <aten_mini/cpu/lines/lines.h>
#include <aten_mini/cpu/random/random.h>
#include <aten_mini/cpu/scratch.h>
#include <aten_mini/native/multinomial.h>
#include <aten_mini/ops/random/sum_tree.h>
#include <aten_mini/ops/random_operator.h>

namespace at::inline mini::native {
namespace {

using namespace detail;

void check_chances(const double* chances, int64_t count, double total) {
  check(total < __builtin_huge_val() &&
            std::none_of(
                chances, chances + count, [](double chance) { return chance < 0; }),
        "the probabilities must be finite and not negative");
  check(total > 0, "the probabilities of a row cannot all be 0");
}

/// Each draw takes the first category whose running total is above its share of the whole.
void choose_with_replacement(const double* chances, int64_t count, const double* draws,
                             int64_t samples, int64_t* chosen) {
  const Scratch<double> room(count);
  double* totals = room.data();
  double total = 0;
  for (int64_t i = 0; i < count; ++i) totals[i] = total += chances[i];
  check_chances(chances, count, total);
  const double most = __builtin_nextafter(total, 0);
  for (int64_t i = 0; i < samples; ++i) {
    const double share = std::min(draws[i] * total, most);
    int64_t low = 0;
    for (int64_t rest = count - 1; rest > 0;) {
      const int64_t step = (rest + 1) / 2;
      low += step & -static_cast<int64_t>(totals[low + step - 1] <= share);
      rest -= step;
    }
    chosen[i] = low;
  }
}

void choose_without_replacement(const double* chances, int64_t count, const double* draws,
                                int64_t samples, int64_t* chosen) {
  const Scratch<double> nodes(2 * count);
  const SumTree tree = {nodes.data(), count};
  std::copy_n(chances, count, nodes.data() + count);
  for (int64_t node = count - 1; node > 0; --node) tree.add_up(node);
  check_chances(chances, count, tree.total());
  tree.choose(chances, [=](int64_t i) { return draws[i]; }, samples, chosen);
}

}  // namespace

void multinomial_cpu::impl(const TensorBase& self, int64_t num_samples, bool replacement,
                           const std::optional<Generator>& generator, const TensorBase& out) const {
  const TensorBase draws = scratch_tensor(out.sizes(), kDouble);
  draw_fractions(generator_or_default(generator), elements_of<double>(draws), draws.numel());
  const int64_t count = self.size(-1);
  const auto choose = [=](const Lines& lines) {
    (replacement || num_samples == 1 ? choose_with_replacement : choose_without_replacement)(
        lines.get<double>(0), count, lines.get<double>(1), num_samples, lines.get<int64_t>(2));
  };
  for_each_line(uint64_t{1} << (self.dim() - 1),
                {reading(self, kDouble), reading(draws, kDouble), writing(out, kLong)}, choose);
}

}  // namespace at::inline mini::native

#include <algorithm>

#include <aten_mini/core/parallel.h>
#include <aten_mini/cpu/product/tasks.h>
#include <aten_mini/cpu/tile/grid.h>

namespace at::inline mini::detail {

void share_out(const ProductWork& work, FunctionRef<void(int64_t, Range, Range)> body) {
  const int64_t panels = work.panels.count;
  int64_t blocks = divide_up(work.rows, work.most_rows);
  int64_t parts = 1;
  // Setting up a product, however small, takes as long as this many multiplications.
  constexpr double kSetUp = 4096;
  const double each = static_cast<double>(std::max(work.rows, kTileRows)) *
                      static_cast<double>(work.panels.columns) *
                      static_cast<double>(work.depth + 1);
  const double products = static_cast<double>(work.sets) * (each + kSetUp);
  const bool is_long = work.may_use_threads && products > 2 * kProductGrain;
  const int64_t threads = is_long ? get_num_threads() : 1;
  if (threads > 1 && work.sets * blocks < 8 * threads) {
    // Of the ways to lay the threads over rows and panels, take that with the least work for the
    // busiest. Doing twice what the other way would share counts as some more rows or panels.
    const double extra_rows = work.has_heavy_weights ? 16 : 2;
    double least = 0;
    const int64_t fewest_blocks = blocks;
    for (int64_t across = 1; across <= std::min(threads, panels); ++across) {
      const int64_t down = threads / across;
      const int64_t turns = divide_up(work.sets * fewest_blocks, down);
      const int64_t count = std::clamp(turns * down / work.sets, fewest_blocks,
                                       std::max(fewest_blocks, divide_up(work.rows, kTileRows)));
      const double time =
          static_cast<double>(divide_up(work.sets * count, down)) *
          (static_cast<double>(divide_up(work.rows, count)) + extra_rows) *
          (static_cast<double>(divide_up(panels, across)) + (work.has_heavy_weights ? 0.05 : 0.5));
      if (across == 1 || time < least) {
        least = time;
        blocks = count;
        parts = across;
      }
    }
  }
  const int64_t in_part = work.sets * blocks;
  const int64_t tasks = parts * in_part;
  if (tasks == 1 && !is_long) return body(0, {0, work.rows}, {0, panels});
  const int64_t grain =
      is_long ? static_cast<int64_t>(kProductGrain * static_cast<double>(tasks) / products) : tasks;
  parallel_for(0, tasks, grain, [&](int64_t begin, int64_t end) {
    for (int64_t task = begin; task < end; ++task) {
      body(task % work.sets, Range{0, work.rows}.piece(task % in_part / work.sets, blocks),
           Range{0, panels}.piece(task / in_part, parts));
    }
  });
}

}  // namespace at::inline mini::detail

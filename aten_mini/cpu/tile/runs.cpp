#include <algorithm>

#include <aten_mini/core/long_work.h>
#include <aten_mini/core/parallel.h>
#include <aten_mini/cpu/tile/grid.h>
#include <aten_mini/cpu/tile/runs.h>

namespace at::inline mini::detail {
namespace {

constexpr int64_t kShortRun = 8;
/// Few enough steps that their cache lines are still there for the next run.
constexpr int64_t kRunAcross = 256;

}  // namespace

void for_each_run(const LoopNest& nest, std::initializer_list<char*> data, bool in_order,
                  FunctionRef<void(const Run&)> kernel) {
  if (nest.numel == 0) return;
  // Where the order is free, runs that would be too short to pay for a call take another loop.
  int along = 0;
  for (int i = 1; i < nest.depth && !in_order && nest.loops[along].size < kShortRun; ++i) {
    if (nest.loops[i].size > nest.loops[along].size) along = i;
  }
  const int64_t length = std::min(nest.loops[along].size, along == 0 ? kGrainElements : kRunAcross);
  const TileGrid grid = {nest.loops,  nest.depth, nest.operand_count, along, TileGrid::kNoLoop,
                         {length, 1}, false};
  const int64_t count = grid.count();
  const LongWorkScope long_work(in_order ? nest.numel : 0);
  parallel_for(0, count, in_order ? count : kGrainElements / length,
               [&](int64_t begin, int64_t end) {
                 TileCursor cursor(grid, begin);
                 for (int64_t i = begin; i < end; ++i, cursor.advance()) {
                   Run run = {{}, nest.loops[along].strides, cursor.extent().width};
                   for (int j = 0; j < nest.operand_count; ++j)
                     run.data[j] = data.begin()[j] + cursor.offset(j);
                   kernel(run);
                 }
               });
}

}  // namespace at::inline mini::detail

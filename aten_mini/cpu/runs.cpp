#include <aten_mini/core/parallel.h>
#include <aten_mini/cpu/runs.h>
#include <aten_mini/cpu/tile_grid.h>

namespace at::inline mini::detail {

void for_each_run(const LoopNest& nest, std::initializer_list<char*> data, bool in_order,
                  FunctionRef<void(const Run&)> kernel) {
  if (nest.numel == 0) return;
  const int64_t length = nest.loops[0].size < kGrainElements ? nest.loops[0].size : kGrainElements;
  const TileGrid grid = {nest.loops,  nest.depth, nest.operand_count, 0, TileGrid::kNoLoop,
                         {length, 1}, false};
  const int64_t count = grid.count();
  parallel_for(0, count, in_order ? count : kGrainElements / length,
               [&](int64_t begin, int64_t end) {
                 TileCursor cursor(grid, begin);
                 for (int64_t i = begin; i < end; ++i, cursor.advance()) {
                   Run run = {{}, nest.loops[0].strides, cursor.extent().width};
                   for (int j = 0; j < nest.operand_count; ++j)
                     run.data[j] = data.begin()[j] + cursor.offset(j);
                   kernel(run);
                 }
               });
}

}  // namespace at::inline mini::detail

#include <xnnpack.h>

#include <memory>

#include <aten_mini/core/activity.h>
#include <aten_mini/core/parallel.h>
#include <aten_mini/cpu/tile/grid.h>
#include <aten_mini/cpu/xnnpack/kernels.h>
#include <aten_mini/structured/tensor_iterator.h>

namespace at::inline mini {
namespace {

static_assert(XNN_EXTRA_BYTES <= kStoragePadding);

constexpr int64_t kStagedElements = 4096;

void check_status(xnn_status status, const char* step) {
  check<OutOfMemoryError>(status != xnn_status_out_of_memory, "XNNPACK ran out of memory");
  check(status == xnn_status_success, "XNNPACK failed to ", step, ", with status ", int{status});
}

/// An operator holds the addresses of its present run, so each thread keeps its own.
xnn_operator_t thread_operator() {
  const auto destroy = [](xnn_operator_t op) { xnn_delete_operator(op); };
  thread_local std::unique_ptr<xnn_operator, decltype(destroy)> op(nullptr, destroy);
  if (!op) {
    check_status(xnn_initialize(/*allocator=*/nullptr), "start");
    xnn_operator_t created = nullptr;
    check_status(xnn_create_hardswish_nc_f32(1, 1, 1, /*flags=*/0, &created), "make its operator");
    op.reset(created);
  }
  return op.get();
}

/// Reads up to XNN_EXTRA_BYTES past the input. Threads are ours, so XNNPACK gets no pool.
void run(float* output, const float* input, int64_t count) {
  xnn_operator_t op = thread_operator();
  check_status(xnn_setup_hardswish_nc_f32(op, count, input, output, nullptr),
               "set up its operator");
  check_status(xnn_run_operator(op, nullptr), "run its operator");
}

void run_dense(const TensorIteratorBase& op) {
  auto* output = reinterpret_cast<float*>(op.output().raw_data());
  const auto* input = reinterpret_cast<const float*>(op.operand(1).raw_data());
  parallel_for(0, op.loops().numel, detail::kGrainElements, [&](int64_t begin, int64_t end) {
    run(output + begin, input + begin, end - begin);
  });
}

void run_staged(const TensorIteratorBase& op) {
  detail::TileGrid grid = detail::TileGrid::over(op.loops());
  grid.limit_tiles(kStagedElements);
  const auto run_tiles = [&](int64_t begin, int64_t end) {
    alignas(64) float block[kStagedElements + XNN_EXTRA_BYTES / sizeof(float)];
    detail::TileCursor cursor(grid, begin);
    const auto tile_of = [&](int operand) {
      return grid.layout(operand, op.operand(operand).raw_data() + cursor.offset(operand));
    };
    for (int64_t i = begin; i < end; ++i, cursor.advance()) {
      const detail::Extent extent = cursor.extent();
      const auto staged = detail::Tile::packed(block, extent.width, sizeof(float));
      detail::copy_tile(staged, tile_of(1), extent, sizeof(float));
      run(block, block, extent.area());
      detail::copy_tile(tile_of(0), staged, extent, sizeof(float));
    }
  };
  parallel_for(0, grid.count(), detail::kGrainElements / grid.tile.area(), run_tiles);
}

}  // namespace

bool has_xnnpack() { return true; }

bool detail::try_xnnpack_hardswish(const TensorIteratorBase& op) {
  if (op.operand(1).dtype() != kFloat || op.output().dtype() != kFloat) return false;
  const LoopNest& nest = op.loops();
  if (nest.numel == 0) return true;
  const int64_t* strides = nest.loops[0].strides;
  const bool is_dense =
      nest.depth == 1 && strides[0] == sizeof(float) && strides[1] == sizeof(float);
  if (is_dense && op.operand(1).storage().is_padded()) {
    ActivityScope::note_kernel("xnnpack::hardswish", kCPU);
    run_dense(op);
  } else {
    ActivityScope::note_kernel("xnnpack::hardswish_staged", kCPU);
    run_staged(op);
  }
  return true;
}

}  // namespace at::inline mini

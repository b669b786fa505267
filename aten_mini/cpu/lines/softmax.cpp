#include <algorithm>
#include <cstring>

#include <aten_mini/core/parallel.h>
#include <aten_mini/cpu/byte_stride.h>
#include <aten_mini/cpu/lines/line_kernels.h>
#include <aten_mini/cpu/lines/lines.h>
#include <aten_mini/cpu/scratch.h>
#include <aten_mini/cpu/tile/grid.h>
#include <aten_mini/native/_log_softmax.h>
#include <aten_mini/native/_softmax.h>
#include <aten_mini/ops/reduction/reduce.h>

namespace at::inline mini::native {
namespace {

using namespace detail;

constexpr int64_t kCacheLine = 64;
constexpr int64_t kStripBytes = 128 << 10;
constexpr int64_t kWidestStripLines = 15;
constexpr int64_t kTallestStrip = 1 << 14;
constexpr int64_t kFewestColumns = 8;

template <class T>
void softmax_of_lines(bool takes_log, const TensorBase& self, int64_t dim, const TensorBase& out) {
  const uint64_t dims = one_dim(self, dim);
  const int64_t n = reduced_count(self, dims);
  const LineLoops<T>& loops = line_loops<T>();
  for_each_line(dims, {reading(self, dtype_of<T>), writing(out, dtype_of<T>)},
                [&](const Lines& lines) {
                  const T* x = lines.get<T>(0);
                  T* y = lines.get<T>(1);
                  const T largest = loops.largest(x, n);
                  const T total = loops.sum_of_exps(takes_log ? nullptr : y, x, n, largest);
                  if (takes_log) {
                    loops.affine(y, x, n, largest, 1, static_cast<T>(-__builtin_log(total)));
                  } else {
                    loops.affine(y, y, n, 0, 1 / total, 0);
                  }
                });
}

/// Takes strips of lines that lie side by side, and so need no transposing, if there are such.
template <class T>
bool try_softmax_of_columns(bool takes_log, const TensorBase& self, int64_t dim,
                            const TensorBase& out) {
  if (self.dim() < 2 || self.numel() == 0 || out.stride(dim) < kFewestColumns) return false;
  const LoopNest nest = nest_of_line_starts(out, self, dim);
  const LoopNest::Loop& across = nest.loops[0];
  const int64_t height = self.size(dim);
  const int64_t steps[] = {byte_stride(out, dim), byte_stride(self, dim)};
  if (across.size < kFewestColumns || across.strides[1] > steps[1] || height > kTallestStrip)
    return false;

  // Rows of an odd number of cache lines do not evict one another.
  constexpr int64_t kUnit = kCacheLine / sizeof(T);
  const int64_t widest =
      kUnit * (std::min(kStripBytes / kCacheLine / height, kWidestStripLines) | 1);
  const int64_t pitch = std::min(widest, divide_up(across.size, kUnit) * kUnit);
  const TileGrid grid = {nest.loops, nest.depth, 2, 0, TileGrid::kNoLoop, {pitch, 1}, false};
  const Conversion read(self.dtype(), dtype_of<T>, dtype_of<T>);
  const Conversion write(dtype_of<T>, dtype_of<T>, out.dtype());
  parallel_for(
      0, grid.count(), divide_up(kGrainElements / 4, pitch * height), [&](int64_t i, int64_t end) {
        const Scratch<T> strip(pitch * height);
        for (TileCursor cursor(grid, i); i < end; ++i, cursor.advance()) {
          const Extent extent = {cursor.extent().width, height};
          const int64_t width = divide_up(extent.width, kUnit) * kUnit;
          const Tile staged = Tile::packed(strip.data(), width, sizeof(T));
          for (int64_t row = 0; width != extent.width && row < height; ++row)
            std::memset(staged.at(width - kUnit, row), 0, kCacheLine);
          read(staged, {self.raw_data() + cursor.offset(1), across.strides[1], steps[1]}, extent);
          line_loops<T>().softmax_columns(strip.data(), width, height, takes_log);
          write({out.raw_data() + cursor.offset(0), across.strides[0], steps[0]}, staged, extent);
        }
      });
  return true;
}

void run_softmax(bool takes_log, const TensorBase& self, int64_t dim, const TensorBase& out) {
  visit_real(self.dtype(), [&]<class T>() {
    if (!try_softmax_of_columns<T>(takes_log, self, dim, out))
      softmax_of_lines<T>(takes_log, self, dim, out);
  });
}

}  // namespace

void softmax_cpu::impl(const TensorBase& self, int64_t dim, bool /*half_to_float*/,
                       const TensorBase& out) const {
  run_softmax(false, self, dim, out);
}

void log_softmax_cpu::impl(const TensorBase& self, int64_t dim, bool /*half_to_float*/,
                           const TensorBase& out) const {
  run_softmax(true, self, dim, out);
}

}  // namespace at::inline mini::native

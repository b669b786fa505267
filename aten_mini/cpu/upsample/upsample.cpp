#include <algorithm>
#include <cstring>
#include <numeric>

#include <aten_mini/core/parallel.h>
#include <aten_mini/cpu/byte_stride.h>
#include <aten_mini/cpu/scratch.h>
#include <aten_mini/cpu/tile/grid.h>
#include <aten_mini/cpu/tile/runs.h>
#include <aten_mini/cpu/upsample/window_loops.h>
#include <aten_mini/native/_upsample_nearest_exact1d.h>
#include <aten_mini/native/_upsample_nearest_exact2d.h>
#include <aten_mini/native/_upsample_nearest_exact3d.h>
#include <aten_mini/native/upsample_nearest1d.h>
#include <aten_mini/native/upsample_nearest1d_backward.h>
#include <aten_mini/native/upsample_nearest2d.h>
#include <aten_mini/native/upsample_nearest3d.h>
#include <aten_mini/ops/upsample/source_index.h>

// Both directions work out the indices of a block of columns once, and apply them to many rows.

namespace at::inline mini {
namespace detail {
namespace {

constexpr int64_t kBlockColumns = 1024;

/// One dimension of the source of a result, along which nearest positions are picked or, without an
/// index, all are taken.
struct Axis {
  static Axis whole(const TensorBase& source, int64_t dim) {
    return {source.size(dim), source.size(dim), byte_stride(source, dim), {}};
  }
  static Axis resampled(const TensorBase& source, int64_t dim, int64_t size, double step,
                        bool by_centre = false) {
    return {size, source.size(dim), byte_stride(source, dim),
            NearestIndex(step, source.size(dim), source.dtype(), by_centre)};
  }

  int64_t offset(int64_t position) const {
    return (index ? (*index)(position) : position) * stride;
  }
  int64_t last_offset() const { return (source_size - 1) * stride; }

  int64_t size = 1;
  int64_t source_size = 1;
  /// In bytes.
  int64_t stride = 0;
  std::optional<NearestIndex> index;
};

/// Steps through the positions of some axes, the last fastest, and gives their offsets.
template <size_t N>
class Walker {
 public:
  Walker(const Axis (&axes)[N], int64_t first) : axes_(axes) {
    for (size_t d = N; d-- > 0;) {
      const int64_t outer = first == 0 ? 0 : first / axes[d].size;
      move(d, first - outer * axes[d].size);
      first = outer;
    }
  }

  AT_INLINE int64_t next() {
    const int64_t offset = std::accumulate(offsets_, offsets_ + N, int64_t{0});
    size_t d = N - 1;
    for (; d > 0 && positions_[d] + 1 == axes_[d].size; --d) move(d, 0);
    move(d, positions_[d] + 1);
    return offset;
  }

 private:
  AT_INLINE void move(size_t d, int64_t position) {
    positions_[d] = position;
    offsets_[d] = axes_[d].offset(position);
  }

  const Axis (&axes_)[N];
  int64_t positions_[N];
  int64_t offsets_[N];
};

/// A dense result as a matrix, and where in the source its rows and its columns come from.
struct Sources {
  int64_t height() const { return rows[0].size * rows[1].size * rows[2].size * rows[3].size; }
  int64_t width() const { return columns[0].size * columns[1].size; }

  Axis rows[4];
  Axis columns[2];
};

/// Covers a result with calls of `body(column, columns, row, rows)`, from several threads. `cost`
/// is the number of elements behind each of its elements.
template <class F>
void for_each_block(int64_t width, int64_t rows, int64_t cost, const F& body) {
  const int64_t grain = kGrainElements / std::min(width, kBlockColumns) / cost;
  // Rows are numbered within blocks, so that a thread's range keeps its indices for long.
  parallel_for(0, divide_up(width, kBlockColumns) * rows, grain, [&](int64_t first, int64_t last) {
    while (first < last) {
      const int64_t block = first == 0 ? 0 : first / rows;
      const int64_t row = first - block * rows;
      const int64_t count = std::min(rows - row, last - first);
      const int64_t column = block * kBlockColumns;
      body(column, std::min(kBlockColumns, width - column), row, count);
      first += count;
    }
  });
}

/// Gathers one block of columns from any row. T is an unsigned integer of the elements' size.
template <class T>
class ColumnGather {
 public:
  ColumnGather(const Axis (&columns)[2], int64_t first, int64_t count, int64_t rows)
      : count_(count) {
    Walker<2> walker(columns, first);
    for (int64_t i = 0; i < count; ++i) offsets_[i] = walker.next();
    if (loops_.gather != nullptr && rows >= kRowsToRepayWindows) {
      plan_windows(columns[0].last_offset() + columns[1].last_offset() + kSize);
    }
  }

  void operator()(char* to, const char* row) const {
    if (pieces_ != 0) loops_.gather(to, row, starts_, picks_, pieces_);
    const int64_t count = count_;
#pragma GCC unroll 4
    for (int64_t i = pieces_ * kLanes; i < count; ++i) {
      std::memcpy(to + i * kSize, row + offsets_[i], kSize);
    }
  }

 private:
  static constexpr int64_t kSize = sizeof(T);
  static constexpr int64_t kLanes = kWindowBytes / kSize;
  static constexpr int64_t kRowsToRepayWindows = 4;

  /// Plans the leading pieces whose sources fit a window: all of them, if a dense row grows.
  void plan_windows(int64_t row_bytes) {
    if (row_bytes < kWindowBytes) return;
    constexpr auto kEachByte = static_cast<T>(0x0101010101010101);
    constexpr auto kByteNumbers = static_cast<T>(0x0706050403020100);
    int64_t piece = 0;
    for (; piece < count_ / kLanes; ++piece) {
      const int64_t* offsets = offsets_ + piece * kLanes;
      const auto [lowest, highest] = std::minmax_element(offsets, offsets + kLanes);
      const int64_t start = std::min(*lowest, row_bytes - kWindowBytes);
      if (*highest - start >= kWindowBytes) break;
      starts_[piece] = start;
      for (int64_t lane = 0; lane < kLanes; ++lane) {
        const T bytes = static_cast<T>(offsets[lane] - start) * kEachByte + kByteNumbers;
        std::memcpy(picks_ + piece * kWindowBytes + lane * kSize, &bytes, kSize);
      }
    }
    pieces_ = piece;
  }

  const WindowGatherLoops& loops_ = active_loops(kLoopsByTarget<WindowGatherKernel>);
  int64_t count_;
  int64_t pieces_ = 0;
  int64_t offsets_[kBlockColumns];
  int64_t starts_[kBlockColumns / kLanes];
  alignas(kWindowBytes) uint8_t picks_[kBlockColumns * kSize];
};

void upsample(const TensorBase& input, const Sources& sources, const TensorBase& output) {
  const int64_t width = sources.width();
  const bool streams = output.nbytes() >= kStreamingBytes && width >= kBlockColumns / 2;
  visit_bits(input.element_size(), [&]<class T>() {
    constexpr int64_t kSize = sizeof(T);
    for_each_block(width, sources.height(), 1,
                   [&](int64_t column, int64_t columns, int64_t row, int64_t rows) {
                     const ColumnGather<T> gather(sources.columns, column, columns, rows);
                     alignas(64) char buffer[kBlockColumns * kSize];
                     StreamWriter writer;
                     Walker<4> walker(sources.rows, row);
                     char* to = output.raw_data() + (row * width + column) * kSize;
                     for (; rows > 0; --rows, to += width * kSize) {
                       gather(streams ? buffer : to, input.raw_data() + walker.next());
                       if (streams) writer.write(to, buffer, columns * kSize);
                     }
                   });
  });
}

/// `scales` has an entry for each dimension after the channels.
void resample(const TensorBase& self, std::initializer_list<std::optional<double>> scales,
              bool by_centre, const TensorBase& out) {
  if (out.numel() == 0) return;
  const bool is_planar = out.is_contiguous();
  // Elements that lie far apart are better gathered once than each time that they are read.
  const bool is_scattered = is_planar && self.stride(-1) > 1 && out.numel() > self.numel();
  const TensorBase source = is_scattered ? dense_as(self, self.dtype()) : self;
  Axis axes[3];
  for (int64_t dim = 2; dim < out.dim(); ++dim) {
    const double step =
        upsample_step(self.size(dim), out.size(dim), scales.begin()[dim - 2], self.dtype());
    axes[3 + dim - out.dim()] = Axis::resampled(source, dim, out.size(dim), step, by_centre);
  }
  const auto& [z, y, x] = axes;
  const Axis batch = Axis::whole(source, 0);
  const Axis channels = Axis::whole(source, 1);
  upsample(source,
           is_planar ? Sources{{batch, channels, z, y}, {{}, x}}
                     : Sources{{{}, batch, z, y}, {x, channels}},
           out);
}

constexpr int64_t kShortRun = 32;

template <class T>
AT_INLINE T sum_in_order(const T* values, int64_t count) {
  T total = 0;
  for (int64_t i = 0; i < count; ++i) total += values[i];
  return total;
}

template <class T>
T sum_pairwise(const T* values, int64_t count) {
  if (count <= kShortRun) return sum_in_order(values, count);
  const int64_t half = count / 2;
  return sum_pairwise(values, half) + sum_pairwise(values + half, count - half);
}

/// Sums dense runs of one length. The compiler vectorises the loop whose counts are all known.
template <int64_t Length, class T>
[[gnu::noinline]] void sum_equal_runs(T* __restrict to, const T* __restrict values, int64_t count) {
  constexpr int64_t kBatch = 16;
  for (; count >= kBatch; count -= kBatch, to += kBatch, values += kBatch * Length) {
    for (int64_t i = 0; i < kBatch; ++i) {
      T total = 0;
#pragma GCC unroll 4
      for (int64_t j = 0; j < Length; ++j) total += values[i * Length + j];
      to[i] = total;
    }
  }
  for (int64_t i = 0; i < count; ++i) to[i] = sum_in_order(values + i * Length, Length);
}

/// Writes the sums of the `count` runs between neighbouring `bounds`, the first of which is 0.
template <class T>
void sum_runs(T* to, const T* values, const int64_t* bounds, int64_t count, int64_t common_length) {
  if (common_length == 2) return sum_equal_runs<2>(to, values, count);
  if (common_length == 4) return sum_equal_runs<4>(to, values, count);
  for (int64_t i = 0; i < count; ++i) {
    const int64_t length = bounds[i + 1] - bounds[i];
    to[i] = length <= kShortRun ? sum_in_order(values + bounds[i], length)
                                : sum_pairwise(values + bounds[i], length);
  }
}

/// T is the compute type. Rows that are not dense Ts are staged.
template <class T>
void sum_readers(const TensorBase& grad_output, NearestIndex index, const TensorBase& grad_input) {
  const int64_t readers = grad_output.size(2);
  const int64_t stride = byte_stride(grad_output, 2);
  const int64_t width = grad_input.size(2);
  const int64_t size = grad_input.element_size();
  const Axis axes[] = {Axis::whole(grad_output, 0), Axis::whole(grad_output, 1)};
  const Conversion widen(grad_output.dtype(), dtype_of<T>, dtype_of<T>);
  const Conversion narrow(dtype_of<T>, dtype_of<T>, grad_input.dtype());
  const bool is_staged = !widen.keeps_bits() || stride != size;
  for_each_block(width, axes[0].size * axes[1].size, divide_up(readers, width),
                 [&](int64_t column, int64_t columns, int64_t row, int64_t rows) {
                   // Input column + i was read by the outputs from first + bounds[i] up to the next
                   // bound.
                   int64_t bounds[kBlockColumns + 1];
                   const int64_t first = index.first_reader(column, readers);
                   int64_t count = bounds[0] = 0;
                   int64_t common_length = 0;
                   for (int64_t i = 0; i < columns; ++i) {
                     while (first + count < readers && index(first + count) == column + i) ++count;
                     bounds[i + 1] = count;
                     if (i == 0) common_length = count;
                     if (count - bounds[i] != common_length) common_length = 0;
                   }

                   const Scratch<T> values(is_staged ? count : 0);
                   T sums[kBlockColumns];
                   Walker<2> walker(axes, row);
                   char* to = grad_input.raw_data() + (row * width + column) * size;
                   for (; rows > 0; --rows, to += width * size) {
                     char* from = grad_output.raw_data() + walker.next() + first * stride;
                     if (!is_staged) {
                       sum_runs(reinterpret_cast<T*>(to), reinterpret_cast<T*>(from), bounds,
                                columns, common_length);
                       continue;
                     }
                     widen(Tile::packed(values.data(), count, sizeof(T)), {from, stride, 0},
                           {count, 1});
                     sum_runs(sums, values.data(), bounds, columns, common_length);
                     narrow(Tile::packed(to, columns, size), Tile::packed(sums, columns, sizeof(T)),
                            {columns, 1});
                   }
                 });
}

}  // namespace
}  // namespace detail

void native::upsample_nearest1d_cpu::impl(const TensorBase& self, IntArrayRef /*output_size*/,
                                          double step, const TensorBase& out) const {
  if (out.numel() == 0) return;
  using detail::Axis;
  detail::upsample(self,
                   {{{}, {}, Axis::whole(self, 0), Axis::whole(self, 1)},
                    {{}, Axis::resampled(self, 2, out.size(2), step)}},
                   out);
}

void native::upsample_nearest2d_cpu::impl(const TensorBase& self, IntArrayRef /*output_size*/,
                                          std::optional<double> scales_h,
                                          std::optional<double> scales_w,
                                          const TensorBase& out) const {
  detail::resample(self, {scales_h, scales_w}, /*by_centre=*/false, out);
}

void native::upsample_nearest3d_cpu::impl(const TensorBase& self, IntArrayRef /*output_size*/,
                                          std::optional<double> scales_d,
                                          std::optional<double> scales_h,
                                          std::optional<double> scales_w,
                                          const TensorBase& out) const {
  detail::resample(self, {scales_d, scales_h, scales_w}, /*by_centre=*/false, out);
}

void native::upsample_nearest_exact1d_cpu::impl(const TensorBase& self, IntArrayRef /*output_size*/,
                                                std::optional<double> scales,
                                                const TensorBase& out) const {
  detail::resample(self, {scales}, /*by_centre=*/true, out);
}

void native::upsample_nearest_exact2d_cpu::impl(const TensorBase& self, IntArrayRef /*output_size*/,
                                                std::optional<double> scales_h,
                                                std::optional<double> scales_w,
                                                const TensorBase& out) const {
  detail::resample(self, {scales_h, scales_w}, /*by_centre=*/true, out);
}

void native::upsample_nearest_exact3d_cpu::impl(const TensorBase& self, IntArrayRef /*output_size*/,
                                                std::optional<double> scales_d,
                                                std::optional<double> scales_h,
                                                std::optional<double> scales_w,
                                                const TensorBase& out) const {
  detail::resample(self, {scales_d, scales_h, scales_w}, /*by_centre=*/true, out);
}

void native::upsample_nearest1d_backward_cpu::impl(const TensorBase& grad_output,
                                                   IntArrayRef /*output_size*/,
                                                   IntArrayRef input_size, double step,
                                                   const TensorBase& grad_input) const {
  if (grad_input.numel() == 0) return;
  const detail::NearestIndex index(step, input_size[2], grad_output.dtype());
  detail::visit_real(grad_output.dtype(),
                     [&]<class T>() { detail::sum_readers<T>(grad_output, index, grad_input); });
}

}  // namespace at::inline mini

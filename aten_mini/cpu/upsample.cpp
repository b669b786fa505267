#include <algorithm>
#include <cstring>

#include <aten_mini/core/parallel.h>
#include <aten_mini/cpu/byte_stride.h>
#include <aten_mini/cpu/tile_grid.h>
#include <aten_mini/cpu/window_gather.h>
#include <aten_mini/native/upsample_nearest1d.h>
#include <aten_mini/native/upsample_nearest1d_backward.h>
#include <aten_mini/ops/upsample_index.h>

// Both directions work out the indices of a block of columns once, and apply them to many rows.

namespace at::inline mini {
namespace detail {
namespace {

constexpr int64_t kBlockColumns = 1024;

/// Steps through the rows of a (batch, channel, width) tensor.
class RowWalker {
 public:
  RowWalker(const TensorBase& tensor, int64_t first)
      : channels_(tensor.sizes()[1]),
        batch_stride_(byte_stride(tensor, 0)),
        channel_stride_(byte_stride(tensor, 1)),
        batch_(first == 0 ? 0 : first / channels_),
        channel_(first - batch_ * channels_),
        data_(tensor.raw_data()) {}

  const char* next() {
    const char* row = data_ + batch_ * batch_stride_ + channel_ * channel_stride_;
    if (++channel_ == channels_) {
      channel_ = 0;
      ++batch_;
    }
    return row;
  }

 private:
  int64_t channels_;
  int64_t batch_stride_;
  int64_t channel_stride_;
  int64_t batch_;
  int64_t channel_;
  const char* data_;
};

/// Covers `output` with calls of `body(column, columns, row, rows)`, from several threads. `cost`
/// is the number of elements behind each output element.
template <class F>
void for_each_block(const TensorBase& output, int64_t cost, const F& body) {
  const int64_t width = output.sizes()[2];
  const int64_t rows = output.sizes()[0] * output.sizes()[1];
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
  ColumnGather(const TensorBase& input, NearestIndex index, int64_t first, int64_t count,
               int64_t rows)
      : count_(count) {
    const int64_t stride = byte_stride(input, 2);
    for (int64_t i = 0; i < count; ++i) offsets_[i] = index(first + i) * stride;
    if (stride == kSize && loops_.gather != nullptr && rows >= kRowsToRepayWindows) {
      plan_windows(input.sizes()[2] * kSize);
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

  /// Plans the leading pieces whose sources fit a window: all of them, unless the row shrinks.
  void plan_windows(int64_t row_bytes) {
    if (row_bytes < kWindowBytes) return;
    constexpr auto kEachByte = static_cast<T>(0x0101010101010101);
    constexpr auto kByteNumbers = static_cast<T>(0x0706050403020100);
    int64_t piece = 0;
    for (; piece < count_ / kLanes; ++piece) {
      const int64_t* offsets = offsets_ + piece * kLanes;
      const int64_t start = std::min(offsets[0], row_bytes - kWindowBytes);
      if (offsets[kLanes - 1] - start >= kWindowBytes) break;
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

template <class T>
void upsample_rows(const TensorBase& input, NearestIndex index, const TensorBase& output) {
  constexpr int64_t kSize = sizeof(T);
  const int64_t width = output.sizes()[2];
  const bool streams = output.numel() * kSize >= kStreamingBytes && width >= kBlockColumns / 2;
  for_each_block(output, 1, [&](int64_t column, int64_t columns, int64_t row, int64_t rows) {
    const ColumnGather<T> gather(input, index, column, columns, rows);
    alignas(64) char buffer[kBlockColumns * kSize];
    StreamWriter writer;
    RowWalker source(input, row);
    char* to = output.raw_data() + (row * width + column) * kSize;
    for (; rows > 0; --rows, to += width * kSize) {
      gather(streams ? buffer : to, source.next());
      if (streams) writer.write(to, buffer, columns * kSize);
    }
  });
}

template <class T>
using Total = std::conditional_t<std::is_same_v<T, double>, double, float>;

constexpr int64_t kShortRun = 32;

template <class T>
AT_INLINE Total<T> sum_in_order(const T* values, int64_t stride, int64_t count) {
  Total<T> total = 0;
  for (int64_t i = 0; i < count; ++i) total += values[i * stride];
  return total;
}

template <class T>
Total<T> sum_pairwise(const T* values, int64_t stride, int64_t count) {
  if (count <= kShortRun) return sum_in_order(values, stride, count);
  const int64_t half = count / 2;
  return sum_pairwise(values, stride, half) +
         sum_pairwise(values + half * stride, stride, count - half);
}

/// Sums dense runs of one length. The compiler vectorises the loop whose counts are all known.
template <int64_t Length, class T>
[[gnu::noinline]] void sum_equal_runs(T* __restrict to, const T* __restrict values, int64_t count) {
  constexpr int64_t kBatch = 16;
  for (; count >= kBatch; count -= kBatch, to += kBatch, values += kBatch * Length) {
    for (int64_t i = 0; i < kBatch; ++i) {
      Total<T> total = 0;
#pragma GCC unroll 4
      for (int64_t j = 0; j < Length; ++j) total += values[i * Length + j];
      to[i] = total;
    }
  }
  for (int64_t i = 0; i < count; ++i) to[i] = sum_in_order(values + i * Length, 1, Length);
}

template <class T>
void sum_readers(const TensorBase& grad_output, NearestIndex index, const TensorBase& grad_input) {
  const int64_t readers = grad_output.sizes()[2];
  const int64_t stride = grad_output.strides()[2];
  const int64_t width = grad_input.sizes()[2];
  const int64_t cost = divide_up(readers, width);
  for_each_block(grad_input, cost, [&](int64_t column, int64_t columns, int64_t row, int64_t rows) {
    // Input column + i was read by the outputs from bounds[i] up to bounds[i + 1].
    int64_t bounds[kBlockColumns + 1];
    int64_t reader = bounds[0] = index.first_reader(column, readers);
    bool has_equal_runs = stride == 1;
    for (int64_t i = 0; i < columns; ++i) {
      while (reader < readers && index(reader) == column + i) ++reader;
      bounds[i + 1] = reader;
      has_equal_runs &= reader - bounds[i] == bounds[1] - bounds[0];
    }
    const int64_t common_length = has_equal_runs ? bounds[1] - bounds[0] : 0;

    RowWalker source(grad_output, row);
    T* to = reinterpret_cast<T*>(grad_input.raw_data()) + row * width + column;
    for (; rows > 0; --rows, to += width) {
      const T* values = reinterpret_cast<const T*>(source.next());
      if (common_length == 2) {
        sum_equal_runs<2>(to, values + bounds[0], columns);
      } else if (common_length == 4) {
        sum_equal_runs<4>(to, values + bounds[0], columns);
      } else {
        for (int64_t i = 0; i < columns; ++i) {
          const T* run = values + bounds[i] * stride;
          const int64_t length = bounds[i + 1] - bounds[i];
          to[i] = length <= kShortRun ? sum_in_order(run, stride, length)
                                      : sum_pairwise(run, stride, length);
        }
      }
    }
  });
}

}  // namespace
}  // namespace detail

void native::upsample_nearest1d_cpu::impl(const TensorBase& self, IntArrayRef /*output_size*/,
                                          double step, const TensorBase& out) const {
  if (out.numel() == 0) return;
  const detail::NearestIndex index(step, self.sizes()[2], self.dtype());
  switch (self.element_size()) {
    case 1: return detail::upsample_rows<uint8_t>(self, index, out);
    case 2: return detail::upsample_rows<uint16_t>(self, index, out);
    case 4: return detail::upsample_rows<uint32_t>(self, index, out);
    default: return detail::upsample_rows<uint64_t>(self, index, out);
  }
}

void native::upsample_nearest1d_backward_cpu::impl(const TensorBase& grad_output,
                                                   IntArrayRef /*output_size*/,
                                                   IntArrayRef input_size, double step,
                                                   const TensorBase& grad_input) const {
  if (grad_input.numel() == 0) return;
  const detail::NearestIndex index(step, input_size[2], grad_output.dtype());
  visit_dtype<Dtypes::Floating>(grad_output.dtype(), [&]<class T>() {
    detail::sum_readers<T>(grad_output, index, grad_input);
  });
}

}  // namespace at::inline mini

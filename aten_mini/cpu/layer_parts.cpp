#include <algorithm>
#include <cstring>

#include <aten_mini/core/parallel.h>
#include <aten_mini/cpu/layer_parts.h>
#include <aten_mini/cpu/tile_grid.h>

namespace at::inline mini::detail {
namespace {

constexpr int64_t kStepDepth = 512;

/// The inputs that `outputs` read, padding included.
Range reach_of(const native::Window& window, Range outputs) {
  return {outputs.begin * window.stride - window.padding,
          (outputs.end - 1) * window.stride - window.padding + window.span()};
}

Range clipped(Range range, int64_t size) {
  return {std::clamp<int64_t>(range.begin, 0, size), std::clamp<int64_t>(range.end, 0, size)};
}

/// Three planes are too few for the transposition of `copy_tile`, and are what most models start
/// with.
void interleave_three(float* __restrict to, const float* __restrict from, int64_t plane,
                      int64_t count) {
  for (int64_t i = 0; i < count; ++i) {
    for (int64_t channel = 0; channel < 3; ++channel)
      to[3 * i + channel] = from[channel * plane + i];
  }
}

/// A step is some whole runs, or a piece of one. The sums wait in `sums` between steps.
void multiply_in_steps(const ProductLoops& loops, const PanelProduct& whole, float* sums,
                       int64_t stride) {
  const int64_t runs = whole.runs;
  const int64_t length = whole.length;
  const int64_t runs_at_once =
      length > kStepDepth ? 1 : divide_up(runs, divide_up(runs, kStepDepth / length));
  // Pieces start at a cache line.
  const int64_t piece = (divide_up(length, divide_up(length, kStepDepth)) + 15) & -16;
  PanelProduct product = whole;
  product.epilogue = {sums, stride};
  product.partial_stride = stride;
  for (int64_t run = 0; run < runs; run += runs_at_once) {
    for (int64_t k = 0; k < length; k += piece) {
      product.table = whole.table + run * whole.table_stride;
      product.offset = whole.offset + k;
      product.runs = std::min(runs_at_once, runs - run);
      product.length = std::min(piece, length - k);
      product.upcoming = product.panel + product.runs * product.length * product.width;
      if (run + product.runs == runs && k + product.length == length) {
        product.upcoming = whole.upcoming;
        product.epilogue = whole.epilogue;
        product.has_cold_rows = whole.has_cold_rows && whole.epilogue.addend != nullptr;
      }
      loops.multiply(product);
      product.panel = product.upcoming;
      product.has_cold_rows = false;
      product.partial = sums;
    }
  }
}

}  // namespace

Images Images::of(const TensorBase& tensor) {
  auto* data = reinterpret_cast<float*>(tensor.raw_data());
  const IntArrayRef sizes = tensor.sizes();
  // A stride that is never taken may be too large to count in bytes.
  constexpr int64_t kFar = int64_t{1} << 40;
  int64_t strides[4] = {};
  for (size_t d = 0; d < sizes.size(); ++d) {
    strides[d] = sizes[d] > 1 ? tensor.strides()[d] : std::min(tensor.strides()[d], kFar);
  }
  if (tensor.dim() == 2) return {data, 1, sizes[1], 1, sizes[0], 0, strides[1], 0, strides[0]};
  return {data,       sizes[0],   sizes[1],   sizes[2],  sizes[3],
          strides[0], strides[1], strides[2], strides[3]};
}

void copy_images(const Images& to, const Images& from) {
  const auto is_even = [](const Images& x) { return x.y_stride == x.width * x.x_stride; };
  const int64_t rows_at_once = is_even(to) && is_even(from) ? to.height : 1;
  for (int64_t image = 0; image < to.count; ++image) {
    for (int64_t y = 0; y < to.height; y += rows_at_once) {
      if (to.channels == 3 && to.channel_stride == 1 && to.x_stride == 3 && from.x_stride == 1) {
        interleave_three(to.at(image, 0, y, 0), from.at(image, 0, y, 0), from.channel_stride,
                         to.width * rows_at_once);
        continue;
      }
      const auto tile = [&](const Images& x) -> Tile {
        return {reinterpret_cast<char*>(x.at(image, 0, y, 0)), x.channel_stride * 4,
                x.x_stride * 4};
      };
      copy_tile(tile(to), tile(from), {to.channels, to.width * rows_at_once}, sizeof(float));
    }
  }
}

Patch::Patch(const Layer& layer, Kind kind, Range channels, int64_t zeros, int64_t image,
             Range rows, Range columns)
    : rows_(kind == Kind::InPlace ? Range{0, layer.input.height}
                                  : clipped(reach_of(layer.windows.y, rows), layer.input.height)),
      columns_(kind == Kind::InPlace ? Range{0, layer.input.width}
               : kind == Kind::Copy ? clipped(reach_of(layer.windows.x, columns), layer.input.width)
                                    : reach_of(layer.windows.x, columns)),
      zeros_(kind == Kind::InPlace
                 ? zeros
                 : zeros + kPackedSlack + rows_.size() * columns_.size() * channels.size()),
      pixels_(layer.input) {
  std::memset(zeros_.data(), 0, zeros * sizeof(float));
  pixels_.data = layer.input.at(0, channels.begin, 0, 0);
  if (kind == Kind::InPlace) return;

  const Range inside = clipped(columns_, layer.input.width);
  Images from = layer.input;
  from.data = layer.input.at(image, channels.begin, rows_.begin, inside.begin);
  const int64_t depth = channels.size();
  float* copy = zeros_.data() + (zeros + kPackedSlack - 1) / kPackedSlack * kPackedSlack;
  pixels_ = {copy, 1, depth, rows_.size(), columns_.size(), 0, 1, columns_.size() * depth, depth};
  if (inside.size() < columns_.size())
    std::memset(copy, 0, pixels_.height * pixels_.y_stride * sizeof(float));
  Images to = pixels_;
  to.data += (inside.begin - columns_.begin) * depth;
  from.width = to.width = inside.size();
  copy_images(to, from);
}

void Patch::point(const float** table, int64_t image, int64_t y, int64_t x, int64_t step,
                  int64_t count) const {
  const float* zeros = zeros_.data();
  const float** end = table + count;
  if (y < rows_.begin || y >= rows_.end) return std::fill(table, end, zeros);
  for (int64_t last = x + (count - 1) * step; table != end && last >= columns_.end; last -= step)
    *--end = zeros;
  for (; table != end && x < columns_.begin; x += step) *table++ = zeros;
  if (table == end) return;
  const float* pixel = pixels_.at(image, 0, y - rows_.begin, x - columns_.begin);
  const int64_t distance = step * pixels_.x_stride;
  for (int64_t i = 0; i < end - table; ++i) table[i] = pixel + i * distance;
}

void share_out(const LayerWork& work, FunctionRef<void(int64_t, Range, Range)> body) {
  const int64_t panels = work.panels.count;
  int64_t blocks = divide_up(work.rows, work.most_rows);
  int64_t parts = 1;
  const double products = static_cast<double>(work.sets * std::max(work.rows, kTileRows)) *
                          static_cast<double>(work.panels.filters) *
                          static_cast<double>(work.depth + 1);
  const bool is_long = products > 2 * kLayerGrain;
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
  parallel_for(0, tasks, is_long ? 0 : tasks, [&](int64_t begin, int64_t end) {
    for (int64_t task = begin; task < end; ++task) {
      body(task % work.sets, Range{0, work.rows}.piece(task % in_part / work.sets, blocks),
           Range{0, panels}.piece(task / in_part, parts));
    }
  });
}

void multiply_deep(const ProductLoops& loops, const PanelProduct& product) {
  if (product.runs * product.length <= kStepDepth + kStepDepth / 4) return loops.multiply(product);
  const Epilogue& epilogue = product.epilogue;
  if (epilogue.addend != epilogue.out) {
    return multiply_in_steps(loops, product, epilogue.out, epilogue.out_stride);
  }
  // Winograd's rare direct sums are this small, and must need no scratch that a first run did not.
  constexpr int64_t kFewSums = 512;
  if (product.rows * product.width <= kFewSums) {
    float sums[kFewSums];
    return multiply_in_steps(loops, product, sums, product.width);
  }
  const Scratch<float> sums(product.rows * product.width);
  multiply_in_steps(loops, product, sums.data(), product.width);
}

}  // namespace at::inline mini::detail

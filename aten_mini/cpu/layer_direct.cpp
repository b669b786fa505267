// Convolution as the product of pixels and packed filters. A table of pointers tells the loop where
// each tap of each pixel is, so the patches are never gathered.

#include <algorithm>

#include <aten_mini/core/parallel.h>
#include <aten_mini/cpu/layer_parts.h>
#include <aten_mini/cpu/tile_grid.h>

namespace at::inline mini::detail {
namespace {

/// The inputs of a block of pixels stay in the second-level cache while the weights stream past.
constexpr int64_t kBlockBytes = 400 << 10;
constexpr int64_t kMostPixels = 256;
/// Blocks that copy their inputs are larger, as the copies of neighbours overlap.
constexpr int64_t kMostCopiedPixels = 2048;
/// Weights of this size stay there themselves. A few pixels then get all their channels before the
/// next, so that the output is written in order.
constexpr int64_t kResidentBytes = 256 << 10;
constexpr int64_t kSlicePixels = 8 * kTileRows;
/// With fewer channels, a run of one tap is too short to pay for its pointers.
constexpr int64_t kFewChannels = 16;

class Direct {
 public:
  explicit Direct(const Layer& layer)
      : layer_(layer),
        channels_(layer.groups == 1 ? layer.input.channels : layer.input.channels / layer.groups),
        panels_(
            loops_.cut(layer.groups == 1 ? layer.out.channels : layer.out.channels / layer.groups)),
        run_taps_(merges_taps() ? x().size : 1),
        runs_across_(merges_taps() ? 1 : x().size),
        depth_(y().size * x().size * channels_),
        kind_(merges_taps()                                        ? Patch::Kind::PaddedCopy
              : channels_ > 1 && !layer.input.has_dense_channels() ? Patch::Kind::Copy
                                                                   : Patch::Kind::InPlace) {}

  void run() const {
    const Images& out = layer_.out;
    const int64_t inputs_each =
        channels_ * std::min(y().stride, y().size) * std::min(x().stride, x().size);
    // Small groups use only a part of each line, and leave the rest in the cache for the next.
    const int64_t sharing = channels_ < kFewChannels ? 2 * layer_.groups : 1;
    const int64_t bytes_each = sharing * inputs_each * 4 + y().size * runs_across_ * 8;
    const bool copies = kind_ != Patch::Kind::InPlace;
    const int64_t most_rows = std::clamp(kBlockBytes / bytes_each, 8 * kTileRows,
                                         copies ? kMostCopiedPixels : kMostPixels);
    // A copy is of a rectangle, so a block must not leave its image, nor a long row.
    const bool by_rows = copies && out.width >= most_rows;
    const bool by_images = copies || !out.has_dense_channels();
    const int64_t spans = by_rows ? out.count * out.height : by_images ? out.count : 1;
    const int64_t span = out.width * (by_rows ? 1 : out.height * (by_images ? 1 : out.count));
    const bool has_heavy_weights =
        panels_.filters * depth_ > span * (inputs_each + panels_.filters);
    share_out({spans * layer_.groups, span, most_rows, panels_, depth_, has_heavy_weights},
              [&](int64_t set, Range rows, Range panels) {
                const int64_t first = set == 0 ? 0 : set / layer_.groups * span;
                run_block(set == 0 ? 0 : set % layer_.groups,
                          {first + rows.begin, first + rows.end}, panels, rows.end == span);
              });
  }

 private:
  struct Position {
    int64_t image, y, x;
  };

  const native::Window& y() const { return layer_.windows.y; }
  const native::Window& x() const { return layer_.windows.x; }

  bool merges_taps() const {
    return channels_ < kFewChannels && x().size > 1 && x().dilation == 1 && x().padding < x().size;
  }

  Position position_of(int64_t pixel) const {
    const Images& out = layer_.out;
    if (pixel < out.width) return {0, 0, pixel};
    const int64_t row = pixel / out.width;
    return {row / out.height, row % out.height, pixel % out.width};
  }

  void fill_table(const float** table, const Patch& patch, Position at, int64_t pixels) const {
    const Images& out = layer_.out;
    for (int64_t done = 0; done < pixels; at.x = 0) {
      const int64_t count = std::min(pixels - done, out.width - at.x);
      const float** entries = table + done;
      for (int64_t i = 0; i < y().size; ++i) {
        for (int64_t j = 0; j < runs_across_; ++j, entries += pixels) {
          patch.point(entries, at.image, at.y * y().stride - y().padding + i * y().dilation,
                      at.x * x().stride - x().padding + j * x().dilation, x().stride, count);
        }
      }
      done += count;
      if (++at.y == out.height) at = {at.image + 1, 0, 0};
    }
  }

  void run_block(int64_t group, Range pixels, Range panels, bool is_last) const {
    const Position first = position_of(pixels.begin);
    const Position last = kind_ == Patch::Kind::InPlace ? first : position_of(pixels.end - 1);
    const int64_t length = run_taps_ * channels_;
    const Patch patch(layer_, kind_, {group * channels_, (group + 1) * channels_},
                      y().padding + x().padding > 0 ? length : 0, first.image,
                      {first.y, last.y + 1},
                      first.y == last.y ? Range{first.x, last.x + 1} : Range{0, layer_.out.width});
    const int64_t count = pixels.size();
    const int64_t runs = y().size * runs_across_;
    const Scratch<const float*> table(runs * count);
    fill_table(table.data(), patch, first, count);

    const int64_t filter = group * panels_.filters;
    const float* weights = layer_.weights + filter * depth_;
    const float* begin = weights + panels_.start(panels.begin) * depth_;
    const float* end = weights + panels_.start(panels.end) * depth_;
    const bool is_resident = (end - begin) * 4 <= kResidentBytes;
    const int64_t slice = is_resident && count >= 2 * kSlicePixels ? kSlicePixels : count;
    const Images& out = layer_.out;
    const int64_t out_floats = out.count * out.channels * out.height * out.width;
    for (int64_t row = 0; row < count; row += slice) {
      const int64_t rows = std::min(slice, count - row);
      for (int64_t index = panels.begin; index < panels.end; ++index) {
        const int64_t start = panels_.start(index);
        const int64_t width = panels_.width(index);
        const float* panel = weights + start * depth_;
        const bool starts_over = index + 1 == panels.end && !(is_last && row + rows == count);
        PanelProduct product = {rows,
                                table.data() + row,
                                count,
                                0,
                                runs,
                                length,
                                panel,
                                width,
                                starts_over ? begin : panel + width * depth_,
                                layer_.epilogue.from(pixels.begin + row, filter + start)};
        if (layer_.out.has_dense_channels()) {
          // The hardware finds the rows of a narrow output by itself.
          product.has_cold_rows = panels_.count > 1 && out_floats * 4 > kBlockBytes;
          multiply_deep(loops_, product);
        } else {
          multiply_and_scatter(product, position_of(pixels.begin + row), filter + start);
        }
      }
    }
  }

  void multiply_and_scatter(PanelProduct& product, Position first, int64_t filter) const {
    const int64_t width = product.width;
    const Scratch<float> sums(product.rows * width);
    const Images staged = {sums.data(), 1, width, 1, product.rows, 0, 1, 0, width};
    Images out = staged;
    out.data = layer_.out.at(first.image, filter, first.y, first.x);
    out.channel_stride = layer_.out.channel_stride;
    out.x_stride = layer_.epilogue.out_stride;
    Epilogue& epilogue = product.epilogue;
    epilogue.out = sums.data();
    epilogue.out_stride = epilogue.addend_stride = width;
    if (epilogue.addend != nullptr) {
      copy_images(staged, out);
      epilogue.addend = sums.data();
    }
    multiply_deep(loops_, product);
    copy_images(out, staged);
  }

  const ProductLoops& loops_ = product_loops();
  const Layer& layer_;
  /// Of one group.
  int64_t channels_;
  Panels panels_;
  /// The taps that one pointer serves, and the pointers for one row of the kernel.
  int64_t run_taps_;
  int64_t runs_across_;
  int64_t depth_;
  Patch::Kind kind_;
};

}  // namespace

void run_direct(const Layer& layer) { Direct(layer).run(); }

void run_row(const float* row, int64_t depth, const float* weights, int64_t filters,
             const Epilogue& epilogue) {
  const ProductLoops& loops = product_loops();
  const Panels panels = loops.cut(filters);
  parallel_for(0, panels.count, depth * filters > kLayerGrain ? 0 : panels.count,
               [&](int64_t first, int64_t last) {
                 loops.multiply_row(row, depth, weights, panels, first, last, epilogue);
               });
}

}  // namespace at::inline mini::detail

// 3x3 convolution by Winograd's algorithm. A block of input tiles is transformed; at each point the
// tiles are multiplied by a matrix of transformed filters; and the products are transformed back.

#include <algorithm>
#include <cmath>
#include <optional>

#include <aten_mini/cpu/layer_parts.h>
#include <aten_mini/cpu/tile_grid.h>

namespace at::inline mini::detail {
namespace {

/// The transformed inputs and products of a block stay in the second-level cache.
constexpr int64_t kBlockBytes = 640 << 10;
/// With fewer, the weights would be read too often.
constexpr int64_t kLeastTiles = 24;
constexpr int64_t kMostTiles = 64;
constexpr int64_t kLineFloats = 16;

/// The floats from one point to the next, which must not all fall in one set of the cache.
int64_t stride_for(int64_t floats) { return (divide_up(floats, kLineFloats) | 1) * kLineFloats; }

class Winograd {
 public:
  Winograd(const Layer& layer, int64_t side)
      : layer_(layer),
        transforms_(side == 2 ? active_loops(kLoopsByTarget<WinogradKernel>).of_2x2
                              : active_loops(kLoopsByTarget<WinogradKernel>).of_4x4),
        panels_(loops_.cut(layer.out.channels)),
        side_(side),
        points_((side + 2) * (side + 2)),
        down_(divide_up(layer.out.height, side)),
        across_(divide_up(layer.out.width, side)) {}

  void run() const {
    const int64_t channels = layer_.input.channels;
    const int64_t tiles = layer_.out.count * down_ * across_;
    const int64_t bytes_each = points_ * (channels + panels_.width(0)) * 4;
    const int64_t most_tiles = std::clamp(kBlockBytes / bytes_each, kLeastTiles, kMostTiles);
    share_out({1, tiles, most_tiles, panels_, points_ * channels, panels_.filters > 4 * tiles},
              [&](int64_t /*set*/, Range block, Range panels) {
                run_block(block, panels, block.end == tiles);
              });
  }

 private:
  /// The first output of a tile.
  struct Position {
    int64_t image, y, x;
  };

  Position position_of(int64_t tile) const {
    return {tile / across_ / down_, tile / across_ % down_ * side_, tile % across_ * side_};
  }

  void advance(Position& at) const {
    at.x += side_;
    if (at.x < layer_.out.width) return;
    at = at.y + side_ < layer_.out.height ? Position{at.image, at.y + side_, 0}
                                          : Position{at.image + 1, 0, 0};
  }

  void transform_inputs(const float* const* rows, int64_t point_stride, Position at,
                        int64_t tiles) const {
    const int64_t channels = layer_.input.channels;
    const bool copies = !layer_.input.has_dense_channels();
    std::optional<Patch> patch;
    for (int64_t tile = 0; tile < tiles; ++tile, advance(at)) {
      if (tile == 0 || (copies && at.x == 0)) {
        patch.emplace(layer_, copies ? Patch::Kind::Copy : Patch::Kind::InPlace, Range{0, channels},
                      channels, at.image, Range{at.y, at.y + side_},
                      Range{at.x, at.x + (tiles - tile) * side_});
      }
      const float* pixels[36];
      for (int64_t i = 0; i < side_ + 2; ++i) {
        patch->point(pixels + i * (side_ + 2), at.image, at.y + i - layer_.windows.y.padding,
                     at.x - layer_.windows.x.padding, 1, side_ + 2);
      }
      transforms_.transform_input(const_cast<float*>(rows[tile]), point_stride, pixels, channels);
    }
  }

  /// Whether the pixels of a tile are, going by one filter's products. The points at the corners
  /// read all pixels between them.
  bool is_finite(const float* products, int64_t point_stride) const {
    const int64_t last = (side_ + 1) * point_stride;
    const float* column = products + (side_ + 2) * last;
    return std::isfinite(products[0] + products[last] + column[0] + column[last]);
  }

  /// For a tile with an infinity or NaN, which the transforms would spread to all outputs as NaN.
  void convolve_directly(Position at, const float* taps, int64_t width,
                         const Epilogue& epilogue) const {
    const int64_t channels = layer_.input.channels;
    const int64_t rows = std::min(side_, layer_.out.height - at.y);
    const int64_t columns = std::min(side_, layer_.out.width - at.x);
    const Patch patch(layer_, Patch::Kind::Copy, {0, channels}, channels, at.image,
                      {at.y, at.y + rows}, {at.x, at.x + columns});
    for (int64_t y = 0; y < rows; ++y) {
      const float* table[9 * 4];
      for (int64_t tap = 0; tap < 9; ++tap) {
        patch.point(table + tap * columns, at.image, at.y + y + tap / 3 - layer_.windows.y.padding,
                    at.x + tap % 3 - layer_.windows.x.padding, 1, columns);
      }
      multiply_deep(loops_, {columns, table, columns, 0, 9, channels, taps, width, taps,
                             epilogue.from(y * layer_.out.width, 0)});
    }
  }

  void run_block(Range block, Range panels, bool is_last) const {
    const Images& out = layer_.out;
    const int64_t channels = layer_.input.channels;
    const int64_t tiles = block.size();
    const int64_t input_stride = stride_for(tiles * channels);
    const int64_t widest = divide_up(panels_.width(0), panels_.lanes) * panels_.lanes;
    const int64_t product_stride = stride_for(tiles * widest);
    const Scratch<float> inputs(points_ * (input_stride + product_stride));
    float* products = inputs.data() + points_ * input_stride;
    const float* rows[kMostTiles];
    for (int64_t tile = 0; tile < tiles; ++tile) rows[tile] = inputs.data() + tile * channels;
    const Position first = position_of(block.begin);
    transform_inputs(rows, input_stride, first, tiles);

    const float* begin = layer_.weights + panels_.start(panels.begin) * points_ * channels;
    const float* panel = begin;
    for (int64_t index = panels.begin; index < panels.end; ++index) {
      const int64_t width = panels_.width(index);
      for (int64_t point = 0; point < points_; ++point, panel += channels * width) {
        const bool starts_over = !is_last && index + 1 == panels.end && point + 1 == points_;
        multiply_deep(loops_, {tiles, rows, 0, point * input_stride, 1, channels, panel, width,
                               starts_over ? begin : panel + channels * width,
                               Epilogue{products + point * product_stride, widest}});
      }
      std::optional<Scratch<float>> taps;
      Position at = first;
      for (int64_t tile = 0; tile < tiles; ++tile, advance(at)) {
        const int64_t pixel = (at.image * out.height + at.y) * out.width + at.x;
        const Epilogue epilogue = layer_.epilogue.from(pixel, panels_.start(index));
        if (is_finite(products + tile * widest, product_stride)) {
          transforms_.transform_output(products + tile * widest, product_stride, width,
                                       std::min(side_, out.height - at.y),
                                       std::min(side_, out.width - at.x), out.width, epilogue);
          continue;
        }
        if (!taps) {
          taps.emplace(9 * channels * width);
          unpack_winograd_panel(taps->data(), panel - points_ * channels * width, channels * width,
                                side_);
        }
        convolve_directly(at, taps->data(), width, epilogue);
      }
    }
  }

  const ProductLoops& loops_ = product_loops();
  const Layer& layer_;
  const WinogradLoops& transforms_;
  Panels panels_;
  int64_t side_;
  int64_t points_;
  /// The tiles of an image.
  int64_t down_;
  int64_t across_;
};

}  // namespace

void run_winograd(const Layer& layer, int64_t side) { Winograd(layer, side).run(); }

}  // namespace at::inline mini::detail

// 3x3 convolution by Winograd's algorithm. A block of input tiles is transformed; at each point the
// tiles are multiplied by a matrix of transformed filters; and the products are transformed back.

#include <algorithm>
#include <bit>
#include <cmath>
#include <optional>

#include <aten_mini/cpu/convolution/convolution.h>
#include <aten_mini/cpu/tile/grid.h>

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
  Winograd(const Convolution& convolution, const float* weights, int64_t side)
      : convolution_(convolution),
        weights_(weights),
        transforms_(side == 2 ? active_loops(kLoopsByTarget<WinogradKernel>).of_2x2
                              : active_loops(kLoopsByTarget<WinogradKernel>).of_4x4),
        source_(convolution.patches()),
        panels_(loops_.cut(convolution.out.channels)),
        noise_(0x1p-23F * std::sqrt(static_cast<float>(convolution.input.channels))),
        side_(side),
        points_((side + 2) * (side + 2)),
        down_(divide_up(convolution.out.height, side)),
        across_(divide_up(convolution.out.width, side)) {}

  void run() const {
    const int64_t channels = convolution_.input.channels;
    const int64_t tiles = convolution_.out.count * down_ * across_;
    const int64_t bytes_each = points_ * (channels + panels_.width(0)) * 4;
    const int64_t most_tiles = std::clamp(kBlockBytes / bytes_each, kLeastTiles, kMostTiles);
    share_out({1, tiles, most_tiles, panels_, points_ * channels, panels_.columns > 4 * tiles},
              [&](int64_t /*set*/, Range block, Range panels) { run_block(block, panels); });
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
    if (at.x < convolution_.out.width) return;
    at = at.y + side_ < convolution_.out.height ? Position{at.image, at.y + side_, 0}
                                                : Position{at.image + 1, 0, 0};
  }

  void transform_inputs(float* rows, uint32_t* doubtful, int64_t point_stride, Position at,
                        int64_t tiles) const {
    const int64_t channels = convolution_.input.channels;
    std::optional<Patch> patch;
    for (int64_t tile = 0; tile < tiles; ++tile, advance(at)) {
      if (tile == 0 || (source_.kind == Patch::Kind::Copy && at.x == 0)) {
        patch.emplace(source_, Range{0, channels}, channels, at.image, Range{at.y, at.y + side_},
                      Range{at.x, at.x + (tiles - tile) * side_});
      }
      const char* pixels[36];
      for (int64_t i = 0; i < side_ + 2; ++i) {
        patch->point(pixels + i * (side_ + 2), at.image, at.y + i - convolution_.windows.y.padding,
                     at.x - convolution_.windows.x.padding, 1, side_ + 2);
      }
      doubtful[tile] =
          transforms_.transform_input(rows + tile * channels, point_stride, pixels, channels);
    }
  }

  /// `pixels` has a bit for each output of the tile, row by row.
  void convolve_directly(Position at, uint32_t pixels, int64_t panel,
                         const Epilogue& epilogue) const {
    const int64_t channels = convolution_.input.channels;
    const RightRows taps = {convolution_.weights + panels_.start(panel) * 9 * channels * 4,
                            panels_.part(panel, panel + 1), 9 * channels};
    // It is no larger than the one that `transform_inputs` had, so it needs no new scratch.
    const Patch patch(source_, {0, channels}, channels, at.image, {at.y, at.y + side_},
                      {at.x, at.x + side_});
    for (int64_t y = 0; y < side_; ++y) {
      for (uint32_t row = pixels >> y * side_ & ((1U << side_) - 1); row != 0;) {
        const int64_t x = std::countr_zero(row);
        const int64_t count = std::countr_one(row >> x);
        row &= ~0U << (x + count);
        const char* table[9 * 4];
        for (int64_t tap = 0; tap < 9; ++tap) {
          patch.point(table + tap * count, at.image,
                      at.y + y + tap / 3 - convolution_.windows.y.padding,
                      at.x + x + tap % 3 - convolution_.windows.x.padding, 1, count);
        }
        loops_.multiply({{.count = count, .length = channels, .table = table, .runs = 9},
                         taps,
                         epilogue.from(y * convolution_.out.width + x, 0)});
      }
    }
  }

  void run_block(Range block, Range panels) const {
    const Images& out = convolution_.out;
    const int64_t channels = convolution_.input.channels;
    const int64_t tiles = block.size();
    const int64_t input_stride = stride_for(tiles * channels);
    const int64_t widest = divide_up(panels_.width(0), panels_.lanes) * panels_.lanes;
    const int64_t product_stride = stride_for(tiles * widest);
    const Scratch<float> inputs(points_ * (input_stride + product_stride));
    float* products = inputs.data() + points_ * input_stride;
    const Position first = position_of(block.begin);
    uint32_t by_inputs[kMostTiles];
    transform_inputs(inputs.data(), by_inputs, input_stride, first, tiles);

    Epilogue whole = convolution_.epilogue;
    whole.out = out.data;
    whole.out_stride = *out.batch_pixel_stride();
    const auto* panel =
        reinterpret_cast<const char*>(weights_ + panels_.start(panels.begin) * points_ * channels);
    for (int64_t index = panels.begin; index < panels.end; ++index) {
      const int64_t width = panels_.width(index);
      for (int64_t point = 0; point < points_; ++point, panel += channels * width * 4) {
        loops_.multiply(
            {.left = {tiles, channels, reinterpret_cast<char*>(&inputs[point * input_stride]),
                      channels * 4},
             .right = {panel, panels_.part(index, index + 1), channels},
             .epilogue = {reinterpret_cast<char*>(products + point * product_stride), widest * 4},
             .prefetch = {.start = panel + channels * width * 4, .rate = width * 4}});
      }
      Position at = first;
      for (int64_t tile = 0; tile < tiles; ++tile, advance(at)) {
        const int64_t pixel = (at.image * out.height + at.y) * out.width + at.x;
        const Epilogue epilogue = whole.from(pixel, panels_.start(index) * 4);
        const uint32_t doubtful = transforms_.transform_output(
            products + tile * widest, product_stride, width, noise_, by_inputs[tile],
            std::min(side_, out.height - at.y), std::min(side_, out.width - at.x), out.width,
            epilogue.as<float>());
        if (doubtful != 0) convolve_directly(at, doubtful, index, epilogue);
      }
    }
  }

  const ProductLoops& loops_ = WeightFormat::of(kFloat).loops();
  const Convolution& convolution_;
  /// Transformed; the convolution has the filters themselves.
  const float* weights_;
  const WinogradLoops& transforms_;
  Patch::Source source_;
  Panels panels_;
  /// An output's error is below this share of its tile's products. It grows with their depth.
  float noise_;
  int64_t side_;
  int64_t points_;
  /// The tiles of an image.
  int64_t down_;
  int64_t across_;
};

}  // namespace

void convolve_by_winograd(const Convolution& convolution, const float* points, int64_t side) {
  Winograd(convolution, points, side).run();
}

}  // namespace at::inline mini::detail

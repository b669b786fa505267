// Convolution as the product of pixels and packed filters. A table of pointers tells the loop where
// each tap of each pixel is, so the patches are never gathered.

#include <algorithm>

#include <aten_mini/cpu/convolution/convolution.h>

namespace at::inline mini::detail {
namespace {

/// The inputs of a block of pixels stay in the second-level cache while the weights stream past.
constexpr int64_t kBlockBytes = 400 << 10;
constexpr int64_t kMostPixels = 256;
/// Blocks that copy their inputs are larger, as the copies of neighbours overlap.
constexpr int64_t kMostCopiedPixels = 2048;
/// With fewer channels, a run of one tap is too short to pay for its pointers.
constexpr int64_t kFewChannels = 16;

class Patches {
 public:
  explicit Patches(const Convolution& convolution)
      : out_(convolution.out),
        groups_(convolution.groups),
        source_(convolution.patches()),
        channels_(groups_ == 1 ? source_.input.channels : source_.input.channels / groups_),
        run_taps_(merges_taps() ? x().size : 1),
        runs_across_(merges_taps() ? 1 : x().size) {
    if (merges_taps()) {
      source_.kind = Patch::Kind::PaddedCopy;
    } else if (channels_ == 1 && source_.input.dtype == source_.dtype) {
      source_.kind = Patch::Kind::InPlace;
    }
  }

  bool are_copied() const { return source_.kind != Patch::Kind::InPlace; }

  /// The inputs that a pixel does not share with its neighbours.
  int64_t inputs_each() const {
    return channels_ * std::min(y().stride, y().size) * std::min(x().stride, x().size);
  }

  int64_t most_pixels() const {
    // Small groups use only a part of each line, and leave the rest in the cache for the next.
    const int64_t sharing = channels_ < kFewChannels ? 2 * groups_ : 1;
    const int64_t bytes_each =
        sharing * inputs_each() * static_cast<int64_t>(elementSize(source_.dtype)) +
        y().size * runs_across_ * 8;
    return std::clamp(kBlockBytes / bytes_each, 8 * kTileRows,
                      are_copied() ? kMostCopiedPixels : kMostPixels);
  }

  /// `pixels` count through the whole batch.
  void visit(int64_t group, Range pixels, FunctionRef<void(const LeftRows&)> use) const {
    const Position first = position_of(pixels.begin);
    const Position last = are_copied() ? position_of(pixels.end - 1) : first;
    const int64_t length = run_taps_ * channels_;
    const Patch patch(source_, {group * channels_, (group + 1) * channels_},
                      y().is_padded() || x().is_padded() ? length : 0, first.image,
                      {first.y, last.y + 1},
                      first.y == last.y ? Range{first.x, last.x + 1} : Range{0, out_.width});
    const int64_t runs = y().size * runs_across_;
    const Scratch<const char*> table(runs * pixels.size());
    fill_table(table.data(), patch, first, pixels.size());
    use({.count = pixels.size(), .length = length, .table = table.data(), .runs = runs});
  }

 private:
  struct Position {
    int64_t image, y, x;
  };

  const native::Window& y() const { return source_.windows.y; }
  const native::Window& x() const { return source_.windows.x; }

  bool merges_taps() const {
    return channels_ < kFewChannels && x().size > 1 && x().dilation == 1 &&
           x().padding + std::max<int64_t>(x().excess, 0) < x().size;
  }

  Position position_of(int64_t pixel) const {
    if (pixel < out_.width) return {0, 0, pixel};
    const int64_t row = pixel / out_.width;
    return {row / out_.height, row % out_.height, pixel % out_.width};
  }

  void fill_table(const char** table, const Patch& patch, Position at, int64_t pixels) const {
    for (int64_t done = 0; done < pixels; at.x = 0) {
      const int64_t count = std::min(pixels - done, out_.width - at.x);
      const char** entries = table + done;
      for (int64_t i = 0; i < y().size; ++i) {
        for (int64_t j = 0; j < runs_across_; ++j, entries += pixels) {
          patch.point(entries, at.image, at.y * y().stride - y().padding + i * y().dilation,
                      at.x * x().stride - x().padding + j * x().dilation, x().stride, count);
        }
      }
      done += count;
      if (++at.y == out_.height) at = {at.image + 1, 0, 0};
    }
  }

  const Images& out_;
  int64_t groups_;
  Patch::Source source_;
  /// Of one group.
  int64_t channels_;
  /// The taps that one pointer serves, and the pointers for one row of the kernel.
  int64_t run_taps_;
  int64_t runs_across_;
};

}  // namespace

bool is_pointwise(const Images& input, const native::Windows& windows) {
  const auto is_idle = [](const native::Window& window) {
    return window.size == 1 && window.stride == 1 && !window.is_padded();
  };
  return is_idle(windows.y) && is_idle(windows.x) && input.pixel_stride();
}

void convolve_by_product(const Convolution& convolution) {
  const Images& input = convolution.input;
  const Images& out = convolution.out;
  const native::Windows& windows = convolution.windows;
  const WeightFormat& format = convolution.format;
  const Epilogue& epilogue = convolution.epilogue;
  const int64_t groups = convolution.groups;
  const Patches patches(convolution);
  const bool gathers = patches.are_copied() || groups > 1 || !is_pointwise(input, windows) ||
                       !input.batch_pixel_stride();
  // Each product has a span of the pixels. A copy is of a rectangle, so then a span must not leave
  // its image, nor a long row.
  const int64_t most_pixels = patches.most_pixels();
  const bool by_rows = patches.are_copied() && out.width >= most_pixels;
  const bool by_images = patches.are_copied() || !out.batch_pixel_stride();
  const int64_t spans = by_rows ? out.count * out.height : by_images ? out.count : 1;
  const int64_t span = out.width * (by_rows ? 1 : out.height * (by_images ? 1 : out.count));

  const int64_t filters = out.channels / groups;
  const int64_t depth = windows.y.size * windows.x.size * (input.channels / groups);
  const auto visit = [&](int64_t index, Range rows, FunctionRef<void(const LeftRows&)> use) {
    const int64_t first = index / groups * span;
    patches.visit(index % groups, {first + rows.begin, first + rows.end}, use);
  };
  const Gather gather = {visit, most_pixels, patches.inputs_each()};
  Epilogue operands = epilogue;
  operands.addend = nullptr;
  const int64_t area = out.height * out.width;
  multiply({span, filters, depth, 1, 1, &format, &operands, gathers ? &gather : nullptr},
           spans * groups, [&](int64_t index) {
             const int64_t pixel = index / groups * span;
             const int64_t filter = index % groups * filters;
             Product product = {
                 out.pixels_from(pixel / area, filter, pixel % area),
                 gathers ? Matrix() : input.pixels_from(pixel / area, 0, pixel % area),
                 {{const_cast<char*>(convolution.weights) + filter * depth * format.weight_size(),
                   0, 0}},
                 {},
                 filter};
             if (epilogue.addend != nullptr) {
               const Tile addend = {const_cast<char*>(epilogue.addend), format.sum_size(),
                                    epilogue.addend_stride};
               product.addend = {addend.from(filter, pixel), format.sums};
             }
             return product;
           });
}

}  // namespace at::inline mini::detail

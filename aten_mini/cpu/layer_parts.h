#pragma once

#include <aten_mini/core/function_ref.h>
#include <aten_mini/cpu/layer.h>

// What the algorithms of cpu/layer.h share.

namespace at::inline mini::detail {

struct Range {
  int64_t size() const { return end - begin; }
  /// One of `count` even pieces.
  Range piece(int64_t index, int64_t count) const {
    if (count == 1) return *this;
    return {begin + size() * index / count, begin + size() * (index + 1) / count};
  }

  int64_t begin;
  int64_t end;
};

/// The pixels that some outputs read, with dense channels: where they lie, or else as a copy.
class Patch {
 public:
  enum class Kind : uint8_t {
    InPlace,
    Copy,
    /// The copy includes the padding to the left and right, so the taps of a row are adjacent.
    PaddedCopy,
  };

  /// `zeros` is how many floats are read through a pointer to padding. Only a copy is confined to
  /// `image` and to what the outputs in `rows` and `columns` read.
  Patch(const Layer& layer, Kind kind, Range channels, int64_t zeros, int64_t image, Range rows,
        Range columns);

  /// Writes the addresses of `count` pixels of a row, from `x` on and `step` apart.
  void point(const float** table, int64_t image, int64_t y, int64_t x, int64_t step,
             int64_t count) const;

 private:
  Range rows_;
  Range columns_;
  Scratch<float> zeros_;
  /// Its first pixel is that at the beginning of both ranges.
  Images pixels_;
};

/// Work of the form rows x panels, in `sets` that are independent of one another.
struct LayerWork {
  int64_t sets;
  int64_t rows;
  /// The most rows whose inputs fit the cache.
  int64_t most_rows;
  const Panels& panels;
  /// The multiplications for each row and filter.
  int64_t depth;
  /// Whether threads had better share the rows and each read its own weights, than the reverse.
  bool has_heavy_weights;
};

/// Cuts the work into blocks, and calls `body(set, rows, panels)` for each on some thread. The
/// sets take turns, as the groups of a convolution share the lines of their pixels.
void share_out(const LayerWork& work, FunctionRef<void(int64_t, Range, Range)> body);

/// Like `ProductLoops::multiply` for any depth. It goes in steps whose weights stay in the cache.
void multiply_deep(const ProductLoops& loops, const PanelProduct& product);

/// How many multiplications make it worth calling on another thread.
inline constexpr int64_t kLayerGrain = 1 << 17;

}  // namespace at::inline mini::detail

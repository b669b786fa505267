#pragma once

#include <aten_mini/core/scalar_type.h>
#include <aten_mini/cpu/target.h>
#include <aten_mini/ops/packed/narrow.h>
#include <aten_mini/ops/packed/packed.h>

// The micro-kernels of matrix products. Drivers count in bytes, and so serve every format.

namespace at::inline mini::detail {

/// What a loop does with its sums, which are rows of channels: it adds `bias`, multiplies by
/// `scale`, and adds `shift` and `addend`, any of which may be null. Then it activates, if they are
/// floats, and writes to `out`, which may be `addend`. Strides and channels count Ts.
template <class T>
struct EpilogueOf {
  /// The same for the rows from `row` on, and the channels from `channel` on.
  AT_INLINE EpilogueOf from(int64_t row, int64_t channel) const {
    EpilogueOf rest = of_channels_from(channel);
    rest.out += row * out_stride + channel;
    if (addend != nullptr) rest.addend += row * addend_stride + channel;
    return rest;
  }

  /// It moves only what all rows share.
  AT_INLINE EpilogueOf of_channels_from(int64_t channel) const {
    EpilogueOf rest = *this;
    if (bias != nullptr) rest.bias += channel;
    if (scale != nullptr) rest.scale += channel;
    if (shift != nullptr) rest.shift += channel;
    return rest;
  }

  /// From bytes to the type of the sums.
  template <class U>
  AT_INLINE EpilogueOf<U> as() const {
    constexpr int kShift = __builtin_ctz(sizeof(U));
    return {reinterpret_cast<U*>(out),
            out_stride >> kShift,
            reinterpret_cast<const U*>(addend),
            addend_stride >> kShift,
            reinterpret_cast<const U*>(bias),
            reinterpret_cast<const U*>(scale),
            reinterpret_cast<const U*>(shift),
            activation,
            low,
            high};
  }

  T* out = nullptr;
  int64_t out_stride = 0;
  const T* addend = nullptr;
  int64_t addend_stride = 0;
  const T* bias = nullptr;
  const T* scale = nullptr;
  const T* shift = nullptr;
  Activation activation = Activation::None;
  float low = 0;
  float high = 0;
};

using Epilogue = EpilogueOf<char>;

// Note [Panels]
// A packed matrix of depth x columns is cut into panels of a few vectors of columns, which lie one
// after another, each row by row. Their widths are as even as whole vectors allow, and the last
// is not padded: a loop reads on into the next row, and drops those lanes.

/// How the columns are cut.
struct Panels {
  AT_INLINE int64_t start(int64_t panel) const {
    const int64_t first = (panel * vectors + (panel < wider ? panel : wider)) * lanes;
    return first < columns ? first : columns;
  }
  AT_INLINE int64_t width(int64_t panel) const { return start(panel + 1) - start(panel); }
  /// The panel that has this column.
  AT_INLINE int64_t find(int64_t column) const {
    const int64_t vector = column / lanes;
    return vector < wider * (vectors + 1) ? vector / (vectors + 1) : (vector - wider) / vectors;
  }
  /// Those from `first` to before `end`.
  AT_INLINE Panels part(int64_t first, int64_t end) const {
    return {start(end) - start(first), end - first, lanes, vectors,
            wider <= first ? 0 : (wider < end ? wider : end) - first};
  }

  int64_t columns;
  int64_t count;
  int64_t lanes;
  /// Each has this many vectors, and the first `wider` panels one more.
  int64_t vectors;
  int64_t wider;
};

/// The rows that a product keeps in registers.
inline constexpr int64_t kTileRows = 6;

/// Rows of a product's left side, each in `runs` pieces of `length` elements.
struct LeftRows {
  int64_t count;
  int64_t length;
  /// Without a table, row i is at `first + i * stride`, in one piece.
  const char* first = nullptr;
  int64_t stride = 0;
  /// Piece s of row i is at `table[s * count + i] + offset`.
  const char* const* table = nullptr;
  int64_t offset = 0;
  int64_t runs = 1;
};

/// The rows of a product's right side that meet some LeftRows.
struct RightRows {
  const char* data;
  Panels panels;
  /// For packed panels: the rows of each, and how many of them come before these.
  int64_t depth = 0;
  int64_t skipped = 0;
  /// For a matrix as it lies, which has no `depth`: from row to row. Whole vectors are read.
  int64_t stride = 0;
};

/// The memory that is fetched while a panel is multiplied by some rows. It starts at `start`, and
/// moves on with their first row and column. It has `rate` bytes for each row of the panel.
struct Prefetch {
  const char* start = nullptr;
  int64_t row_step = 0;
  int64_t column_step = 0;
  int64_t rate = 0;
  /// If it is not 0, the memory is rows of this many bytes, `row_step` apart, and the rows of the
  /// left side go on where those before them left off.
  int64_t row_bytes = 0;
  /// Whether the rows of the epilogue are worth fetching too.
  bool has_cold_rows = false;
};

/// A product whose operands fit the cache.
struct ProductBlock {
  LeftRows left;
  RightRows right;
  Epilogue epilogue;
  /// Null, or the rows of sums so far, which are added before the epilogue. It may be its output.
  const char* partial = nullptr;
  int64_t partial_stride = 0;
  /// This many tiles of rows meet all panels before the next do; 0 for all.
  int64_t slice_tiles = 0;
  Prefetch prefetch = {};
  /// What Format::Int8 subtracts from the left side, as an int8.
  uint32_t zero_point = 0;
  /// For a narrow format: whether the steps of the epilogue round to float16.
  bool rounds_to_halves = false;
};

/// See Note [Narrow weights].
struct Rounding {
  float factor, zero, low, high;
};

/// The loops of one format on one instruction set.
struct ProductLoops {
  Panels (*cut)(int64_t columns);
  void (*multiply)(const ProductBlock& block);
  /// For one row, packed panels, and no partial sums.
  void (*multiply_row)(const char* row, const RightRows& right, const Epilogue& epilogue) = nullptr;
  /// The same for weights that are not in the cache. Threads must share the panels out in pairs.
  void (*stream_row)(const char* row, const RightRows& right, const Epilogue& epilogue) = nullptr;
  /// For few rows, and a right side whose columns are dense and `stride` apart. Of the epilogue it
  /// takes only `scale` and `addend`.
  void (*multiply_by_dots)(const ProductBlock& block) = nullptr;
  /// Copies `depth` dense rows into panels.
  void (*copy_to_panels)(char* to, const Panels& panels, const char* rows, int64_t stride,
                         int64_t depth) = nullptr;

  // A narrow format has only `cut`, a `multiply` for the whole depth and a table of rows, and
  // these.

  /// Without this extension, the other loops serve.
  Extension needs = Extension::None;
  const ProductLoops* otherwise = nullptr;
  /// What the left side is converted to; and then, if there is a loop for it, block by block into a
  /// form of the kernel's own. Bytes have the bits of `flip` inverted.
  ScalarType left_dtype = ScalarType::Undefined;
  int64_t left_block_bytes = 0;
  void (*convert_left)(char* to, const char* from, int64_t blocks, uint8_t flip) = nullptr;
  /// Makes a panel rows of floats, if those are what the left side meets.
  void (*widen)(float* to, const char* panel, int64_t depth) = nullptr;
  void (*round_row)(char* to, const float* from, int64_t count, const Rounding& rounding) = nullptr;
  /// Whether the middle bytes of each word of weights change places.
  bool splits_bytes = false;
};

template <Format>
struct NarrowKernels {
  template <cpu::Target Target>
  struct For {
    static const ProductLoops loops;
  };
};

/// For sums of float, double, and uint64_t, which wrap.
template <class T>
struct ProductKernels {
  template <cpu::Target Target>
  struct For {
    static const ProductLoops loops;
  };
};

}  // namespace at::inline mini::detail

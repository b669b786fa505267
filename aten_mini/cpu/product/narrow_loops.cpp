// One tile for all narrow formats. It takes the whole depth, always in the same order, so a row's
// result does not depend on the other rows.

#include <aten_mini/cpu/product/epilogue_loops.h>
#include <aten_mini/cpu/product/narrow_kernels.h>

namespace at::inline mini {
namespace cpu::inline AT_CPU_NAMESPACE::narrow {
namespace {

using detail::kTileRows;
using detail::LeftRows;
using detail::ProductBlock;
using detail::ProductLoops;

constexpr int64_t kRowBytes = kWidth * 4;
/// One row takes two panels at once, which gives it more sums and the memory two streams.
constexpr int64_t kTotalsWidth = 2 * kWidth;
/// How far ahead of itself it fetches them.
constexpr int64_t kStreamAhead = 1024;

detail::Panels cut(int64_t columns) {
  return {columns, (columns + kWidth - 1) / kWidth, kWidth, 1, 0};
}

/// With sixteen registers, taking the words apart needs those of a row.
template <class K>
constexpr int kMostRows = kTarget == Target::Avx512 || kVectors == 4 || K::kParts == 1 ? 6 : 5;

struct Tile {
  /// The results, in rows of kTotalsWidth.
  alignas(64) float totals[kTileRows * kTotalsWidth];
  const ProductBlock& block;
  int64_t panel_bytes;
  const char* weights;
  int64_t row;
  /// It prefetches from here on, in steps of `pace` bytes.
  const char* ahead;
  int64_t pace;
};

template <class K, int Rows, int Panels>
void multiply_tile(Tile& tile) {
  constexpr int kAcross = Panels * kVectors;
  constexpr bool kScalesSums = K::kSizes.header > 0 && std::is_same_v<typename K::Sums, Ints>;
  constexpr int kSteps = K::kSizes.block * K::kSizes.bits / 32;
  const LeftRows& left = tile.block.left;
  const int64_t length = left.length / K::kSizes.block * K::kLeftBytes;
  const int64_t next = Panels > 1 ? tile.panel_bytes : 0;
  const int64_t pace = tile.pace;
  const char* weights = tile.weights;
  const char* ahead = tile.ahead;
  float* totals = tile.totals;
  const auto total = [&](int i, int j) { return totals + i * kTotalsWidth + j * Floats::kLanes; };

  typename K::Sums sums[Rows][kAcross];
  AT_UNROLL for (int j = 0; j < kAcross; ++j) {
    AT_UNROLL for (int i = 0; i < Rows; ++i) {
      if constexpr (kScalesSums) {
        Floats(0).store(total(i, j));
      } else if constexpr (K::kSizes.preface > 0) {
        const char* filter_sums = weights + j / kVectors * next + j % kVectors * kVectorBytes;
        sums[i][j] = Ints(native::load<Bits>(filter_sums) * -(tile.block.zero_point + K::kOffset));
      } else {
        sums[i][j] = Floats(0);
      }
    }
  }
  weights += K::kSizes.preface * kWidth;

  for (int64_t run = 0; run < left.runs; ++run) {
    // One index that counts up to zero serves all rows.
    const char* ends[Rows];
    AT_UNROLL for (int i = 0; i < Rows; ++i) {
      ends[i] = left.table[run * left.count + tile.row + i] + length;
    }
    for (int64_t at = -length; at < 0;) {
      const char* header = weights;
      const int64_t first = at;
      if constexpr (kScalesSums) {
        AT_UNROLL for (int i = 0; i < Rows * kAcross; ++i) {
          sums[i / kAcross][i % kAcross] = K::start(ends[i / kAcross] + at);
        }
      }
      weights += K::kSizes.header * kWidth;
      _Pragma("GCC unroll 1") for (int step = 0; step < kSteps; ++step, weights += kRowBytes) {
        if constexpr (Panels > 1) {
          AT_UNROLL for (int i = 0; i < Panels * ((kRowBytes + 63) / 64); ++i) {
            __builtin_prefetch(weights + i % Panels * next + i / Panels * 64 + kStreamAhead);
          }
        } else {
          __builtin_prefetch(ahead, 0, 2);
          ahead += pace;
        }
        AT_UNROLL for (int index = 0; index < K::kParts; ++index, at += 4) {
          decltype(K::part(weights, header, 0, 0)) parts[kAcross];
          AT_UNROLL for (int j = 0; j < kAcross; ++j) {
            const int64_t panel = j / kVectors * next;
            parts[j] = K::part(weights + panel, header + panel, j % kVectors, index);
          }
          AT_UNROLL for (int i = 0; i < Rows; ++i) {
            AT_UNROLL for (int j = 0; j < kAcross; ++j) {
              sums[i][j] = K::add(sums[i][j], ends[i] + at, parts[j]);
              if constexpr (std::is_same_v<typename K::Sums, Ints>)
                native::keep_in_register(sums[i][j]);
            }
          }
          // Many rows have no registers to keep the words in.
          if constexpr (Rows > 3) asm("" : "+r"(weights));
        }
      }
      if constexpr (kScalesSums) {
        asm("" : "+r"(totals));  // nor for the totals
        AT_UNROLL for (int j = 0; j < kAcross; ++j) {
          const char* own = header + j / kVectors * next;
          const Floats scale = K::scale(own, j % kVectors);
          AT_UNROLL for (int i = 0; i < Rows; ++i) {
            fma(K::scaled(sums[i][j], ends[i] + first, own, j % kVectors), scale,
                Floats::load(total(i, j)))
                .store(total(i, j));
          }
        }
        at = first + K::kLeftBytes;
      }
    }
  }
  tile.ahead = ahead;
  if constexpr (!kScalesSums) {
    AT_UNROLL for (int i = 0; i < Rows * kAcross; ++i) {
      native::store(total(i / kAcross, i % kAcross), sums[i / kAcross][i % kAcross]);
    }
  }
}

/// Does the epilogue, which starts at the tile. `totals` are int32 if `converts`.
template <int Rows>
void finish(const float* totals, const EpilogueOf<float>& epilogue, int64_t width, bool converts) {
  for (int64_t column = 0; column < width; column += Floats::kLanes) {
    const auto lanes = Prefix<float>::up_to(width - column);
    Floats sums[Rows];
    AT_UNROLL for (int i = 0; i < Rows; ++i) {
      sums[i] = Floats::load(totals + i * kTotalsWidth + column);
    }
    if (converts) {
      AT_UNROLL for (Floats& sum : sums) sum = as_floats(Ints(sum.lanes));
    }
    apply_channel_operands<Rows, 1>(sums, epilogue, column, lanes);
    if (epilogue.addend != nullptr)
      add_rows<Rows, 1>(sums, epilogue.addend + column, epilogue.addend_stride, lanes);
    activate_early(sums, epilogue);
    store_rows<Rows, 1>(epilogue.out + column, epilogue.out_stride, sums, lanes);
  }
  activate_late(epilogue, epilogue.out, Rows, width);
}

constexpr decltype(&finish<1>) kFinishers[] = {finish<1>, finish<2>, finish<3>,
                                               finish<4>, finish<5>, finish<6>};

AT_INLINE Floats rounded_to_halves(Floats x) {
#ifdef AT_CPU_HAS_HALF_AND_LOOKUP
  return native::widen_halves(native::narrow_to_halves(x.lanes));
#else
  for (int i = 0; i < Floats::kLanes; ++i) x.lanes[i] = convert<float>(convert<Half>(x[i]));
  return x;
#endif
}

/// As `finish`. The scale and shift of integers are a part of their product.
void finish_in_halves(float* totals, const EpilogueOf<float>& all, int64_t rows, int64_t width,
                      bool converts) {
  const EpilogueOf<float> stages[] = {
      {.out = totals, .out_stride = kTotalsWidth, .bias = all.bias},
      {.out = totals, .out_stride = kTotalsWidth, .scale = all.scale, .shift = all.shift},
      {totals, kTotalsWidth, all.addend, all.addend_stride}};
  for (const EpilogueOf<float>& stage : stages) {
    const bool is_first = &stage == stages;
    if (!is_first && stage.scale == nullptr && stage.shift == nullptr && stage.addend == nullptr)
      continue;
    kFinishers[rows - 1](totals, stage, width, is_first && converts);
    for (int64_t i = 0; i < rows && !(is_first && converts); ++i) {
      for (int64_t j = 0; j < width; j += Floats::kLanes) {
        float* place = totals + i * kTotalsWidth + j;
        rounded_to_halves(Floats::load(place)).store(place);
      }
    }
  }
  kFinishers[rows - 1](totals,
                       {.out = all.out,
                        .out_stride = all.out_stride,
                        .activation = all.activation,
                        .low = all.low,
                        .high = all.high},
                       width, false);
}

struct Tiles {
  Format format;
  int64_t most_rows;
  /// For one row and two panels, and then by the rows of one panel.
  void (*multiply[1 + kTileRows])(Tile&);
};

/// The rows are shared evenly among the tiles. So is the fetching of the next panel.
[[gnu::noinline]] void multiply_by(const Tiles& tiles, const ProductBlock& block) {
  const int64_t rows = block.left.count;
  const int64_t count = (rows + tiles.most_rows - 1) / tiles.most_rows;
  const int64_t least = rows / count;
  const int64_t columns = block.right.panels.columns;
  const FormatSizes sizes = sizes_of(tiles.format);
  const EpilogueOf<float> whole = block.epilogue.as<float>();
  const bool converts = tiles.format == Format::Int8 && whole.scale != nullptr;
  Tile tile = {{}, block, sizes.filter_bytes(block.right.depth) * kWidth, block.right.data, 0,
               {}, 0};
  tile.pace =
      (kRowBytes * sizes.block_bytes() * 8 / (sizes.block * sizes.bits) + count - 1) / count;
  for (int64_t column = 0; column < columns;) {
    const int64_t panels = rows == 1 && columns - column > kWidth ? 2 : 1;
    const int64_t width = columns - column < panels * kWidth ? columns - column : panels * kWidth;
    tile.row = 0;
    tile.ahead = tile.weights + tile.panel_bytes;
    for (int64_t index = 0; index < count; ++index) {
      const int64_t height = least + (index < rows - least * count ? 1 : 0);
      const EpilogueOf<float> epilogue = whole.from(tile.row, column);
      if (block.prefetch.has_cold_rows) {
        prefetch_rows(epilogue.out, epilogue.out_stride, height);
        if (epilogue.addend != nullptr)
          prefetch_rows(epilogue.addend, epilogue.addend_stride, height);
      }
      tiles.multiply[panels == 2 ? 0 : height](tile);
      block.rounds_to_halves ? finish_in_halves(tile.totals, epilogue, height, width, converts)
                             : kFinishers[height - 1](tile.totals, epilogue, width, converts);
      tile.row += height;
    }
    column += width;
    tile.weights += panels * tile.panel_bytes;
  }
}

template <class K>
void multiply(const ProductBlock& block) {
  static constexpr Tiles kTiles = {
      K::kFormat,
      kMostRows<K>,
      {multiply_tile<K, 1, 2>, multiply_tile<K, 1, 1>, multiply_tile<K, 2, 1>,
       multiply_tile<K, 3, 1>, multiply_tile<K, 4, 1>, multiply_tile<K, 5, 1>,
       multiply_tile<K, kMostRows<K>, 1>}};
  multiply_by(kTiles, block);
}

template <class K>
void widen(float* to, const char* weights, int64_t depth) {
  constexpr int kSteps = K::kSizes.block * K::kSizes.bits / 32;
  for (int64_t block = 0; block < depth / K::kSizes.block; ++block) {
    const char* header = weights;
    weights += K::kSizes.header * kWidth;
    for (int step = 0; step < kSteps; ++step, weights += kRowBytes) {
      AT_UNROLL for (int i = 0; i < K::kParts * kVectors; ++i, to += Floats::kLanes) {
        K::part(weights, header, i % kVectors, i / kVectors).store(to);
      }
    }
  }
}

template <class K>
constexpr decltype(ProductLoops::widen) widener() {
  if constexpr (K::kLeftDtype == kFloat && std::is_same_v<typename K::Sums, Floats>)
    return widen<K>;
  return nullptr;
}

/// NaN becomes 0.
void round_row(char* __restrict to, const float* __restrict from, int64_t count,
               const detail::Rounding& rounding) {
  constexpr float kRounder = 0x1.8p23F;
  const float factor = rounding.factor;
  const float low = rounding.low - rounding.zero;
  const float high = rounding.high - rounding.zero;
  const auto zero = static_cast<int32_t>(rounding.zero);
  for (int64_t i = 0; i < count; ++i) {
    const float x = from[i] * factor;
    const float above = x > low ? x : low;
    const int32_t bits = __builtin_bit_cast(int32_t, (above < high ? above : high) + kRounder);
    to[i] = static_cast<char>((bits + zero) & -static_cast<int32_t>(x == x));
  }
}

/// Those of the first kernel that the CPU can run. The last needs no extension.
template <class K, class... Rest>
constexpr ProductLoops kLoops = {.cut = cut,
                                 .multiply = multiply<K>,
                                 .needs = K::kNeeds,
                                 .otherwise =
                                     [] {
                                       if constexpr (sizeof...(Rest) > 0)
                                         return &kLoops<Rest...>;
                                       else
                                         return nullptr;
                                     }(),
                                 .left_dtype = K::kLeftDtype,
                                 .left_block_bytes = K::kLeftBytes,
                                 .convert_left = K::convert,
                                 .widen = widener<K>(),
                                 .round_row = round_row,
                                 .splits_bytes = K::kSplitsBytes};

template <template <class> class K, class Plain = Pairs>
constexpr ProductLoops kIntegerLoops =
#if defined(__aarch64__)
    kLoops<K<MixedDots>, K<SignedDots>, K<Plain>>;
#elif defined(AT_CPU_AVX)
    kLoops<K<MixedDots>, K<Plain>>;
#else
    kLoops<K<Plain>>;
#endif

template <class Dots>
using ByteBlocks = Blocks<Format::Int8Blocks, Dots>;
template <class Dots>
using NibbleBlocks = Blocks<Format::Int4Blocks, Dots>;
template <class Dots>
using NibbleSums = Blocks<Format::Int4Sums, Dots>;

#ifdef AT_CPU_AVX
using NibbleDots = ShortSums;
#else
using NibbleDots = Pairs;
#endif

}  // namespace
}  // namespace cpu::inline AT_CPU_NAMESPACE::narrow

using namespace cpu::narrow;

#define AT_LOOPS_OF(Name)              \
  template <>                          \
  template <>                          \
  constinit const detail::ProductLoops \
      detail::NarrowKernels<Format::Name>::For<cpu::kTarget>::loops

#ifdef AT_CPU_HAS_BFLOAT16_DOTS
AT_LOOPS_OF(BFloat16) = kLoops<BFloat16Dots, WidenedBFloat16s>;
#else
AT_LOOPS_OF(BFloat16) = kLoops<WidenedBFloat16s>;
#endif
AT_LOOPS_OF(Float16) = kLoops<WidenedHalves>;
AT_LOOPS_OF(Int8Blocks) = kIntegerLoops<ByteBlocks>;
AT_LOOPS_OF(Int4Blocks) = kIntegerLoops<NibbleBlocks, NibbleDots>;
AT_LOOPS_OF(Int8Groups) = kLoops<Groups<Format::Int8Groups>>;
AT_LOOPS_OF(Int4Groups) = kLoops<Groups<Format::Int4Groups>>;
AT_LOOPS_OF(Int8) = kIntegerLoops<Exact>;
AT_LOOPS_OF(Int4Sums) = kIntegerLoops<NibbleSums, NibbleDots>;

}  // namespace at::inline mini

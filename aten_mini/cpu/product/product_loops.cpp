#include <aten_mini/cpu/product/epilogue_loops.h>

namespace at::inline mini {
namespace cpu::inline AT_CPU_NAMESPACE {
namespace {

using detail::kTileRows;
using detail::LeftRows;
using detail::Panels;
using detail::ProductBlock;
using detail::RightRows;

/// Integers are rare, and slow to multiply anyway, so they get few kernels.
template <class T>
constexpr int kVectorsFor = std::is_integral_v<T> ? 1 : kPanelVectors;

/// The rows of a panel that a tile takes in one turn of its loop.
constexpr int kSteps = 4;

template <class T>
Panels cut(int64_t columns) {
  constexpr int64_t kLanes = Vec<T>::kLanes;
  const int64_t vectors = (columns + kLanes - 1) / kLanes;
  const int64_t count = (vectors + kVectorsFor<T> - 1) / kVectorsFor<T>;
  if (count == 1) return {columns, 1, kLanes, vectors, 0};
  if (vectors == count * kVectorsFor<T>) return {columns, count, kLanes, kVectorsFor<T>, 0};
  return {columns, count, kLanes, vectors / count, vectors % count};
}

/// Tiles of one size that follow one another, down a panel or across several.
template <class T>
struct Tiles {
  // NOLINTNEXTLINE(clang-analyzer-optin.cplusplus.UninitializedObject): the rest is set for each
  // run
  AT_INLINE explicit Tiles(const ProductBlock& block)
      : left(block.left),
        prefetch(block.prefetch),
        partial(reinterpret_cast<const T*>(block.partial)),
        partial_stride(block.partial_stride / int64_t{sizeof(T)}),
        epilogue(block.epilogue.as<T>()),
        only_stores(epilogue.bias == nullptr && epilogue.scale == nullptr &&
                    epilogue.shift == nullptr && epilogue.addend == nullptr &&
                    epilogue.activation == Activation::None),
        // Without anything to fetch, the loops ask for what they read anyway.
        ahead(prefetch.start != nullptr ? prefetch.start : block.right.data),
        row_end(ahead + prefetch.row_bytes),
        stride(block.right.stride / int64_t{sizeof(T)}) {}

  const LeftRows& left;
  const detail::Prefetch& prefetch;
  const T* partial;
  int64_t partial_stride;
  EpilogueOf<T> epilogue;
  bool only_stores;
  /// They prefetch from `ahead` on, in steps of `pace` bytes.
  const char* ahead;
  const char* row_end;
  int64_t pace;

  /// From row to row of the weights.
  int64_t stride;
  int64_t width;
  /// Of the next tile, and from one to the next.
  struct {
    const T* weights;
    int64_t row;
    int64_t column;
  } at;
  struct {
    int64_t weights;
    int64_t row;
    int64_t column;
    int64_t ahead;
  } step;
};

/// Does the epilogue for the rows from `row` on, and the columns from `column` on.
template <class T, int Rows, int Vectors>
AT_INLINE void finish(Vec<T> (&sums)[Rows * Vectors], const EpilogueOf<T>& epilogue, int64_t row,
                      int64_t column, Prefix<T> last) {
  apply_channel_operands<Rows, Vectors>(sums, epilogue, column, last);
  if (epilogue.addend != nullptr) {
    add_rows<Rows, Vectors>(sums, epilogue.addend + row * epilogue.addend_stride + column,
                            epilogue.addend_stride, last);
  }
  activate_early(sums, epilogue);
  store_rows<Rows, Vectors>(epilogue.out + row * epilogue.out_stride + column, epilogue.out_stride,
                            sums, last);
}

/// The rest of a tile's work, once its sums have been stored in rows of `stride`.
template <class T>
[[gnu::noinline]] void finish_from_memory(const Tiles<T>& tiles, const Vec<T>* sums, int64_t stride,
                                          int64_t rows) {
  const auto [_, row, column] = tiles.at;
  for (int64_t j = 0; j < tiles.width; j += Vec<T>::kLanes, ++sums) {
    const auto lanes = Prefix<T>::up_to(tiles.width - j);
    for (int64_t i = 0; i < rows; ++i) {
      Vec<T> sum[] = {sums[i * stride]};
      if (tiles.partial != nullptr)
        add_rows<1, 1>(sum, tiles.partial + (row + i) * tiles.partial_stride + column + j, 0,
                       lanes);
      finish<T, 1, 1>(sum, tiles.epilogue, row + i, column + j, lanes);
    }
  }
  activate_late(tiles.epilogue, tiles.epilogue.from(row, column).out, rows, tiles.width);
}

/// The next tile, held in registers.
template <class T, int Rows, int Vectors>
AT_INLINE void multiply_tile(const Tiles<T>& tiles) {
  using V = Vec<T>;
  // With four tiles or more, each prefetches enough if it asks for a quarter of what it reads.
  // A short one may be alone.
  constexpr int kLines = Rows < kTileRows && Vectors * kVectorBytes >= 64 ? kSteps
                         : Vectors * kVectorBytes <= 64 ? 2
                                                        : (Vectors * kVectorBytes + 63) / 64;
  const LeftRows& left = tiles.left;
  const int64_t stride = tiles.stride;
  const int64_t length = left.length;
  const int64_t pace = tiles.pace;
  const char* ahead = tiles.ahead;
  V sums[Rows * Vectors];
  AT_UNROLL for (V& sum : sums) sum = V(0);
  const T* weights = tiles.at.weights;
  int64_t run = 0;
  do {
    asm("" : "+r"(run));  // nor is a table's address worked out where there is none
    // One index that counts up to zero serves all rows.
    const T* ends[Rows];
    if (left.table != nullptr) {
      const char* const* table = left.table + run * left.count + tiles.at.row;
      AT_UNROLL for (int i = 0; i < Rows; ++i) {
        ends[i] = reinterpret_cast<const T*>(table[i] + left.offset) + length;
      }
    } else {
      const char* end = left.first + tiles.at.row * left.stride + length * sizeof(T);
      AT_UNROLL for (int i = 0; i < Rows; ++i, end += left.stride) ends[i] =
          reinterpret_cast<const T*>(end);
    }
    const auto step = [&](int64_t k) AT_INLINE_LAMBDA {
      V line[Vectors];
      AT_UNROLL for (int j = 0; j < Vectors; ++j) line[j] = V::load(weights + j * V::kLanes);
      weights += stride;
      // GCC would otherwise keep a pointer for each unrolled step, and run out of registers.
      asm("" : "+r"(weights));
      AT_UNROLL for (int i = 0; i < Rows; ++i) {
        const V x(ends[i][k]);
        AT_UNROLL for (int j = 0; j < Vectors; ++j) {
          sums[i * Vectors + j] = fma(x, line[j], sums[i * Vectors + j]);
        }
      }
    };
    int64_t k = -length;
    if constexpr (native::kHasFma &&
                  (std::is_same_v<T, float> || (std::is_same_v<T, double> && Rows > kTileRows / 2 &&
                                                Vectors == kPanelVectors))) {
      for (; k <= -kSteps; k += kSteps, ahead += pace) {
        AT_UNROLL for (int s = 0; s < kSteps; ++s) {
          if (s * kLines % kSteps < kLines)
            __builtin_prefetch(ahead + s * kLines / kSteps * 64, 0, 2);
          step(k + s);
        }
        // Or it would work out beforehand where they end, which costs a short tile a tenth.
        asm("" : "+r"(k), "+r"(ahead));
      }
    }
    for (; k < 0; ++k) step(k);
  } while (++run < left.runs);
  // A rare tile is not worth the size of an epilogue of its own.
  if constexpr (std::is_integral_v<T> || !native::kHasFma ||
                (sizeof(T) == 8 && Rows <= kTileRows / 2)) {
    V stored[Rows * Vectors];
    AT_UNROLL for (int i = 0; i < Rows * Vectors; ++i) stored[i] = sums[i];
    return finish_from_memory(tiles, stored, Vectors, Rows);
  }
  const Prefix<T> last(tiles.width - (Vectors - 1) * V::kLanes);
  const auto [_, row, column] = tiles.at;
  if (tiles.partial != nullptr) {
    add_rows<Rows, Vectors>(sums, tiles.partial + row * tiles.partial_stride + column,
                            tiles.partial_stride, last);
  }
  const EpilogueOf<T>& epilogue = tiles.epilogue;
  T* const out = epilogue.out + row * epilogue.out_stride + column;
  if (tiles.only_stores) return store_rows<Rows, Vectors>(out, epilogue.out_stride, sums, last);
  finish<T, Rows, Vectors>(sums, epilogue, row, column, last);
  activate_late(epilogue, out, Rows, tiles.width);
}

template <class T>
[[gnu::noinline]] void prefetch_epilogue(const Tiles<T>& tiles, int64_t rows) {
  const EpilogueOf<T>& epilogue = tiles.epilogue;
  const auto [_, row, column] = tiles.at;
  prefetch_rows(epilogue.out + row * epilogue.out_stride + column, epilogue.out_stride, rows);
  if (epilogue.addend != nullptr && epilogue.addend != epilogue.out) {
    prefetch_rows(epilogue.addend + row * epilogue.addend_stride + column, epilogue.addend_stride,
                  rows);
  }
}

template <class T, int Rows, int Vectors>
void multiply_tiles(Tiles<T>& tiles, int64_t count) {
  for (; count > 0; --count) {
    if (tiles.prefetch.has_cold_rows) prefetch_epilogue(tiles, Rows);
    multiply_tile<T, Rows, Vectors>(tiles);
    tiles.at.weights += tiles.step.weights;
    tiles.at.row += tiles.step.row;
    tiles.at.column += tiles.step.column;
    tiles.ahead += tiles.step.ahead;
    if (tiles.prefetch.row_bytes > 0 && tiles.ahead >= tiles.row_end) {
      tiles.ahead += tiles.prefetch.row_step - tiles.prefetch.row_bytes;
      tiles.row_end += tiles.prefetch.row_step;
    }
  }
}

template <class T, class = std::make_integer_sequence<int, kTileRows * kVectorsFor<T>>>
struct Kernels;

template <class T, int... I>
struct Kernels<T, std::integer_sequence<int, I...>> {
  static constexpr decltype(&multiply_tiles<T, 1, 1>) kBySize[] = {
      multiply_tiles<T, I / kVectorsFor<T> + 1, I % kVectorsFor<T> + 1>...};

  static AT_INLINE auto of(int64_t rows, int64_t width) {
    return kBySize[(rows - 1) * kVectorsFor<T> + static_cast<uint64_t>(width - 1) / Vec<T>::kLanes];
  }
};

/// One or two rows have too few sums in a panel to hide the latency of adding to them. A right side
/// that is not packed has no edges between its panels, so their tiles take several at once. Returns
/// how many columns that did.
template <class T, int Rows>
int64_t multiply_wide(Tiles<T>& tiles, const T* weights, int64_t columns) {
  constexpr int kVectors = 8 / Rows;
  constexpr int64_t kWidth = kVectors * Vec<T>::kLanes;
  tiles.width = kWidth;
  tiles.at = {weights, 0, 0};
  tiles.step = {kWidth, 0, kWidth, 0};
  if (columns >= kWidth) multiply_tiles<T, Rows, kVectors>(tiles, columns / kWidth);
  return tiles.at.column;
}

/// The rows are shared evenly among the tiles, as a short one would be slow. So is the prefetching,
/// which keeps the memory busy all the time.
template <class T>
void multiply(const ProductBlock& block) {
  const LeftRows& left = block.left;
  const RightRows& right = block.right;
  const detail::Prefetch& prefetch = block.prefetch;
  const auto count = static_cast<uint32_t>((left.count + kTileRows - 1) / kTileRows);
  const int64_t least = count == 1 ? left.count : static_cast<uint32_t>(left.count) / count;
  const int64_t taller = left.count - least * count;
  const uint32_t slice = block.slice_tiles > 0 ? block.slice_tiles : count;
  const auto rate = static_cast<uint32_t>(prefetch.rate * kSteps);
  const int64_t pace = slice == 1 ? rate : (rate + slice - 1) / slice;
  const int64_t share = pace * (left.runs * left.length / kSteps);
  Tiles<T> tiles(block);
  tiles.pace = pace;
  const char* const start = tiles.ahead;
  const auto* data = reinterpret_cast<const T*>(right.data);
  Panels panels = right.panels;
  int64_t done = 0;
  if (left.count <= 2 && right.depth == 0) {
    done =
        (left.count == 1 ? multiply_wide<T, 1> : multiply_wide<T, 2>)(tiles, data, panels.columns);
    if (done == panels.columns) return;
    panels = cut<T>(panels.columns - done);
  }
  for (int64_t first = 0, row = 0; first < count; first += slice, row = tiles.at.row) {
    const int64_t height = first + slice < count ? slice : count - first;
    const int64_t tall = taller <= first ? 0 : taller - first < height ? taller - first : height;
    for (int64_t index = 0, column = done; index < panels.count;) {
      const int64_t rest = right.panels.columns - column;
      const int64_t whole = (panels.vectors + (index < panels.wider ? 1 : 0)) * Vec<T>::kLanes;
      const int64_t width = whole < rest ? whole : rest;
      tiles.width = width;
      tiles.at = {data + column, row, column};
      if (right.depth > 0) {
        tiles.stride = width;
        tiles.at.weights = data + column * right.depth + right.skipped * width;
      }
      if (prefetch.row_bytes == 0)
        tiles.ahead = start + row * prefetch.row_step + column * prefetch.column_step;
      int64_t across = 1;
      if (height == 1) {
        // Only the last panel may be narrower than its neighbours in its class.
        across = (index < panels.wider ? panels.wider : panels.count) - index;
        if (across * width > rest) --across;
        tiles.step = {right.depth > 0 ? width * right.depth : width, 0, width,
                      width * prefetch.column_step};
        Kernels<T>::of(least + tall, width)(tiles, across);
        tiles.at.row += least + tall;
      } else {
        tiles.step = {0, least + 1, 0, share};
        if (tall > 0) Kernels<T>::of(least + 1, width)(tiles, tall);
        tiles.step.row = least;
        if (tall < height) Kernels<T>::of(least, width)(tiles, height - tall);
      }
      index += across;
      column += across * width;
    }
  }
}

/// One row has too few sums to hide the latency of adding to them, so several take turns.
template <class T, int Vectors>
AT_INLINE void multiply_row_by(const T* row, int64_t depth, const T* panel, int64_t column,
                               int64_t width, const EpilogueOf<T>& epilogue) {
  using V = Vec<T>;
  constexpr int kTurns = Vectors == 1 ? 8 : Vectors == 2 ? 4 : 2;
  V turns[kTurns][Vectors];
  AT_UNROLL for (int i = 0; i < kTurns * Vectors; ++i) turns[i / Vectors][i % Vectors] = V(0);
  const auto step = [&](V(&sums)[Vectors]) AT_INLINE_LAMBDA {
    const V x(*row++);
    AT_UNROLL for (int j = 0; j < Vectors; ++j) {
      sums[j] = fma(x, V::load(panel + j * V::kLanes), sums[j]);
    }
    panel += width;
  };
  for (; depth >= kTurns; depth -= kTurns) {
    AT_UNROLL for (int turn = 0; turn < kTurns; ++turn) step(turns[turn]);
  }
  for (; depth > 0; --depth) step(turns[0]);
  AT_UNROLL for (int i = kTurns * Vectors - 1; i >= Vectors; --i) {
    V& total = turns[i / Vectors / 2][i % Vectors];
    total = total + turns[i / Vectors][i % Vectors];
  }
  finish<T, 1, Vectors>(turns[0], epilogue, 0, column,
                        Prefix<T>(width - (Vectors - 1) * V::kLanes));
}

/// The products of a row with `Columns` dense columns, which are `stride` apart.
template <class T, int Columns>
AT_INLINE void dot(T (&totals)[Columns], const T* row, const T* columns, int64_t stride,
                   int64_t depth) {
  using V = Vec<T>;
  V sums[Columns];
  AT_UNROLL for (V& sum : sums) sum = V(0);
  const auto add = [&](auto load) AT_INLINE_LAMBDA {
    const V x = load(row);
    AT_UNROLL for (int t = 0; t < Columns; ++t) sums[t] =
        fma(x, load(columns + t * stride), sums[t]);
  };
  int64_t k = 0;
  for (; k + V::kLanes <= depth; k += V::kLanes) add([k](const T* x) { return V::load(x + k); });
  if (k < depth) add([=](const T* x) { return Prefix<T>(depth - k).load(x + k); });
  AT_UNROLL for (int t = 0; t < Columns; ++t) totals[t] = sum_lanes(sums[t]);
}

template <class T>
void multiply_row(const char* left, const RightRows& right, const detail::Epilogue& untyped) {
  constexpr int64_t kLanes = Vec<T>::kLanes;
  const EpilogueOf<T> epilogue = untyped.as<T>();
  const auto* row = reinterpret_cast<const T*>(left);
  const int64_t depth = right.depth;
  for (int64_t index = 0; index < right.panels.count; ++index) {
    const int64_t column = right.panels.start(index);
    const int64_t width = right.panels.width(index);
    const T* panel = reinterpret_cast<const T*>(right.data) + column * depth;
    if (width == 1) {  // such a panel is dense along the depth
      T total[1];
      dot(total, row, panel, 0, depth);
      Vec<T> sums[] = {Vec<T>(total[0])};
      finish<T, 1, 1>(sums, epilogue, 0, column, Prefix<T>(1));
    } else if (kVectorsFor<T> == 1 || width <= kLanes) {
      multiply_row_by<T, 1>(row, depth, panel, column, width, epilogue);
    } else if (kVectorsFor<T> == 2 || width <= 2 * kLanes) {
      multiply_row_by<T, 2>(row, depth, panel, column, width, epilogue);
    } else if constexpr (kVectorsFor<T> == 4) {
      width <= 3 * kLanes ? multiply_row_by<T, 3>(row, depth, panel, column, width, epilogue)
                          : multiply_row_by<T, 4>(row, depth, panel, column, width, epilogue);
    }
  }
  activate_late(epilogue, epilogue.out, 1, right.panels.columns);
}

/// Weights that come from memory arrive faster in two streams than in one, so two whole panels go
/// together. Pairs count from the first panel given.
template <class T>
void stream_row(const char* left, const RightRows& right, const detail::Epilogue& untyped) {
  using V = Vec<T>;
  constexpr int kVectors = kVectorsFor<T>;
  constexpr int64_t kWidth = kVectors * V::kLanes;
  const EpilogueOf<T> epilogue = untyped.as<T>();
  const auto* row = reinterpret_cast<const T*>(left);
  const int64_t depth = right.depth;
  const auto* first = reinterpret_cast<const T*>(right.data);
  int64_t index = 0;
  for (; right.panels.start(index + 2) == (index + 2) * kWidth;
       index += 2, first += 2 * kWidth * depth) {
    // By panel, and by the parity of the depth.
    V sums[2][2][kVectors];
    AT_UNROLL for (int i = 0; i < 4 * kVectors; ++i) sums[i % 2][i / 2 % 2][i / 4] = V(0);
    const auto step = [&](int64_t k, int parity) AT_INLINE_LAMBDA {
      const V x(row[k]);
      AT_UNROLL for (int i = 0; i < 2 * kVectors; ++i) {
        V& sum = sums[i / kVectors][parity][i % kVectors];
        sum =
            fma(x, V::load(first + (i / kVectors * depth + k) * kWidth + i % kVectors * V::kLanes),
                sum);
      }
    };
    for (int64_t k = 1; k < depth; k += 2) {
      step(k - 1, 0);
      step(k, 1);
    }
    if (depth % 2 != 0) step(depth - 1, 0);
    AT_UNROLL for (int panel = 0; panel < 2; ++panel) {
      V totals[kVectors];
      AT_UNROLL for (int j = 0; j < kVectors; ++j) totals[j] =
          sums[panel][0][j] + sums[panel][1][j];
      finish<T, 1, kVectors>(totals, epilogue, 0, (index + panel) * kWidth, Prefix<T>(V::kLanes));
    }
  }
  if (index > 0) activate_late(epilogue, epilogue.out, 1, index * kWidth);
  if (index == right.panels.count) return;
  multiply_row<T>(
      left,
      {reinterpret_cast<const char*>(first), right.panels.part(index, right.panels.count), depth},
      untyped.from(0, index * kWidth * int64_t{sizeof(T)}));
}

template <class T, int Columns>
void dot_columns(const ProductBlock& block, int64_t column) {
  const EpilogueOf<T> epilogue = block.epilogue.as<T>().from(0, column);
  const LeftRows& left = block.left;
  const auto* columns = reinterpret_cast<const T*>(block.right.data + column * block.right.stride);
  for (int64_t i = 0; i < left.count; ++i) {
    T sums[Columns];
    dot(sums, reinterpret_cast<const T*>(left.first + i * left.stride), columns,
        block.right.stride / int64_t{sizeof(T)}, left.length);
    AT_UNROLL for (int t = 0; t < Columns; ++t) {
      if (block.partial != nullptr) {
        sums[t] += reinterpret_cast<const T*>(block.partial + i * block.partial_stride)[column + t];
      }
      if (epilogue.scale != nullptr) sums[t] *= epilogue.scale[t];
      if (epilogue.addend != nullptr) sums[t] += epilogue.addend[i * epilogue.addend_stride + t];
      epilogue.out[i * epilogue.out_stride + t] = sums[t];
    }
  }
}

template <class T>
void multiply_by_dots(const ProductBlock& block) {
  constexpr int kColumns = 4;
  const int64_t columns = block.right.panels.columns;
  int64_t j = 0;
  for (; j + kColumns <= columns; j += kColumns) dot_columns<T, kColumns>(block, j);
  for (; j < columns; ++j) dot_columns<T, 1>(block, j);
}

template <class T>
void copy_to_panels(char* panels_start, const Panels& cut, const char* rows, int64_t stride,
                    int64_t depth) {
  using V = Vec<T>;
  constexpr int64_t kWidest = kVectorsFor<T> * V::kLanes;
  constexpr int64_t kRowsAhead = 4;
  const Panels panels = cut;  // which no store can change
  int64_t whole = 0;
  while (whole < panels.count && panels.width(whole) == kWidest) ++whole;
  for (int64_t k = 0; k < depth; ++k, rows += stride) {
    const auto* from = reinterpret_cast<const T*>(rows);
    T* to = reinterpret_cast<T*>(panels_start) + k * kWidest;
    int64_t index = 0;
    for (; index < whole; ++index, from += kWidest, to += depth * kWidest) {
      prefetch_rows(reinterpret_cast<const char*>(from) + kRowsAhead * stride, 0, 1);
      AT_UNROLL for (int64_t j = 0; j < kWidest; j += V::kLanes) V::load(from + j).store(to + j);
    }
    for (; index < panels.count; ++index) {
      const int64_t width = panels.width(index);
      to = reinterpret_cast<T*>(panels_start) + panels.start(index) * depth + k * width;
      for (int64_t j = 0; j < width; j += V::kLanes) {
        const auto lanes = Prefix<T>::up_to(width - j);
        lanes.store(to + j, lanes.load(from + j));
      }
      from += width;
    }
  }
}

template <class T>
constexpr detail::ProductLoops kLoops = {cut<T>,        multiply<T>,         multiply_row<T>,
                                         stream_row<T>, multiply_by_dots<T>, copy_to_panels<T>};

}  // namespace
}  // namespace cpu::inline AT_CPU_NAMESPACE

template <>
template <>
constinit const detail::ProductLoops detail::ProductKernels<float>::For<cpu::kTarget>::loops =
    cpu::kLoops<float>;
template <>
template <>
constinit const detail::ProductLoops detail::ProductKernels<double>::For<cpu::kTarget>::loops =
    cpu::kLoops<double>;
template <>
template <>
constinit const detail::ProductLoops detail::ProductKernels<uint64_t>::For<cpu::kTarget>::loops =
    cpu::kLoops<uint64_t>;

}  // namespace at::inline mini

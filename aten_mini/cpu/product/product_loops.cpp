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

/// One panel of a block, with its part of all that has a place for each column.
template <class T>
struct Panel {
  LeftRows left;
  const T* weights;
  int64_t stride;
  int64_t width;
  int64_t column;
  const T* partial;
  int64_t partial_stride;
  EpilogueOf<T> epilogue;
  bool only_stores = epilogue.bias == nullptr && epilogue.scale == nullptr &&
                     epilogue.shift == nullptr && epilogue.addend == nullptr &&
                     epilogue.activation == Activation::None;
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

/// The rows from `row` on, held in registers. It prefetches from `ahead`, in steps of `pace` bytes.
template <class T, int Rows, int Vectors>
void multiply_tile(const Panel<T>& panel, int64_t row, const char* ahead, int64_t pace) {
  using V = Vec<T>;
  // With four tiles or more, each prefetches enough if it asks for a quarter of what it reads.
  constexpr int kLines = Vectors * kVectorBytes <= 64 ? 2 : (Vectors * kVectorBytes + 63) / 64;
  const LeftRows& left = panel.left;
  const int64_t stride = panel.stride;
  const int64_t length = left.length;
  V sums[Rows * Vectors];
  AT_UNROLL for (V& sum : sums) sum = V(0);
  const T* weights = panel.weights;
  int64_t run = 0;
  do {
    asm("" : "+r"(run));  // nor is a table's address worked out where there is none
    // One index that counts up to zero serves all rows.
    const T* ends[Rows];
    if (left.table != nullptr) {
      const char* const* table = left.table + run * left.count + row;
      AT_UNROLL for (int i = 0; i < Rows; ++i) {
        ends[i] = reinterpret_cast<const T*>(table[i] + left.offset) + length;
      }
    } else {
      const char* end = left.first + row * left.stride + length * sizeof(T);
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
    if constexpr (std::is_same_v<T, float> || (std::is_same_v<T, double> && Rows > kTileRows / 2)) {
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
  const Prefix<T> last(panel.width - (Vectors - 1) * V::kLanes);
  if (panel.partial != nullptr) {
    add_rows<Rows, Vectors>(sums, panel.partial + row * panel.partial_stride + panel.column,
                            panel.partial_stride, last);
  }
  if (panel.only_stores) {
    const EpilogueOf<T>& epilogue = panel.epilogue;
    return store_rows<Rows, Vectors>(epilogue.out + row * epilogue.out_stride + panel.column,
                                     epilogue.out_stride, sums, last);
  }
  finish<T, Rows, Vectors>(sums, panel.epilogue, row, panel.column, last);
  activate_late(panel.epilogue, panel.epilogue.out + row * panel.epilogue.out_stride + panel.column,
                Rows, panel.width);
}

template <class T, class = std::make_integer_sequence<int, kTileRows * kVectorsFor<T>>>
struct Tiles;

template <class T, int... I>
struct Tiles<T, std::integer_sequence<int, I...>> {
  static constexpr decltype(&multiply_tile<T, 1, 1>) kBySize[] = {
      multiply_tile<T, I / kVectorsFor<T> + 1, I % kVectorsFor<T> + 1>...};
};

/// The rows are shared evenly among the tiles, as a short one would be slow. So is the prefetching,
/// which keeps the memory busy all the time.
template <class T>
void multiply(const ProductBlock& block) {
  constexpr int64_t kSize = sizeof(T);
  const LeftRows& left = block.left;
  const RightRows& right = block.right;
  const detail::Prefetch& prefetch = block.prefetch;
  const auto tiles = static_cast<uint32_t>((left.count + kTileRows - 1) / kTileRows);
  const int64_t least = tiles == 1 ? left.count : static_cast<uint32_t>(left.count) / tiles;
  const int64_t taller = left.count - least * tiles;
  const uint32_t slice = block.slice_tiles > 0 ? block.slice_tiles : tiles;
  const auto rate = static_cast<uint32_t>(prefetch.rate * kSteps);
  const int64_t pace = slice == 1 ? rate : (rate + slice - 1) / slice;
  const int64_t share = pace * (left.runs * left.length / kSteps);
  // Without anything to fetch, the loops ask for what they read anyway.
  const char* const start = prefetch.start != nullptr ? prefetch.start : right.data;
  Panel<T> panel = {left,
                    nullptr,
                    right.stride / kSize,
                    0,
                    0,
                    reinterpret_cast<const T*>(block.partial),
                    block.partial_stride / kSize,
                    block.epilogue.as<T>()};
  const EpilogueOf<T>& epilogue = panel.epilogue;
  const auto* data = reinterpret_cast<const T*>(right.data);
  for (int64_t first = 0, first_row = 0, row = 0; first < tiles; first += slice, first_row = row) {
    const int64_t end = first + slice < tiles ? first + slice : tiles;
    for (int64_t index = 0, column = 0; index < right.panels.count;
         ++index, column += panel.width) {
      const int64_t vectors = right.panels.vectors + (index < right.panels.wider ? 1 : 0);
      const int64_t rest = right.panels.columns - column;
      panel.column = column;
      panel.width = vectors * Vec<T>::kLanes < rest ? vectors * Vec<T>::kLanes : rest;
      panel.weights = data + column;
      if (right.depth > 0) {
        panel.stride = panel.width;
        panel.weights = data + column * right.depth + right.skipped * panel.width;
      }
      const char* ahead = start + first_row * prefetch.row_step + column * prefetch.column_step;
      row = first_row;
      for (int64_t tile = first; tile < end; ++tile, ahead += share) {
        const int64_t rows = least + (tile < taller ? 1 : 0);
        if (prefetch.has_cold_rows) {
          prefetch_rows(epilogue.out + row * epilogue.out_stride + column, epilogue.out_stride,
                        rows);
          if (epilogue.addend != nullptr && epilogue.addend != epilogue.out) {
            prefetch_rows(epilogue.addend + row * epilogue.addend_stride + column,
                          epilogue.addend_stride, rows);
          }
        }
        Tiles<T>::kBySize[(rows - 1) * kVectorsFor<T> + vectors - 1](panel, row, ahead, pace);
        row += rows;
      }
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
constexpr detail::ProductLoops kLoops = {cut<T>, multiply<T>, multiply_row<T>, multiply_by_dots<T>,
                                         copy_to_panels<T>};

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

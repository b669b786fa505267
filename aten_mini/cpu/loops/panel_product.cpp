#include <aten_mini/cpu/epilogue_loops.h>

namespace at::inline mini {
namespace cpu::inline AT_CPU_NAMESPACE {
namespace {

using detail::kTileRows;
using detail::PanelProduct;
using detail::Panels;
using V = Vec<float>;

constexpr int64_t kLanes = V::kLanes;

/// The rows of a panel that a tile takes in one turn of its loop.
constexpr int kSteps = 4;

Panels cut(int64_t filters) {
  const int64_t vectors = (filters + kLanes - 1) / kLanes;
  const int64_t count = (vectors + kPanelVectors - 1) / kPanelVectors;
  if (vectors == count * kPanelVectors || count == 0)
    return {filters, count, kLanes, kPanelVectors, 0};
  return {filters, count, kLanes, vectors / count, vectors % count};
}

/// Does the epilogue for the rows from `row` on.
template <int Rows, int Vectors>
AT_INLINE void finish(V (&sums)[Rows * Vectors], const Epilogue& epilogue, int64_t row,
                      Prefix<float> last) {
  apply_channel_operands<Rows, Vectors>(sums, epilogue, 0, last);
  if (epilogue.addend != nullptr) {
    add_rows<Rows, Vectors>(sums, epilogue.addend + row * epilogue.addend_stride,
                            epilogue.addend_stride, last);
  }
  activate_early(sums, epilogue);
  store_rows<Rows, Vectors>(epilogue.out + row * epilogue.out_stride, epilogue.out_stride, sums,
                            last);
}

/// The rows from `row` on. It prefetches from `ahead`, in steps of `pace` bytes.
template <int Rows, int Vectors>
void multiply_tile(const PanelProduct& product, int64_t row, const char* ahead, int64_t pace) {
  // With four tiles or more, each prefetches enough if it asks for a quarter of what it reads.
  constexpr int kLines = (Vectors * kVectorBytes + 63) / 64;
  const int64_t width = product.width;
  const int64_t length = product.length;
  const Prefix<float> last(width - (Vectors - 1) * kLanes);
  V sums[Rows * Vectors];
  AT_UNROLL for (V& sum : sums) sum = V(0);
  const float* panel = product.panel;
  const float* const* table = product.table + row;
  for (int64_t run = product.runs; run > 0; --run, table += product.table_stride) {
    // One index that counts up to zero serves all rows.
    const float* ends[Rows];
    AT_UNROLL for (int i = 0; i < Rows; ++i) ends[i] = table[i] + product.offset + length;
    const auto step = [&](int64_t k, const float* from) AT_INLINE_LAMBDA {
      V weights[Vectors];
      AT_UNROLL for (int j = 0; j < Vectors; ++j) weights[j] = V::load(from + j * kLanes);
      AT_UNROLL for (int i = 0; i < Rows; ++i) {
        const V x(ends[i][k]);
        AT_UNROLL for (int j = 0; j < Vectors; ++j) {
          sums[i * Vectors + j] = fma(x, weights[j], sums[i * Vectors + j]);
        }
      }
    };
    int64_t k = -length;
    for (; k <= -kSteps; k += kSteps, panel += kSteps * width, ahead += pace) {
      AT_UNROLL for (int s = 0; s < kSteps; ++s) {
        if (s * kLines % kSteps < kLines)
          __builtin_prefetch(ahead + s * kLines / kSteps * 64, 0, 2);
        step(k + s, panel + s * width);
      }
    }
    for (; k < 0; ++k, panel += width) step(k, panel);
  }
  if (product.partial != nullptr) {
    add_rows<Rows, Vectors>(sums, product.partial + row * product.partial_stride,
                            product.partial_stride, last);
  }
  finish<Rows, Vectors>(sums, product.epilogue, row, last);
}

template <class = std::make_integer_sequence<int, kTileRows * kPanelVectors>>
struct Tiles;

template <int... I>
struct Tiles<std::integer_sequence<int, I...>> {
  static constexpr decltype(&multiply_tile<1, 1>) kBySize[] = {
      multiply_tile<I / kPanelVectors + 1, I % kPanelVectors + 1>...};
};

/// The rows are shared evenly among the tiles, as a short one would be slow. So is the prefetching,
/// which keeps the memory busy all the time.
void multiply(const PanelProduct& product) {
  const auto tiles = static_cast<uint32_t>((product.rows + kTileRows - 1) / kTileRows);
  const int64_t least = static_cast<uint32_t>(product.rows) / tiles;
  const int64_t taller = product.rows - least * tiles;
  const int64_t pace = (static_cast<uint32_t>(product.width) * 4 * kSteps + tiles - 1) / tiles;
  const int64_t share = pace * (product.runs * product.length / kSteps);
  const char* ahead = reinterpret_cast<const char*>(product.upcoming);
  const int64_t column = (product.width - 1) / kLanes;
  const Epilogue& epilogue = product.epilogue;
  for (int64_t tile = 0, row = 0; tile < tiles; ++tile, ahead += share) {
    const int64_t rows = least + (tile < taller ? 1 : 0);
    if (product.has_cold_rows) {
      prefetch_rows(epilogue.out + row * epilogue.out_stride, epilogue.out_stride, rows);
      if (epilogue.addend != nullptr && epilogue.addend != epilogue.out)
        prefetch_rows(epilogue.addend + row * epilogue.addend_stride, epilogue.addend_stride, rows);
    }
    Tiles<>::kBySize[(rows - 1) * kPanelVectors + column](product, row, ahead, pace);
    activate_late(epilogue, epilogue.out + row * epilogue.out_stride, rows, product.width);
    row += rows;
  }
}

/// One row has too few sums to hide the latency of adding to them, so several take turns.
template <int Vectors>
AT_INLINE void multiply_row_by(const float* row, int64_t depth, const float* panel, int64_t width,
                               const Epilogue& epilogue) {
  constexpr int kTurns = Vectors == 1 ? 8 : Vectors == 2 ? 4 : 2;
  const Prefix<float> last(width - (Vectors - 1) * kLanes);
  V turns[kTurns][Vectors];
  AT_UNROLL for (int i = 0; i < kTurns * Vectors; ++i) turns[i / Vectors][i % Vectors] = V(0);
  const auto step = [&](V(&sums)[Vectors]) AT_INLINE_LAMBDA {
    const V x(*row++);
    AT_UNROLL for (int j = 0; j < Vectors; ++j) {
      sums[j] = fma(x, V::load(panel + j * kLanes), sums[j]);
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
  finish<1, Vectors>(turns[0], epilogue, 0, last);
}

/// A panel of one filter is dense along the depth.
AT_INLINE void multiply_row_by_one(const float* row, int64_t depth, const float* filter,
                                   const Epilogue& epilogue) {
  V total(0);
  for (int64_t k = 0; k < depth; k += kLanes) {
    const auto lanes = Prefix<float>::up_to(depth - k);
    total = fma(lanes.load(row + k), lanes.load(filter + k), total);
  }
  V sums[] = {V(sum_lanes(total))};
  finish<1, 1>(sums, epilogue, 0, Prefix<float>(1));
}

void multiply_row(const float* row, int64_t depth, const float* weights, const Panels& panels,
                  int64_t first, int64_t last, const Epilogue& whole) {
  for (int64_t index = first; index < last; ++index) {
    const int64_t start = panels.start(index);
    const int64_t width = panels.width(index);
    const float* panel = weights + start * depth;
    const Epilogue epilogue = whole.from(0, start);
    if (width == 1) {
      multiply_row_by_one(row, depth, panel, epilogue);
    } else if (width <= kLanes) {
      multiply_row_by<1>(row, depth, panel, width, epilogue);
    } else if (width <= 2 * kLanes) {
      multiply_row_by<2>(row, depth, panel, width, epilogue);
    } else if constexpr (kPanelVectors == 4) {
      width <= 3 * kLanes ? multiply_row_by<3>(row, depth, panel, width, epilogue)
                          : multiply_row_by<4>(row, depth, panel, width, epilogue);
    }
    activate_late(epilogue, epilogue.out, 1, width);
  }
}

}  // namespace
}  // namespace cpu::inline AT_CPU_NAMESPACE

template <>
constinit const detail::ProductLoops detail::ProductKernel<cpu::kTarget>::loops = {
    cpu::cut, cpu::multiply, cpu::multiply_row};

}  // namespace at::inline mini

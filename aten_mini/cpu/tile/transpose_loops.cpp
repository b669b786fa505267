#include <aten_mini/cpu/tile/transpose_loops.h>
#include <aten_mini/cpu/vec/partial.h>

// A square has 16 bytes a side. A register holds the same row of several squares, so that shuffles
// stay within 16 bytes, where they are cheap, and loads do the rest.

namespace at::inline mini::detail {
namespace {

namespace native = cpu::native;

template <class T, int Squares>
struct Transposer {
  static constexpr int64_t kSize = sizeof(T);
  static constexpr size_t kSide = 16 / kSize;
  static constexpr size_t kLanes = kSide * Squares;
  using V = native::Vector<T, kLanes>;

  /// 16 bytes from each of `Squares` places.
  static AT_INLINE V gather(const char* from, int64_t stride) {
    if constexpr (Squares == 1) {
      return native::load<V>(from);
    } else {
      using Half = Transposer<T, Squares / 2>;
      return native::concatenate(Half::gather(from, stride),
                                 Half::gather(from + Squares / 2 * stride, stride),
                                 std::make_index_sequence<kLanes>());
    }
  }

  template <size_t First, size_t... I>
  static AT_INLINE V interleave(V a, V b, std::index_sequence<I...>) {
    return __builtin_shufflevector(a, b,
                                   (I / kSide * kSide + First + I % kSide / 2 + I % 2 * kLanes)...);
  }

  /// Interleaving the two halves of the rows, log2(kSide) times over, transposes them.
  template <size_t Rounds, size_t... I>
  static AT_INLINE void mix(char* to, int64_t stride, const V (&rows)[kSide],
                            std::index_sequence<I...> side) {
    if constexpr (Rounds == 0) {
      (native::store(to + I * stride, rows[I]), ...);
    } else {
      const V mixed[] = {interleave<I % 2 * kSide / 2>(rows[I / 2], rows[I / 2 + kSide / 2],
                                                       std::make_index_sequence<kLanes>())...};
      mix<Rounds - 1>(to, stride, mixed, side);
    }
  }

  /// The last block of each direction overlaps the one before it.
  template <size_t... I>
  static AT_INLINE void run(Tile to, Tile from, Extent extent, std::index_sequence<I...> side) {
    const int64_t last_column = extent.width - int64_t{kLanes};
    const int64_t last_row = extent.height - int64_t{kSide};
    for (int64_t next_column = 0; next_column < extent.width; next_column += kLanes) {
      const int64_t column = next_column < last_column ? next_column : last_column;
      const char* source = from.data + column * from.column_stride;
      char* target = to.data + column * kSize;
      for (int64_t next_row = 0; next_row < extent.height; next_row += kSide) {
        const int64_t row = next_row < last_row ? next_row : last_row;
        const V rows[] = {
            gather(source + row * kSize + I * from.column_stride, kSide * from.column_stride)...};
        mix<__builtin_ctz(kSide)>(target + row * to.row_stride, to.row_stride, rows, side);
      }
    }
  }

  static void transpose(Tile to, Tile from, Extent extent) {
    if constexpr (Squares > 1) {
      if (extent.width < int64_t{kLanes})
        return Transposer<T, Squares / 2>::transpose(to, from, extent);
    }
    run(to, from, extent, std::make_index_sequence<kSide>());
  }
};

/// More than 16 streams of reads would evict one another where the stride is a power of two.
template <class T>
constexpr TransposeLoop kLoop =
    Transposer<T, (sizeof(T) < cpu::kVectorBytes / 16 ? sizeof(T)
                                                      : cpu::kVectorBytes / 16)>::transpose;

}  // namespace

template <>
constinit const TransposeLoops TransposeKernel<cpu::kTarget>::loops = {
    {kLoop<uint8_t>, kLoop<uint16_t>, kLoop<uint32_t>, kLoop<uint64_t>}};

}  // namespace at::inline mini::detail

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

#include <aten_mini/core/parallel.h>
#include <aten_mini/cpu/byte_stride.h>
#include <aten_mini/cpu/product/narrow_formats.h>
#include <aten_mini/cpu/scratch.h>
#include <aten_mini/cpu/tile/grid.h>

namespace at::inline mini::detail {
namespace {

constexpr int64_t kBlock = 32;

template <Format kFormat>
constexpr const ProductLoops* const* kLoopsOf =
    kLoopsByTarget<NarrowKernels<kFormat>::template For>;

/// By Format.
constexpr const ProductLoops* const* kNarrowLoops[] = {
    kLoopsOf<Format::BFloat16>,   kLoopsOf<Format::Float16>,    kLoopsOf<Format::Int8Blocks>,
    kLoopsOf<Format::Int4Blocks>, kLoopsOf<Format::Int8Groups>, kLoopsOf<Format::Int4Groups>,
    kLoopsOf<Format::Int8>,       kLoopsOf<Format::Int4Sums>};

/// Where the numbers of one filter lie. See Note [Narrow panels].
class Filter {
 public:
  Filter(Format format, const char* group, int64_t filter, int64_t depth)
      : sizes_(sizes_of(format)) {
    const ProductLoops& loops = narrow_format(format).loops();
    width_ = loops.cut(1).lanes;
    lane_ = filter % width_;
    swaps_ = loops.splits_bytes;
    panel_ = const_cast<char*>(group) + (filter - lane_) * sizes_.filter_bytes(depth);
  }

  int32_t& sum() const { return reinterpret_cast<int32_t*>(panel_)[lane_]; }

  /// Its T in this row of Ts, counted from the start of a block's header.
  template <class T>
  T& at(int64_t block, int64_t row, int64_t skipped = 0) const {
    char* start = panel_ + (sizes_.preface + block * sizes_.block_bytes() + skipped) * width_;
    return reinterpret_cast<T*>(start)[row * width_ + lane_];
  }

  /// The bytes of a block; for 4 bits, their low halves.
  void write(int64_t block, const uint8_t* bytes) const {
    for (int64_t row = 0; row < sizes_.block * sizes_.bits / 32; ++row) {
      uint32_t words[2] = {};
      std::memcpy(words, bytes + row * 32 / sizes_.bits, sizes_.bits == 4 ? 8 : 4);
      at<uint32_t>(block, row, sizes_.header) = ordered(
          sizes_.bits == 4 ? (words[0] & kNibbles) | (words[1] & kNibbles) << 4U : words[0]);
    }
  }

  void read(int64_t block, uint8_t* bytes) const {
    for (int64_t row = 0; row < sizes_.block * sizes_.bits / 32; ++row) {
      const uint32_t word = ordered(at<uint32_t>(block, row, sizes_.header));
      const uint32_t words[] = {sizes_.bits == 4 ? word & kNibbles : word, word >> 4U & kNibbles};
      std::memcpy(bytes + row * 32 / sizes_.bits, words, sizes_.bits == 4 ? 8 : 4);
    }
  }

 private:
  static constexpr uint32_t kNibbles = 0x0f0f0f0f;

  uint32_t ordered(uint32_t word) const {
    return swaps_ ? (word & 0xff0000ff) | (word >> 8U & 0xff00) | (word << 8U & 0xff0000) : word;
  }

  FormatSizes sizes_;
  char* panel_;
  int64_t width_;
  int64_t lane_;
  bool swaps_;
};

/// Rounds to integers from -half to half - 1, adds `half`, and returns the sum of squared errors.
float round_block(uint8_t* __restrict bytes, const float* __restrict values, float scale,
                  float half) {
  constexpr float kRounder = 0x1.8p23F;
  const float inverse = 1 / scale;
  float errors[kBlock];
  for (int64_t i = 0; i < kBlock; ++i) {
    const float ratio = values[i] * inverse;
    const float level = std::min(std::max(ratio, -half), half - 1) + kRounder - kRounder;
    bytes[i] = static_cast<uint8_t>(static_cast<int32_t>(level + half));
    errors[i] = (ratio - level) * (ratio - level);
  }
  for (int64_t count = kBlock / 2; count > 0; count /= 2) {
    for (int64_t i = 0; i < count; ++i) errors[i] += errors[i + count];
  }
  return errors[0];
}

/// The largest number takes the lowest level, which has no positive twin. With few levels it pays
/// to try some scales around that one. A block that is not finite becomes NaN.
BFloat16 quantize_block(uint8_t* bytes, const float* values, int64_t bits) {
  const auto half = static_cast<float>(1 << (bits - 1));
  float low = 0;
  float high = 0;
  float poison = 0;
  for (int64_t i = 0; i < kBlock; ++i) {
    low = std::min(low, values[i]);
    high = std::max(high, values[i]);
    poison += values[i] * 0;
  }
  const float extreme = -low >= high ? -low : -high;
  if (poison != 0 || !std::isnormal(extreme / 256)) {
    std::fill_n(bytes, kBlock, static_cast<uint8_t>(half));
    return convert<BFloat16>(poison);
  }
  const auto scale_for = [&](float levels) {
    return convert<float>(convert<BFloat16>(extreme / levels));
  };
  float best = scale_for(bits == 8 ? 127.5F : 8);
  float least = round_block(bytes, values, best, half);
  for (const float levels : {7.0F, 7.5F, 8.5F}) {
    if (bits == 8) break;
    uint8_t other[kBlock];
    const float scale = scale_for(levels);
    const float error = round_block(other, values, scale, half) * (scale / best) * (scale / best);
    if (error >= least) continue;
    least = error * (best / scale) * (best / scale);
    best = scale;
    std::copy_n(other, kBlock, bytes);
  }
  return convert<BFloat16>(best);
}

/// What a format is made from.
ScalarType source_of(Format format, ScalarType weight) {
  if (format <= Format::Float16) return format == Format::Float16 ? kHalf : kBFloat16;
  return format <= Format::Int4Blocks ? kFloat : weight;
}

float number_at(const TensorBase& matrix, int64_t row, int64_t column) {
  const char* address = Matrix::of(matrix).tile.at(column, row);
  return Scalar::load(address, matrix.dtype()).cast<float>();
}

/// The formats of 16-bit floats only move them. `rows` has a row for each filter.
void transpose_halves(Format format, char* to, Tile rows, Extent extent) {
  const int64_t width = narrow_format(format).loops().cut(1).lanes;
  const int64_t size = rows.column_stride = format == Format::BFloat16 ? 4 : 2;
  for (int64_t first = 0; first < extent.width; first += width) {
    copy_tile(Tile::packed(to + first * extent.height * 2, width, size),
              rows.from(0, first).transposed(),
              {std::min(width, extent.width - first), extent.height * 2 / size}, size);
  }
}

struct Packing {
  /// `row` has the filter's numbers, in the source's dtype.
  void pack(const Filter& filter, int64_t index, char* row) const {
    const FormatSizes sizes = sizes_of(format);
    auto* bytes = reinterpret_cast<uint8_t*>(row);
    const int64_t blocks = depth / sizes.block;
    if (format <= Format::Int4Blocks) {
      for (int64_t block = 0; block < blocks; ++block) {
        uint8_t levels[kBlock];
        filter.at<BFloat16>(block, 0) =
            quantize_block(levels, reinterpret_cast<float*>(row) + block * kBlock, sizes.bits);
        filter.write(block, levels);
      }
    } else if (format == Format::Int8) {
      uint32_t sum = 0;
      for (int64_t k = 0; k < depth; ++k) sum += static_cast<int8_t>(bytes[k]);
      filter.sum() = static_cast<int32_t>(sum);
      for (int64_t block = 0; block < blocks; ++block) filter.write(block, bytes + 4 * block);
    } else {
      const int offset = weight.dtype() == kChar ? 1 << (sizes.bits - 1) : 0;
      for (int64_t k = 0; k < depth; ++k) bytes[k] += offset;
      for (int64_t block = 0; block < blocks; ++block) {
        const int64_t group = block / (blocks / scales.size(1));
        filter.at<float>(block, 0) = number_at(scales, index, group);
        filter.at<float>(block, 1) =
            static_cast<float>(offset) + (zeros.defined() ? number_at(zeros, index, group) : 0);
        if (format == Format::Int4Sums) {
          int sum = 0;
          for (int64_t k = 0; k < kBlock; ++k) sum += (bytes[block * kBlock + k] & 15) - offset;
          filter.at<float>(block, 1) = static_cast<float>(sum);
        }
        filter.write(block, bytes + block * kBlock);
      }
    }
  }

  /// Some filters as rows of [tap, channel], whose padding it leaves alone.
  void read(const Matrix& rows, int64_t group, Range filters) const {
    const int64_t size = weight.element_size();
    const int64_t dim = weight.dim() == 3 ? 1 : 0;
    const int64_t start = group * (dim == 1 ? weight.stride(0) : shape.filters * weight.stride(0)) +
                          filters.begin * weight.stride(dim);
    for (int64_t tap = 0; tap < shape.taps; ++tap) {
      const int64_t offset = weight.dim() < 4 ? 0
                                              : tap / weight.size(3) * weight.stride(2) +
                                                    tap % weight.size(3) * weight.stride(3);
      const Matrix from = {{weight.raw_data() + (start + offset) * size,
                            byte_stride(weight, dim + 1), byte_stride(weight, dim)},
                           weight.dtype()};
      from.copy_to(rows.from(0, tap * (depth / shape.taps)), {shape.channels, filters.size()});
    }
  }

  Format format;
  const TensorBase& weight;
  const TensorBase& scales;
  const TensorBase& zeros;
  NarrowShape shape;
  int64_t depth = shape.taps * sizes_of(format).padded(shape.channels);
};

}  // namespace

WeightFormat narrow_format(Format format, ScalarType sums) {
  return {sums, kByte, nullptr, kNarrowLoops[static_cast<size_t>(format)], sizes_of(format)};
}

char* aligned_bytes(const TensorBase& packed) {
  check(reinterpret_cast<uintptr_t>(packed.raw_data()) % 4 == 0,
        "a packed weight must start at a multiple of 4 bytes");
  return packed.raw_data();
}

void pack_narrow(Format format, char* to, const TensorBase& weight, int64_t groups,
                 const TensorBase& scales, const TensorBase& zero_points) {
  const Packing packing = {format, weight, scales, zero_points, {weight.sizes(), groups}};
  const NarrowShape& shape = packing.shape;
  if (shape.nbytes(format) == 0) return;
  constexpr int64_t kFilters = NarrowShape::kFilters;
  const int64_t parts = divide_up(shape.filters, kFilters);
  const int64_t part_bytes = shape.group_bytes(format) / parts;
  const ScalarType dtype = source_of(format, weight.dtype());
  const auto size = static_cast<int64_t>(elementSize(dtype));
  parallel_for(
      0, shape.groups * parts, kGrainElements / part_bytes, [&](int64_t task, int64_t end) {
        const Scratch<char> scratch(kFilters * packing.depth * size);
        const Matrix rows = {Tile::packed(scratch.data(), packing.depth, size), dtype};
        for (; task < end; ++task) {
          const int64_t first = task % parts * kFilters;
          const int64_t count = std::min(kFilters, shape.filters - first);
          char* part = to + task * part_bytes;
          if (count < kFilters) std::memset(part, 0, part_bytes);
          std::memset(scratch.data(), 0, count * rows.tile.row_stride);
          if (packing.depth > 0) packing.read(rows, task / parts, {first, first + count});
          if (format <= Format::Float16) {
            transpose_halves(format, part, rows.tile, {count, packing.depth});
            continue;
          }
          for (int64_t i = 0; i < count; ++i) {
            packing.pack(Filter(format, part, i, packing.depth), first + i, rows.tile.at(0, i));
          }
        }
      });
}

void unpack_filter(Format format, float* to, const char* packed, int64_t filter, int64_t channels) {
  const FormatSizes sizes = sizes_of(format);
  const int64_t depth = sizes.padded(channels);
  const Filter from(format, packed, filter, depth);
  for (int64_t k = 0; k < depth; k += sizes.block) {
    if (format == Format::BFloat16) {
      const uint32_t pair = from.at<uint32_t>(0, k / 2);
      to[k] = std::bit_cast<float>(pair << 16U);
      to[k + 1] = std::bit_cast<float>(pair & 0xffff0000);
    } else if (format == Format::Float16) {
      to[k] = convert<float>(from.at<Half>(0, k));
      to[k + 1] = convert<float>(from.at<Half>(0, k + 1));
    } else {
      uint8_t levels[kBlock] = {};
      from.read(k / kBlock, levels);
      const bool is_given = format >= Format::Int8Groups;
      const float scale = is_given ? from.at<float>(k / kBlock, 0)
                                   : convert<float>(from.at<BFloat16>(k / kBlock, 0));
      const float zero =
          is_given ? from.at<float>(k / kBlock, 1) : static_cast<float>(1 << (sizes.bits - 1));
      for (int64_t i = 0; i < kBlock; ++i)
        to[k + i] = (static_cast<float>(levels[i]) - zero) * scale;
    }
  }
}

}  // namespace at::inline mini::detail

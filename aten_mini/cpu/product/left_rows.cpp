#include <algorithm>
#include <cstring>

#include <aten_mini/cpu/product/left_rows.h>
#include <aten_mini/cpu/scratch.h>

namespace at::inline mini::detail {

namespace {

float entry_of(const TensorBase& vector, int64_t index, float otherwise) {
  if (!vector.defined()) return otherwise;
  return Scalar::load(Matrix::of(vector).tile.at(index, 0), vector.dtype()).cast<float>();
}

}  // namespace

int64_t converted_bytes(const WeightFormat& format, int64_t depth) {
  return format.narrow.padded(depth) / format.narrow.block * format.loops().left_block_bytes;
}

bool is_converted(const WeightFormat& format, const Matrix& rows, int64_t depth) {
  const ProductLoops& loops = format.loops();
  return loops.convert_left == nullptr && depth % format.narrow.block == 0 &&
         rows.is_dense(loops.left_dtype, depth);
}

void convert_rows(const WeightFormat& format, char* to, Matrix from, Extent extent) {
  if (extent.area() == 0) return;
  const ProductLoops& loops = format.loops();
  const int64_t depth = format.narrow.padded(extent.width);
  const int64_t blocks = depth / format.narrow.block;
  const int64_t row_bytes = blocks * loops.left_block_bytes;
  const auto size = static_cast<int64_t>(elementSize(loops.left_dtype));
  // Flipping the top bit of a uint8 gives an int8 that is 128 less.
  const uint8_t flip = from.dtype == kByte ? 0x80 : 0;
  if (from.dtype == kByte) from.dtype = kChar;

  const auto stage = [&](char* place, int64_t first, int64_t count) {
    if (depth > extent.width) std::memset(place, 0, count * depth * size);
    from.from(first, 0).copy_to({Tile::packed(place, depth, size), loops.left_dtype},
                                {extent.width, count});
  };
  if (loops.convert_left == nullptr) return stage(to, 0, extent.height);
  if (depth == extent.width && from.is_dense(loops.left_dtype, depth)) {
    const int64_t step = from.tile.row_stride == depth * size ? extent.height : 1;
    for (int64_t row = 0; row < extent.height; row += step) {
      loops.convert_left(to + row * row_bytes, from.tile.at(0, row), step * blocks, flip);
    }
    return;
  }
  const int64_t step = std::clamp<int64_t>((16 << 10) / (depth * size), 1, extent.height);
  const Scratch<char> staged(step * depth * size);
  for (int64_t row = 0; row < extent.height; row += step) {
    const int64_t count = std::min(step, extent.height - row);
    stage(staged.data(), row, count);
    loops.convert_left(to + row * row_bytes, staged.data(), count * blocks, flip);
  }
}

void with_converted_rows(const ProductShape& shape, const Matrix& left, Range rows,
                         FunctionRef<void(const LeftRows&)> use) {
  const WeightFormat& format = *shape.packed;
  const Matrix from = left.from(rows.begin, 0);
  const Extent extent = {shape.k, rows.size()};
  const bool stays = is_converted(format, from, extent.width);
  const int64_t stride = stays ? from.tile.row_stride : converted_bytes(format, extent.width);
  const Scratch<char> copy(stays ? 0 : extent.height * stride);
  if (!stays) convert_rows(format, copy.data(), from, extent);
  for (int64_t i = 0; shape.row_terms != nullptr && i < extent.height; ++i) {
    const float terms[] = {entry_of(shape.row_terms->scales, rows.begin + i, 1),
                           entry_of(shape.row_terms->zero_points, rows.begin + i, 0) -
                               (left.dtype == kByte ? 128.F : 0)};
    const int64_t block_bytes = format.loops().left_block_bytes;
    for (int64_t end = block_bytes; end <= stride; end += block_bytes)
      std::memcpy(copy.data() + i * stride + end - sizeof terms, terms, sizeof terms);
  }
  const Scratch<const char*> table(extent.height);
  for (int64_t i = 0; i < extent.height; ++i)
    table[i] = (stays ? from.tile.data : copy.data()) + i * stride;
  use({.count = extent.height,
       .length = format.narrow.padded(extent.width),
       .table = table.data()});
}

}  // namespace at::inline mini::detail

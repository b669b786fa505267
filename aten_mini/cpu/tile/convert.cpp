#include <algorithm>

#include <aten_mini/cpu/tile/tile.h>

namespace at::inline mini::detail {
namespace {

constexpr int64_t kBlockElements = 1024;
constexpr int64_t kBlockSide = 32;

bool is_transposed(const Tile& tile) {
  return tile.row_stride != 0 && tile.row_stride < tile.column_stride;
}

}  // namespace

void Conversion::add_steps(ScalarType from, ScalarType to) {
  const bool has_16_bit_end = isReducedFloatingType(from) || isReducedFloatingType(to);
  if (has_16_bit_end && from != kFloat && to != kFloat) {
    add_steps(from, kFloat);
    add_steps(kFloat, to);
    return;
  }
  if ((isComplexType(from) && isIntegralType(to, false)) ||
      (isComplexType(to) && isIntegralType(from, true))) {
    const ScalarType part = toRealValueType(isComplexType(from) ? from : to);
    add_steps(from, part);
    add_steps(part, to);
    return;
  }
  const ConvertLoops& loops = active_loops(kLoopsByTarget<ConvertKernel>);
  const ConvertLoop loop = loops.to_from[static_cast<int>(to)][static_cast<int>(from)];
  if (loop != nullptr) steps_[step_count_++] = loop;
}

void Conversion::convert_in_blocks(const Tile& to, const Tile& from, Extent extent) const {
  if (step_count_ == 1 && to.is_packed(extent, to_size_) && from.is_packed(extent, from_size_)) {
    return steps_[0](to.data, from.data, extent.area());
  }
  if (step_count_ == 1 && extent.width > kBlockSide && to.column_stride == to_size_ &&
      from.column_stride == from_size_) {
    for (int64_t row = 0; row < extent.height; ++row)
      steps_[0](to.at(0, row), from.at(0, row), extent.width);
    return;
  }
  const int64_t most =
      std::max(from_size_, to_size_) > sizeof(double) ? kBlockElements / 2 : kBlockElements;
  Extent block = {std::min(extent.width, most), 1};
  if (extent.height > 1) {
    if (is_transposed(from) || is_transposed(to)) block.width = std::min(block.width, kBlockSide);
    // A wide row goes alone, so that it needs no copy if it is dense.
    if (block.width <= kBlockSide) block.height = most / block.width;
  }
  for (int64_t row = 0; row < extent.height; row += block.height) {
    for (int64_t column = 0; column < extent.width; column += block.width) {
      convert_block(to.from(column, row), from.from(column, row),
                    {std::min(block.width, extent.width - column),
                     std::min(block.height, extent.height - row)});
    }
  }
}

void Conversion::convert_block(const Tile& to, const Tile& from, Extent extent) const {
  alignas(64) char buffers[2][kBlockElements * sizeof(double)];
  char* values = from.data;
  if (!from.is_packed(extent, from_size_)) {
    values = buffers[1];
    copy_tile(Tile::packed(values, extent.width, from_size_), from, extent, from_size_);
  }
  const bool ends_in_place = to.is_packed(extent, to_size_);
  for (int i = 0; i < step_count_; ++i) {
    char* converted = ends_in_place && i + 1 == step_count_ ? to.data : buffers[i % 2];
    steps_[i](converted, values, extent.area());
    values = converted;
  }
  if (!ends_in_place) copy_tile(to, Tile::packed(values, extent.width, to_size_), extent, to_size_);
}

}  // namespace at::inline mini::detail

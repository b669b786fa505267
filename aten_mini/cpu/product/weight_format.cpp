#include <algorithm>

#include <aten_mini/cpu/product/weight_format.h>

namespace at::inline mini::detail {
namespace {

/// For panels that hold each weight as one number.
void pack_plainly(const WeightFormat& format, char* to, const Panels& panels, const Matrix& from,
                  int64_t depth) {
  if (from.is_dense(format.held, panels.columns)) {
    return format.loops().copy_to_panels(to, panels, from.tile.data, from.tile.row_stride, depth);
  }
  // So many rows are transposed within the first-level cache.
  constexpr int64_t kRows = 128;
  const Conversion convert(from.dtype, format.held, format.held);
  for (int64_t panel = 0; panel < panels.count; ++panel) {
    const int64_t start = panels.start(panel);
    const int64_t width = panels.width(panel);
    const Tile rows =
        Tile::packed(to + start * depth * format.weight_size(), width, format.weight_size());
    for (int64_t k = 0; k < depth; k += kRows) {
      convert(rows.from(0, k), from.from(k, start).tile, {width, std::min(kRows, depth - k)});
    }
  }
}

template <class T>
constexpr const ProductLoops* const* kLoopsOn = kLoopsByTarget<ProductKernels<T>::template For>;

constexpr WeightFormat kFloat32 = {kFloat, kFloat, pack_plainly, kLoopsOn<float>};
constexpr WeightFormat kFloat64 = {kDouble, kDouble, pack_plainly, kLoopsOn<double>};
constexpr WeightFormat kIntegers = {kLong, kLong, pack_plainly, kLoopsOn<uint64_t>};
// These are widened as they are packed.
constexpr WeightFormat kBrainFloat16 = {kFloat, kFloat, pack_plainly, kLoopsOn<float>};
constexpr WeightFormat kFloat16 = {kFloat, kFloat, pack_plainly, kLoopsOn<float>};

}  // namespace

const WeightFormat& WeightFormat::of(ScalarType dtype) {
  switch (dtype) {
    case kFloat: return kFloat32;
    case kDouble: return kFloat64;
    case kBFloat16: return kBrainFloat16;
    case kHalf: return kFloat16;
    default: return kIntegers;
  }
}

Matrix Matrix::in_batch(const TensorBase& tensor, int64_t index) {
  if (!tensor.defined()) return {};
  const bool is_batch = index > 0 && tensor.dim() == 3 && tensor.sizes()[0] > 1;
  return of(tensor).advanced(is_batch ? index * tensor.strides()[0] * tensor.element_size() : 0);
}

Matrix Matrix::of(const TensorBase& tensor) {
  const auto stride = [&](int64_t from_end) {
    const int64_t d = tensor.dim() - from_end;
    return d >= 0 && tensor.sizes()[d] > 1 ? tensor.strides()[d] * tensor.element_size() : 0;
  };
  return {{tensor.raw_data(), stride(1), stride(2)}, tensor.dtype()};
}

}  // namespace at::inline mini::detail

// Stencils in three dimensions are separable: each slice is pooled, and then the slices.

#include <aten_mini/core/make_tensor.h>
#include <aten_mini/cpu/stencil/stencil.h>

namespace at::inline mini::detail {
namespace {

/// One volume of a batch, as [channel, depth, height, width] permuted by `order`.
TensorBase volume_of(const TensorBase& tensor, int64_t index, IntArrayRef order) {
  DimVector sizes;
  DimVector strides;
  for (const int64_t d : order) {
    sizes.push_back(tensor.size(d - 4));
    strides.push_back(tensor.stride(d - 4));
  }
  return make_view(tensor, sizes, strides, tensor.storage_offset() + index * tensor.stride(0));
}

/// Uninitialised, with the channels innermost.
TensorBase scratch_volume(int64_t channels, int64_t depth, int64_t height, int64_t width,
                          ScalarType dtype) {
  const int64_t plane = checked_numel({height, width, channels});
  return scratch_tensor({channels, depth, height, width}, dtype,
                        {1, plane, width * channels, channels});
}

/// From a position among the pooled slices to one in the input. Both are from `scratch_volume`.
void combine_positions(const TensorBase& across, const TensorBase& within, int64_t input_plane) {
  const int64_t width = across.size(3);
  const int64_t plane = across.stride(1);
  int64_t* positions = elements_of<int64_t>(across);
  const int64_t* found = elements_of<int64_t>(within);
  for (int64_t z = 0; z < across.size(1); ++z) {
    for (int64_t i = 0; i < plane; ++i, ++positions) {
      const int64_t slice = *positions / width;
      *positions = slice * input_plane + found[slice * plane + i];
    }
  }
}

}  // namespace

void run_stencil(const Stencil& stencil, const Taps& slices) {
  const TensorBase& input = stencil.input;
  const TensorBase& output = stencil.output;
  const int64_t channels = input.size(-4);
  const int64_t height = output.size(-2);
  const int64_t width = output.size(-1);
  Taps each_column(width, width);
  for (int64_t x = 0; x < width; ++x) {
    each_column.add(x, 1);
    each_column.finish();
  }
  // Integers are divided once, at the end, so that a mean that is whole stays so.
  const bool divides_last = stencil.kind == StencilKind::WeightedSum && !input.is_floating_point();
  const Scratch<double> row_divisors(height);
  for (int64_t y = 0; divides_last && y < height; ++y)
    row_divisors[y] = std::exchange(stencil.rows.ranges()[y].divisor, 1);
  const Scratch<double> column_divisors(width);
  for (int64_t x = 0; divides_last && x < width; ++x)
    column_divisors[x] = std::exchange(stencil.columns.ranges()[x].divisor, 1);

  const bool has_positions = stencil.positions != nullptr;
  const TensorBase pooled =
      scratch_volume(channels, input.size(-3), height, width, compute_dtype(input.dtype()));
  const TensorBase within =
      scratch_volume(has_positions ? channels : 0, input.size(-3), height, width, kLong);
  const TensorBase across =
      scratch_volume(has_positions ? channels : 0, output.size(-3), height, width, kLong);
  static constexpr int64_t kBySlices[] = {1, 0, 2, 3};
  static constexpr int64_t kByRows[] = {2, 0, 1, 3};
  const TensorBase within_slices = volume_of(within, 0, kBySlices);
  const TensorBase across_rows = volume_of(across, 0, kByRows);
  for (int64_t i = 0; i < (input.dim() == 5 ? input.size(0) : 1); ++i) {
    run_stencil({stencil.kind, volume_of(input, i, kBySlices), volume_of(pooled, 0, kBySlices),
                 stencil.rows, stencil.columns, has_positions ? &within_slices : nullptr});
    const TensorBase from = volume_of(pooled, 0, kByRows);
    const TensorBase to = volume_of(output, i, kByRows);
    if (!divides_last) {
      run_stencil(
          {stencil.kind, from, to, slices, each_column, has_positions ? &across_rows : nullptr});
    }
    for (int64_t y = 0; divides_last && y < height; ++y) {
      for (int64_t x = 0; x < width; ++x)
        each_column.ranges()[x].divisor = row_divisors[y] * column_divisors[x];
      const auto row_of = [y](const TensorBase& rows) {
        return make_view(rows, rows.sizes().slice(1), rows.strides().slice(1),
                         rows.storage_offset() + y * rows.stride(0));
      };
      run_stencil({stencil.kind, row_of(from), row_of(to), slices, each_column});
    }
    if (!has_positions) continue;
    combine_positions(across, within, input.size(-2) * input.size(-1));
    cpu::copy(volume_of(*stencil.positions, i, kByRows), across_rows);
  }
}

}  // namespace at::inline mini::detail

// Interpolation. A small kernel writes a table of taps for each dimension, which all rows and
// channels then share.

#include <aten_mini/core/geometry.h>
#include <aten_mini/core/make_tensor.h>
#include <aten_mini/cuda/stencil/voxels.h>
#include <aten_mini/native/_upsample_bicubic2d_aa.h>
#include <aten_mini/native/_upsample_bilinear2d_aa.h>
#include <aten_mini/native/upsample_bicubic2d.h>
#include <aten_mini/native/upsample_bilinear2d.h>
#include <aten_mini/native/upsample_linear1d.h>
#include <aten_mini/native/upsample_trilinear3d.h>
#include <aten_mini/ops/upsample/tap_rule.h>

namespace at::inline mini::native {
namespace {

using namespace detail;
using namespace detail::gpu;

/// The longest running sum that float32 is trusted with.
constexpr int64_t kLongestSingleSum = 128;

struct TableTap {
  AT_HOST_DEVICE TableTap(int64_t position, double value)
      : input(position), weight(value), single_weight(static_cast<float>(value)) {}

  template <class T>
  AT_HOST_DEVICE T weight_as() const {
    if constexpr (std::is_same_v<T, float>) {
      return single_weight;
    } else {
      return weight;
    }
  }

  int64_t input;
  double weight;
  /// Most GPUs are slow even to convert a double.
  float single_weight;
};

/// The taps along one dimension. Without memory, each output is the input at its own position.
struct TapTable {
  AT_HOST_DEVICE TableTap* row(int64_t output) const { return taps + output * most_each; }
  AT_HOST_DEVICE int64_t count(int64_t output) const {
    return taps != nullptr ? counts[output] : 1;
  }
  AT_HOST_DEVICE TableTap tap(int64_t output, int64_t i) const {
    return taps != nullptr ? row(output)[i] : TableTap(output, 1);
  }

  TableTap* taps = nullptr;
  int64_t* counts = nullptr;
  int64_t most_each = 1;
};

struct FillTable {
  AT_HOST_DEVICE void operator()(int64_t output, const Thread& /*thread*/) const {
    TableTap* row = table.row(output);
    int64_t count = 0;
    rule.for_each_tap(output,
                      [&](int64_t input, double weight) { row[count++] = {input, weight}; });
    table.counts[output] = count;
  }

  TapRule rule;
  TapTable table;
};

/// One block turns a table into that of uint8.
struct RoundTable {
  struct Plan {
    TapTable table;
    int64_t outputs;
  };
  struct Shared {};

  static AT_HOST_DEVICE void run(const Plan& plan, const Block& block, Shared& /*shared*/) {
    const TapTable& table = plan.table;
    Own<double> largest;
    block.apart([&](const Thread& thread) {
      largest[thread] = 0;
      for (int64_t output = thread.index; output < plan.outputs; output += kBlockThreads) {
        TableTap* row = table.row(output);
        int64_t count = 0;
        FixedPointWeights::merge(row, row + table.counts[output],
                                 [&](int64_t input, double weight) {
                                   row[count++] = {input, weight};
                                   largest[thread] = formula::maximum(largest[thread], weight);
                                 });
        table.counts[output] = count;
      }
    });
    block.combine(largest, kBlockThreads,
                  [](double a, double b) { return formula::maximum(a, b); });
    block.apart([&](const Thread& thread) {
      const FixedPointWeights weights(largest[thread]);
      for (int64_t output = thread.index; output < plan.outputs; output += kBlockThreads) {
        TableTap* row = table.row(output);
        AT_NO_UNROLL
        for (int64_t i = 0; i < table.counts[output]; ++i)
          row[i] = {row[i].input, weights.rounded(row[i].weight)};
      }
    });
  }
};

/// A table with its memory.
struct OwnedTable : TapTable {
  OwnedTable() = default;
  OwnedTable(const TapRule& rule, const TensorBase& out) {
    if (rule.is_identity()) return;
    most_each = rule.most_each();
    const int64_t outputs = rule.outputs();
    const int64_t words_each = checked_mul(most_each, sizeof(TableTap) / sizeof(int64_t));
    memory = allocate_contiguous({outputs, 1 + words_each}, kLong, out.device());
    counts = reinterpret_cast<int64_t*>(memory.raw_data());
    taps = reinterpret_cast<TableTap*>(counts + outputs);
    launch_each(FillTable{rule, *this}, outputs, out.device());
    if (out.dtype() == kByte)
      launch<RoundTable>({*this, outputs}, kBlockThreads, out.device().index());
  }

  TensorBase memory;
};

template <class T>
struct WeightedSum {
  AT_HOST_DEVICE void operator()(const Voxel& at, const Thread& /*thread*/) const {
    // A sum that starts from -0 leaves a single term as it is.
    T total = -0.0;
    for (int64_t i = 0, depth = slices.count(at.z); i < depth; ++i) {
      const TableTap z = slices.tap(at.z, i);
      T slice = -0.0;
      for (int64_t j = 0, height = rows.count(at.y); j < height; ++j) {
        const TableTap y = rows.tap(at.y, j);
        T row = -0.0;
        AT_NO_UNROLL
        for (int64_t k = 0, width = columns.count(at.x); k < width; ++k) {
          const TableTap x = columns.tap(at.x, k);
          row = formula::fma(self.get<T>({at.image, at.channel, z.input, y.input, x.input}),
                             x.weight_as<T>(), row);
        }
        slice = formula::fma(row, y.weight_as<T>(), slice);
      }
      total = formula::fma(slice, z.weight_as<T>(), total);
    }
    const bool is_byte = out.operand.dtype == ScalarType::Byte;
    out.set(at, is_byte ? formula::clamp(formula::floor(total + T(0.5)), T(0), T(255)) : total);
  }

  VolumeView self;
  VolumeView out;
  TapTable slices;
  TapTable rows;
  TapTable columns;
};

void sum_taps(const TensorBase& self, const TapTable& slices, const TapTable& rows,
              const TapTable& columns, const TensorBase& out) {
  const bool is_single = compute_dtype(self.dtype()) == kFloat &&
                         rows.most_each <= kLongestSingleSum &&
                         columns.most_each <= kLongestSingleSum;
  const int64_t dims = self.dim() - 2;
  visit_dtype<kFloatOrDouble>(is_single ? kFloat : kDouble, [&]<class T>() {
    launch_voxels(
        WeightedSum<T>{{self, dims, dtype_of<T>}, {out, dims, dtype_of<T>}, slices, rows, columns},
        out.device());
  });
}

/// `scales` are those of the depth, the height and the width.
void interpolate(Filter filter, const TensorBase& self, bool align_corners,
                 const std::optional<double> (&scales)[3], const TensorBase& out) {
  if (out.numel() == 0) return;
  const auto table = [&](int64_t dim) {
    if (-dim > self.dim() - 2) return OwnedTable();
    return OwnedTable(TapRule(filter, self.size(dim), out.size(dim), align_corners, scales[3 + dim],
                              self.dtype()),
                      out);
  };
  const OwnedTable rows = table(-2);
  const OwnedTable columns = table(-1);
  if (filter < Filter::AntialiasedLinear && self.dtype() != kByte)
    return sum_taps(self, table(-3), rows, columns, out);
  // Wide filters are cheaper one dimension at a time, and uint8 is rounded after each.
  const int64_t shape[] = {self.size(0), self.size(1), self.size(2), out.size(3)};
  const TensorBase wide = allocate_strided(shape, strides_for(shape, out.suggest_memory_format()),
                                           compute_dtype(self.dtype()), out.device());
  sum_taps(self, {}, {}, columns, wide);
  sum_taps(wide, {}, rows, {}, out);
}

}  // namespace

void upsample_linear1d_cuda::impl(const TensorBase& self, IntArrayRef /*output_size*/,
                                  bool align_corners, std::optional<double> scales,
                                  const TensorBase& out) const {
  interpolate(Filter::Linear, self, align_corners, {std::nullopt, std::nullopt, scales}, out);
}

void upsample_bilinear2d_cuda::impl(const TensorBase& self, IntArrayRef /*output_size*/,
                                    bool align_corners, std::optional<double> scales_h,
                                    std::optional<double> scales_w, const TensorBase& out) const {
  interpolate(Filter::Linear, self, align_corners, {std::nullopt, scales_h, scales_w}, out);
}

void upsample_bicubic2d_cuda::impl(const TensorBase& self, IntArrayRef /*output_size*/,
                                   bool align_corners, std::optional<double> scales_h,
                                   std::optional<double> scales_w, const TensorBase& out) const {
  interpolate(Filter::Cubic, self, align_corners, {std::nullopt, scales_h, scales_w}, out);
}

void upsample_bilinear2d_aa_cuda::impl(const TensorBase& self, IntArrayRef /*output_size*/,
                                       bool align_corners, std::optional<double> scales_h,
                                       std::optional<double> scales_w,
                                       const TensorBase& out) const {
  interpolate(Filter::AntialiasedLinear, self, align_corners, {std::nullopt, scales_h, scales_w},
              out);
}

void upsample_bicubic2d_aa_cuda::impl(const TensorBase& self, IntArrayRef /*output_size*/,
                                      bool align_corners, std::optional<double> scales_h,
                                      std::optional<double> scales_w, const TensorBase& out) const {
  interpolate(Filter::AntialiasedCubic, self, align_corners, {std::nullopt, scales_h, scales_w},
              out);
}

void upsample_trilinear3d_cuda::impl(const TensorBase& self, IntArrayRef /*output_size*/,
                                     bool align_corners, std::optional<double> scales_d,
                                     std::optional<double> scales_h, std::optional<double> scales_w,
                                     const TensorBase& out) const {
  interpolate(Filter::Linear, self, align_corners, {scales_d, scales_h, scales_w}, out);
}

}  // namespace at::inline mini::native

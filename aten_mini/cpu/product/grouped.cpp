// Grouped products. Nothing of a group without rows is read.

#include <cstring>

#include <aten_mini/cpu/product/narrow_formats.h>
#include <aten_mini/native/_grouped_mm.h>
#include <aten_mini/native/_narrow_experts.h>
#include <aten_mini/native/_packed_experts.h>

namespace at::inline mini::native {
namespace {

using namespace detail;

/// Calls `visit` with each group and its part of `length`. Returns where the last one ends.
int64_t for_each_group(const TensorBase& offs, int64_t length,
                       FunctionRef<void(int64_t, Range)> visit) {
  const auto end_of = [&](int64_t group) -> int64_t {
    return group < 0 ? 0
                     : reinterpret_cast<const int32_t*>(offs.raw_data())[group * offs.stride(0)];
  };
  for (int64_t group = 0; group < offs.numel(); ++group) {
    check(end_of(group) >= end_of(group - 1) && end_of(group) <= length, "entry ", group,
          " of offs is out of range: it must be from ", end_of(group - 1), " to ", length, ", got ",
          end_of(group));
  }
  for (int64_t group = 0; group < offs.numel(); ++group) {
    visit(group, {end_of(group - 1), end_of(group)});
  }
  return end_of(offs.numel() - 1);
}

Matrix member_of(const TensorBase& stack, int64_t group) {
  return Matrix::of(stack).advanced(group * stack.stride(0) * stack.element_size());
}

/// Of a contiguous matrix: the elements from this row and this column on.
void clear_from(const TensorBase& out, int64_t row, int64_t column) {
  const int64_t width = out.size(1);
  for (; row < out.size(0) && column < width; ++row) {
    std::memset(out.raw_data() + (row * width + column) * out.element_size(), 0,
                (width - column) * out.element_size());
  }
}

void multiply_one(const ProductShape& shape, const Product& product) {
  multiply(shape, 1, [&](int64_t) { return product; });
}

/// `weights` has a row for each expert.
void multiply_by_experts(const WeightFormat& format, const TensorBase& input, const Tile& weights,
                         const TensorBase& offs, const TensorBase& out) {
  const Epilogue none;
  const int64_t end = for_each_group(offs, input.size(0), [&](int64_t group, Range rows) {
    multiply_one({rows.size(), out.size(1), input.size(1), 1, 1, &format, &none},
                 {Matrix::of(out).from(rows.begin, 0),
                  Matrix::of(input).from(rows.begin, 0),
                  {weights.from(0, group)}});
  });
  clear_from(out, end, 0);
}

}  // namespace

void grouped_mm_cpu::impl(const TensorBase& self, const TensorBase& mat2, const TensorBase& offs,
                          const TensorBase& /*bias*/, std::optional<ScalarType> /*out_dtype*/,
                          const TensorBase& out) const {
  const int64_t m = self.size(-2);
  const int64_t k = self.size(-1);
  const int64_t n = mat2.size(-1);
  const Matrix left = Matrix::of(self);
  const Matrix right = Matrix::of(mat2);
  const Matrix result = Matrix::of(out);
  if (!offs.defined()) {
    multiply({m, n, k}, out.size(0), [&](int64_t group) -> Product {
      return {member_of(out, group), member_of(self, group), member_of(mat2, group)};
    });
  } else if (mat2.dim() == 3) {
    const int64_t end = for_each_group(offs, m, [&](int64_t group, Range rows) {
      multiply_one({rows.size(), n, k},
                   {result.from(rows.begin, 0), left.from(rows.begin, 0), member_of(mat2, group)});
    });
    clear_from(out, end, 0);
  } else if (self.dim() == 3) {
    const int64_t end = for_each_group(offs, n, [&](int64_t group, Range columns) {
      multiply_one({m, columns.size(), k}, {result.from(0, columns.begin), member_of(self, group),
                                            right.from(0, columns.begin)});
    });
    clear_from(out, 0, end);
  } else {
    for_each_group(offs, k, [&](int64_t group, Range depth) {
      multiply_one({m, n, depth.size()},
                   {member_of(out, group), left.from(0, depth.begin), right.from(depth.begin, 0)});
    });
  }
}

void packed_experts_cpu::impl(const TensorBase& input, const TensorBase& packed,
                              const TensorBase& offs, int64_t /*features*/,
                              const TensorBase& out) const {
  multiply_by_experts(WeightFormat::of(kFloat), input, Matrix::of(packed).tile, offs, out);
}

void narrow_experts_cpu::impl(const TensorBase& input, const TensorBase& packed,
                              const TensorBase& offs, int64_t features, int64_t format,
                              const TensorBase& out) const {
  const int64_t each = NarrowShape({features, input.size(1)}, 1).nbytes(Format{format});
  multiply_by_experts(narrow_format(Format{format}), input, {aligned_bytes(packed), 0, each}, offs,
                      out);
}

}  // namespace at::inline mini::native

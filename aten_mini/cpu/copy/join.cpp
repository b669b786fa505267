#include <cstring>

#include <aten_mini/core/make_tensor.h>
#include <aten_mini/cpu/lines/lines.h>
#include <aten_mini/cpu/scratch.h>
#include <aten_mini/native/cat.h>
#include <aten_mini/native/tril.h>
#include <aten_mini/native/triu.h>
#include <aten_mini/ops/reduction/reduce.h>

namespace at::inline mini::native {
namespace {

using namespace detail;

/// Keeps the elements of each row on one side of the diagonal, and zeroes the rest.
void keep_triangle(bool is_upper, const TensorBase& self, int64_t diagonal, const TensorBase& out) {
  if (out.numel() == 0) return;
  const int64_t height = self.size(-2);
  const int64_t width = self.size(-1);
  const int64_t size = self.element_size();
  diagonal = diagonal < -height ? -height : diagonal > width ? width : diagonal;
  const TensorBase cuts = scratch_tensor({height}, kLong);
  for (int64_t row = 0; row < height; ++row) {
    const int64_t cut = row + diagonal + (is_upper ? 0 : 1);
    elements_of<int64_t>(cuts)[row] = (cut < 0 ? 0 : cut > width ? width : cut) * size;
  }
  for_each_line(one_dim(self, -1),
                {reading(self, self.dtype()), writing(out, self.dtype()), reading(cuts, kLong)},
                [&](const Lines& lines) {
                  const int64_t cut = *lines.get<int64_t>(2);
                  const int64_t rest = width * size - cut;
                  const int64_t kept = is_upper ? cut : 0;
                  std::memmove(lines.data[1] + kept, lines.data[0] + kept, is_upper ? rest : cut);
                  std::memset(lines.data[1] + (cut - kept), 0, is_upper ? cut : rest);
                });
}

}  // namespace

void cat_cpu::impl(TensorBaseList tensors, int64_t dim, const TensorBase& out) const {
  if (out.numel() == 0) return;
  const int64_t stride = out.stride(dim);
  int64_t offset = out.storage_offset();
  for (const TensorBase& tensor : tensors) {
    if (tensor.numel() == 0) continue;
    cpu::copy(make_view(out, tensor.sizes(), out.strides(), offset), tensor);
    offset += tensor.size(dim) * stride;
  }
}

void tril_cpu::impl(const TensorBase& self, int64_t diagonal, const TensorBase& out) const {
  keep_triangle(false, self, diagonal, out);
}

void triu_cpu::impl(const TensorBase& self, int64_t diagonal, const TensorBase& out) const {
  keep_triangle(true, self, diagonal, out);
}

}  // namespace at::inline mini::native

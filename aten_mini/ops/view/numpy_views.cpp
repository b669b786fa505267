// The views that follow NumPy's.

#include <algorithm>

#include <aten_mini/core/pooled_vector.h>
#include <aten_mini/dispatch/result_list.h>
#include <aten_mini/native/view_functions.h>
#include <aten_mini/ops/composite.h>

namespace at::inline mini::native {
namespace {

std::vector<Tensor> as_results(TensorList tensors) {
  std::vector<Tensor> results = detail::result_list(std::ssize(tensors));
  results.assign(tensors.begin(), tensors.end());
  return results;
}

std::vector<Tensor> each_with_least_rank(Backend backend, TensorList tensors, int64_t rank) {
  std::vector<Tensor> results = as_results(tensors);
  for (Tensor& result : results) result = with_least_rank(backend, result, rank);
  return results;
}

/// `dim` is 0, 1 or 2, and a vector's columns are its elements.
int64_t dim_to_split(const Tensor& self, int64_t dim) {
  const int64_t least = dim == 1 ? 1 : dim == 0 ? 2 : 3;
  check(self.dim() >= least, "self must have at least ", least, " dimensions, got shape ",
        self.sizes());
  return std::min(dim, self.dim() - 1);
}

std::vector<Tensor> split_evenly(Backend backend, const Tensor& self, int64_t sections,
                                 int64_t dim) {
  const int64_t d = dim_to_split(self, dim);
  check(sections != 0 && (sections < 0 || self.size(d) % sections == 0),
        "sections must divide the size ", self.size(d), " of dimension ", d, ", got ", sections);
  return tensor_split(backend, self, sections, d);
}

}  // namespace

Tensor atleast_1d(Backend backend, const Tensor& self) { return with_least_rank(backend, self, 1); }
Tensor atleast_2d(Backend backend, const Tensor& self) { return with_least_rank(backend, self, 2); }
Tensor atleast_3d(Backend backend, const Tensor& self) { return with_least_rank(backend, self, 3); }

std::vector<Tensor> atleast_1d(Backend backend, TensorList tensors) {
  return each_with_least_rank(backend, tensors, 1);
}

std::vector<Tensor> atleast_2d(Backend backend, TensorList tensors) {
  return each_with_least_rank(backend, tensors, 2);
}

std::vector<Tensor> atleast_3d(Backend backend, TensorList tensors) {
  return each_with_least_rank(backend, tensors, 3);
}

std::vector<Tensor> broadcast_tensors(Backend backend, TensorList tensors) {
  DimVector shape;
  for (const Tensor& tensor : tensors) shape = broadcast_shapes(shape, tensor.sizes());
  std::vector<Tensor> results = as_results(tensors);
  for (Tensor& result : results) {
    if (result.sizes() != shape) result = via::expand(backend, result, shape);
  }
  return results;
}

std::vector<Tensor> meshgrid(Backend backend, TensorList tensors, std::string_view indexing) {
  check(!tensors.empty(), "tensors cannot be empty");
  check(indexing == "ij" || indexing == "xy", "indexing must be 'ij' or 'xy', got '", indexing,
        "'");
  const bool swaps = indexing == "xy" && tensors.size() > 1;
  const auto dim_of = [swaps](size_t i) { return swaps && i < 2 ? 1 - i : i; };
  DimVector shape(tensors.size());
  for (size_t i = 0; i < tensors.size(); ++i) {
    const Tensor& tensor = tensors[i];
    check(tensor.dim() <= 1, "tensor ", i, " must have at most 1 dimension, got shape ",
          tensor.sizes());
    check(tensor.dtype() == tensors[0].dtype(), "the tensors must share one dtype, got ",
          tensors[0].dtype(), " and ", tensor.dtype());
    check(tensor.device() == tensors[0].device(), "the tensors must be on one device, got ",
          tensors[0].device(), " and ", tensor.device());
    shape[dim_of(i)] = tensor.numel();
  }
  std::vector<Tensor> grids = as_results(tensors);
  for (size_t i = 0; i < grids.size(); ++i) {
    DimVector line(grids.size(), 1);
    line[dim_of(i)] = grids[i].numel();
    grids[i] = via::expand(backend, via::view(backend, grids[i], line), shape);
  }
  return grids;
}

Tensor ravel(Backend backend, const Tensor& self) {
  return via::view(backend, via::contiguous(backend, self), {self.numel()});
}

std::vector<Tensor> tensor_split(Backend backend, const Tensor& self, int64_t sections,
                                 int64_t dim) {
  constexpr int64_t kMostSections = int64_t{1} << 28;
  check(self.dim() > 0, "self must have at least one dimension");
  const int64_t size = self.size(dim);
  check(sections > 0, "sections must be positive, got ", sections);
  check<OutOfMemoryError>(sections <= kMostSections, "the result would be ", sections, " tensors");
  detail::PooledVector<int64_t> cuts(static_cast<size_t>(sections - 1));
  for (int64_t i = 1; i < sections; ++i)
    cuts[i - 1] = i * (size / sections) + std::min(i, size % sections);
  return tensor_split(backend, self, IntArrayRef(cuts), dim);
}

std::vector<Tensor> tensor_split(Backend backend, const Tensor& self, IntArrayRef indices,
                                 int64_t dim) {
  check(self.dim() > 0, "self must have at least one dimension");
  std::vector<Tensor> pieces = detail::result_list(std::ssize(indices) + 1);
  pieces.resize(indices.size() + 1);
  for (size_t i = 0; i < pieces.size(); ++i) {
    pieces[i] = via::slice(backend, self, dim, i > 0 ? indices[i - 1] : 0,
                           i < indices.size() ? indices[i] : INT64_MAX);
  }
  return pieces;
}

std::vector<Tensor> tensor_split(Backend backend, const Tensor& self,
                                 const Tensor& tensor_indices_or_sections, int64_t dim) {
  const Tensor& cuts = tensor_indices_or_sections;
  check(cuts.dim() <= 1 && cuts.dtype() == kLong,
        "the indices or sections must be int64 with at most 1 dimension, got ", cuts.dtype(),
        " of shape ", cuts.sizes());
  if (cuts.dim() == 0) return tensor_split(backend, self, via::item(backend, cuts).toLong(), dim);
  std::vector<int64_t> indices(cuts.numel());
  for (int64_t i = 0; i < cuts.numel(); ++i)
    indices[i] = via::item(backend, via::select(backend, cuts, 0, i)).toLong();
  return tensor_split(backend, self, IntArrayRef(indices), dim);
}

std::vector<Tensor> vsplit(Backend backend, const Tensor& self, int64_t sections) {
  return split_evenly(backend, self, sections, 0);
}

std::vector<Tensor> hsplit(Backend backend, const Tensor& self, int64_t sections) {
  return split_evenly(backend, self, sections, 1);
}

std::vector<Tensor> dsplit(Backend backend, const Tensor& self, int64_t sections) {
  return split_evenly(backend, self, sections, 2);
}

std::vector<Tensor> vsplit(Backend backend, const Tensor& self, IntArrayRef indices) {
  return tensor_split(backend, self, indices, dim_to_split(self, 0));
}

std::vector<Tensor> hsplit(Backend backend, const Tensor& self, IntArrayRef indices) {
  return tensor_split(backend, self, indices, dim_to_split(self, 1));
}

std::vector<Tensor> dsplit(Backend backend, const Tensor& self, IntArrayRef indices) {
  return tensor_split(backend, self, indices, dim_to_split(self, 2));
}

Tensor mH(Backend backend, const Tensor& self) {
  return via::conj(backend, via::mT(backend, self));
}

Tensor matrix_H(Backend backend, const Tensor& self) {
  check(self.dim() == 0 || self.dim() == 2, "the tensor must be a matrix, got shape ",
        self.sizes());
  return via::mH(backend, self);
}

/// No tensor has a conjugation or a negation pending.
Tensor resolve_conj(Backend /*backend*/, const Tensor& self) { return self; }

}  // namespace at::inline mini::native

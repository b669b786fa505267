#include <algorithm>

#include <aten_mini/runtime/passes/views.h>

namespace at::inline mini::runtime::detail {
namespace {

constexpr int64_t kMostDims = 16;

/// Works `translate` out on plain integers.
class Translation {
 public:
  /// What the tape asks of it, beside the stride of a dimension.
  enum Question : int8_t { kIsPossible = -1, kOffset = -2, kGroup = -3 };

  /// `words` are the question; the dimension that may shrink, or -1; the view's rank, offset,
  /// sizes and strides; the sizes and strides of the whole; and the strides of the other.
  static int64_t answer(IntArrayRef words) {
    Translation translation(words);
    const bool is_possible = translation.run();
    if (words[0] == kIsPossible || !is_possible) return is_possible ? 1 : 0;
    if (words[0] >= 0) return translation.strides_[words[0]];
    return words[0] == kOffset ? translation.offset_ : translation.group_;
  }

 private:
  explicit Translation(IntArrayRef words)
      : grouped_dim_(words[1]),
        view_offset_(words[3]),
        view_sizes_(words.slice(4, words[2])),
        view_strides_(view_sizes_.end(), view_sizes_.size()),
        whole_sizes_(view_strides_.end(), (words.end() - view_strides_.end()) / 3),
        whole_strides_(whole_sizes_.end(), whole_sizes_.size()),
        other_strides_(whole_strides_.end(), whole_sizes_.size()) {}

  bool run() {
    for (size_t k = 0; k < whole_sizes_.size(); ++k) {
      reach_[k] = whole_sizes_[k] > 1 ? view_offset_ / whole_strides_[k] % whole_sizes_[k] : 0;
      offset_ += reach_[k] * other_strides_[k];
    }
    for (size_t d = 0; d < view_sizes_.size(); ++d) {
      if (!follow(d)) return false;
    }
    for (size_t k = 0; k < whole_sizes_.size(); ++k) {
      if (reach_[k] >= whole_sizes_[k]) return false;
    }
    return true;
  }

  /// Goes along one dimension of the view, through those of the whole that it spans.
  bool follow(size_t dim) {
    int64_t stride = view_strides_[dim];
    strides_[dim] = view_sizes_[dim] > 1 ? 0 : 1;
    // Of the entries so far, but for the repeats of a group.
    int64_t covered = 1;
    for (int64_t left = stride > 0 ? view_sizes_[dim] : 1; left > 1;) {
      size_t k = 0;
      while (k < whole_sizes_.size() &&
             (stride < whole_strides_[k] || stride >= whole_strides_[k] * whole_sizes_[k])) {
        ++k;
      }
      if (k == whole_sizes_.size() || stride % whole_strides_[k] != 0) return false;
      const int64_t step = stride / whole_strides_[k];
      const bool goes_on = (left - 1) * step >= whole_sizes_[k];
      const int64_t count = goes_on ? whole_sizes_[k] / step : left;
      if (goes_on && (whole_sizes_[k] % step != 0 || left % count != 0)) return false;
      reach_[k] += (count - 1) * step;
      const int64_t translated = other_strides_[k] * step;
      if (covered == 1 && translated == 0 && static_cast<int64_t>(dim) == grouped_dim_) {
        group_ *= count;
      } else {
        if (covered == 1) strides_[dim] = translated;
        if (translated != strides_[dim] * covered) return false;
        covered *= count;
      }
      stride *= count;
      left /= count;
    }
    return true;
  }

  int64_t grouped_dim_;
  int64_t view_offset_;
  IntArrayRef view_sizes_;
  IntArrayRef view_strides_;
  IntArrayRef whole_sizes_;
  IntArrayRef whole_strides_;
  IntArrayRef other_strides_;

  /// For each dimension of the whole, the largest index that the view reaches.
  int64_t reach_[kMostDims] = {};
  int64_t strides_[kMostDims] = {};
  int64_t offset_ = 0;
  int64_t group_ = 1;
};

}  // namespace

Tensor translate(SizeTape& sizes, const Tensor& view, const Tensor& whole, const Tensor& other,
                 bool may_group) {
  if (other.dtype() != whole.dtype()) return {};
  return translate_across_dtypes(sizes, view, whole, other, may_group);
}

Tensor translate_across_dtypes(SizeTape& sizes, const Tensor& view, const Tensor& whole,
                               const Tensor& other, bool may_group) {
  if (!other.is_meta() || view.dtype() != whole.dtype() || view.numel() == 0 ||
      std::max(view.dim(), whole.dim()) > kMostDims || other.dim() > whole.dim()) {
    return {};
  }
  const Geometry seen = sizes.geometry_of(view);
  const Geometry all = sizes.geometry_of(whole);
  Geometry result = sizes.geometry_of(other);
  const int64_t grouped_dim = may_group ? std::max<int64_t>(view.dim() - 3, -1) : -1;
  std::vector<Size> words = {0, grouped_dim, view.dim(), seen.offset};
  for (const auto* list : {&seen.sizes, &seen.strides, &all.sizes, &all.strides}) {
    words.insert(words.end(), list->begin(), list->end());
  }
  for (int64_t d = -whole.dim(); d < 0; ++d) words.push_back(stride_along(sizes, other, whole, d));
  const auto ask = [&](int64_t question) {
    words[0] = question;
    return sizes.apply(Translation::answer, words);
  };
  if (sizes.fix(ask(Translation::kIsPossible)) == 0) return {};
  result.offset = sizes.sum(result.offset, ask(Translation::kOffset));
  result.sizes = seen.sizes;
  result.strides.clear();
  for (int64_t d = 0; d < view.dim(); ++d) result.strides.push_back(ask(d));
  if (grouped_dim >= 0) {
    result.sizes[grouped_dim] = sizes.quotient(seen.sizes[grouped_dim], ask(Translation::kGroup));
  }
  return sizes.place(other.storage(), other.dtype(), std::move(result));
}

Size stride_along(SizeTape& sizes, const Tensor& tensor, const Tensor& whole, int64_t dim) {
  if (dim < -tensor.dim()) return 0;
  return sizes.apply([](IntArrayRef of) { return of[0] == of[1] ? of[2] : 0; },
                     {sizes.size(tensor, dim), sizes.size(whole, dim), sizes.stride(tensor, dim)});
}

bool is_contiguous(SizeTape& sizes, const Tensor& tensor) {
  const Geometry geometry = sizes.geometry_of(tensor);
  std::vector<Size> words = geometry.sizes;
  words.insert(words.end(), geometry.strides.begin(), geometry.strides.end());
  const auto test = [](IntArrayRef dims) -> int64_t {
    const size_t rank = dims.size() / 2;
    int64_t filled = 1;
    for (size_t d = rank; d-- > 0; filled *= dims[d]) {
      if (dims[d] > 1 && dims[rank + d] != filled) return 0;
    }
    return 1;
  };
  return sizes.fix(sizes.apply(test, words)) != 0;
}

Tensor as_image(SizeTape& sizes, const Tensor& tensor) {
  if (tensor.dim() == 4) return tensor;
  Geometry image = sizes.geometry_of(tensor);
  image.strides.insert(image.strides.begin() + 2, sizes.product(image.sizes[2], image.strides[2]));
  image.sizes.insert(image.sizes.begin() + 2, 1);
  return sizes.view(tensor, image.sizes, image.strides);
}

Tensor transposed(SizeTape& sizes, const Tensor& matrices) {
  Geometry geometry = sizes.geometry_of(matrices);
  std::iter_swap(geometry.sizes.end() - 1, geometry.sizes.end() - 2);
  std::iter_swap(geometry.strides.end() - 1, geometry.strides.end() - 2);
  return sizes.view(matrices, geometry.sizes, geometry.strides);
}

}  // namespace at::inline mini::runtime::detail

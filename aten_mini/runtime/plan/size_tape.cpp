#include <algorithm>

#include <aten_mini/core/geometry.h>
#include <aten_mini/core/make_tensor.h>
#include <aten_mini/core/pooled_vector.h>
#include <aten_mini/runtime/plan/size_tape.h>

namespace at::inline mini::runtime::detail {
namespace {

DimVector values_of(ArrayRef<Size> sizes) {
  DimVector values;
  for (const Size& size : sizes) values.push_back(size.value);
  return values;
}

/// Of the sizes and the strides of one tensor, and then those of another.
int64_t layouts_agree(IntArrayRef words) {
  const size_t rank = words.size() / 4;
  for (size_t d = 0; d < rank; ++d) {
    if (words[d] != words[2 * rank + d]) return 0;
    if (words[d] > 1 && words[rank + d] != words[3 * rank + d]) return 0;
  }
  return 1;
}

/// Of the sizes and the strides of a tensor that is not empty, its element size and its storage's.
int64_t is_whole(IntArrayRef words) {
  const size_t rank = words.size() / 2 - 1;
  int64_t filled = 1;
  for (size_t d = 0; d < rank; ++d) {
    if (words[d] <= 1) continue;
    // In a dense tensor, some dimension goes on where those so far end.
    size_t next = 0;
    while (next < rank && (words[next] <= 1 || words[rank + next] != filled)) ++next;
    if (next == rank) return 0;
    filled = checked_mul(filled, words[next]);
  }
  return checked_mul(filled, words[2 * rank]) == words[2 * rank + 1] ? 1 : 0;
}

void append_layout(std::vector<Size>& words, const Geometry& geometry) {
  words.insert(words.end(), geometry.sizes.begin(), geometry.sizes.end());
  words.insert(words.end(), geometry.strides.begin(), geometry.strides.end());
}

void append_layout(at::detail::PooledVector<int64_t>& words, const Tensor& tensor) {
  words.insert(words.end(), tensor.sizes().begin(), tensor.sizes().end());
  words.insert(words.end(), tensor.strides().begin(), tensor.strides().end());
}

}  // namespace

Size SizeTape::apply(Function function, ArrayRef<Size> operands) {
  at::detail::PooledVector<int64_t> values;
  values.reserve(operands.size());
  for (const Size& operand : operands) values.push_back(operand.value);
  const int64_t value = function(values);
  if (std::ranges::all_of(operands, [](const Size& size) { return size.word == kNoWord; })) {
    return value;
  }
  std::vector<WordId> words;
  words.reserve(operands.size());
  for (const Size& operand : operands) words.push_back(word_of(operand));
  const auto [entry, is_new] = results_.try_emplace({reinterpret_cast<uintptr_t>(function), words},
                                                    static_cast<WordId>(-1 - std::ssize(derived_)));
  if (is_new) {
    derived_.push_back({function, static_cast<uint32_t>(operands_.size()),
                        static_cast<uint32_t>(words.size()), value});
    operands_.insert(operands_.end(), words.begin(), words.end());
  }
  return {value, entry->second};
}

WordId SizeTape::word_of(Size size) {
  if (size.word != kNoWord) return size.word;
  const auto [entry, is_new] =
      constants_.try_emplace(size.value, static_cast<WordId>(-1 - std::ssize(derived_)));
  if (is_new) derived_.push_back({nullptr, 0, 0, size.value});
  return entry->second;
}

Size SizeTape::sum(Size a, Size b) {
  return apply([](IntArrayRef terms) { return checked_add(terms[0], terms[1]); }, {a, b});
}

Size SizeTape::product(Size a, Size b) {
  return apply([](IntArrayRef factors) { return checked_mul(factors[0], factors[1]); }, {a, b});
}

Size SizeTape::quotient(Size a, Size b) {
  return apply([](IntArrayRef both) { return both[0] / both[1]; }, {a, b});
}

int64_t SizeTape::fix(Size size) {
  if (size.word >= 0) {
    if (std::ssize(fixed_bits_) <= size.word) fixed_bits_.resize(size.word + 1);
    fixed_bits_[size.word] = -1;
  } else if (size.word != kNoWord) {
    derived_[-1 - size.word].is_fixed = true;
  }
  return size.value;
}

bool SizeTape::are_equal(Size a, Size b) {
  if (a.word == b.word) return a.value == b.value;
  return fix(apply([](IntArrayRef pair) -> int64_t { return pair[0] == pair[1]; }, {a, b})) != 0;
}

const Geometry* SizeTape::find(const Tensor& tensor) const {
  const auto found = tracked_.find(tensor.unsafeGetTensorImpl());
  return found != tracked_.end() ? &found->second.geometry : nullptr;
}

Geometry SizeTape::geometry_of(const Tensor& tensor) const {
  if (const Geometry* known = tensor.is_meta() ? find(tensor) : nullptr) return *known;
  return {static_cast<int64_t>(tensor.storage().nbytes()),
          tensor.storage_offset(),
          {tensor.sizes().begin(), tensor.sizes().end()},
          {tensor.strides().begin(), tensor.strides().end()}};
}

Size SizeTape::size(const Tensor& tensor, int64_t dim) const {
  return geometry_of(tensor).sizes[wrap_dim(dim, tensor.dim())];
}

Size SizeTape::stride(const Tensor& tensor, int64_t dim) const {
  return geometry_of(tensor).strides[wrap_dim(dim, tensor.dim())];
}

void SizeTape::fix_layout(const Tensor& tensor) {
  const Geometry* geometry = find(tensor);
  for (size_t d = 0; geometry != nullptr && d < geometry->sizes.size(); ++d) {
    fix(geometry->sizes[d]);
    fix(geometry->strides[d]);
  }
}

void SizeTape::fix_all(const Tensor& tensor) {
  fix_layout(tensor);
  if (const Geometry* geometry = find(tensor)) fix(geometry->offset);
}

bool SizeTape::have_same_layout(const Tensor& a, const Tensor& b) {
  if (a.dtype() != b.dtype() || a.dim() != b.dim()) return false;
  if (a.is_same(b)) return true;
  if (find(a) == nullptr && find(b) == nullptr) {
    at::detail::PooledVector<int64_t> words;
    words.reserve(4 * a.sizes().size());
    append_layout(words, a);
    append_layout(words, b);
    return layouts_agree(words) != 0;
  }
  std::vector<Size> words;
  append_layout(words, geometry_of(a));
  append_layout(words, geometry_of(b));
  return fix(apply(layouts_agree, words)) != 0;
}

bool SizeTape::are_same_view(const Tensor& a, const Tensor& b) {
  return a.is_alias_of(b) && are_equal(geometry_of(a).offset, geometry_of(b).offset) &&
         have_same_layout(a, b);
}

bool SizeTape::fills_storage(const Tensor& tensor) {
  if (tensor.numel() == 0) return false;
  const Geometry* geometry = find(tensor);
  if (geometry == nullptr) {
    return tensor.is_non_overlapping_and_dense() && tensor.nbytes() == tensor.storage().nbytes();
  }
  std::vector<Size> words;
  append_layout(words, *geometry);
  words.emplace_back(tensor.element_size());
  words.push_back(geometry->nbytes);
  return fix(apply(is_whole, words)) != 0;
}

Tensor SizeTape::place(const Storage& storage, ScalarType dtype, Geometry geometry) {
  Tensor tensor(tensor_from_storage(storage, dtype, values_of(geometry.sizes),
                                    values_of(geometry.strides), geometry.offset.value));
  const auto varies = [](const Size& size) { return size.word != kNoWord; };
  if (varies(geometry.nbytes) || varies(geometry.offset) ||
      std::ranges::any_of(geometry.sizes, varies) ||
      std::ranges::any_of(geometry.strides, varies)) {
    tracked_[tensor.unsafeGetTensorImpl()] = {tensor, std::move(geometry)};
  }
  return tensor;
}

Tensor SizeTape::view(const Tensor& tensor, ArrayRef<Size> sizes, ArrayRef<Size> strides) {
  Geometry geometry = geometry_of(tensor);
  geometry.sizes = sizes.vec();
  geometry.strides = strides.vec();
  return place(tensor.storage(), tensor.dtype(), std::move(geometry));
}

Tensor SizeTape::view_like(const Tensor& tensor, const Tensor& model) {
  if (find(tensor) == nullptr && find(model) == nullptr) {
    return Tensor(
        at::detail::make_view(tensor, model.sizes(), model.strides(), tensor.storage_offset()));
  }
  const Geometry layout = geometry_of(model);
  return view(tensor, layout.sizes, layout.strides);
}

Tensor SizeTape::allocate(ArrayRef<Size> sizes, ScalarType dtype, IntArrayRef order) {
  const auto next_stride = [](IntArrayRef inner) {
    return checked_mul(inner[0], std::max<int64_t>(inner[1], 1));
  };
  Geometry geometry = {static_cast<int64_t>(elementSize(dtype)), 0, sizes.vec(), sizes.vec()};
  Size stride = 1;
  for (size_t i = 0; i < sizes.size(); ++i) {
    const size_t d = order.empty() ? sizes.size() - 1 - i : order[i];
    geometry.strides[d] = stride;
    if (i + 1 < sizes.size()) stride = apply(next_stride, {stride, sizes[d]});
    geometry.nbytes = product(geometry.nbytes, sizes[d]);
  }
  const Storage storage(static_cast<size_t>(geometry.nbytes.value), kMeta);
  return place(storage, dtype, std::move(geometry));
}

Tensor SizeTape::number(const Scalar& value, Size bits) {
  Tensor tensor(at::detail::allocate_contiguous({}, value.type(), kCPU));
  value.store(tensor.raw_data(), tensor.dtype());
  if (bits.word != kNoWord) tracked_[tensor.unsafeGetTensorImpl()] = {tensor, {0, bits, {}, {}}};
  return tensor;
}

void SizeTape::track(const Tensor& tensor, WordId first) {
  Geometry geometry;
  if (tensor.is_meta()) {
    geometry.nbytes = {static_cast<int64_t>(tensor.storage().nbytes()), first + kBytesWord};
    geometry.offset = {tensor.storage_offset(), first + kOffsetWord};
    WordId next = first + kFirstSizeWord;
    for (const int64_t size : tensor.sizes()) geometry.sizes.emplace_back(size, next++);
    for (const int64_t stride : tensor.strides()) geometry.strides.emplace_back(stride, next++);
  } else {
    geometry.offset = {bits_of(number_in(tensor)), first + kBitsWord};
  }
  tracked_[tensor.unsafeGetTensorImpl()] = {tensor, std::move(geometry)};
}

void SizeTape::finish() {
  if (!can_vary_) {
    tracked_ = {};
    return;
  }
  fixed_bits_.resize(seen.size());
  for (const Numbers& numbers : numbers_) {
    if (numbers.are_fixed) std::fill_n(fixed_bits_.begin() + numbers.first, numbers.count, -1);
  }
  results_.clear();
  constants_ = {};
  // A step that has gone was the only other owner.
  std::erase_if(tracked_, [](const auto& entry) { return entry.second.tensor.use_count() == 1; });
}

}  // namespace at::inline mini::runtime::detail

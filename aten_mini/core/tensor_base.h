#pragma once

#include <aten_mini/core/check.h>
#include <aten_mini/core/tensor_impl.h>
#include <aten_mini/core/tensor_options.h>

namespace at::inline mini {

namespace detail {
[[noreturn]] AT_API void fail_dim_out_of_range(int64_t dim, int64_t rank, const char* argument);
}

/// Turns a dimension that may count from the end into one that counts from the front, or raises
/// IndexError. As in PyTorch, rank 0 takes 0 and -1.
inline int64_t wrap_dim(int64_t dim, int64_t rank, const char* argument = "dim") {
  const int64_t count = rank > 0 ? rank : 1;
  if (dim < -count || dim >= count) detail::fail_dim_out_of_range(dim, rank, argument);
  return dim < 0 ? dim + count : dim;
}

/// A tensor without its operator methods: a shared handle to a header. Meta functions and impls
/// take this type, so that a changed schema does not rebuild them. As with a pointer, a const
/// handle still gives access to mutable elements.
class AT_API TensorBase {
 public:
  /// An undefined tensor.
  constexpr TensorBase() = default;
  /// Adopts one reference to `impl`.
  explicit TensorBase(detail::TensorImpl* impl) : impl_(impl) {}

  TensorBase(const TensorBase& other) : impl_(other.impl_) {
    if (defined()) impl_->owners.retain();
  }
  TensorBase(TensorBase&& other) noexcept
      : impl_(std::exchange(other.impl_, &detail::TensorImpl::undefined)) {}
  TensorBase& operator=(TensorBase other) noexcept {
    std::swap(impl_, other.impl_);
    return *this;
  }
  ~TensorBase() {
    if (defined() && impl_->owners.release()) detail::TensorImpl::destroy(impl_);
  }

  bool defined() const { return impl_ != &detail::TensorImpl::undefined; }
  /// Whether both handles are the same tensor, and not merely views of the same memory.
  bool is_same(const TensorBase& other) const { return impl_ == other.impl_; }
  bool is_alias_of(const TensorBase& other) const { return storage().is_alias_of(other.storage()); }
  size_t use_count() const { return defined() ? impl_->owners.count() : 0; }

  int64_t dim() const { return impl_->rank; }
  int64_t numel() const { return impl_->numel; }
  IntArrayRef sizes() const { return impl_->sizes(); }
  IntArrayRef strides() const { return impl_->strides(); }
  int64_t size(int64_t dim) const { return sizes()[existing_dim(dim)]; }
  int64_t stride(int64_t dim) const { return strides()[existing_dim(dim)]; }
  int64_t storage_offset() const { return impl_->offset; }
  const Storage& storage() const { return impl_->storage; }

  ScalarType scalar_type() const { return impl_->dtype; }
  ScalarType dtype() const { return impl_->dtype; }
  int64_t element_size() const { return static_cast<int64_t>(elementSize(impl_->dtype)); }
  size_t nbytes() const { return static_cast<size_t>(numel() * element_size()); }
  bool is_floating_point() const { return isFloatingType(impl_->dtype); }
  bool is_complex() const { return isComplexType(impl_->dtype); }

  Device device() const { return impl_->device; }
  bool is_cpu() const { return device().is_cpu(); }
  bool is_cuda() const { return device().is_cuda(); }
  bool is_meta() const { return device().is_meta(); }
  Layout layout() const { return options().layout(); }
  TensorOptions options() const { return TensorOptions(device()).dtype(dtype()); }

  bool is_contiguous() const { return has(detail::TensorImpl::kContiguous); }
  bool is_contiguous(MemoryFormat format) const;
  /// Whether the elements fill their span of memory, once each, in some order of the dimensions.
  bool is_non_overlapping_and_dense() const { return has(detail::TensorImpl::kDense); }
  /// Channels-last if the strides are ordered that way, even with gaps; else contiguous.
  MemoryFormat suggest_memory_format() const;
  /// Whether this stands for a plain number. See `wrapped_number`.
  bool is_wrapped_number() const { return has(detail::TensorImpl::kWrappedNumber); }

  /// The address of the first element. A Meta or undefined tensor is an error, and so is a T that
  /// is not the element type. Only the const forms take read-only memory.
  void* data_ptr() const { return checked_data(ScalarType::Undefined, /*writes=*/true); }
  const void* const_data_ptr() const { return checked_data(ScalarType::Undefined, false); }
  template <class T>
  T* data_ptr() const {
    static_assert(dtype_of<std::remove_const_t<T>> != ScalarType::Undefined);
    return static_cast<T*>(checked_data(dtype_of<std::remove_const_t<T>>, !std::is_const_v<T>));
  }
  template <class T>
  T* mutable_data_ptr() const {
    return data_ptr<T>();
  }
  template <class T>
  const T* const_data_ptr() const {
    return data_ptr<const T>();
  }

  /// The address of the first element without any check, for an impl. Not for Meta tensors.
  char* raw_data() const {
    return static_cast<char*>(storage().data()) + impl_->offset * element_size();
  }

  /// The header. Not part of the stable interface.
  detail::TensorImpl* unsafeGetTensorImpl() const { return impl_; }

 private:
  bool has(detail::TensorImpl::Flag flag) const { return (impl_->flags & flag) != 0; }
  size_t existing_dim(int64_t d) const {
    if (d < -dim() || d >= dim()) detail::fail_dim_out_of_range(d, dim(), "dim");
    return static_cast<size_t>(d < 0 ? d + dim() : d);
  }
  void* checked_data(ScalarType expected, bool writes) const;

  detail::TensorImpl* impl_ = &detail::TensorImpl::undefined;
};

/// A borrowed list of tensors, seen as TensorBase: what a meta function gets for `Tensor[]`.
class TensorBaseList {
 public:
  template <class T>
    requires(std::is_base_of_v<TensorBase, T> && sizeof(T) == sizeof(TensorBase))
  TensorBaseList(ArrayRef<T> tensors) : data_(tensors.data()), size_(tensors.size()) {}

  size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  const TensorBase* begin() const { return data_; }
  const TensorBase* end() const { return data_ + size_; }
  const TensorBase& operator[](size_t i) const { return data_[i]; }

 private:
  const TensorBase* data_;
  size_t size_;
};

}  // namespace at::inline mini

#pragma once

#include <aten_mini/core/array_ref.h>
#include <aten_mini/core/scalar_type.h>
#include <aten_mini/core/storage.h>

namespace at::inline mini::detail {

/// The header that Tensor handles share: a storage, and how to read it. Headers come from a pool.
/// The element count and the layout flags are worked out whenever the geometry is set.
struct AT_API TensorImpl {
  static constexpr size_t kInlineDims = 5;

  enum Flag : uint8_t {
    kContiguous = 1,
    /// Not empty, and with exactly the strides of a new contiguous tensor, even where a size is 1.
    kCanonical = 2,
    /// The elements fill their span of memory, once each, in some order of the dimensions.
    kDense = 4,
    /// A Python number in a tensor's clothes, which ranks below 0-dim tensors in type promotion.
    kWrappedNumber = 8,
  };

  /// The header of every undefined tensor. It is not counted and never changes.
  static TensorImpl undefined;

  /// Returns a 0-dim header with one owner.
  static TensorImpl* create(Storage&& storage, ScalarType dtype);
  static void destroy(TensorImpl* impl) noexcept;

  /// Replaces the geometry. Raises, and changes nothing, if the rank, a size, a stride or the
  /// element count is out of range. Whether the storage is large enough is the caller's concern.
  void set_geometry(IntArrayRef new_sizes, IntArrayRef new_strides, int64_t new_offset);
  /// Takes the sizes and strides of `other`, which need no second check.
  void copy_geometry(const TensorImpl& other);
  /// Gives a new header the contiguous layout of `new_sizes`: at most kInlineDims, all positive,
  /// and with a product that is known to be in range.
  void set_small_contiguous(IntArrayRef new_sizes) {
    rank = static_cast<uint32_t>(new_sizes.size());
    int64_t filled = 1;
    for (size_t d = new_sizes.size(); d-- > 0;) {
      inline_dims[d] = new_sizes[d];
      inline_dims[new_sizes.size() + d] = filled;
      filled *= new_sizes[d];
    }
    numel = filled;
  }

  /// The dtype, device, flags and rank as one word, so that one comparison covers them all.
  uint64_t traits() const {
    static_assert(offsetof(TensorImpl, rank) + sizeof rank - offsetof(TensorImpl, dtype) == 8);
    uint64_t word;
    __builtin_memcpy(&word, reinterpret_cast<const char*>(this) + offsetof(TensorImpl, dtype), 8);
    return word;
  }

  IntArrayRef sizes() const { return {dims, rank}; }
  IntArrayRef strides() const { return {dims + rank, rank}; }

  RefCount owners;
  ScalarType dtype = ScalarType::Undefined;
  Device device = DeviceType::Undefined;
  uint8_t flags = kContiguous | kCanonical | kDense;
  uint32_t rank = 0;
  int64_t numel = 0;
  int64_t offset = 0;
  Storage storage;
  int64_t* dims = nullptr;  // the sizes and then the strides: in `inline_dims`, or in a block
  int64_t inline_dims[2 * kInlineDims];
};

}  // namespace at::inline mini::detail

#include <new>

#include <aten_mini/core/check.h>
#include <aten_mini/core/geometry.h>
#include <aten_mini/core/host_pool.h>
#include <aten_mini/core/tensor_impl.h>

namespace at::inline mini::detail {
namespace {

// Room for any rank, so that a header's block never has to change.
constexpr size_t kDimsBlockBytes = 2 * kMaxDims * sizeof(int64_t);

/// Whether the dimensions longer than 1 can be ordered so that each continues the one before.
bool fills_its_span(IntArrayRef sizes, IntArrayRef strides, int64_t numel) {
  for (int64_t filled = 1; filled < numel;) {
    size_t d = 0;
    while (d < sizes.size() && (sizes[d] == 1 || strides[d] != filled)) ++d;
    if (d == sizes.size()) return false;
    filled *= sizes[d];
  }
  return true;
}

void make_room(TensorImpl& impl, size_t rank) {
  if (rank > TensorImpl::kInlineDims && impl.dims == impl.inline_dims) [[unlikely]] {
    impl.dims = static_cast<int64_t*>(allocate_host(kDimsBlockBytes));
  }
  impl.rank = static_cast<uint32_t>(rank);
}

bool points_into(const TensorImpl& impl, IntArrayRef values) {
  return reinterpret_cast<uintptr_t>(values.data()) - reinterpret_cast<uintptr_t>(impl.dims) <
         2 * sizeof(int64_t) * impl.rank;
}

AT_COLD void set_from_copies(TensorImpl& impl, IntArrayRef sizes, IntArrayRef strides,
                             int64_t offset) {
  impl.set_geometry(DimVector(sizes), DimVector(strides), offset);
}

constinit int64_t undefined_dims[2] = {0, 1};

}  // namespace

constinit TensorImpl TensorImpl::undefined{.owners = {},
                                           .flags = kContiguous | kDense,
                                           .rank = 1,
                                           .storage = {},
                                           .dims = undefined_dims,
                                           .inline_dims = {}};

TensorImpl* TensorImpl::create(Storage&& storage, ScalarType dtype) {
  auto* impl = new (allocate_pooled(sizeof(TensorImpl))) TensorImpl;
  impl->dtype = dtype;
  impl->device = storage.device();
  impl->numel = 1;
  impl->storage = std::move(storage);
  impl->dims = impl->inline_dims;
  return impl;
}

[[gnu::flatten]] void TensorImpl::destroy(TensorImpl* impl) noexcept {
  if (impl->dims != impl->inline_dims) free_host(impl->dims, kDimsBlockBytes);
  impl->~TensorImpl();
  free_pooled(impl, sizeof(TensorImpl));
}

void TensorImpl::set_geometry(IntArrayRef new_sizes, IntArrayRef new_strides, int64_t new_offset) {
  const size_t new_rank = new_sizes.size();
  check(new_strides.size() == new_rank, "there must be one stride for each size, got sizes ",
        new_sizes, " and strides ", new_strides);
  if (points_into(*this, new_sizes) || points_into(*this, new_strides)) [[unlikely]] {
    return set_from_copies(*this, new_sizes, new_strides, new_offset);
  }
  uint8_t new_flags = kContiguous | kCanonical | kDense;
  int64_t new_numel = 1;  // wraps only if there are no elements, or too many
  int64_t signs = new_offset;
  bool is_usual = new_rank <= kMaxDims;
  for (size_t d = new_rank; d-- > 0;) {
    signs |= new_strides[d];
    if (new_strides[d] != new_numel) new_flags &= new_sizes[d] == 1 ? ~kCanonical : 0;
    is_usual &= !__builtin_mul_overflow(new_numel, new_sizes[d], &new_numel) && new_sizes[d] > 0;
  }
  if (!is_usual) new_numel = checked_numel(new_sizes);
  int64_t nbytes = 0;
  check(!__builtin_mul_overflow(new_numel, elementSize(dtype), &nbytes), "a tensor of shape ",
        new_sizes, " and dtype ", dtype, " would overflow 63 bits of bytes");
  check(signs >= 0, "strides and offset cannot be negative, got ", new_strides, " and ",
        new_offset);
  if (new_numel == 0) {
    new_flags = kContiguous | kDense;
  } else if (new_flags == 0 && fills_its_span(new_sizes, new_strides, new_numel)) {
    new_flags = kDense;
  }

  make_room(*this, new_rank);
  int64_t* const to = dims;
  for (size_t d = 0; d < new_rank; ++d) {
    to[d] = new_sizes[d];
    to[new_rank + d] = new_strides[d];
  }
  numel = new_numel;
  offset = new_offset;
  flags = new_flags;
}

void TensorImpl::copy_geometry(const TensorImpl& other) {
  make_room(*this, other.rank);
  for (size_t d = 0, count = rank; d < count; ++d) {
    dims[d] = other.dims[d];
    dims[count + d] = other.dims[count + d];
  }
  numel = other.numel;
  flags = other.flags & ~kWrappedNumber;
}

}  // namespace at::inline mini::detail

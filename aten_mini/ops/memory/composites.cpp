#include <aten_mini/ViaFunctions.h>
#include <aten_mini/core/geometry.h>
#include <aten_mini/core/make_tensor.h>
#include <aten_mini/native/memory_functions.h>

namespace at::inline mini::native {
namespace {

/// Whether `self` is on `device`, which without an index is the current one of its type.
bool is_on(const Tensor& self, Device device) {
  return self.device().type() == device.type() &&
         self.device() == allocator_for(device.type()).resolve(device);
}

}  // namespace

Tensor& resize_(Tensor& self, IntArrayRef size, std::optional<MemoryFormat> memory_format) {
  if (memory_format || self.sizes() != size) {
    detail::resize(self, size, strides_for(size, memory_format.value_or(MemoryFormat::Contiguous)));
  }
  return self;
}

Tensor resize(Backend backend, const Tensor& self, IntArrayRef size,
              std::optional<MemoryFormat> memory_format) {
  Tensor result = via::clone(backend, self);
  return via::resize_(backend, result, size, memory_format);
}

Tensor contiguous(Backend backend, const Tensor& self, MemoryFormat memory_format) {
  if (self.is_contiguous(memory_format)) return self;
  check(memory_format != MemoryFormat::Preserve, "memory_format cannot be ", memory_format);
  return via::clone(backend, self, memory_format);
}

Tensor to(Backend backend, const Tensor& self, TensorOptions options, bool non_blocking, bool copy,
          std::optional<MemoryFormat> memory_format) {
  const TensorOptions wanted = options.or_else(self.options());
  const bool has_format =
      memory_format.value_or(MemoryFormat::Preserve) == MemoryFormat::Preserve ||
      memory_format == self.suggest_memory_format();
  if (!copy && has_format && wanted.dtype() == self.dtype() && is_on(self, wanted.device())) {
    return self;
  }
  return via::_to_copy(backend, self, wanted, non_blocking, memory_format);
}

Tensor to(Backend backend, const Tensor& self, const Tensor& other, bool non_blocking, bool copy,
          std::optional<MemoryFormat> memory_format) {
  return to(backend, self, other.options(), non_blocking, copy, memory_format);
}

Tensor type_as(Backend backend, const Tensor& self, const Tensor& other) {
  return to(backend, self, other.options(), false, false, std::nullopt);
}

Scalar item(Backend backend, const Tensor& self) {
  check(self.numel() == 1, "the tensor must have one element, got shape ", self.sizes());
  return via::_local_scalar_dense(backend, self);
}

bool is_nonzero(Backend backend, const Tensor& self) { return via::item(backend, self).toBool(); }

Scalar local_scalar_cpu(const Tensor& self) {
  check(self.numel() > 0, "self must have an element, got shape ", self.sizes());
  return Scalar::load(self.raw_data(), self.dtype());
}

Scalar local_scalar_meta(const Tensor& /*self*/) { fail("a Meta tensor has no data to read"); }

}  // namespace at::inline mini::native

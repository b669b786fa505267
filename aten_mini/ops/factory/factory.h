#pragma once

#include <aten_mini/structured/meta_base.h>

// The outputs of factories: of the dtype and on the device that the caller asked for, wherever the
// tensor is that they take after.

namespace at::inline mini::native {

void declare_new(MetaBase& op, IntArrayRef sizes, IntArrayRef strides, TensorOptions defaults);
void declare_like(MetaBase& op, const TensorBase& model, std::optional<MemoryFormat> format);

}  // namespace at::inline mini::native

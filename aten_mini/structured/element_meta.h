#pragma once

#include <aten_mini/structured/meta_base.h>

namespace at::inline mini {

/// The meta class of an element formula. The output is always dense, so that its place in memory
/// gives an element's coordinates. See Note [Element formulas].
class ElementMetaBase : public MetaBase {
 public:
  // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method): that is its purpose
  void set_output_raw_strided(int, IntArrayRef, IntArrayRef, TensorOptions) = delete;
};

}  // namespace at::inline mini

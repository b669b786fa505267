#pragma once

#include <cstdint>

#include <aten_mini/core/array_ref.h>

namespace at::inline mini::python {

/// Where a name is offered.
enum class Place : uint8_t {
  Function,  ///< aten_mini.NAME
  Method,    ///< Tensor.NAME
  NN,        ///< aten_mini.nn.functional.NAME
  Linalg,    ///< aten_mini.linalg.NAME
  Special,   ///< aten_mini.special.NAME
  FFT,       ///< aten_mini.fft.NAME
};

/// One function or method of the Python API.
struct BindingEntry {
  Place place;
  const char* name;
  /// Names for `get_operator`, with a space between them.
  const char* overloads;
  /// The same for a call with `inplace=True`; empty if there is no such argument.
  const char* inplace_overloads;
  /// One signature a line.
  const char* doc;
};

/// Defined by the generator.
ArrayRef<BindingEntry> binding_table();

}  // namespace at::inline mini::python

#pragma once

#include <string>

#include "signature.h"

namespace at::inline mini::python {

/// The arguments of a Python call, as the vectorcall protocol has them.
struct Call {
  /// The positional arguments, and after them the values of the keywords.
  PyObject* const* arguments;
  size_t positional_count;
  /// A tuple of strings, or null.
  PyObject* keywords = nullptr;

  size_t keyword_count() const {
    return keywords == nullptr ? 0 : static_cast<size_t>(tuple_size(keywords));
  }
  PyObject* keyword(size_t i) const { return tuple_item(keywords, static_cast<Py_ssize_t>(i)); }
  PyObject* keyword_value(size_t i) const { return arguments[positional_count + i]; }
};

/// The classes of `aten_mini.return_types` by name, which that module enters. A first call cannot
/// import them, because it may come while the interpreter shuts down.
nb::dict return_types();

/// Overloads that Python calls by one name. Every call of an operator from Python passes here.
class OverloadSet {
 public:
  OverloadSet(ArrayRef<const Operator*> overloads, Style style);

  /// Runs the first overload that takes the arguments, and returns a new reference to its result.
  /// Returns null, with no exception, if there is none.
  PyObject* try_call(const Call& call) const;

  bool empty() const { return signatures_.empty(); }

 private:
  PyObject* try_call_with_keywords(const Call& call) const;
  AT_INLINE PyObject* run(const Call& call, ArrayRef<int> keywords) const;

  Style style_;
  Keywords keywords_;
  std::vector<Signature> signatures_;
  /// The class of several results: one of `aten_mini.return_types`, or null for a plain tuple.
  PyTypeObject* results_type_;
};

}  // namespace at::inline mini::python

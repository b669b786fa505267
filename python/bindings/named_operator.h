#pragma once

#include <initializer_list>

#include <aten_mini/dispatch/registry.h>
#include <aten_mini/dispatch/selection.h>

#include "overload_set.h"

namespace at::inline mini::python {

/// An operator that Python's syntax stands for, such as "aten::add" for `+`. It is looked up at its
/// first use, so that the import is quick.
class NamedOperator {
 public:
  constexpr explicit NamedOperator(const char* name) : name_(name) {}

  /// As OverloadSet::try_call.
  PyObject* try_call(std::initializer_list<PyObject*> arguments) {
    return overloads().try_call({arguments.begin(), arguments.size()});
  }

 private:
  const OverloadSet& overloads() {
    if (overloads_ == nullptr) [[unlikely]] {
      if (at::detail::is_left_out(name_)) at::detail::fail_left_out(name_);
      overloads_ = new OverloadSet(find_overloads(name_), Style::Schema);
    }
    return *overloads_;
  }

  const char* name_;
  /// Never freed: it holds Python objects, and would outlive the interpreter.
  const OverloadSet* overloads_ = nullptr;
};

}  // namespace at::inline mini::python

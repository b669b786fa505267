#pragma once

#include <initializer_list>

#include <aten_mini/OperatorIds.h>
#include <aten_mini/dispatch/registry.h>

#include "overload_set.h"

namespace at::inline mini::python {

/// An operator that Python's syntax stands for, such as `add` for `+`: all overloads of the name of
/// `id`. They are looked up at the first use, so that the import is quick.
class NamedOperator {
 public:
  constexpr explicit NamedOperator(OpId id) : id_(id) {}

  /// As OverloadSet::try_call.
  PyObject* try_call(std::initializer_list<PyObject*> arguments) {
    return overloads().try_call({arguments.begin(), arguments.size()});
  }

 private:
  const OverloadSet& overloads() {
    if (overloads_ == nullptr) [[unlikely]] {
      const std::string name = str("aten::", get_operator(id_).schema().name);
      overloads_ = new OverloadSet(find_overloads(name), Style::Schema);
    }
    return *overloads_;
  }

  OpId id_;
  /// Never freed: it holds Python objects, and would outlive the interpreter.
  const OverloadSet* overloads_ = nullptr;
};

}  // namespace at::inline mini::python

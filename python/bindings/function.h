#pragma once

#include <memory>

#include "binding_table.h"
#include "overload_set.h"

namespace at::inline mini::python {

/// What stands behind one callable of the Python API. Making one is cheap, so that the import is
/// quick: its overloads are examined at the first call.
class Function {
 public:
  /// A function or a method.
  explicit Function(const BindingEntry& entry) : entry_(&entry) {}
  /// An operator of `aten_mini.ops`, or one overload of it.
  Function(std::vector<const Operator*> operators, bool is_overload)
      : operators_(std::move(operators)), is_overload_(is_overload) {}

  /// Returns a new reference to the result. A wrong call raises, with the accepted signatures.
  PyObject* call(const Call& call) {
    if (!overloads_) [[unlikely]] {
      prepare();
    }
    PyObject* result = overloads_->try_call(call);
    return result != nullptr ? result : call_unmatched(call);
  }

  std::string module() const;
  std::string name() const;
  /// The path from the module, such as "Tensor.add" or "add.out".
  std::string qualified_name() const;
  /// The signatures, one a line.
  std::string doc() const;

 private:
  void prepare();
  PyObject* call_unmatched(const Call& call) const;
  PyObject* try_call_with_inplace(const Call& call) const;

  std::unique_ptr<const OverloadSet> overloads_;
  std::unique_ptr<const OverloadSet> inplace_overloads_;
  const BindingEntry* entry_ = nullptr;
  std::vector<const Operator*> operators_;
  bool is_overload_ = false;
};

/// The name of an overload in Python, where the unnamed one is "default".
inline const char* overload_name(const Schema& schema) {
  return *schema.overload == '\0' ? "default" : schema.overload;
}

}  // namespace at::inline mini::python

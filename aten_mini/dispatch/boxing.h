#pragma once

#include <memory>

#include <aten_mini/dispatch/ivalue.h>
#include <aten_mini/dispatch/operator.h>

// Between stacks of IValue and the convention of Note [Untyped calls], driven by the schema.

namespace at::inline mini::detail {

/// The arguments of an untyped call. They borrow from `values`, and raise TypeError if one does not
/// suit the schema.
class UnboxedArguments {
 public:
  UnboxedArguments(const Schema& schema, ArrayRef<IValue> values);

  const void* const* get() const { return pointers_; }

 private:
  /// Null if `value` is of the wrong type.
  const void* unbox(const SchemaArgument& argument, const IValue& value);
  template <class T>
  const void* unbox_value(const SchemaArgument& argument, const T* value);
  template <class T>
  const void* unbox_list(const SchemaArgument& argument, const std::vector<T>* values);
  template <class T>
  const T* keep(T value);

  const void* pointers_[kMaxArguments] = {};
  std::vector<std::shared_ptr<const void>> kept_;
};

Stack box_arguments(const Schema& schema, const void* const* arguments);

void push_results(const Schema& schema, ArrayRef<IValue> arguments, UntypedResults& results,
                  Stack& stack);

/// Takes the results that a fallback left, which must be all that is on the stack.
void take_results(const Schema& schema, const Stack& stack, UntypedResults& results);

DispatchKeySet keys_of(const Schema& schema, const void* const* arguments);

}  // namespace at::inline mini::detail

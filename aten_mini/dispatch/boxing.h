#pragma once

#include <aten_mini/core/pooled_vector.h>
#include <aten_mini/dispatch/ivalue.h>
#include <aten_mini/dispatch/operator.h>

// Between stacks of IValue and the convention of Note [Untyped calls], driven by the schema.

namespace at::inline mini::detail {

/// The arguments of an untyped call. They borrow from `values`, and raise TypeError if one does not
/// suit the schema.
class UnboxedArguments {
 public:
  /// The arguments are then added one by one.
  explicit UnboxedArguments(const Schema& schema) : schema_(schema) {}
  UnboxedArguments(const Schema& schema, ArrayRef<IValue> values);
  UnboxedArguments(const UnboxedArguments&) = delete;
  UnboxedArguments& operator=(const UnboxedArguments&) = delete;
  ~UnboxedArguments();

  /// That of the argument to be added next.
  const SchemaArgument& next() const { return schema_.arguments[count_]; }
  void add(const IValue& value);
  /// These two keep what they are given.
  void add_owned(IValue value);
  template <class T>
  void add_list(PooledVector<T> items) {
    pointers_[count_] = unbox_list(ArrayRef<T>(*keep(std::move(items))));
    ++count_;
  }

  const void* const* get() const { return pointers_; }

 private:
  struct Kept {
    Kept* next;
    void (*destroy)(Kept*);
  };

  /// Null if `value` is of the wrong type.
  const void* unbox(const IValue& value);
  template <class T>
  const void* unbox_value(const T* value);
  template <class T>
  const void* unbox_list(ArrayRef<T> items) {
    if (next().is_optional()) return keep(OptionalArrayRef<T>(items));
    return keep(items);
  }

  template <class T>
  const T* keep(T value) {
    struct Holder : Kept {
      T value;
    };
    const auto destroy = [](Kept* kept) {
      static_cast<Holder*>(kept)->~Holder();
      free_host(kept, sizeof(Holder));
    };
    auto* holder = new (allocate_host(sizeof(Holder))) Holder{{kept_, destroy}, std::move(value)};
    kept_ = holder;
    return &holder->value;
  }

  const Schema& schema_;
  size_t count_ = 0;
  Kept* kept_ = nullptr;
  const void* pointers_[kMaxArguments];
};

Stack box_arguments(const Schema& schema, const void* const* arguments);

void push_results(const Schema& schema, ArrayRef<IValue> arguments, UntypedResults& results,
                  Stack& stack);

/// Takes the results that a fallback left, which must be all that is on the stack.
void take_results(const Schema& schema, const Stack& stack, UntypedResults& results);

DispatchKeySet keys_of(const Schema& schema, const void* const* arguments);

}  // namespace at::inline mini::detail

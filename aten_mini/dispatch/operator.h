#pragma once

#include <tuple>
#include <utility>

#include <aten_mini/Tensor.h>
#include <aten_mini/dispatch/backend.h>
#include <aten_mini/dispatch/schema.h>
#include <aten_mini/dispatch/traits.h>

// Note [Untyped calls]
// Boxed calls and Python calls meet in one convention: an array with a pointer to each argument,
// as a value of the C++ type that SchemaType lists. What builds or reads such an array is driven by
// the schema and exists once. Only the step between the array and a typed kernel is compiled for
// each distinct signature.

namespace at::inline mini {

class IValue;

namespace detail {
class PreparedCall;
}

/// What an untyped call returns. A result that is a written argument is not repeated here.
struct UntypedResults {
  /// Tensor result i is at index i.
  Tensor tensors[kMaxResults];
  std::vector<Tensor> list;
  /// A Scalar, int, float or bool.
  Scalar number;
};

/// One overload of an operator: its schema and its table of kernels. The generator defines one for
/// each schema, as constant-initialised data.
class AT_API Operator {
 public:
  enum class Kind : uint8_t {
    /// A form of a structured operator.
    Structured,
    /// Written in terms of other operators. It lowers itself under every key.
    Composite,
    /// A view, an allocation, or another kernel that calls no operator.
    Primitive,
  };

  /// Says whether the slot of `key` has a kernel, and runs it unless `arguments` is null.
  using Invoker = bool (*)(const Operator& op, DispatchKey key, Backend backend,
                           const void* const* arguments, UntypedResults& results);

  /// Runs the meta function of a PreparedCall, and leaves the CPU's impl with it.
  using Preparer = void (*)(detail::PreparedCall& call);

  const Schema& schema() const { return schema_; }
  OpId id() const { return traits_.id; }
  const OperatorTraits& traits() const { return traits_; }
  Kind kind() const { return kind_; }
  /// For the functional and in-place forms of a structured operator, its `out=` form; else null.
  const Operator* out_form() const { return out_form_; }
  /// Null but for the `out=` form of a structured operator.
  Preparer preparer() const { return preparer_; }

  bool has_kernel(DispatchKey key) const;

  /// Dispatches a call. See Note [Untyped calls].
  void call_untyped(const void* const* arguments, UntypedResults& results) const;
  /// The same where the caller has gathered the keys.
  void call_untyped(DispatchKeySet keys, const void* const* arguments,
                    UntypedResults& results) const {
    const DispatchKey key = select(keys);
    if (!invoke_(*this, key, Backend(key), arguments, results)) fall_back(key, arguments, results);
  }

  /// Pops all arguments from `stack` and pushes the results. On an error the stack is unchanged.
  void call_boxed(std::vector<IValue>& stack) const;

  /// The same, for a fallback that passes a call on: the Tracer key is left out, all the way down.
  void redispatch_boxed(std::vector<IValue>& stack) const;

 protected:
  constexpr Operator(const Schema& schema, OperatorTraits traits, Kind kind,
                     const Operator* out_form, Preparer preparer, Invoker invoke)
      : schema_(schema),
        out_form_(out_form),
        preparer_(preparer),
        invoke_(invoke),
        traits_(traits),
        kind_(kind) {}

  static DispatchKey select(DispatchKeySet keys) {
    if (TracerGuard::is_enabled()) keys.add(DispatchKey::Tracer);
    return keys.highest();
  }

 private:
  /// Serves a call whose slot is empty, or raises. See Note [Empty slots].
  void fall_back(DispatchKey key, const void* const* arguments, UntypedResults& results) const;

  Schema schema_;
  const Operator* out_form_;
  Preparer preparer_;
  Invoker invoke_;
  OperatorTraits traits_;
  Kind kind_;
};

namespace detail {

/// The defaults of `Tensor?` and `Generator?` arguments. They are never destroyed.
template <class T>
union Absent {
  constexpr Absent() : value() {}
  ~Absent() {}  // NOLINT(modernize-use-equals-default): that would be deleted
  std::optional<T> value;
};
extern AT_API const Absent<Tensor> kNoTensor;
extern AT_API const Absent<Generator> kNoGenerator;

/// How a kernel's return type crosses into and out of UntypedResults.
template <class R>
struct ResultTraits {
  static void store(R value, UntypedResults& to) { to.number = value; }
  static R load(const Schema&, const void* const*, UntypedResults& from) {
    if constexpr (std::is_same_v<R, Scalar>) {
      return from.number;
    } else {
      return from.number.cast<R>();
    }
  }
};

template <>
struct ResultTraits<void> {
  static void load(const Schema&, const void* const*, UntypedResults&) {}
};

template <>
struct ResultTraits<Tensor> {
  static void store(Tensor&& value, UntypedResults& to, size_t index = 0) {
    to.tensors[index] = std::move(value);
  }
  static Tensor load(const Schema&, const void* const*, UntypedResults& from, size_t index = 0) {
    return std::move(from.tensors[index]);
  }
};

template <>
struct ResultTraits<Tensor&> {
  static void store(Tensor&, UntypedResults&, size_t = 0) {}
  static Tensor& load(const Schema& schema, const void* const* arguments, UntypedResults&,
                      size_t index = 0) {
    return *static_cast<Tensor*>(const_cast<void*>(arguments[schema.results[index].argument]));
  }
};

template <>
struct ResultTraits<std::vector<Tensor>> {
  static void store(std::vector<Tensor>&& value, UntypedResults& to) { to.list = std::move(value); }
  static std::vector<Tensor> load(const Schema&, const void* const*, UntypedResults& from) {
    return std::move(from.list);
  }
};

template <class... T>
struct ResultTraits<std::tuple<T...>> {
  static void store(std::tuple<T...>&& value, UntypedResults& to) {
    [&]<size_t... I>(std::index_sequence<I...>) {
      (ResultTraits<T>::store(std::get<I>(std::move(value)), to, I), ...);
    }(std::index_sequence_for<T...>{});
  }
  static std::tuple<T...> load(const Schema& schema, const void* const* arguments,
                               UntypedResults& from) {
    return [&]<size_t... I>(std::index_sequence<I...>) {
      return std::tuple<T...>(ResultTraits<T>::load(schema, arguments, from, I)...);
    }(std::index_sequence_for<T...>{});
  }
};

template <class R>
AT_COLD R call_returning(const Operator& op, const void* const* arguments) {
  UntypedResults results;
  op.call_untyped(arguments, results);
  return ResultTraits<R>::load(op.schema(), arguments, results);
}

}  // namespace detail

template <class Signature>
class TypedOperator;

/// An Operator with its typed table. A kernel takes a Backend and then the schema's arguments.
template <class R, class... Args>
class TypedOperator<R(Args...)> : public Operator {
 public:
  using Kernel = R (*)(Backend, Args...);

  /// Puts `kernel` in the slots of `keys`.
  constexpr TypedOperator(const Schema& schema, OperatorTraits traits, Kind kind,
                          const Operator* out_form, Kernel kernel,
                          std::initializer_list<DispatchKey> keys, Preparer preparer = nullptr)
      : Operator(schema, traits, kind, out_form, preparer, &invoke) {
    for (const DispatchKey key : keys) kernels_[static_cast<int>(key)] = kernel;
  }

  /// Out of line, so that all the functions and methods of one signature share it.
  [[gnu::noinline]] R call(Args... args) const {
    DispatchKeySet keys;
    (keys.add_if_keyed(args), ...);
    const DispatchKey key = select(keys);
    if (const Kernel found = kernel(key)) [[likely]] {
      return found(Backend(key), args...);
    }
    return call_slowly(args...);
  }

  /// The same by way of an untyped call, which takes little code.
  AT_COLD R call_slowly(Args... args) const {
    const void* const arguments[] = {&args..., nullptr};
    return detail::call_returning<R>(*this, arguments);
  }

  /// Null if the slot is empty.
  Kernel kernel(DispatchKey key) const {
    return __atomic_load_n(&kernels_[static_cast<int>(key)], __ATOMIC_ACQUIRE);
  }
  /// For `register_kernel`, which first checks for a clash.
  void unsafe_set_kernel(DispatchKey key, Kernel kernel) {
    __atomic_store_n(&kernels_[static_cast<int>(key)], kernel, __ATOMIC_RELEASE);
  }

 private:
  static bool invoke(const Operator& op, DispatchKey key, Backend backend,
                     const void* const* arguments, UntypedResults& results) {
    const Kernel found = static_cast<const TypedOperator&>(op).kernel(key);
    if (found == nullptr || arguments == nullptr) return found != nullptr;
    invoke(found, backend, arguments, results, std::index_sequence_for<Args...>{});
    return true;
  }

  template <size_t... I>
  AT_INLINE static void invoke(Kernel kernel, Backend backend,
                               [[maybe_unused]] const void* const* arguments,
                               UntypedResults& results, std::index_sequence<I...>) {
    if constexpr (std::is_void_v<R>) {
      kernel(backend, unpack<Args>(arguments[I])...);
    } else {
      detail::ResultTraits<R>::store(kernel(backend, unpack<Args>(arguments[I])...), results);
    }
  }

  template <class T>
  AT_INLINE static T unpack(const void* argument) {
    return *static_cast<std::remove_reference_t<T>*>(const_cast<void*>(argument));
  }

  Kernel kernels_[kNumDispatchKeys] = {};
};

}  // namespace at::inline mini

#pragma once

#include <memory>
#include <new>

#include <aten_mini/dispatch/operator.h>
#include <aten_mini/structured/output_policy.h>

namespace at::inline mini {

class TensorIteratorBase;

namespace detail {

class CallContext;

/// A call of a structured operator's `out=` form whose meta function has run, so that only the impl
/// is left. That can run any number of times, and the tensors' storages may move in between.
class AT_API PreparedCall {
 public:
  /// Which `shared_impl` the operator has.
  enum class Impl : uint8_t { Own, None, Copy, Fill, Sample };

  /// `arguments` are those of Note [Untyped calls], and are borrowed. The outputs must have their
  /// shapes. On Meta tensors the call cannot run, but tells what it would do.
  PreparedCall(const Operator& out_form, const void* const* arguments);
  PreparedCall(const PreparedCall&) = delete;
  PreparedCall& operator=(const PreparedCall&) = delete;
  ~PreparedCall();

  /// Runs the meta function again, for other arguments, and does not allocate. If it raises, the
  /// call cannot run.
  void renew(const void* const* arguments);

  /// Whether it may be run in a context on this device: the tensors are there, and no output needs
  /// a temporary.
  bool can_run_on(Device device) const { return run_ != nullptr && device == device_; }
  void run(const CallContext& context) const { run_(closure_, context); }

  Impl impl() const { return impl_; }
  /// For a copy, a fill or a pointwise operator: its inputs and constants.
  const TensorIteratorBase& iterator() const;
  bool has(MetaBase::Trait trait) const { return (traits_ & trait) != 0; }

  /// Undefined if the impl can write this output where it is. Else a Meta tensor like the one that
  /// it needs instead, from which the result has to be copied.
  const TensorBase& temporary(size_t output) const { return temporaries_[output]; }

  // For generated code.

  template <class T>
  const T& argument(size_t index) const {
    return *static_cast<const T*>(arguments_[index]);
  }

  /// Makes the meta object, which this call keeps.
  template <class Meta>
  Meta& make(Impl impl) {
    static_assert(alignof(Meta) <= __STDCPP_DEFAULT_NEW_ALIGNMENT__);
    auto* op = new (room_for(sizeof(Meta))) Meta;
    adopt(op, [](MetaBase* made) { static_cast<Meta*>(made)->~Meta(); }, impl);
    return *op;
  }

  /// Checks the outputs, after the meta function. The key whose impl can run, or else Meta.
  DispatchKey bind(OutputPolicy::Inputs inputs, DispatchKeySet served);

  template <class F>
  void defer(F impl) {
    static_assert(sizeof(F) <= sizeof closure_ && std::is_trivially_destructible_v<F>);
    new (closure_) F(impl);
    run_ = [](const void* closure, const CallContext& context) {
      (*std::launder(static_cast<const F*>(closure)))(context);
    };
  }

 private:
  class Outputs;
  using Destructor = void (*)(MetaBase*);

  void* room_for(size_t nbytes);
  void adopt(MetaBase* op, Destructor destructor, Impl impl);

  void (*run_)(const void* closure, const CallContext& context) = nullptr;
  /// The meta object, the arguments and what was precomputed.
  alignas(8) char closure_[256];
  const Operator& out_form_;
  std::unique_ptr<std::byte[]> room_;
  std::unique_ptr<MetaBase, Destructor> op_{nullptr, nullptr};
  const void* const* arguments_ = nullptr;
  Outputs* outputs_ = nullptr;  // only while the meta function runs
  TensorBase temporaries_[kMaxResults];
  unsigned traits_ = 0;
  Impl impl_ = Impl::Own;
  Device device_ = kMeta;
};

}  // namespace detail
}  // namespace at::inline mini

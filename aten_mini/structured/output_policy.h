#pragma once

#include <aten_mini/dispatch/backend.h>
#include <aten_mini/structured/meta_base.h>

// What tells the forms of a structured operator apart is only where the outputs come from. Every
// form runs the same steps: attach, the meta function, bind, the impl (not on Meta), finish.

namespace at::inline mini::detail {

/// A tensor argument, or a list of them, under its name in the schema.
struct NamedTensors {
  NamedTensors(const char* argument, const TensorBase& tensor)
      : name(argument), first(&tensor), count(1) {}
  NamedTensors(const char* argument, TensorBaseList tensors)
      : name(argument), first(tensors.begin()), count(tensors.size()) {}

  const TensorBase* begin() const { return first; }
  const TensorBase* end() const { return first + count; }

  const char* name;
  const TensorBase* first;
  size_t count;
};

class AT_API OutputPolicy {
 public:
  using Inputs = std::initializer_list<NamedTensors>;

  OutputPolicy(const OutputPolicy&) = delete;
  OutputPolicy& operator=(const OutputPolicy&) = delete;

  /// Makes `op` declare its outputs to this policy.
  void attach(MetaBase& op) {
    op_ = &op;
    op.policy_ = this;
    op.slots_ = slots_;
  }

  /// Checks the devices and every output, and only then allocates and resizes. `served` holds the
  /// keys that the operator runs on, or Composite for all.
  void bind(Inputs inputs, DispatchKeySet served);

  /// Where the impl runs.
  Device device() const { return device_; }
  DispatchKey key() const { return key_of(device_.type()); }

  /// What the impl writes to.
  const TensorBase& operator[](size_t index) const {
    const OutputSlot& slot = slots_[index];
    return slot.owned.defined() ? slot.owned : *slot.given;
  }

  /// Copies each temporary to the caller's tensor.
  void finish() const {
    if (has_temporaries_) copy_back();
  }

  size_t size() const { return count_; }
  TensorOptions requested_options() const;
  Device default_device() const { return backend_.default_device(); }

 protected:
  enum class Form : uint8_t { Functional, Inplace, Out };

  OutputPolicy(const char* name, Backend backend, Form form, OutputSlot* slots, size_t count)
      : name_(name), slots_(slots), count_(count), backend_(backend), form_(form) {}
  ~OutputPolicy() = default;

  unsigned traits() const { return op_->traits_; }

  /// A factory's options, which outlive the policy.
  const TensorOptions* options_ = nullptr;

 private:
  void check_devices(Inputs inputs) const;
  void check_complex(const char* name, ScalarType dtype) const;
  void check_given(OutputSlot& slot, Inputs inputs) const;
  void check_dtype(OutputSlot& slot) const;
  void check_resize(OutputSlot& slot, Inputs inputs) const;
  void check_overlap(OutputSlot& slot, const NamedTensors& input, bool is_first) const;
  void check_outputs_apart() const;
  void prepare_given();
  void copy_back() const;
  bool has(MetaBase::Trait trait) const { return (traits() & trait) != 0; }

  const char* name_;
  MetaBase* op_ = nullptr;
  OutputSlot* slots_;
  size_t count_;
  Backend backend_;
  Form form_;
  bool has_temporaries_ = false;
  Device device_ = kCPU;
};

/// The functional form: every output is new.
template <size_t N>
class FunctionalOutputs : public OutputPolicy {
 public:
  FunctionalOutputs(const char* name, Backend backend, const TensorOptions* options = nullptr)
      : OutputPolicy(name, backend, Form::Functional, slots_, N) {
    options_ = options;
  }

  TensorBase take(size_t index) { return std::move(slots_[index].owned); }

 private:
  OutputSlot slots_[N];
};

/// The in-place form: the output is `self`, whose shape and dtype stay.
class InplaceOutput : public OutputPolicy {
 public:
  InplaceOutput(const char* name, Backend backend, const TensorBase& self)
      : OutputPolicy(name, backend, Form::Inplace, &slot_, 1) {
    slot_.given = &self;
    slot_.name = "self";
  }

 private:
  OutputSlot slot_;
};

/// The `out=` form: the caller's tensors are resized if need be; silently if the backend reuses
/// outputs.
template <size_t N>
class GivenOutputs : public OutputPolicy {
 public:
  GivenOutputs(const char* name, Backend backend, const NamedTensors (&outputs)[N])
      : OutputPolicy(name, backend, Form::Out, slots_, N) {
    for (size_t i = 0; i < N; ++i) {
      slots_[i].given = outputs[i].first;
      slots_[i].name = outputs[i].name;
    }
  }

 private:
  OutputSlot slots_[N];
};

/// Copies elements, by the `copy_` operator of the tensors' device. Not for an impl on the CPU.
void copy_elements(const TensorBase& to, const TensorBase& from);

}  // namespace at::inline mini::detail

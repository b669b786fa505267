#include <aten_mini/core/activity.h>
#include <aten_mini/core/geometry.h>
#include <aten_mini/core/make_tensor.h>
#include <aten_mini/structured/output_policy.h>
#include <aten_mini/structured/overlap.h>
#include <aten_mini/structured/type_promotion.h>

namespace at::inline mini::detail {
namespace {

DimVector declared_strides(const OutputSlot& slot) {
  return slot.strides().empty() ? contiguous_strides(slot.sizes()) : DimVector(slot.strides());
}

TensorBase allocate(const OutputSlot& slot) {
  if (slot.model != nullptr) return allocate_like(*slot.model, slot.dtype, slot.device);
  if (slot.own_strides.empty()) return allocate_contiguous(slot.own_sizes, slot.dtype, slot.device);
  return allocate_strided(slot.own_sizes, slot.own_strides, slot.dtype, slot.device);
}

/// Whether the caller's tensor, which has the declared shape, is laid out as declared.
bool has_declared_layout(const OutputSlot& slot) {
  const TensorBase& given = *slot.given;
  if (slot.strides().empty()) return given.is_contiguous();
  for (size_t d = 0; d < given.sizes().size(); ++d) {
    if (given.sizes()[d] != 1 && given.strides()[d] != slot.strides()[d]) return given.numel() == 0;
  }
  return true;
}

}  // namespace

TensorOptions OutputPolicy::requested_options() const {
  if (form_ == Form::Functional) return options_ != nullptr ? *options_ : TensorOptions();
  const TensorBase& given = *slots_[0].given;
  return form_ == Form::Out && !backend_.casts_outputs() ? given.device() : given.options();
}

void OutputPolicy::bind(Inputs inputs, DispatchKeySet served) {
  for (size_t i = 0; i < count_; ++i) {
    check(slots_[i].dtype != ScalarType::Undefined, "output ", i, " was given no dtype");
  }
  if (op_->impl_device_.type() == DeviceType::Undefined) {
    device_ = slots_[0].device;
    check_devices(inputs);
  } else {
    device_ = op_->impl_device_;
  }
  for (const NamedTensors& input : inputs) {
    for (const TensorBase& tensor : input) {
      if (tensor.is_complex()) [[unlikely]]
        check_complex(input.name, tensor.dtype());
    }
  }
  if (isComplexType(slots_[0].dtype)) [[unlikely]]
    check_complex("the result", slots_[0].dtype);
  if (!served.has(key()) && !served.has(DispatchKey::Composite)) fail_no_kernel(key());

  if (form_ == Form::Functional) {
    check(options_ == nullptr || !options_->pinned_memory(), "pin_memory=True is not supported");
    for (size_t i = 0; i < count_; ++i) slots_[i].owned = allocate(slots_[i]);
  } else {
    bool has_work = false;
    for (size_t i = 0; i < count_; ++i) {
      check_given(slots_[i], inputs);
      has_work |= slots_[i].needs_resize || slots_[i].needs_temporary;
    }
    if (count_ > 1) check_outputs_apart();
    if (has_work) prepare_given();
  }
  // Allocation has given the index that a factory's options may have left open.
  if (device_.type() == (*this)[0].device().type()) device_ = (*this)[0].device();
  ActivityScope::note_kernel(name_, device_.type());
}

AT_INLINE void OutputPolicy::check_devices(Inputs inputs) const {
  for (const NamedTensors& input : inputs) {
    for (const TensorBase& tensor : input) {
      if (tensor.device() == device_) [[likely]] {
        continue;
      }
      const bool is_cpu_scalar = tensor.is_cpu() && tensor.dim() == 0;
      check(!tensor.defined() || (is_cpu_scalar && has(MetaBase::kTakesCpuScalars)), input.name,
            " must be on ", device_, " like the other tensors, got ", tensor.device());
    }
  }
}

AT_COLD void OutputPolicy::check_complex(const char* name, ScalarType dtype) const {
  check<NotImplementedError>(has(MetaBase::kTakesComplex), name, " must have a real dtype, got ",
                             dtype, "; this operator does not take complex tensors");
  check<NotImplementedError>(!device_.is_cuda() || has(MetaBase::kTakesComplexOnCuda), name,
                             " has dtype ", dtype,
                             ", but there is no kernel for CUDA that takes complex tensors");
}

AT_INLINE void OutputPolicy::check_given(OutputSlot& slot, Inputs inputs) const {
  const TensorBase& given = *slot.given;
  check(given.device() == slot.device, slot.name, " must be on ", slot.device, ", got ",
        given.device());
  check(!given.storage().is_read_only(), slot.name, " is read-only, and cannot be written");
  if (given.dtype() != slot.dtype) check_dtype(slot);
  if (!given.is_non_overlapping_and_dense() &&
      !(has(MetaBase::kUniform) && form_ == Form::Inplace)) {
    check(!is_expanded(given), slot.name, " has several indices for one element (shape ",
          given.sizes(), ", strides ", given.strides(), "); clone it before writing to it");
  }
  if (given.sizes() != slot.sizes()) {
    check_resize(slot, inputs);
    return;
  }
  if (slot.exact_strides && !has_declared_layout(slot)) slot.needs_temporary = true;
  for (const NamedTensors& input : inputs) {
    if (input.count != 1 || (input.first->defined() && may_share_memory(given, *input.first))) {
      check_overlap(slot, input, &input == inputs.begin());
    }
  }
}

void OutputPolicy::check_dtype(OutputSlot& slot) const {
  const ScalarType given = slot.given->dtype();
  const bool may_cast = form_ == Form::Inplace || backend_.casts_outputs();
  check(slot.cast != OutputCast::None && may_cast, slot.name, " must have dtype ", slot.dtype,
        ", got ", given);
  check(can_cast(slot.dtype, given), "the result has dtype ", slot.dtype,
        ", which cannot be cast to ", given, ", the dtype of ", slot.name);
  if (!has(MetaBase::kConvertsOutput) || isComplexType(given)) slot.needs_temporary = true;
}

void OutputPolicy::check_resize(OutputSlot& slot, Inputs inputs) const {
  const TensorBase& given = *slot.given;
  const auto refuse_if = [&](bool is_refused, const char* reason) {
    check(!is_refused, slot.name, " has shape ", given.sizes(), " but the result has shape ",
          slot.sizes(), ", and ", reason);
  };
  refuse_if(form_ == Form::Inplace, "an in-place operator cannot change it");
  for (const NamedTensors& input : inputs) {
    for (const TensorBase& tensor : input) {
      refuse_if(tensor.is_same(given), "it cannot be resized, as it is also an input");
    }
  }
  refuse_if(given.storage().use_count() > 1,
            "it cannot be resized, as another tensor or array shares its storage");
  check_can_resize(given, slot.sizes(), declared_strides(slot));
  slot.needs_resize = true;
  // Foreign memory may hold an input too, under another storage.
  if (given.storage().is_borrowed()) slot.needs_temporary = true;
}

void OutputPolicy::check_overlap(OutputSlot& slot, const NamedTensors& input, bool is_first) const {
  for (const TensorBase& tensor : input) {
    const Overlap overlap = overlap_between(*slot.given, tensor);
    if (overlap == Overlap::None) continue;
    if (overlap == Overlap::Exact) {
      if (has(MetaBase::kElementwise) || (is_first && has(MetaBase::kUpdatesFirstInput))) continue;
    } else if (has(MetaBase::kUniform)) {
      // An element that is the value for all is overwritten with itself.
      if (tensor.dtype() == slot.given->dtype()) continue;
    } else if (tensor.dim() > 0 || !has(MetaBase::kUpdatesFirstInput)) {
      // An update may take its one value from the tensor that it updates, as in PyTorch.
      check(overlap != Overlap::Partial, slot.name, " and ", input.name,
            " share some of their memory but not element for element; clone ", input.name,
            " first");
    }
    slot.needs_temporary = true;
  }
}

/// The outputs of a list are written one after the other, and may be many; those of a tuple are
/// written together.
void OutputPolicy::check_outputs_apart() const {
  for (size_t i = 1; i < count_ && slots_[i].name != slots_[0].name; ++i) {
    for (size_t j = 0; j < i; ++j) {
      const Overlap overlap = overlap_between(*slots_[i].given, *slots_[j].given);
      check(overlap == Overlap::None || overlap == Overlap::Possible, slots_[j].name, " and ",
            slots_[i].name, " must not share memory");
      if (overlap == Overlap::Possible) slots_[i].needs_temporary = true;
    }
  }
}

/// What may still fail comes first: a warning that is made an error, and allocation.
void OutputPolicy::prepare_given() {
  for (size_t i = 0; i < count_; ++i) {
    const OutputSlot& slot = slots_[i];
    if (slot.needs_resize && slot.given->numel() != 0 && !backend_.reuses_outputs()) {
      warn(name_, ": ", slot.name, " had shape ", slot.given->sizes(), " and was resized to ",
           slot.sizes(), "; pass a tensor of the right shape, or one without elements");
    }
  }
  for (size_t i = 0; i < count_; ++i) {
    OutputSlot& slot = slots_[i];
    if (slot.needs_temporary && !slot.device.is_meta()) {
      slot.owned = allocate(slot);
      has_temporaries_ = true;
    }
  }
  for (size_t i = 0; i < count_; ++i) {
    const OutputSlot& slot = slots_[i];
    if (slot.needs_resize) resize(*slot.given, slot.sizes(), declared_strides(slot));
    if (slot.owned.defined() && has(MetaBase::kReadsOutput)) copy_elements(slot.owned, *slot.given);
  }
}

void OutputPolicy::copy_back() const {
  for (size_t i = 0; i < count_; ++i) {
    if (slots_[i].owned.defined()) copy_elements(*slots_[i].given, slots_[i].owned);
  }
}

}  // namespace at::inline mini::detail

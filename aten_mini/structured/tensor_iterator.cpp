#include <aten_mini/core/geometry.h>
#include <aten_mini/structured/result_strides.h>
#include <aten_mini/structured/tensor_iterator.h>
#include <aten_mini/structured/type_promotion.h>

namespace at::inline mini {
namespace {

using detail::TensorImpl;
using Inputs = ArrayRef<const TensorBase*>;

ScalarType find_common_dtype(Inputs inputs, Promotion promotion) {
  const ScalarType promoted = result_type(inputs);
  if (promotion == Promotion::None) {
    for (const TensorBase* input : inputs) {
      check(input->dtype() == promoted || input->is_wrapped_number(),
            "the tensors must share one dtype, got ", input->dtype(), " and ", promoted);
    }
  }
  return promotion == Promotion::Float && isIntegralType(promoted, true) ? kDefaultFloat : promoted;
}

/// Inputs with exactly the strides of new tensors never vote for another order of dimensions.
bool gives_contiguous_result(Inputs inputs) {
  for (const TensorBase* input : inputs) {
    if ((input->unsafeGetTensorImpl()->flags & TensorImpl::kCanonical) == 0) return false;
  }
  return true;
}

/// That of the first input that is not a 0-dim CPU tensor.
Device find_device(Inputs inputs) {
  for (const TensorBase* input : inputs) {
    if (!input->is_cpu() || input->dim() > 0) return input->device();
  }
  return kCPU;
}

}  // namespace

AT_INLINE void TensorIteratorBase::set_inputs(std::initializer_list<const TensorBase*> inputs) {
  check(inputs.size() < kMaxOperands, "an iterator takes at most ", kMaxOperands - 1, " inputs");
  int count = 1;
  for (const TensorBase* input : inputs) operands_[count++] = input;
  operand_count_ = static_cast<uint8_t>(count);
}

/// Takes the call if the inputs are contiguous and alike, but for numbers that promote nothing.
AT_INLINE bool TensorIteratorBase::try_build_trivial(PointwiseRules rules) {
  const TensorBase* model = nullptr;
  int number_kind = 0;
  for (int i = 1; i < operand_count_; ++i) {
    const TensorBase& input = *operands_[i];
    if (input.is_wrapped_number()) {
      if (input.is_complex()) return false;
      number_kind |= detail::kind_of(input.dtype());
      continue;
    }
    if ((input.unsafeGetTensorImpl()->flags & TensorImpl::kCanonical) == 0) return false;
    if (model == nullptr) {
      model = &input;
    } else if (input.dtype() != model->dtype() || input.device() != model->device() ||
               input.sizes() != model->sizes()) {
      return false;
    }
  }
  if (model == nullptr || !contains(rules.dtypes, model->dtype())) return false;
  if (rules.common_dtype != ScalarType::Undefined && rules.common_dtype != model->dtype())
    return false;
  if (!model->is_floating_point() && (rules.promotion == Promotion::Float || model->is_complex() ||
                                      number_kind > detail::kind_of(model->dtype()))) {
    return false;
  }
  common_dtype_ = model->dtype();
  result_dtype_ = rules.is_predicate ? kBool : common_dtype_;
  set_output_like(0, *model, result_dtype_);
  return true;
}

void TensorIteratorBase::build_general(PointwiseRules rules) {
  const Inputs inputs(operands_ + 1, operand_count_ - 1);
  check(!inputs.empty(), "a pointwise operator needs an input");
  DimVector shape(inputs[0]->sizes());
  for (const TensorBase* input : inputs.slice(1)) {
    if (!is_expandable_to(input->sizes(), shape)) shape = broadcast_shapes(shape, input->sizes());
  }
  common_dtype_ = rules.common_dtype != ScalarType::Undefined
                      ? rules.common_dtype
                      : find_common_dtype(inputs, rules.promotion);
  check_dtype(common_dtype_, rules.dtypes);
  result_dtype_ = rules.is_predicate     ? kBool
                  : rules.is_result_real ? toRealValueType(common_dtype_)
                                         : common_dtype_;
  const TensorOptions options = TensorOptions(find_device(inputs)).dtype(result_dtype_);
  if (rules.is_result_contiguous || gives_contiguous_result(inputs)) {
    return set_output_raw_strided(0, shape, {}, options);
  }
  set_output_raw_strided(0, shape, pointwise_strides(shape, inputs), options);
}

void TensorIteratorBase::build_pointwise(std::initializer_list<const TensorBase*> inputs,
                                         PointwiseRules rules) {
  set_inputs(inputs);
  is_trivial_ = try_build_trivial(rules);
  if (!is_trivial_) build_general(rules);
  allow_output_cast(0, rules.output_cast);
  declare(kElementwise | kConvertsOutput | kTakesCpuScalars);
}

void TensorIteratorBase::build_elementwise(std::initializer_list<const TensorBase*> inputs) {
  set_inputs(inputs);
  common_dtype_ = result_dtype_ = declared_dtype(0);
  declare(kElementwise);
}

void TensorIteratorBase::build_reduction(const TensorBase& input, OptionalIntArrayRef dims,
                                         bool keepdim, ScalarType dtype) {
  const uint64_t mask = dims && !dims->empty() ? dim_mask(*dims, input.dim()) : ~uint64_t{0};
  build_masked_reduction(input, mask, keepdim, dtype);
}

void TensorIteratorBase::build_masked_reduction(const TensorBase& input, uint64_t dims,
                                                bool keepdim, ScalarType dtype) {
  set_inputs({&input});
  is_reduction_ = true;
  common_dtype_ = result_dtype_ = dtype;
  reduced_dims_ = dims;
  set_output_raw_strided(0, reduced_shape(input.sizes(), dims, keepdim), {},
                         input.options().dtype(dtype));
}

void TensorIteratorBase::bind_reduction_like(const TensorIteratorBase& whole,
                                             const TensorBase& output, const TensorBase& input) {
  set_inputs({&input});
  is_reduction_ = true;
  common_dtype_ = result_dtype_ = toRealValueType(whole.common_dtype_);
  reduced_dims_ = whole.reduced_dims_;
  bind_outputs(output);
}

void TensorIteratorBase::add_constant(const Scalar& value, const char* argument) {
  check(constant_count_ < kMaxConstants, "a formula takes at most ", kMaxConstants, " numbers");
  const bool is_floating = isFloatingType(common_dtype_);
  if (!is_floating || !value.isIntegral(true)) {
    value.check_fits(is_floating ? compute_dtype(common_dtype_) : common_dtype_, argument);
  }
  constants_.values[constant_count_++] = value;
}

void TensorIteratorBase::bind_outputs(const TensorBase& output) {
  operands_[0] = &output;
  is_trivial_ = is_trivial_ && output.is_contiguous() && output.dtype() == result_dtype_;
  if (is_trivial_) {
    nest_.depth = 1;
    nest_.reduced_depth = 0;
    nest_.operand_count = operand_count_;
    nest_.numel = nest_.loops[0].size = output.numel();
    nest_.loops[0].strides[0] = output.element_size();
    const auto step = static_cast<int64_t>(elementSize(common_dtype_));
    for (int i = 1; i < operand_count_; ++i) {
      nest_.loops[0].strides[i] = operands_[i]->is_wrapped_number() ? 0 : step;
    }
  } else if (is_reduction_) {
    nest_.build_reduction(output, *operands_[1], reduced_dims_);
  } else {
    nest_.build_pointwise({operands_, operand_count_});
  }
}

}  // namespace at::inline mini

#include <aten_mini/core/geometry.h>
#include <aten_mini/native/_log_softmax.h>
#include <aten_mini/native/_native_batch_norm_legit.h>
#include <aten_mini/native/_native_batch_norm_legit_no_training.h>
#include <aten_mini/native/_softmax.h>
#include <aten_mini/native/native_group_norm.h>
#include <aten_mini/native/native_layer_norm.h>
#include <aten_mini/native/rms_norm.h>

namespace at::inline mini::native {
namespace {

struct Parameter {
  const char* name;
  const TensorBase& tensor;
};

void declare_softmax(MetaBase& op, const TensorBase& self, int64_t dim, bool half_to_float) {
  wrap_dim(dim, self.dim());
  check(!half_to_float, "half_to_float is not supported; convert self first");
  if (self.numel() > 0) check_dtype(self.dtype(), Dtypes::Floating);
  op.set_output_raw_strided(0, self.sizes(), {}, self.options());
  op.declare(MetaBase::kUpdatesFirstInput);
}

/// Checks the parameters that are given, and returns their dtype: the input's, or float32 beside a
/// 16-bit input.
TensorOptions check_parameters(const TensorBase& input, IntArrayRef shape,
                               std::initializer_list<Parameter> parameters) {
  check_dtype(input.dtype(), Dtypes::Floating);
  std::optional<ScalarType> dtype;
  for (const auto& [name, tensor] : parameters) {
    if (!tensor.defined()) continue;
    check(tensor.sizes() == shape, name, " must have shape ", shape, ", got ", tensor.sizes());
    const bool is_wider = !dtype && tensor.dtype() == compute_dtype(input.dtype());
    check(is_wider || tensor.dtype() == dtype.value_or(input.dtype()), name, " must have dtype ",
          dtype.value_or(input.dtype()), ", got ", tensor.dtype());
    dtype = tensor.dtype();
  }
  return input.options().dtype(dtype.value_or(input.dtype()));
}

void check_normalized_shape(const TensorBase& input, IntArrayRef normalized_shape) {
  const size_t rank = input.sizes().size();
  check(!normalized_shape.empty() && normalized_shape.size() <= rank &&
            input.sizes().slice(rank - normalized_shape.size()) == normalized_shape,
        "normalized_shape must be the last sizes of input, ", input.sizes(), ", got ",
        normalized_shape);
}

void declare_in_own_format(MetaBase& op, const TensorBase& input) {
  op.set_output_raw_strided(
      0, input.sizes(), strides_for(input.sizes(), input.suggest_memory_format()), input.options());
}

int64_t channels_of(const TensorBase& input) {
  check(input.dim() >= 2, "input must have at least 2 dimensions (batch, channel), got shape ",
        input.sizes());
  return input.size(1);
}

void declare_statistics(MetaBase& op, IntArrayRef shape, TensorOptions options) {
  op.set_output_contiguous(1, shape, options);
  op.set_output_contiguous(2, shape, options);
}

}  // namespace

void _softmax_meta::meta(const TensorBase& self, int64_t dim, bool half_to_float) {
  declare_softmax(*this, self, dim, half_to_float);
}

void _log_softmax_meta::meta(const TensorBase& self, int64_t dim, bool half_to_float) {
  declare_softmax(*this, self, dim, half_to_float);
}

void native_layer_norm_meta::meta(const TensorBase& input, IntArrayRef normalized_shape,
                                  const TensorBase& weight, const TensorBase& bias,
                                  double /*eps*/) {
  check_normalized_shape(input, normalized_shape);
  const TensorOptions options =
      check_parameters(input, normalized_shape, {{"weight", weight}, {"bias", bias}});
  DimVector shape(input.sizes().slice(0, input.sizes().size() - normalized_shape.size()));
  shape.resize(input.sizes().size(), 1);
  set_output_raw_strided(0, input.sizes(), {}, input.options());
  declare_statistics(*this, shape, options);
}

void rms_norm_meta::meta(const TensorBase& input, IntArrayRef normalized_shape,
                         const TensorBase& weight, std::optional<double> /*eps*/) {
  check_normalized_shape(input, normalized_shape);
  check_dtype(input.dtype(), Dtypes::Floating);
  check(!weight.defined() || weight.sizes() == normalized_shape, "weight must have shape ",
        normalized_shape, ", got ", weight.sizes());
  declare_in_own_format(*this, input);
}

void _native_batch_norm_legit_no_training_meta::meta(const TensorBase& input,
                                                     const TensorBase& weight,
                                                     const TensorBase& bias,
                                                     const TensorBase& running_mean,
                                                     const TensorBase& running_var,
                                                     double /*momentum*/, double /*eps*/) {
  const TensorOptions options = check_parameters(input, channels_of(input),
                                                 {{"weight", weight},
                                                  {"bias", bias},
                                                  {"running_mean", running_mean},
                                                  {"running_var", running_var}});
  declare_in_own_format(*this, input);
  declare_statistics(*this, {0}, options);
}

void _native_batch_norm_legit_no_stats_meta::meta(const TensorBase& input, const TensorBase& weight,
                                                  const TensorBase& bias, bool training,
                                                  double /*momentum*/, double /*eps*/) {
  check(training, "without running statistics, training must be True");
  const TensorOptions options =
      check_parameters(input, channels_of(input), {{"weight", weight}, {"bias", bias}});
  declare_in_own_format(*this, input);
  declare_statistics(*this, channels_of(input), options);
}

void native_group_norm_meta::meta(const TensorBase& input, const TensorBase& weight,
                                  const TensorBase& bias, int64_t N, int64_t C, int64_t HxW,
                                  int64_t group, double /*eps*/) {
  check(
      C == channels_of(input) && N == input.size(0) && HxW == checked_numel(input.sizes().slice(2)),
      "N, C and HxW must describe the shape ", input.sizes(), ", got ", N, ", ", C, " and ", HxW);
  check(group > 0 && C % group == 0, "the number of groups must divide the ", C, " channels, got ",
        group);
  const TensorOptions options = check_parameters(input, C, {{"weight", weight}, {"bias", bias}});
  if (input.sizes().size() == kMaxDims) detail::fail_too_many_dims(kMaxDims + 1);
  declare_in_own_format(*this, input);
  declare_statistics(*this, {N, group}, options);
}

}  // namespace at::inline mini::native

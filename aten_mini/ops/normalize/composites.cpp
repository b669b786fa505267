#include <limits>

#include <aten_mini/ViaFunctions.h>
#include <aten_mini/core/geometry.h>
#include <aten_mini/native/normalize_functions.h>

namespace at::inline mini::native {
namespace {

using MaybeTensor = const std::optional<Tensor>&;

bool is_given(MaybeTensor tensor) { return tensor && tensor->defined(); }

Tensor in_dtype(Backend backend, const Tensor& self, std::optional<ScalarType> dtype) {
  return dtype ? via::to(backend, self, *dtype) : self;
}

void refuse_training(bool updates_statistics) {
  check<NotImplementedError>(
      !updates_statistics, "training mode, which updates the running statistics, is not supported");
}

}  // namespace

Tensor softmax(Backend backend, const Tensor& self, int64_t dim, std::optional<ScalarType> dtype) {
  return via::_softmax(backend, in_dtype(backend, self, dtype), dim, false);
}

Tensor& softmax_out(Backend backend, const Tensor& self, int64_t dim,
                    std::optional<ScalarType> dtype, Tensor& out) {
  return via::_softmax_out(backend, out, in_dtype(backend, self, dtype), dim, false);
}

Tensor log_softmax(Backend backend, const Tensor& self, int64_t dim,
                   std::optional<ScalarType> dtype) {
  return via::_log_softmax(backend, in_dtype(backend, self, dtype), dim, false);
}

Tensor& log_softmax_out(Backend backend, const Tensor& self, int64_t dim,
                        std::optional<ScalarType> dtype, Tensor& out) {
  return via::_log_softmax_out(backend, out, in_dtype(backend, self, dtype), dim, false);
}

/// A line of nothing but -inf gives zeros.
Tensor _safe_softmax(Backend backend, const Tensor& self, int64_t dim,
                     std::optional<ScalarType> dtype) {
  Tensor plain = via::softmax(backend, self, dim, dtype);
  if (self.numel() == 0) return plain;
  const Tensor largest = via::amax(backend, self, dim, /*keepdim=*/true);
  return via::masked_fill(backend, plain,
                          via::eq(backend, largest, -std::numeric_limits<double>::infinity()), 0);
}

Tensor layer_norm(Backend backend, const Tensor& input, IntArrayRef normalized_shape,
                  MaybeTensor weight, MaybeTensor bias, double eps, bool /*cudnn_enable*/) {
  return std::get<0>(via::native_layer_norm(backend, input, normalized_shape, weight, bias, eps));
}

Tensor batch_norm(Backend backend, const Tensor& input, MaybeTensor weight, MaybeTensor bias,
                  MaybeTensor running_mean, MaybeTensor running_var, bool training, double momentum,
                  double eps, bool /*cudnn_enabled*/) {
  return std::get<0>(native_batch_norm(backend, input, weight, bias, running_mean, running_var,
                                       training, momentum, eps));
}

std::tuple<Tensor, Tensor, Tensor> native_batch_norm(Backend backend, const Tensor& input,
                                                     MaybeTensor weight, MaybeTensor bias,
                                                     MaybeTensor running_mean,
                                                     MaybeTensor running_var, bool training,
                                                     double momentum, double eps) {
  if (training) {
    refuse_training(is_given(running_mean) || is_given(running_var));
    return via::_native_batch_norm_legit(backend, input, weight, bias, true, momentum, eps);
  }
  check(is_given(running_mean) && is_given(running_var),
        "running_mean and running_var must be given outside training");
  return via::_native_batch_norm_legit_no_training(backend, input, weight, bias, *running_mean,
                                                   *running_var, momentum, eps);
}

std::tuple<Tensor, Tensor, Tensor, Tensor, Tensor> _native_batch_norm_legit_functional(
    Backend backend, const Tensor& input, MaybeTensor weight, MaybeTensor bias,
    const Tensor& running_mean, const Tensor& running_var, bool training, double momentum,
    double eps) {
  const auto [output, mean, invstd] = native_batch_norm(backend, input, weight, bias, running_mean,
                                                        running_var, training, momentum, eps);
  return {output, mean, invstd, via::clone(backend, running_mean),
          via::clone(backend, running_var)};
}

std::tuple<Tensor, Tensor, Tensor> _native_batch_norm_legit(Backend backend, const Tensor& input,
                                                            MaybeTensor weight, MaybeTensor bias,
                                                            Tensor& running_mean,
                                                            Tensor& running_var, bool training,
                                                            double momentum, double eps) {
  refuse_training(training);
  return via::_native_batch_norm_legit_no_training(backend, input, weight, bias, running_mean,
                                                   running_var, momentum, eps);
}

std::tuple<Tensor&, Tensor&, Tensor&> _native_batch_norm_legit_out(
    Backend backend, const Tensor& input, MaybeTensor weight, MaybeTensor bias,
    Tensor& running_mean, Tensor& running_var, bool training, double momentum, double eps,
    Tensor& out, Tensor& save_mean, Tensor& save_invstd) {
  refuse_training(training);
  return via::_native_batch_norm_legit_no_training_out(backend, out, save_mean, save_invstd, input,
                                                       weight, bias, running_mean, running_var,
                                                       momentum, eps);
}

Tensor group_norm(Backend backend, const Tensor& input, int64_t num_groups, MaybeTensor weight,
                  MaybeTensor bias, double eps, bool /*cudnn_enabled*/) {
  const int64_t channels = input.size(1);
  return std::get<0>(via::native_group_norm(backend, input, weight, bias, input.size(0), channels,
                                            checked_numel(input.sizes().slice(2)), num_groups,
                                            eps));
}

Tensor instance_norm(Backend backend, const Tensor& input, MaybeTensor weight, MaybeTensor bias,
                     MaybeTensor running_mean, MaybeTensor running_var, bool use_input_stats,
                     double momentum, double eps, bool cudnn_enabled) {
  const Tensor dense = via::contiguous(backend, input);
  if (!use_input_stats) {
    return batch_norm(backend, dense, weight, bias, running_mean, running_var, false, momentum, eps,
                      cudnn_enabled);
  }
  refuse_training(is_given(running_mean) || is_given(running_var));
  return group_norm(backend, dense, input.size(1) > 0 ? input.size(1) : 1, weight, bias, eps,
                    cudnn_enabled);
}

}  // namespace at::inline mini::native

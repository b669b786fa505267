#include <aten_mini/ViaFunctions.h>
#include <aten_mini/native/activation_functions.h>

namespace at::inline mini::native {
namespace {

void check_dropout(double p, bool train) {
  check(p >= 0 && p <= 1, "p must be from 0 to 1, got ", p);
  check<NotImplementedError>(!train || p == 0,
                             "training mode is not supported; pass train=False or call eval()");
}

/// The slope of a randomised leaky ReLU outside training.
double mean_slope(const Scalar& lower, const Scalar& upper, bool training) {
  check(lower.toDouble() <= upper.toDouble(), "lower cannot be above upper, got ", lower, " and ",
        upper);
  check<NotImplementedError>(!training,
                             "training mode is not supported; pass training=False or call eval()");
  return (lower.toDouble() + upper.toDouble()) / 2;
}

}  // namespace

Tensor dropout(Backend /*backend*/, const Tensor& input, double p, bool train) {
  check_dropout(p, train);
  return input;
}

Tensor& dropout_(Backend /*backend*/, Tensor& self, double p, bool train) {
  check_dropout(p, train);
  return self;
}

std::tuple<Tensor, Tensor> native_dropout(Backend backend, const Tensor& input, double p,
                                          std::optional<bool> train) {
  check_dropout(p, train.value_or(true));
  return {via::clone(backend, input), via::ones_like(backend, input, kBool)};
}

Tensor rrelu(Backend backend, const Tensor& self, const Scalar& lower, const Scalar& upper,
             bool training, const std::optional<Generator>& /*generator*/) {
  return via::leaky_relu(backend, self, mean_slope(lower, upper, training));
}

Tensor& rrelu_(Backend backend, Tensor& self, const Scalar& lower, const Scalar& upper,
               bool training, const std::optional<Generator>& /*generator*/) {
  return via::leaky_relu_(backend, self, mean_slope(lower, upper, training));
}

std::tuple<Tensor, Tensor> rrelu_with_noise_functional(Backend backend, const Tensor& self,
                                                       const Tensor& noise, const Scalar& lower,
                                                       const Scalar& upper, bool training,
                                                       const std::optional<Generator>& generator) {
  return {rrelu(backend, self, lower, upper, training, generator), via::clone(backend, noise)};
}

}  // namespace at::inline mini::native

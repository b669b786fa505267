#include <aten_mini/ViaFunctions.h>
#include <aten_mini/native/activation_functions.h>

namespace at::inline mini::native {
namespace {

void check_dropout(double p, bool train) {
  check(p >= 0 && p <= 1, "p must be from 0 to 1, got ", p);
  check<NotImplementedError>(!train || p == 0,
                             "training mode is not supported; pass train=False or call eval()");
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

}  // namespace at::inline mini::native

#include <aten_mini/cpu/product/epilogue_loops.h>
#include <aten_mini/cpu/vec/elementary.h>
#include <aten_mini/ops/activation_formulas.h>

namespace at::inline mini::cpu::inline AT_CPU_NAMESPACE {

void activate_in_place(const EpilogueOf<float>& epilogue, float* out, int64_t rows, int64_t width) {
  using V = Vec<float>;
  const auto apply = [out, rows, width, stride = epilogue.out_stride](auto function) {
    for (int64_t j = 0; j < width; j += V::kLanes) {
      const auto lanes = Prefix<float>::up_to(width - j);
      for (int64_t i = 0; i < rows; ++i) {
        float* address = out + i * stride + j;
        lanes.store(address, function(lanes.load(address)));
      }
    }
  };
  const V slope(epilogue.low);
  switch (epilogue.activation) {
    case Activation::Hardsigmoid: return apply(formula::Hardsigmoid());
    case Activation::Gelu: return apply(formula::Gelu());
    case Activation::GeluTanh: return apply(formula::GeluTanh());
    case Activation::Silu: return apply(formula::Silu());
    case Activation::Sigmoid: return apply(formula::Sigmoid());
    case Activation::Tanh: return apply([](V x) { return tanh(x); });
    case Activation::LeakyRelu: return apply([&](V x) { return formula::LeakyRelu()(x, slope); });
    case Activation::None:
    case Activation::Clamp:
    case Activation::Hardswish: return;
  }
}

}  // namespace at::inline mini::cpu::inline AT_CPU_NAMESPACE

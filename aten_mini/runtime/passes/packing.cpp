#include <aten_mini/ops/packed.h>
#include <aten_mini/runtime/passes/layer.h>
#include <aten_mini/runtime/passes/passes.h>
#include <aten_mini/runtime/plan/constants.h>

namespace at::inline mini::runtime::detail {
namespace {

/// Faster algorithms may make the packed weights larger, by this much of all the model's weights.
constexpr double kMaxGrowth = 0.9;

/// A sequence as an image of height 1.
Tensor as_image(const Tensor& tensor) {
  if (tensor.dim() == 4) return tensor;
  return viewed_as(
      tensor, {tensor.size(0), tensor.size(1), 1, tensor.size(2)},
      {tensor.stride(0), tensor.stride(1), tensor.size(2) * tensor.stride(2), tensor.stride(2)});
}

/// The height's and the width's entry of a convolution's list. A sequence gets `neutral` first.
std::vector<int64_t> as_pair(const Step& step, std::string_view name, int64_t neutral) {
  const IntArrayRef list = step[name].toIntList();
  return {step.output().dim() == 4 ? list.front() : neutral, list.back()};
}

class Packer {
 public:
  explicit Packer(Trace& trace) : trace_(trace) {
    for (const Buffer& buffer : trace.buffers) {
      if (buffer.role != Buffer::Role::Weight) continue;
      spare_bytes_ += kMaxGrowth * static_cast<double>(buffer.storage.nbytes());
    }
  }

  Step pack(const Step& step, const Layer& layer) {
    Step packed = layer.is_convolution ? pack_convolution(step, layer) : pack_linear(step, layer);
    if (layer.bias.defined()) packed["bias"] = dense(layer.bias, step.node);
    if (layer.residual.defined()) packed["residual"] = layer.residual;
    packed["activation"] = static_cast<int64_t>(Activation::None);
    packed["low"] = packed["high"] = 0.0;
    return packed;
  }

 private:
  Tensor dense(const Tensor& vector, size_t node) {
    if (vector.is_contiguous()) return vector;
    return trace_.call("aten::clone",
                       {{"self", vector}, {"memory_format", MemoryFormat::Contiguous}}, node);
  }

  Step pack_linear(const Step& step, const Layer& layer) {
    return Trace::make_step(
        "aten::_packed_linear.out",
        {{"input", layer.input},
         {"packed", trace_.call("aten::_pack_linear", {{"weight", layer.weight}}, step.node)},
         {"features", layer.weight.size(0)},
         {"out", step.output()}},
        step.node);
  }

  Step pack_convolution(const Step& step, const Layer& layer) {
    const Tensor input = as_image(layer.input);
    const Tensor weight = as_image(layer.weight);
    const std::vector<int64_t> stride = as_pair(step, "stride", 1);
    const std::vector<int64_t> padding = as_pair(step, "padding", 0);
    const std::vector<int64_t> dilation = as_pair(step, "dilation", 1);
    const int64_t groups = step["groups"].toInt();
    int64_t algorithm = choose_convolution_algorithm(input.sizes(), weight.sizes(), stride, padding,
                                                     dilation, groups);
    // An attempt that is too large stays behind as a dead step.
    Tensor packed;
    double growth = 0;
    for (;; --algorithm) {
      packed = trace_.call("aten::_pack_convolution",
                           {{"weight", weight},
                            {"stride", stride},
                            {"dilation", dilation},
                            {"groups", groups},
                            {"algorithm", algorithm}},
                           step.node);
      growth = static_cast<double>(packed.nbytes()) - static_cast<double>(weight.nbytes());
      if (algorithm == 0 || growth <= spare_bytes_) break;
    }
    spare_bytes_ -= growth;
    return Trace::make_step("aten::_packed_convolution.out",
                            {{"input", input},
                             {"packed", packed},
                             {"channels", weight.size(0)},
                             {"kernel", weight.sizes().slice(2)},
                             {"stride", stride},
                             {"padding", padding},
                             {"dilation", dilation},
                             {"groups", groups},
                             {"algorithm", algorithm},
                             {"out", as_image(step.output())}},
                            step.node);
  }

  Trace& trace_;
  double spare_bytes_ = 0;
};

}  // namespace

void pack_weights(Trace& trace) {
  find_constants(trace);
  Packer packer(trace);
  const bool packs_products = has_operators({"aten::_pack_linear", "aten::_packed_linear"});
  const bool packs_convolutions =
      has_operators({"aten::_pack_convolution", "aten::_packed_convolution"});
  for (Step& step : trace.take_steps()) {
    const std::optional<Layer> layer = Layer::of(trace, step);
    if (layer && (layer->is_convolution ? packs_convolutions : packs_products)) {
      trace.add(packer.pack(step, *layer));
    } else {
      trace.steps.push_back(std::move(step));
    }
  }
}

}  // namespace at::inline mini::runtime::detail

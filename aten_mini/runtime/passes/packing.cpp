#include <algorithm>

#include <aten_mini/ops/packed/packed.h>
#include <aten_mini/runtime/passes/layer.h>
#include <aten_mini/runtime/passes/passes.h>
#include <aten_mini/runtime/passes/views.h>
#include <aten_mini/runtime/plan/constants.h>

namespace at::inline mini::runtime::detail {
namespace {

/// Winograd's forms of the weights may take this much of the memory of all weights.
constexpr double kWinogradShare = 0.85;

/// Of the arguments of `choose_tile_side`, one after another.
int64_t tile_side_for(IntArrayRef all) {
  return choose_tile_side(all.slice(0, 4), all.slice(4, 4), all.slice(8, 2), all.slice(10, 2),
                          all.slice(12, 2), all[14], all[15]);
}

/// The height's and the width's entry of a convolution's list. A sequence gets `neutral` first.
std::vector<int64_t> as_pair(const Step& step, std::string_view name, int64_t neutral) {
  const IntArrayRef list = step[name].toIntList();
  return {step.output().dim() == 4 ? list.front() : neutral, list.back()};
}

class Packer {
 public:
  explicit Packer(Trace& trace)
      : trace_(trace),
        spare_bytes_((4 << 20) + weight_bytes(trace) / 16),
        winograd_bytes_(kWinogradShare * weight_bytes(trace)),
        weights_(trace.buffers.size()) {
    for (const Step& step : trace.steps) {
      layers_.push_back(Layer::of(trace, step));
      std::optional<Layer>& layer = layers_.back();
      if (layer && !can_pack_[static_cast<size_t>(layer->kind)]) layer.reset();
      if (layer && find_form(layer->weight, groups_of(step, *layer)) == nullptr) {
        weights_[trace.known_id(layer->weight)].forms.push_back(
            {layer->weight, groups_of(step, *layer)});
      }
    }
    for (BufferId id = 0; id < weights_.size(); ++id) {
      weights_[id].free_bytes = static_cast<double>(trace.buffers[id].storage.nbytes());
      for (const Form& form : weights_[id].forms)
        weights_[id].total_bytes += static_cast<double>(form.view.nbytes());
    }
    for (size_t i = 0; i < layers_.size(); ++i) note_plain_reads(trace.steps[i], layers_[i]);
    reserve_winograd_forms();
  }

  void run() {
    size_t index = 0;
    for (Step& step : trace_.take_steps()) {
      const std::optional<Layer>& layer = layers_[index++];
      Form* form = layer ? find_form(layer->weight, groups_of(step, *layer)) : table_of(step);
      if (form == nullptr || !pack(*form, step.node)) {
        trace_.steps.push_back(std::move(step));
      } else {
        trace_.add(layer ? packed_layer(step, *layer, *form) : packed_rows(step, *form));
      }
    }
  }

 private:
  /// One way in which layers read a weight.
  struct Form {
    Tensor view;
    /// 0 for a matrix product.
    int64_t groups;
    Tensor packed = {};
    Tensor winograd = {};
    /// The one side of Winograd's tiles that it may have: 1 for none, and 0 if it is open.
    int64_t side = 0;
  };

  struct Forms {
    std::vector<Form> forms;
    /// What packing may take because the buffer itself will not be kept.
    double free_bytes = 0;
    /// Of the forms, until the first is packed.
    double total_bytes = 0;
  };

  static int64_t groups_of(const Step& step, const Layer& layer) {
    return layer.is_convolution() ? step["groups"].toInt() : 0;
  }

  Form* find_form(const Tensor& view, int64_t groups) {
    for (Form& form : weights_[trace_.known_id(view)].forms) {
      if (form.groups == groups && trace_.sizes.are_same_view(form.view, view)) return &form;
    }
    return nullptr;
  }

  /// For an embedding whose table is also the weight of a product, as in most language models.
  Form* table_of(const Step& step) {
    if (!packs_rows_ || !step.is(OpId::index_select_out) || is_constant(trace_, step))
      return nullptr;
    const Tensor& table = step["self"].toTensor();
    return table.dim() == 2 && wrap_dim(step["dim"].toInt(), 2) == 0 ? find_form(table, 0)
                                                                     : nullptr;
  }

  void note_plain_reads(const Step& step, const std::optional<Layer>& layer) {
    if (is_constant(trace_, step)) return;
    const Form* form = layer ? find_form(layer->weight, groups_of(step, *layer)) : table_of(step);
    for (const BufferId id : step.reads) {
      if (form == nullptr || id != trace_.known_id(form->view)) weights_[id].free_bytes = 0;
    }
  }

  /// False if the model would grow too much by it.
  bool pack(Form& form, size_t node) {
    if (form.packed.defined()) return true;
    Forms& weight = weights_[trace_.known_id(form.view)];
    double& free_bytes = weight.free_bytes;
    // If one form goes unpacked, the buffer stays.
    if (std::exchange(weight.total_bytes, 0) > free_bytes + spare_bytes_) free_bytes = 0;
    const auto nbytes = static_cast<double>(form.view.nbytes());
    const double excess = std::max(nbytes - free_bytes, 0.0);
    if (excess > spare_bytes_) return false;
    spare_bytes_ -= excess;
    free_bytes -= nbytes - excess;
    form.packed =
        form.groups == 0
            ? trace_.call(OpId::_pack_linear, {{"weight", form.view}}, node)
            : trace_.call(OpId::_pack_convolution,
                          {{"weight", as_image(trace_.sizes, form.view)}, {"groups", form.groups}},
                          node);
    return true;
  }

  /// Where shapes vary, plans that each chose their own forms would together keep them all. So
  /// each weight is given one by its size alone, the smallest first, since those have the most
  /// tiles.
  void reserve_winograd_forms() {
    std::vector<Form*> forms;
    bool varies = false;
    for (size_t i = 0; i < layers_.size(); ++i) {
      const Step& step = trace_.steps[i];
      if (!layers_[i] || !layers_[i]->is_convolution()) continue;
      Form* form = find_form(layers_[i]->weight, groups_of(step, *layers_[i]));
      if (!allows_winograd(as_image(trace_.sizes, form->view).sizes(), as_pair(step, "stride", 1),
                           as_pair(step, "dilation", 1), form->groups))
        continue;
      forms.push_back(form);
      varies |= trace_.buffers[step.writes[0]].depends_on_shapes;
    }
    if (!varies) return;
    std::ranges::stable_sort(forms, {}, [](const Form* form) { return form->view.numel(); });
    // First the small tiles for as many as can be, and then the large ones in their place.
    double left = winograd_bytes_;
    for (const int64_t side : {2, 4}) {
      for (Form* form : forms) {
        const double more = winograd_bytes(*form, side) - winograd_bytes(*form, form->side);
        form->side = more <= left ? side : std::max<int64_t>(form->side, 1);
        if (more <= left) left -= more;
      }
    }
  }

  static double winograd_bytes(const Form& form, int64_t side) {
    return side > 1 ? 4 * static_cast<double>(winograd_size(form.view.sizes(), side)) : 0;
  }

  /// With the largest tiles, up to `side`, for which there is memory. Undefined if there is none.
  const Tensor& winograd_of(Form& form, int64_t side, size_t node) {
    for (; side > 1 && !form.winograd.defined(); side /= 2) {
      const double nbytes = winograd_bytes(form, side);
      if (nbytes > winograd_bytes_) continue;
      winograd_bytes_ -= nbytes;
      form.winograd = trace_.call(
          OpId::_pack_winograd,
          {{"packed", form.packed}, {"weight_shape", form.view.sizes()}, {"side", side}}, node);
      trace_.buffer_of(form.winograd).is_transient = true;
    }
    return form.winograd;
  }

  static Step packed_rows(const Step& step, const Form& form) {
    return Trace::make_step(OpId::_packed_rows_out,
                            {{"packed", form.packed},
                             {"index", step["index"]},
                             {"weight_shape", form.view.sizes()},
                             {"out", step.output()}},
                            step.node);
  }

  Step packed_layer(const Step& step, const Layer& layer, Form& form) {
    if (layer.kind == Layer::Kind::Experts) {
      return Trace::make_step(OpId::_packed_experts_out,
                              {{"input", layer.input},
                               {"packed", form.packed},
                               {"offs", step["offs"]},
                               {"features", layer.weight.size(1)},
                               {"out", step.output()}},
                              step.node);
    }
    if (layer.kind == Layer::Kind::Recurrence) {
      Step packed = step;
      packed["weight"] = form.packed;
      return packed;
    }
    Step packed = layer.is_convolution() ? packed_convolution(step, layer, form)
                                         : Trace::make_step(OpId::_packed_linear_out,
                                                            {{"input", layer.input},
                                                             {"features", layer.weight.size(0)},
                                                             {"out", step.output()}},
                                                            step.node);
    packed["packed"] = form.packed;
    if (layer.bias.defined()) packed["bias"] = dense_vector(trace_, layer.bias, step.node);
    if (layer.residual.defined()) packed["residual"] = layer.residual;
    packed["activation"] = static_cast<int64_t>(Activation::None);
    packed["low"] = packed["high"] = 0.0;
    return packed;
  }

  Step packed_convolution(const Step& step, const Layer& layer, Form& form) {
    const Tensor input = as_image(trace_.sizes, layer.input);
    const Tensor weight = as_image(trace_.sizes, layer.weight);
    const std::vector<int64_t> stride = as_pair(step, "stride", 1);
    const std::vector<int64_t> padding = as_pair(step, "padding", 0);
    const std::vector<int64_t> dilation = as_pair(step, "dilation", 1);
    Step packed = Trace::make_step(OpId::_packed_convolution_out,
                                   {{"input", input},
                                    {"weight_shape", weight.sizes()},
                                    {"stride", stride},
                                    {"padding", padding},
                                    {"dilation", dilation},
                                    {"groups", form.groups},
                                    {"out", as_image(trace_.sizes, step.output())}},
                                   step.node);
    std::vector<Size> settings = trace_.sizes.geometry_of(input).sizes;
    for (const IntArrayRef list :
         {weight.sizes(), IntArrayRef(stride), IntArrayRef(padding), IntArrayRef(dilation)}) {
      settings.insert(settings.end(), list.begin(), list.end());
    }
    settings.insert(settings.end(), {form.groups, form.side});
    const int64_t side = trace_.sizes.fix(trace_.sizes.apply(tile_side_for, settings));
    if (side > 1 && winograd_of(form, side, step.node).defined())
      packed["winograd"] = form.winograd;
    return packed;
  }

  Trace& trace_;
  /// By the kind of layer.
  const bool can_pack_[4] = {
      has_operators({OpId::_pack_linear, OpId::_packed_linear}),
      has_operators({OpId::_pack_convolution, OpId::_pack_winograd, OpId::_packed_convolution}),
      has_operators({OpId::_pack_linear, OpId::_packed_experts}),
      has_operators({OpId::_pack_linear})};
  const bool packs_rows_ = has_operators({OpId::_packed_rows});
  /// For weights that are kept in two forms, and for Winograd's.
  double spare_bytes_;
  double winograd_bytes_;
  /// By BufferId, and by step.
  std::vector<Forms> weights_;
  std::vector<std::optional<Layer>> layers_;
};

}  // namespace

void pack_weights(Trace& trace) {
  find_constants(trace);
  Packer(trace).run();
}

}  // namespace at::inline mini::runtime::detail

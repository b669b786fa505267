#include <algorithm>

#include <aten_mini/ops/packed/packed.h>
#include <aten_mini/runtime/passes/layer.h>
#include <aten_mini/runtime/passes/passes.h>
#include <aten_mini/runtime/passes/precision.h>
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

class Packer {
 public:
  Packer(Trace& trace, const Surroundings& surroundings)
      : trace_(trace),
        surroundings_(surroundings),
        spare_bytes_((4 << 20) + weight_bytes(trace) / 16),
        winograd_bytes_(surroundings.precision ? 0 : kWinogradShare * weight_bytes(trace)),
        weights_(trace.buffers.size()) {
    for (const Step& step : trace.steps) {
      layers_.push_back(Layer::of(trace, step));
      std::optional<Layer>& layer = layers_.back();
      if (layer && !can_pack(*layer)) layer.reset();
      if (layer) add_form(layer->weight, groups_of(step, *layer));
    }
    for (const Step& step : trace.steps) add_table(step);
    for (BufferId id = 0; id < weights_.size(); ++id) {
      weights_[id].free_bytes = static_cast<double>(trace.buffers[id].storage.nbytes());
      for (const Form& form : weights_[id].forms) weights_[id].total_bytes += form.nbytes();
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
        trace_.add(layer ? packed_layer(step, *layer, *form)
                         : packed_rows(step, form->packed, form->view.sizes(), form->format));
      }
    }
  }

 private:
  /// One way in which layers read a weight.
  struct Form {
    double nbytes() const {
      if (!format) return 4 * static_cast<double>(view.numel());
      return static_cast<double>(
          NarrowShape(view.sizes(), std::max<int64_t>(groups, 1)).nbytes(*format));
    }

    /// A convolution's is that of an image.
    Tensor view;
    /// 0 for a matrix product, and -1 for a recurrence.
    int64_t groups;
    std::optional<Format> format;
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
    if (layer.kind == Layer::Kind::Recurrence) return -1;
    return layer.is_convolution() ? step["groups"].toInt() : 0;
  }

  bool can_pack(const Layer& layer) const {
    const ScalarType dtype = layer.weight.dtype();
    return can_pack_[static_cast<size_t>(layer.kind)] &&
           (dtype == kFloat || (isFloatingType(dtype) && packs_narrowly_));
  }

  void add_form(const Tensor& weight, int64_t groups) {
    if (find_form(weight, groups) != nullptr) return;
    const Tensor view = groups > 0 ? as_image(trace_.sizes, weight) : weight;
    weights_[trace_.known_id(view)].forms.push_back(
        {view, groups,
         groups < 0 ? std::nullopt : choose_format(view, groups, false, surroundings_.precision)});
  }

  /// An embedding's table is packed for its own sake only to make it smaller.
  void add_table(const Step& step) {
    const Tensor* table = surroundings_.precision ? rows_read_by(step) : nullptr;
    if (table == nullptr || step.node >= surroundings_.graph.nodes.size()) return;
    const Operator* op = surroundings_.graph.nodes[step.node].op;
    if (op == nullptr || op->id() != OpId::embedding || !table->is_floating_point() ||
        table->dtype() == kDouble || !trace_.is_constant(*table) ||
        trace_.buffer_of(*table).is_viewed_by_shapes) {
      return;
    }
    trace_.sizes.fix_all(*table);
    const std::optional<Format> format = choose_format(*table, 0, true, surroundings_.precision);
    if (!format || sizes_of(*format).bits == 8 * table->element_size()) return;
    add_form(*table, 0);
    find_form(*table, 0)->format = format;
  }

  Form* find_form(const Tensor& weight, int64_t groups) {
    const Tensor view = groups > 0 ? as_image(trace_.sizes, weight) : weight;
    for (Form& form : weights_[trace_.known_id(view)].forms) {
      if (form.groups == groups && trace_.sizes.are_same_view(form.view, view)) return &form;
    }
    return nullptr;
  }

  const Tensor* rows_read_by(const Step& step) const {
    if (!packs_rows_ || !step.is(OpId::index_select_out) || is_constant(trace_, step))
      return nullptr;
    const Tensor& table = step["self"].toTensor();
    return table.dim() == 2 && wrap_dim(step["dim"].toInt(), 2) == 0 ? &table : nullptr;
  }

  /// In most language models, the table of the embedding is also the weight of a product.
  Form* table_of(const Step& step) {
    const Tensor* table = rows_read_by(step);
    return table != nullptr ? find_form(*table, 0) : nullptr;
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
    const double nbytes = form.nbytes();
    const double excess = std::max(nbytes - free_bytes, 0.0);
    if (excess > spare_bytes_) return false;
    spare_bytes_ -= excess;
    free_bytes -= nbytes - excess;
    if (form.format) {
      form.packed =
          pack_narrow(trace_, form.view, *form.format, std::max<int64_t>(form.groups, 1), node);
    } else if (form.groups > 0) {
      form.packed = trace_.call(OpId::_pack_convolution,
                                {{"weight", form.view}, {"groups", form.groups}}, node);
    } else {
      form.packed = trace_.call(OpId::_pack_linear, {{"weight", form.view}}, node);
    }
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
      if (!takes_winograd(*form) || !allows_winograd(form->view.sizes(), as_pair(step, "stride", 1),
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

  static bool takes_winograd(const Form& form) {
    return !form.format && form.view.dtype() == kFloat;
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

  Step packed_layer(const Step& step, const Layer& layer, Form& form) {
    Step packed = packed_step(trace_, step, layer, form.packed, form.format);
    if (!layer.is_convolution() || !takes_winograd(form)) return packed;
    std::vector<Size> settings = trace_.sizes.geometry_of(packed["input"].toTensor()).sizes;
    for (const std::string_view name : {"weight_shape", "stride", "padding", "dilation"}) {
      const IntArrayRef list = packed[name].toIntList();
      settings.insert(settings.end(), list.begin(), list.end());
    }
    settings.insert(settings.end(), {form.groups, form.side});
    const int64_t side = trace_.sizes.fix(trace_.sizes.apply(tile_side_for, settings));
    if (side > 1 && winograd_of(form, side, step.node).defined())
      packed["winograd"] = form.winograd;
    return packed;
  }

  Trace& trace_;
  const Surroundings& surroundings_;
  /// By the kind of layer.
  const bool can_pack_[4] = {
      has_operators({OpId::_pack_linear, OpId::_packed_linear}),
      has_operators({OpId::_pack_convolution, OpId::_pack_winograd, OpId::_packed_convolution}),
      has_operators({OpId::_pack_linear, OpId::_packed_experts}),
      has_operators({OpId::_pack_linear})};
  const bool packs_rows_ = has_operators({OpId::_packed_rows});
  const bool packs_narrowly_ = has_operators({OpId::_pack_narrow});
  /// For weights that are kept in two forms, and for Winograd's.
  double spare_bytes_;
  double winograd_bytes_;
  /// By BufferId, and by step.
  std::vector<Forms> weights_;
  std::vector<std::optional<Layer>> layers_;
};

}  // namespace

void pack_weights(Trace& trace, const Surroundings& surroundings) {
  find_constants(trace);
  Packer(trace, surroundings).run();
}

}  // namespace at::inline mini::runtime::detail

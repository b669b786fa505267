// Layers that a file has quantised. See Note [Narrow weights].

#include <algorithm>
#include <array>
#include <cmath>

#include <aten_mini/core/make_tensor.h>
#include <aten_mini/runtime/passes/dequantized.h>
#include <aten_mini/runtime/passes/layer.h>
#include <aten_mini/runtime/passes/passes.h>
#include <aten_mini/runtime/passes/views.h>
#include <aten_mini/runtime/plan/constants.h>

namespace at::inline mini::runtime::detail {
namespace {

/// Up to this depth, no sum of Format::Int8 overflows.
constexpr int64_t kMostExactDepth = 1 << 16;

class QuantizedLayers {
 public:
  QuantizedLayers(Trace& trace, const Surroundings& surroundings)
      : trace_(trace), sizes_(trace.sizes), surroundings_(surroundings) {}

  void run() {
    std::map<size_t, Match> matches;
    {
      const History history(trace_);
      for (size_t index = 0; index < trace_.steps.size(); ++index) {
        if (std::optional<Match> match = find(history, index)) matches.emplace(index, *match);
      }
    }
    if (matches.empty()) return;
    size_t index = 0;
    for (Step& step : trace_.take_steps()) {
      const auto match = matches.find(index++);
      match != matches.end() ? trace_.add(rewritten(step, match->second))
                             : trace_.steps.push_back(std::move(step));
    }
    drop_dead_steps(trace_);
  }

 private:
  struct Match {
    Layer layer;
    Format format;
    /// For a format of groups: by filter, group and channel.
    Dequantized weight;
    /// For the formats that take integers.
    std::optional<Dequantized> input = {};
  };

  std::optional<Match> find(const History& history, size_t index) {
    const Step& step = trace_.steps[index];
    if (step.is(OpId::index_select_out)) return find_table(history, index);
    const std::optional<Layer> layer = Layer::of(trace_, step);
    if (!layer || layer->kind > Layer::Kind::Convolution) return {};
    if (step.is(OpId::_int_mm_out))
      return Match{*layer, Format::Int8, {{layer->weight, index}}, {{{layer->input, index}}}};
    if (trace_.buffer_of(layer->weight).role == Buffer::Role::Weight) return {};

    const auto weight = weight_of(history, {layer->weight, index});
    const auto input = Dequantized::of(trace_, history, {layer->input, index});
    if (weight && input && is_exact(history, step, *layer, *weight, *input))
      return Match{*layer, Format::Int8, *weight, input};
    std::optional<Match> match =
        layer->is_convolution() ? std::nullopt : find_groups(history, *layer, index);
    if (match && match->format == Format::Int4Groups && input &&
        match->weight.integers.tensor.dtype() == kChar &&
        is_zero(match->weight.zero_point.tensor) && is_even_from(input->scale.tensor, 1) &&
        is_even_from(input->zero_point.tensor, 1)) {
      match->format = Format::Int4Sums;
      match->input = input;
    }
    return match;
  }

  std::optional<Match> find_table(const History& history, size_t index) {
    const Step& step = trace_.steps[index];
    const Tensor& table = step["self"].toTensor();
    if (table.dim() != 2 || table.numel() == 0 || wrap_dim(step["dim"].toInt(), 2) != 0 ||
        compute_dtype(table.dtype()) != kFloat || !trace_.is_constant(table) ||
        is_constant(trace_, step) || trace_.buffer_of(table).role == Buffer::Role::Weight ||
        trace_.buffer_of(table).is_viewed_by_shapes) {
      return {};
    }
    sizes_.fix_all(table);
    return find_groups(history, {Layer::Kind::Product, {}, table, {}, {}}, index);
  }

  std::optional<Dequantized> weight_of(const History& history, const Reading& floats) {
    std::optional<Dequantized> weight = Dequantized::of(trace_, history, floats);
    if (!weight) return {};
    for (const Reading* part : {&weight->integers, &weight->zero_point, &weight->scale}) {
      const Tensor& tensor = part->tensor;
      if (!tensor.defined()) continue;
      if (tensor.is_meta() && trace_.buffer_of(tensor).is_viewed_by_shapes) return {};
      sizes_.fix_all(tensor);
    }
    return weight;
  }

  bool is_exact(const History& history, const Step& step, const Layer& layer,
                const Dequantized& weight, const Dequantized& input) {
    const int64_t filters = layer.weight.size(0);
    const bool is_thin = layer.is_convolution() && has_thin_groups(filters, step["groups"].toInt());
    return !is_thin && layer.weight.numel() / filters <= kMostExactDepth &&
           weight.integers.tensor.dtype() == kChar && is_zero(weight.zero_point.tensor) &&
           is_even_from(weight.scale.tensor, 1) && is_even_from(input.scale.tensor, 0) &&
           is_even_from(input.zero_point.tensor, 0) &&
           fits(history, input.zero_point, input.integers.tensor.dtype());
  }

  /// The one length of a group is found by trying, as strides can express no other.
  std::optional<Match> find_groups(const History& history, const Layer& layer, size_t index) {
    const Tensor& matrix = layer.weight;
    const int64_t depth = matrix.size(1);
    for (int64_t length = depth; length > 0; length = (length - 1) / 32 * 32) {
      if (depth % length != 0) continue;
      const Tensor groups =
          sizes_.view(matrix, {matrix.size(0), depth / length, length},
                      {matrix.stride(0), length * matrix.stride(1), matrix.stride(1)});
      const auto weight = weight_of(history, {groups, index});
      if (!weight || !is_even_from(weight->scale.tensor, 2) ||
          !is_even_from(weight->zero_point.tensor, 2)) {
        continue;
      }
      const Tensor& integers = weight->integers.tensor;
      if (length < depth && integers.stride(1) != length * integers.stride(2)) return {};
      const auto [least, most] = bytes_of(integers);
      const int first = integers.dtype() == kChar ? -8 : 0;
      return Match{layer,
                   least >= first && most < first + 16 ? Format::Int4Groups : Format::Int8Groups,
                   *weight};
    }
    return {};
  }

  /// Whether it is the same along this dimension and all later ones.
  bool is_even_from(const Tensor& tensor, int64_t dim) {
    for (; tensor.defined() && tensor.is_meta() && dim < tensor.dim(); ++dim) {
      const auto varies = [](IntArrayRef of) -> int64_t { return of[0] > 1 && of[1] != 0; };
      if (sizes_.fix(
              sizes_.apply(varies, {sizes_.size(tensor, dim), sizes_.stride(tensor, dim)})) != 0)
        return false;
    }
    return true;
  }

  /// Bounds on the bytes of its storage, as int8.
  std::pair<int, int> bytes_of(const Tensor& tensor) {
    const Buffer& buffer = trace_.buffer_of(tensor);
    if (buffer.role != Buffer::Role::Weight) return {-128, 127};
    return surroundings_.weights.range_of_bytes(surroundings_.graph.weights[buffer.index]);
  }

  bool is_zero(const Tensor& tensor) {
    if (!tensor.defined()) return true;
    return tensor.is_meta() ? bytes_of(tensor) == std::pair(0, 0) : !number_in(tensor).toBool();
  }

  /// Whether a zero point is sure to be one of the values of `dtype`.
  bool fits(const History& history, const Reading& zero_point, ScalarType dtype) {
    const Tensor& tensor = zero_point.tensor;
    if (!tensor.defined() || tensor.dtype() == dtype) return true;
    const auto is_inside = [least = dtype == kChar ? -128 : 0](double number) {
      return number >= least && number <= least + 255 && number == std::trunc(number);
    };
    if (const std::optional<double> number = history.number_of(zero_point))
      return is_inside(*number);
    Reading reading = zero_point;
    while (const std::optional<size_t> maker = history.maker_of(reading)) {
      const Step& step = trace_.steps[*maker];
      if (step.is(OpId::clamp_out)) {
        return !tensor.is_floating_point() &&
               std::ranges::all_of(std::array{"min", "max"}, [&](const char* name) {
                 return !step[name].isNone() && is_inside(step[name].toScalar().toDouble());
               });
      }
      if (!step.is(OpId::copy_out) || step.output().element_size() == 1) break;
      reading = {step["src"].toTensor(), *maker};
    }
    return false;
  }

  /// The first entries of a part along its first dimensions, in this shape; or `neutral` if it is
  /// undefined.
  Tensor entries_of(const Tensor& part, IntArrayRef shape, double neutral, size_t node) {
    const Tensor all =
        part.defined() && part.is_meta()
            ? part
            : trace_.adopt(part.defined() ? part : Tensor(wrapped_number(neutral)), node);
    std::vector<Size> strides(shape.size(), 0);
    for (size_t d = 0; all.is_same(part) && d < shape.size(); ++d) {
      if (shape[d] > 1) strides[d] = sizes_.stride(all, static_cast<int64_t>(d));
    }
    return sizes_.view(all, std::vector<Size>(shape.begin(), shape.end()), strides);
  }

  /// A part's entry for each row of a matrix.
  IValue by_row(const Tensor& part, const Tensor& matrix, size_t node) {
    if (!part.defined()) return {};
    return sizes_.view(part.is_meta() ? part : trace_.adopt(part, node), sizes_.size(matrix, 0),
                       part.is_meta() ? sizes_.stride(part, 0) : Size(0));
  }

  Step in_groups(const Step& step, const Match& match) {
    const Tensor& integers = match.weight.integers.tensor;
    const IntArrayRef shape = integers.sizes().slice(0, 2);
    const Tensor matrix = sizes_.view(integers, {shape[0], match.layer.weight.size(1)},
                                      {integers.stride(0), integers.stride(2)});
    const IValue zero_points =
        match.input ? IValue() : entries_of(match.weight.zero_point.tensor, shape, 0, step.node);
    const Tensor packed =
        trace_.call(OpId::_pack_narrow,
                    {{"weight", matrix},
                     {"scales", entries_of(match.weight.scale.tensor, shape, 1, step.node)},
                     {"zero_points", zero_points},
                     {"format", static_cast<int64_t>(match.format)},
                     {"groups", int64_t{1}}},
                    step.node);
    if (step.is(OpId::index_select_out))
      return packed_rows(step, packed, matrix.sizes(), match.format);
    Step narrow = packed_step(trace_, step, match.layer, packed, match.format);
    if (match.input) {
      const Tensor& input = match.input->integers.tensor;
      narrow["input"] = input;
      narrow["input_scale"] = by_row(match.input->scale.tensor, input, step.node);
      narrow["zero_point"] = by_row(match.input->zero_point.tensor, input, step.node);
    }
    return narrow;
  }

  Step rewritten(const Step& step, const Match& match) {
    if (match.format != Format::Int8) return in_groups(step, match);
    Layer layer = match.layer;
    const Tensor& integers = match.weight.integers.tensor;
    const int64_t filters = integers.size(0);
    const Tensor bias = std::exchange(layer.bias, {});
    layer.input = match.input->integers.tensor;
    layer.weight = integers;
    const Tensor packed = layer.is_convolution()
                              ? pack_narrow(trace_, as_image(sizes_, integers), Format::Int8,
                                            step["groups"].toInt(), step.node)
                              : pack_narrow(trace_, integers, Format::Int8, 1, step.node);
    Step narrow = packed_step(trace_, step, layer, packed, Format::Int8);
    if (step.is(OpId::_int_mm_out)) return narrow;
    const auto floats = [&](const Reading& part, int64_t count) {
      return dense_vector(trace_, entries_of(part.tensor, count, 1, step.node), step.node);
    };
    narrow["scale"] = trace_.call(
        OpId::mul_Tensor,
        {{"self", floats(match.weight.scale, filters)}, {"other", floats(match.input->scale, 1)}},
        step.node);
    if (bias.defined()) narrow["shift"] = dense_vector(trace_, bias, step.node);
    if (match.input->zero_point.tensor.defined()) {
      const Tensor zero_point = sizes_.allocate({1}, kInt);
      trace_.add_copy(zero_point, entries_of(match.input->zero_point.tensor, 1, 0, step.node),
                      step.node);
      narrow["zero_point"] = zero_point;
    }
    return narrow;
  }

  Trace& trace_;
  SizeTape& sizes_;
  const Surroundings& surroundings_;
};

}  // namespace

void pack_quantized(Trace& trace, const Surroundings& surroundings) {
  const auto reads_bytes = [](const Step& step) {
    bool reads = false;
    step.for_each_input([&](const Tensor& input, size_t /*position*/) {
      reads |= input.dtype() == kChar || input.dtype() == kByte;
    });
    return reads;
  };
  if (std::ranges::none_of(trace.steps, reads_bytes)) return;
  find_constants(trace);
  QuantizedLayers(trace, surroundings).run();
}

void fuse_rounding(Trace& trace) {
  const History history(trace);
  std::map<size_t, Step> changed;
  std::vector<size_t> absorbed;
  for (size_t index = 0; index < trace.steps.size(); ++index) {
    const std::optional<Quantized> quantized = Quantized::of(trace, history, index);
    const auto maker = quantized ? history.maker_of(quantized->floats) : std::nullopt;
    if (!maker || !is_narrow_layer(trace.steps[*maker])) continue;
    Step layer = trace.steps[*maker];
    const Tensor& floats = quantized->floats.tensor;
    const Tensor& bytes = trace.steps[index].output();
    SizeTape& sizes = trace.sizes;
    const Uses& uses = history.uses_of(floats);
    // An in-place activation or sum leaves the buffer an earlier life.
    const bool has_one_reader =
        uses.last() == quantized->floats.index && !uses.is_touched_between(*maker, uses.last());
    if (!has_one_reader || floats.dtype() != kFloat || !trace.is_whole_temporary(floats) ||
        !trace.is_whole_temporary(bytes) || history.uses_of(bytes).first() != index ||
        !sizes.have_same_layout(
            sizes.place(bytes.storage(), bytes.dtype(), sizes.geometry_of(floats)), bytes)) {
      continue;
    }
    layer["rounding"] = quantized->rounding;
    layer["dtype"] = bytes.dtype();
    layer["out"] = sizes.view_like(bytes, layer.output());
    changed.emplace(*maker, std::move(layer));
    absorbed.push_back(index);
  }
  if (changed.empty()) return;
  trace.replace(std::move(changed));
  for (auto index = absorbed.rbegin(); index != absorbed.rend(); ++index)
    trace.steps.erase(trace.steps.begin() + static_cast<ptrdiff_t>(*index));
  drop_dead_steps(trace);
}

}  // namespace at::inline mini::runtime::detail

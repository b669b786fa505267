// Finds attention from its last product backwards. See Note [Spelled-out attention].

#include <algorithm>
#include <cmath>

#include <aten_mini/runtime/passes/history.h>
#include <aten_mini/runtime/passes/layer.h>
#include <aten_mini/runtime/passes/passes.h>
#include <aten_mini/runtime/passes/views.h>

namespace at::inline mini::runtime::detail {
namespace {

/// A bias or a mask, and the result of the step that applies it.
struct ScoreTerm {
  Reading reading;
  Tensor scores;
};

struct Spelling {
  std::optional<Reading> query;
  /// Transposed.
  std::optional<Reading> key;
  std::optional<ScoreTerm> bias;
  std::optional<ScoreTerm> mask;
  bool hides = false;
  double fill = 0;
  double scale = 1;
  double cap = 0;
  bool is_safe = false;
  /// All that it takes the place of.
  std::vector<size_t> steps;
};

/// A step that puts a number where a condition holds, or where it does not.
struct Replacement {
  Tensor rest;
  Tensor condition;
  bool where_true;
  double number;
};

class AttentionFinder {
 public:
  explicit AttentionFinder(Trace& trace) : trace_(trace), sizes_(trace.sizes), history_(trace) {}

  /// The step that could stand for the product at `index`.
  std::optional<Step> find(size_t index) {
    const Step& product = trace_.steps[index];
    const Tensor& out = product.output();
    if (!product.is(OpId::bmm_out) || (out.dtype() != kFloat && out.dtype() != kDouble)) return {};
    weights_ = product["self"].toTensor();
    Spelling spelling;
    spelling.steps = {index};
    if (weights_.dtype() != out.dtype() || !match_weights({weights_, index}, spelling) ||
        !stands_alone(spelling, index)) {
      return {};
    }
    return make_step(spelling, product);
  }

 private:
  /// The index of the step that made all of the scores, or of the weights, in their order.
  std::optional<size_t> maker_of_scores(const Reading& reading) {
    const std::optional<size_t> maker = history_.maker_of(reading);
    if (!maker || !is_like_weights(reading.tensor) ||
        !is_like_weights(trace_.steps[*maker].output()))
      return {};
    return maker;
  }

  /// The batch may have several dimensions.
  bool is_like_weights(const Tensor& tensor) {
    return tensor.dim() > 2 && tensor.dtype() == weights_.dtype() &&
           sizes_.are_equal(sizes_.geometry_of(tensor).nbytes,
                            sizes_.geometry_of(weights_).nbytes) &&
           sizes_.are_equal(sizes_.size(tensor, -1), sizes_.size(weights_, -1)) &&
           sizes_.are_equal(sizes_.size(tensor, -2), sizes_.size(weights_, -2)) &&
           sizes_.fills_storage(tensor) && is_contiguous(sizes_, tensor);
  }

  std::optional<Replacement> as_replacement(size_t index) {
    const Step& step = trace_.steps[index];
    if (step.has_varying_number) return {};
    if (step.is(OpId::masked_fill_Scalar_out)) {
      return Replacement{step["self"].toTensor(), step["mask"].toTensor(), true,
                         step["value"].toScalar().cast<double>()};
    }
    if (!step.is(OpId::where_self_out)) return {};
    for (const bool where_true : {true, false}) {
      const Tensor& chosen = step[where_true ? "self" : "other"].toTensor();
      if (const std::optional<double> number = history_.number_of({chosen, index})) {
        return Replacement{step[where_true ? "other" : "self"].toTensor(),
                           step["condition"].toTensor(), where_true, *number};
      }
    }
    return {};
  }

  bool match_weights(Reading reading, Spelling& spelling) {
    std::optional<Reading> is_blind;
    for (;;) {
      // Most products are of something else, and nothing is asked of their sizes.
      const std::optional<size_t> maker = history_.maker_of(reading);
      if (!maker) return false;
      const Step& step = trace_.steps[*maker];
      const std::optional<Replacement> zeros = is_blind ? std::nullopt : as_replacement(*maker);
      const bool clears_rows = zeros && zeros->where_true && zeros->number == 0;
      if (!(clears_rows || step.is(OpId::copy_out) || step.is(OpId::_softmax_out)) ||
          !maker_of_scores(reading)) {
        return false;
      }
      spelling.steps.push_back(*maker);
      if (clears_rows) is_blind = {zeros->condition, *maker};
      reading = {
          clears_rows ? zeros->rest : step[step.is(OpId::copy_out) ? "src" : "self"].toTensor(),
          *maker};
      if (!step.is(OpId::_softmax_out)) continue;
      spelling.is_safe = is_blind.has_value();
      return wrap_dim(step["dim"].toInt(), step.output().dim()) == step.output().dim() - 1 &&
             (!is_blind || tells_blind_rows(*is_blind, reading, spelling)) &&
             match_terms(reading, spelling);
    }
  }

  /// Whether `reading` is true just for the rows of `scores` that are all -inf: as
  /// `!(scores != -inf).any(-1)` or as `scores.amax(-1) == -inf`.
  bool tells_blind_rows(Reading reading, const Reading& scores, Spelling& spelling) {
    // Goes back through one step of this operator, if the value comes from one.
    const auto undo = [&](OpId id) -> const Step* {
      const std::optional<size_t> maker = history_.maker_of(reading);
      if (!maker || !trace_.steps[*maker].is(id) ||
          !sizes_.are_same_view(trace_.steps[*maker].output(), reading.tensor)) {
        return nullptr;
      }
      const Step& step = trace_.steps[*maker];
      if (id == OpId::eq_Tensor_out &&
          history_.number_of({step["other"].toTensor(), *maker}) != -HUGE_VAL) {
        return nullptr;
      }
      spelling.steps.push_back(*maker);
      reading = {step["self"].toTensor(), *maker};
      return &step;
    };
    const auto undo_reduction = [&](OpId id) {
      const Step* step = undo(id);
      if (step == nullptr || !(*step)["keepdim"].toBool() || !(*step)["dim"].isIntList())
        return false;
      const IntArrayRef dims = (*step)["dim"].toIntList();
      return dims.size() == 1 &&
             wrap_dim(dims[0], reading.tensor.dim()) == reading.tensor.dim() - 1;
    };
    const bool is_spelled =
        undo(OpId::logical_not_out) != nullptr
            ? undo_reduction(OpId::any_dims_out) && undo(OpId::logical_not_out) != nullptr &&
                  undo(OpId::eq_Tensor_out) != nullptr
            : undo(OpId::eq_Tensor_out) != nullptr && undo_reduction(OpId::amax_out);
    return is_spelled && sizes_.are_same_view(reading.tensor, scores.tensor) &&
           history_.maker_of(reading) == history_.maker_of(scores);
  }

  /// The last term is the mask, and a sum before it the bias.
  bool match_terms(const Reading& reading, Spelling& spelling) {
    const std::optional<size_t> maker = maker_of_scores(reading);
    if (!maker) return false;
    const Step& step = trace_.steps[*maker];
    std::optional<ScoreTerm>& term = spelling.mask ? spelling.bias : spelling.mask;
    if (const auto filled = spelling.mask ? std::nullopt : as_replacement(*maker)) {
      spelling.steps.push_back(*maker);
      term = {{filled->condition, *maker}, step.output()};
      spelling.hides = filled->where_true;
      spelling.fill = filled->number;
      return filled->condition.dtype() == kBool && match_terms({filled->rest, *maker}, spelling);
    }
    if (!step.is(OpId::add_out) || term || step["alpha"].toScalar().toDouble() != 1) {
      return match_product(reading, spelling);
    }
    for (const size_t position : {0, 1}) {
      Spelling attempt = spelling;
      const Tensor& added = step.arguments[1 - position].toTensor();
      (spelling.mask ? attempt.bias : attempt.mask) = {{added, *maker}, step.output()};
      attempt.steps.push_back(*maker);
      if (added.dtype() == weights_.dtype() &&
          match_terms({step.arguments[position].toTensor(), *maker}, attempt)) {
        spelling = std::move(attempt);
        return true;
      }
    }
    return false;
  }

  bool match_product(Reading reading, Spelling& spelling) {
    while (const std::optional<size_t> maker = maker_of_scores(reading)) {
      const Step& step = trace_.steps[*maker];
      spelling.steps.push_back(*maker);
      if (const auto scaling = history_.as_scaling(*maker)) {
        spelling.scale *= scaling->second;
        reading = {scaling->first, *maker};
      } else if (step.is(OpId::tanh_out) && spelling.cap == 0) {
        spelling.cap = std::exchange(spelling.scale, 1);
        reading = {step["self"].toTensor(), *maker};
      } else {
        return match_factors(step, *maker, spelling);
      }
    }
    return false;
  }

  bool match_factors(const Step& step, size_t index, Spelling& spelling) {
    if (step.is(OpId::baddbmm_out)) {
      const double beta = step["beta"].toScalar().toDouble();
      std::optional<ScoreTerm>& term = spelling.mask ? spelling.bias : spelling.mask;
      if (beta != 0) {
        if (beta != 1 || term || spelling.scale != 1 || spelling.cap != 0) return false;
        term = {{step["self"].toTensor(), index}, step.output()};
      }
      spelling.scale *= step["alpha"].toScalar().toDouble();
    } else if (!step.is(OpId::bmm_out)) {
      return false;
    }
    const size_t first = step.is(OpId::bmm_out) ? 0 : 1;
    spelling.query = {step.arguments[first].toTensor(), index};
    spelling.key = {step.arguments[first + 1].toTensor(), index};
    return std::isnormal(static_cast<float>(spelling.scale));
  }

  /// Whether nothing else reads what its steps give, and its operands are still there at the end.
  bool stands_alone(const Spelling& spelling, size_t last) const {
    const auto is_own = [&](size_t index) { return std::ranges::count(spelling.steps, index) > 0; };
    for (const size_t index : spelling.steps) {
      if (index != last &&
          !std::ranges::all_of(history_.uses_of(trace_.steps[index].output()).all, is_own))
        return false;
    }
    const Tensor& out = trace_.steps[last].output();
    const auto lasts = [&](const Reading& reading) {
      const std::optional<size_t> maker = history_.maker_of(reading);
      return reading.tensor.is_meta() && !reading.tensor.is_alias_of(out) &&
             history_.lasts_until(reading, last) && !(maker && is_own(*maker));
    };
    return lasts(*spelling.query) && lasts(*spelling.key) &&
           lasts({trace_.steps[last]["mat2"].toTensor(), last}) &&
           (!spelling.bias || lasts(spelling.bias->reading)) &&
           (!spelling.mask || lasts(spelling.mask->reading));
  }

  /// Gives a stack of matrices the batch dimensions of `scores`.
  Tensor with_batch_of(const Tensor& scores, const Tensor& matrices, const Tensor& whole) {
    std::vector<Size> shape = sizes_.geometry_of(scores).sizes;
    std::vector<Size> strides(shape.size());
    for (const int64_t d : {-1, -2}) {
      shape.end()[d] = sizes_.size(whole, d);
      strides.end()[d] = stride_along(sizes_, matrices, whole, d);
    }
    Size stride = stride_along(sizes_, matrices, whole, -3);
    for (size_t d = shape.size() - 2; d-- > 0; stride = sizes_.product(stride, shape[d])) {
      strides[d] = stride;
    }
    return sizes_.view(matrices, shape, strides);
  }

  std::optional<Step> make_step(const Spelling& spelling, const Step& product) {
    // The heads stand apart from the batch wherever the model has them so.
    Tensor scores = weights_;
    for (const size_t index : spelling.steps) {
      if (trace_.steps[index].is(OpId::_softmax_out)) scores = trace_.steps[index].output();
    }
    for (const auto* term : {&spelling.bias, &spelling.mask}) {
      if (*term && (*term)->scores.dim() > 3) scores = (*term)->scores;
    }
    const auto stack = [&](const Tensor& matrices) {
      return with_batch_of(scores, matrices, matrices);
    };
    Step step = Trace::make_step(OpId::_attention_out,
                                 {{"query", stack(spelling.query->tensor)},
                                  {"key", transposed(sizes_, stack(spelling.key->tensor))},
                                  {"value", stack(product["mat2"].toTensor())},
                                  {"hides", spelling.hides},
                                  {"fill", spelling.fill},
                                  {"scale", spelling.scale},
                                  {"cap", spelling.cap},
                                  {"is_safe", spelling.is_safe},
                                  {"out", stack(product.output())}},
                                 trace_.steps[spelling.query->index].node);
    for (const auto& [name, term] : {std::pair("bias", spelling.bias), {"mask", spelling.mask}}) {
      if (!term) continue;
      const Tensor& tensor = term->reading.tensor;
      if (term->scores.dim() > 3 && !sizes_.have_same_layout(term->scores, scores)) return {};
      step[name] = term->scores.dim() > 3 ? tensor : with_batch_of(scores, tensor, term->scores);
    }
    return step;
  }

  Trace& trace_;
  SizeTape& sizes_;
  History history_;
  /// The left side of the last product.
  Tensor weights_;
};

}  // namespace

void fuse_attention(Trace& trace) {
  const auto is_softmax = [](const Step& step) { return step.is(OpId::_softmax_out); };
  if (std::ranges::none_of(trace.steps, is_softmax)) return;
  AttentionFinder finder(trace);
  std::map<size_t, Step> found;
  for (size_t index = 0; index < trace.steps.size(); ++index) {
    if (!trace.steps[index].is(OpId::bmm_out)) continue;
    if (std::optional<Step> step = finder.find(index)) found.emplace(index, std::move(*step));
  }
  trace.replace(std::move(found));
  drop_dead_steps(trace);
}

}  // namespace at::inline mini::runtime::detail

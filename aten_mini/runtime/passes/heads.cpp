// Attention takes any strides and grouped heads, so it needs none of the copies around it.

#include <algorithm>

#include <aten_mini/runtime/passes/history.h>
#include <aten_mini/runtime/passes/passes.h>
#include <aten_mini/runtime/passes/views.h>

namespace at::inline mini::runtime::detail {
namespace {

bool is_attention(const Step& step) {
  return step.is(OpId::_attention_out) || step.is(OpId::scaled_dot_product_attention_out);
}

class HeadFinder {
 public:
  explicit HeadFinder(Trace& trace) : trace_(trace), sizes_(trace.sizes), history_(trace) {}

  std::map<size_t, Step> run() && {
    for (size_t index = 0; index < trace_.steps.size(); ++index) {
      if (!is_attention(trace_.steps[index])) continue;
      Step step = trace_.steps[index];
      for (const std::string_view name : {"query", "key", "value"}) read_source(step, name, index);
      write_destination(step, index);
      steps_.emplace(index, std::move(step));
    }
    return std::move(steps_);
  }

 private:
  /// Grouped heads count against those of the query, and the other of key and value has some too.
  bool may_group(const Step& step) {
    const Tensor& query = step["query"].toTensor();
    return query.dim() > 2 && step["key"].toTensor().dim() > 2 &&
           step["value"].toTensor().dim() > 2 &&
           sizes_.are_equal(sizes_.size(query, -3), sizes_.size(step.output(), -3));
  }

  void read_source(Step& step, std::string_view name, size_t index) {
    Reading reading = {step[name].toTensor(), index};
    const bool groups = name != "query" && may_group(step);
    while (const std::optional<size_t> maker = history_.maker_of(reading)) {
      const Step& made = trace_.steps[*maker];
      // The decomposed form scales all keys, which would read those that the mask hides.
      const auto scaling = name == "key" && step.is(OpId::_attention_out)
                               ? history_.as_scaling(*maker)
                               : std::nullopt;
      if (!scaling && !made.is(OpId::copy_out)) return;
      const Reading source = {scaling ? scaling->first : made["src"].toTensor(), *maker};
      if (!history_.lasts_until(source, index) || source.tensor.is_alias_of(step.output())) return;
      reading = {translate(sizes_, reading.tensor, made.output(), source.tensor, groups), *maker};
      if (!reading.tensor.defined()) return;
      step[name] = reading.tensor;
      if (scaling) step["scale"] = step["scale"].toDouble() * scaling->second;
      if (groups && !step.is(OpId::_attention_out)) step["enable_gqa"] = true;
    }
  }

  /// Where a copy is all that reads the result, and starts a buffer.
  void write_destination(Step& step, size_t index) {
    for (size_t writer = index;;) {
      const Tensor& out = step.output();
      const std::vector<size_t>& uses = history_.uses_of(out).all;
      if (uses.size() != 2 || uses[0] != writer || !trace_.steps[uses[1]].is(OpId::copy_out))
        return;
      writer = uses[1];
      const Step& copy = trace_.steps[writer];
      const Tensor& source = copy["src"].toTensor();
      if (!source.is_alias_of(out) || history_.uses_of(copy.output()).first() != writer ||
          !trace_.is_whole_temporary(source) || !trace_.is_whole_temporary(copy.output()) ||
          source.dtype() != copy.output().dtype() ||
          !sizes_.are_equal(sizes_.geometry_of(source).nbytes,
                            sizes_.geometry_of(copy.output()).nbytes)) {
        return;
      }
      const Tensor place = translate(sizes_, out, source, copy.output());
      if (!place.defined()) return;
      step["out"] = place;
      // A copy to itself is no step.
      Step nothing = copy;
      nothing["src"] = copy.output();
      steps_.emplace(writer, std::move(nothing));
    }
  }

  Trace& trace_;
  SizeTape& sizes_;
  History history_;
  std::map<size_t, Step> steps_;
};

}  // namespace

void attend_in_place(Trace& trace) {
  if (std::ranges::none_of(trace.steps, is_attention)) return;
  trace.replace(HeadFinder(trace).run());
  drop_dead_steps(trace);
}

}  // namespace at::inline mini::runtime::detail

// The passes that save a copy or a buffer by putting two tensors in one place.

#include <algorithm>

#include <aten_mini/runtime/passes/moves.h>
#include <aten_mini/runtime/passes/passes.h>

namespace at::inline mini::runtime::detail {
namespace {

/// The parts of the output of a `cat`, one for each input.
std::vector<Tensor> parts_of(SizeTape& sizes, const Step& cat) {
  const Tensor& out = cat.output();
  const int64_t dim = wrap_dim(cat["dim"].toInt(), out.dim());
  std::vector<Tensor> parts;
  Geometry part = sizes.geometry_of(out);
  for (const Tensor& input : cat["tensors"].toTensorList()) {
    parts.emplace_back();
    if (input.numel() == 0) continue;
    part.sizes = sizes.geometry_of(input).sizes;
    parts.back() = sizes.place(out.storage(), out.dtype(), part);
    part.offset = sizes.sum(part.offset, sizes.product(part.sizes[dim], part.strides[dim]));
  }
  return parts;
}

class WriteThrough {
 public:
  explicit WriteThrough(Trace& trace) : trace_(trace), uses_(find_uses(trace)), moves_(trace) {
    for (size_t i = 0; i < trace.steps.size(); ++i) {
      if (trace.steps[i].can_fail) failing_steps_.push_back(i);
    }
  }

  /// From the end, so that of two copies in a row the one into an output goes.
  void skip_copies() {
    for (size_t i = trace_.steps.size(); i-- > 0;) {
      const Step& step = trace_.steps[i];
      if (!step.is(OpId::copy_out)) continue;
      const Tensor& from = step["src"].toTensor();
      const Tensor& to = step.output();
      if (!can_move(from, to, i) || moves_.involves(step.writes[0])) continue;
      // The destination must be idle from when the source is first written.
      const size_t first = uses_of(from).first();
      const Step& maker = trace_.steps[first];
      if (first == i || uses_of(to).is_touched_between(first, i)) continue;
      if (outlives_run(to) && can_fail_between(first, i) && !is_indexed_update(maker, step))
        continue;
      const bool is_apart = !uses_of(to).is_touched_at(first);
      if (is_apart ||
          (maker.output_count() == 1 && trace_.sizes.are_same_view(maker.output(), from) &&
           trace_.can_write_at(maker, to))) {
        moves_.move(from, to);
      }
    }
    for (Step& step : trace_.take_steps()) moves_.add(std::move(step));
  }

  void skip_cats() {
    std::vector<bool> is_split(trace_.steps.size());
    for (size_t i = trace_.steps.size(); i-- > 0;) {
      const Step& step = trace_.steps[i];
      if (!step.is(OpId::cat_out) || !starts_a_life(step.output(), i) ||
          moves_.involves(step.writes[0])) {
        continue;
      }
      const std::vector<Tensor> parts = parts_of(trace_.sizes, step);
      for (size_t p = 0; p < parts.size(); ++p) {
        const Tensor& input = step["tensors"].toTensorList()[p];
        if (!parts[p].defined() || !can_move(input, parts[p], i)) continue;
        moves_.move(input, parts[p]);
        is_split[i] = true;
      }
    }
    size_t index = 0;
    for (Step& step : trace_.take_steps()) {
      if (!is_split[index++]) {
        moves_.add(std::move(step));
        continue;
      }
      moves_.apply(step);
      const std::vector<Tensor> parts = parts_of(trace_.sizes, step);
      for (size_t p = 0; p < parts.size(); ++p) {
        if (parts[p].defined())
          trace_.add_copy(parts[p], step["tensors"].toTensorList()[p], step.node);
      }
    }
  }

 private:
  const Uses& uses_of(const Tensor& tensor) const { return uses_[trace_.known_id(tensor)]; }

  bool outlives_run(const Tensor& tensor) const {
    const Buffer::Role role = trace_.buffer_of(tensor).role;
    return role == Buffer::Role::State || role == Buffer::Role::Input;
  }

  /// From step `first` on, and before `end`.
  bool can_fail_between(size_t first, size_t end) const {
    const auto next = std::lower_bound(failing_steps_.begin(), failing_steps_.end(), first);
    return next != failing_steps_.end() && *next < end;
  }

  /// Whether `maker` starts an update of a part of the tensor that `copy` writes back to, such as
  /// a key-value cache. The module made that in place, where `maker` is.
  bool is_indexed_update(const Step& maker, const Step& copy) const {
    if (!copy.is_write_back) return false;
    if (maker.is(OpId::copy_out))
      return trace_.sizes.are_same_view(maker["src"].toTensor(), copy.output());
    return maker.updates_first_input && maker.can_fail && maker.arguments[0].isTensor() &&
           trace_.sizes.are_same_view(maker.arguments[0].toTensor(), copy.output());
  }

  /// Whether nothing that matters is in the buffer of `tensor` before step `index` writes it.
  bool starts_a_life(const Tensor& tensor, size_t index) const {
    const Buffer::Role role = trace_.buffer_of(tensor).role;
    bool reads_it = false;
    for (const BufferId id : trace_.steps[index].reads) reads_it |= id == trace_.known_id(tensor);
    return (role == Buffer::Role::Temporary || role == Buffer::Role::Output) &&
           uses_of(tensor).first() == index && !reads_it;
  }

  /// Whether the two, which step `index` makes equal, stay so for as long as `from` is used.
  bool can_move(const Tensor& from, const Tensor& to, size_t index) const {
    return moves_.can_move(from, to) && !moves_.involves(trace_.known_id(from)) &&
           !uses_of(from).is_written_after(index) &&
           !uses_of(to).is_written_between(index, uses_of(from).last() + 1);
  }

  Trace& trace_;
  std::vector<Uses> uses_;
  Moves moves_;
  std::vector<size_t> failing_steps_;
};

}  // namespace

void read_through_copies(Trace& trace) {
  const std::vector<Uses> uses = find_uses(trace);
  Moves moves(trace);
  size_t index = 0;
  for (Step& step : trace.take_steps()) {
    const size_t here = index++;
    if (step.is(OpId::copy_out)) {
      const Uses& of_copy = uses[step.writes[0]];
      Step moved = step;
      moves.apply(moved);
      const Tensor& source = moved["src"].toTensor();
      if (moves.can_move(step.output(), source) && of_copy.first() == here &&
          !of_copy.is_written_after(here) &&
          !uses[trace.known_id(source)].is_written_between(here, of_copy.last() + 1)) {
        trace.buffer_of(source).is_viewed_by_shapes |=
            trace.buffers[step.writes[0]].depends_on_shapes;
        moves.move(step.output(), source);
        continue;
      }
    }
    moves.add(std::move(step));
  }
}

void write_through_copies(Trace& trace) {
  WriteThrough(trace).skip_copies();
  WriteThrough(trace).skip_cats();
}

void reuse_buffers(Trace& trace) {
  const std::vector<Uses> uses = find_uses(trace);
  std::vector<size_t> last_use;
  last_use.reserve(uses.size());
  for (const Uses& of_buffer : uses)
    last_use.push_back(of_buffer.all.empty() ? 0 : of_buffer.last());
  Moves moves(trace);
  size_t index = 0;
  for (Step& step : trace.take_steps()) {
    const size_t here = index++;
    if (step.output_count() == 1 && uses[step.writes[0]].first() == here && !step.needs_temporary) {
      Step moved = step;
      moves.apply(moved);
      Tensor place;
      moved.for_each_input([&](const Tensor& input, size_t /*position*/) {
        if (!place.defined() && input.is_meta() && last_use[trace.known_id(input)] == here &&
            trace.is_whole_temporary(input) && moves.can_move(step.output(), input) &&
            trace.can_write_at(moved, input)) {
          place = input;
        }
      });
      if (place.defined()) {
        moves.move(step.output(), place);
        last_use[trace.known_id(place)] = last_use[step.writes[0]];
      }
    }
    moves.add(std::move(step));
  }
}

}  // namespace at::inline mini::runtime::detail

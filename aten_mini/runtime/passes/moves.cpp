#include <aten_mini/runtime/passes/moves.h>

namespace at::inline mini::runtime::detail {

bool Moves::can_move(const Tensor& from, const Tensor& to) const {
  return from.is_meta() && to.is_meta() && !from.is_alias_of(to) &&
         trace_.buffer_of(from).alignment == to.element_size() && from.dtype() == to.dtype() &&
         from.dim() == to.dim() && trace_.is_whole_temporary(from) &&
         trace_.sizes.have_same_layout(from, to);
}

void Moves::move(const Tensor& from, const Tensor& to) {
  const Geometry place = trace_.sizes.geometry_of(to);
  places_[trace_.id_of(from)] = {to.storage(), place.nbytes,
                                 trace_.sizes.product(place.offset, to.element_size())};
  is_involved_.resize(trace_.buffers.size());
  is_involved_[trace_.id_of(from)] = is_involved_[trace_.id_of(to)] = true;
}

bool Moves::apply(Step& step) const {
  bool moves = false;
  for (const BufferId id : step.reads) moves |= places_.contains(id);
  for (const BufferId id : step.writes) moves |= places_.contains(id);
  if (!moves) return false;
  map_tensors(step.arguments, [&](const Tensor& tensor) {
    const auto found = tensor.is_meta() ? places_.find(trace_.id_of(tensor)) : places_.end();
    if (found == places_.end()) return tensor;
    const Place& place = found->second;
    Geometry geometry = trace_.sizes.geometry_of(tensor);
    geometry.nbytes = place.nbytes;
    geometry.offset =
        trace_.sizes.apply([](IntArrayRef of) { return of[0] + of[1] / of[2]; },
                           {geometry.offset, place.byte_offset, tensor.element_size()});
    return trace_.sizes.place(place.storage, tensor.dtype(), std::move(geometry));
  });
  return true;
}

void Moves::add(Step step) const {
  if (apply(step)) {
    trace_.add(std::move(step));
  } else {
    trace_.steps.push_back(std::move(step));
  }
}

}  // namespace at::inline mini::runtime::detail

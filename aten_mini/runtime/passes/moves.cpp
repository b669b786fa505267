#include <aten_mini/core/make_tensor.h>
#include <aten_mini/runtime/passes/moves.h>

namespace at::inline mini::runtime::detail {
namespace {

int64_t byte_offset(const Tensor& tensor) {
  return tensor.storage_offset() * tensor.element_size();
}

}  // namespace

bool Moves::can_move(const Tensor& from, const Tensor& to) const {
  return trace_.is_whole_temporary(from) && to.is_meta() && !from.is_alias_of(to) &&
         have_same_layout(from, to) && trace_.buffer_of(from).alignment == to.element_size();
}

void Moves::move(const Tensor& from, const Tensor& to) {
  places_[trace_.id_of(from)] = {to.storage(), byte_offset(to)};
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
    return Tensor(
        tensor_from_storage(place.storage, tensor.dtype(), tensor.sizes(), tensor.strides(),
                            (place.byte_offset + byte_offset(tensor)) / tensor.element_size()));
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

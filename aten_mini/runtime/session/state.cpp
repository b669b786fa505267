#include <algorithm>
#include <cstring>

#include <aten_mini/core/error.h>
#include <aten_mini/core/make_tensor.h>
#include <aten_mini/cpu/copy/copy.h>
#include <aten_mini/runtime/plan/constants.h>
#include <aten_mini/runtime/session/state.h>

namespace at::inline mini::runtime::detail {

bool is_models_own_failure() {
  try {
    throw;
  } catch (const OutOfMemoryError&) {
    return false;
  } catch (const Error&) {
    return true;
  } catch (...) {
    return false;
  }
}

bool has_state(const Graph& graph) {
  return std::ranges::any_of(graph.weights, &Weight::is_mutated);
}

State::State(Holdings& holdings) : buffers_(holdings.buffers) {
  for (const Weight& weight : buffers_) {
    if (weight.state_index < copies_.size()) continue;
    copies_.push_back({Storage(weight.range.size, kCPU), holdings.weights.plain(weight)});
    copies_.back().storage.pin();  // `tensors` hands it out
  }
  reset();
}

bool State::holds(const Tensor& tensor) const {
  return std::ranges::any_of(
      copies_, [&](const Copy& copy) { return copy.storage.is_alias_of(tensor.storage()); });
}

std::vector<Tensor> State::tensors() const {
  std::vector<Tensor> tensors;
  tensors.reserve(buffers_.size());
  for (const Weight& weight : buffers_)
    tensors.push_back(placed_in(storage_of(weight), weight.tensor));
  return tensors;
}

void State::reset() {
  for (const Copy& copy : copies_) {
    std::memcpy(copy.storage.data(), copy.initial->data(), copy.storage.nbytes());
  }
  is_half_written = false;
}

void State::load(TensorList values) {
  check<ValueError>(values.size() == buffers_.size(), "the model has ", buffers_.size(),
                    " mutable buffers, got ", values.size());
  std::vector<Tensor> sources = values.vec();
  for (size_t i = 0; i < sources.size(); ++i) {
    const Tensor& model = buffers_[i].tensor;
    const std::string& name = buffers_[i].name;
    check<TypeError>(values[i].is_cpu() && values[i].dtype() == model.dtype(), "the buffer ", name,
                     " must be a CPU tensor of dtype ", model.dtype(), ", got ", values[i].dtype(),
                     " on ", values[i].device());
    check<ValueError>(values[i].sizes() == model.sizes(), "the buffer ", name, " must have shape ",
                      model.sizes(), ", got ", values[i].sizes());
    if (!holds(values[i])) continue;
    sources[i] = Tensor(at::detail::allocate_contiguous(model.sizes(), model.dtype(), kCPU));
    cpu::copy(sources[i], values[i]);
  }
  const std::vector<Tensor> targets = tensors();
  is_half_written = true;
  for (size_t i = 0; i < sources.size(); ++i) cpu::copy(targets[i], sources[i]);
  is_half_written = false;
}

}  // namespace at::inline mini::runtime::detail

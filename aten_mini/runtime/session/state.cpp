#include <algorithm>
#include <cstring>
#include <set>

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

std::vector<const Weight*> mutable_weights(const Graph& graph) {
  std::vector<const Weight*> weights;
  std::set<std::string_view> names;
  for (const Weight& weight : graph.weights) {
    if (weight.is_mutated && names.insert(weight.name).second) weights.push_back(&weight);
  }
  return weights;
}

State::State(const Graph& graph, WeightStore& store) : graph_(graph) {
  for (const Weight& weight : graph.weights) {
    if (!weight.is_mutated) continue;
    Copy& copy = copies_[weight.tensor.storage().identity()];
    if (copy.storage) continue;
    copy = {Storage(weight.range.size, kCPU), store.plain(weight)};
    copy.storage.pin();  // `tensors` hands it out
  }
  reset();
}

const Storage& State::storage_of(const Weight& weight) const {
  return copies_.at(weight.tensor.storage().identity()).storage;
}

bool State::holds(const Tensor& tensor) const {
  return std::any_of(copies_.begin(), copies_.end(), [&](const auto& entry) {
    return entry.second.storage.is_alias_of(tensor.storage());
  });
}

std::vector<Tensor> State::tensors() const {
  std::vector<Tensor> tensors;
  for (const Weight* weight : mutable_weights(graph_)) {
    tensors.push_back(placed_in(storage_of(*weight), weight->tensor));
  }
  return tensors;
}

void State::reset() {
  for (const auto& entry : copies_) {
    const Copy& copy = entry.second;
    std::memcpy(copy.storage.data(), copy.initial->data(), copy.storage.nbytes());
  }
  is_half_written = false;
}

void State::load(TensorList values) {
  const std::vector<const Weight*> weights = mutable_weights(graph_);
  check<ValueError>(values.size() == weights.size(), "the model has ", weights.size(),
                    " mutable buffers, got ", values.size());
  std::vector<Tensor> sources = values.vec();
  for (size_t i = 0; i < sources.size(); ++i) {
    const Tensor& model = weights[i]->tensor;
    const std::string& name = weights[i]->name;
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

#include <algorithm>
#include <cstring>

#include <aten_mini/core/error.h>
#include <aten_mini/core/make_tensor.h>
#include <aten_mini/runtime/graph/transfer.h>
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

State::State(Holdings& holdings) : device_(holdings.options.device), buffers_(holdings.buffers) {
  if (device_.is_cuda()) timeline_ = at::detail::gpu::make_timeline(device_);
  for (const Weight& weight : buffers_) {
    if (weight.state_index < copies_.size()) continue;
    const size_t nbytes = weight.range.size;
    copies_.push_back({device_.is_cpu() ? Storage(nbytes, kCPU)
                                        : at::detail::gpu::lasting_storage(nbytes, device_),
                       holdings.weights.plain(weight)});
    copies_.back().storage.pin();  // `tensors` hands it out
  }
  reset();
}

bool State::holds(const Tensor& tensor) const {
  return std::ranges::any_of(
      copies_, [&](const Copy& copy) { return copy.storage.is_alias_of(tensor.storage()); });
}

std::vector<Tensor> State::tensors() const {
  const at::detail::gpu::Timeline::Turn turn(timeline());
  std::vector<Tensor> tensors;
  tensors.reserve(buffers_.size());
  for (const Weight& weight : buffers_)
    tensors.push_back(placed_in(storage_of(weight), weight.tensor));
  return tensors;
}

void State::reset() {
  const at::detail::gpu::Timeline::Turn turn(timeline());
  for (const Copy& copy : copies_) {
    const std::string_view bytes(static_cast<const char*>(copy.initial->data()),
                                 copy.storage.nbytes());
    if (device_.is_cpu()) {
      std::memcpy(copy.storage.data(), bytes.data(), bytes.size());
    } else if (!bytes.empty()) {
      // A cache of zeros need not cross to the device.
      const bool is_uniform = bytes.starts_with(bytes.substr(1));
      transfer(bytes_of(copy.storage), is_uniform
                                           ? wrapped_number(int64_t{static_cast<uint8_t>(bytes[0])})
                                           : bytes_of(*copy.initial));
    }
  }
  is_half_written = false;
}

void State::load(TensorList values) {
  check<ValueError>(values.size() == buffers_.size(), "the model has ", buffers_.size(),
                    " mutable buffers, got ", values.size());
  const at::detail::gpu::Timeline::Turn turn(timeline());
  std::vector<Tensor> sources = values.vec();
  for (size_t i = 0; i < sources.size(); ++i) {
    const Tensor& model = buffers_[i].tensor;
    const std::string& name = buffers_[i].name;
    check<TypeError>(!values[i].is_meta() && values[i].dtype() == model.dtype(), "the buffer ",
                     name, " must have data of dtype ", model.dtype(), ", got ", values[i].dtype(),
                     " on ", values[i].device());
    check<ValueError>(values[i].sizes() == model.sizes(), "the buffer ", name, " must have shape ",
                      model.sizes(), ", got ", values[i].sizes());
    if (holds(values[i])) sources[i] = copy_on(device_, values[i]);
  }
  const std::vector<Tensor> targets = tensors();
  is_half_written = true;
  for (size_t i = 0; i < sources.size(); ++i) transfer(targets[i], sources[i]);
  is_half_written = false;
}

}  // namespace at::inline mini::runtime::detail

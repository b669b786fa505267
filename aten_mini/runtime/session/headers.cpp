#include <aten_mini/core/make_tensor.h>
#include <aten_mini/runtime/graph/transfer.h>
#include <aten_mini/runtime/session/headers.h>

namespace at::inline mini::runtime::detail {

Headers::Headers(const Graph& graph, const Plan& plan, const State& state)
    : trace_(plan.trace),
      device_(state.device()),
      places_(trace_.buffers.size(), SIZE_MAX),
      has_changed_(trace_.steps.size() + 1) {
  for (const Buffer& buffer : trace_.buffers) {
    const auto id = static_cast<BufferId>(storages_.size());
    if (buffer.role == Buffer::Role::State) {
      storages_.push_back(state.storage_of(graph.weights[buffer.index]));
    } else if (plan.values[id] != nullptr) {
      storages_.push_back(*plan.values[id]);
    } else {
      storages_.push_back(Storage::borrow(nullptr, buffer.storage.nbytes(), device_));
      if (buffer.storage.nbytes() == 0) continue;
      places_[id] = own_.size();
      own_.emplace_back(id, 0);
    }
  }
}

Tensor Headers::add(const Tensor& tensor, size_t user) {
  const Geometry* geometry = trace_.sizes.find(tensor);
  if (!tensor.is_meta()) {
    // A number travels in its kernel's launch.
    if (geometry == nullptr && device_.is_cuda() && tensor.dim() > 0) {
      Tensor copy =
          placed_in(at::detail::gpu::lasting_storage(tensor.storage().nbytes(), device_), tensor);
      transfer(bytes_of(copy.storage()), bytes_of(tensor.storage()));
      return copy;
    }
    if (geometry == nullptr) return tensor;
    Tensor number(tensor.is_wrapped_number()
                      ? wrapped_number(number_in(tensor))
                      : at::detail::allocate_contiguous({}, tensor.dtype(), kCPU));
    number_in(tensor).store(number.raw_data(), number.dtype());
    numbers_.push_back({number, geometry->offset.word, static_cast<uint32_t>(user)});
    return number;
  }
  const BufferId id = trace_.known_id(tensor);
  Tensor placed = placed_in(storages_[id], tensor);
  if (geometry == nullptr) {
    if (places_[id] != SIZE_MAX) own_[places_[id]].second = tensor.storage().nbytes();
    return placed;
  }
  headers_.push_back(
      {placed, id, static_cast<uint32_t>(user), static_cast<uint32_t>(sources_.size())});
  sources_.insert(sources_.end(), {geometry->nbytes, geometry->offset});
  sources_.insert(sources_.end(), geometry->sizes.begin(), geometry->sizes.end());
  sources_.insert(sources_.end(), geometry->strides.begin(), geometry->strides.end());
  return placed;
}

void Headers::update(const int64_t* words) {
  for (const auto& [id, nbytes] : own_) {
    storages_[id].unsafe_set_data(nullptr);
    storages_[id].unsafe_set_nbytes(nbytes);
  }
  for (const Header& header : headers_) {
    at::detail::TensorImpl& impl = *header.tensor.unsafeGetTensorImpl();
    int64_t values[2 + 2 * kMaxDims];
    for (size_t i = 0; i < 2 + size_t{2} * impl.rank; ++i) {
      values[i] = sources_[header.first + i].at(words);
    }
    const IntArrayRef sizes(values + 2, impl.rank);
    const IntArrayRef strides(sizes.end(), impl.rank);
    if (sizes != impl.sizes() || strides != impl.strides() || values[1] != impl.offset) {
      impl.set_geometry(sizes, strides, values[1]);
      has_changed_[header.user] = 1;
    }
    if (places_[header.buffer] != SIZE_MAX &&
        static_cast<size_t>(values[0]) > impl.storage.nbytes()) {
      impl.storage.unsafe_set_nbytes(values[0]);
    }
  }
  for (const auto& [tensor, word, user] : numbers_) {
    const Scalar known = number_in(tensor);
    if (bits_of(known) == words[word]) continue;
    with_bits(known, words[word]).store(tensor.raw_data(), tensor.dtype());
    has_changed_[user] = 1;
  }
}

}  // namespace at::inline mini::runtime::detail

#include <aten_mini/core/host_blocks.h>
#include <aten_mini/core/host_pool.h>
#include <aten_mini/core/make_tensor.h>
#include <aten_mini/runtime/session/workspace.h>

namespace at::inline mini::runtime::detail {

TensorList Workspace::stand_ins_for(TensorList models) {
  stand_ins_.resize(models.size());
  for (size_t i = 0; i < models.size(); ++i) {
    Tensor& tensor = stand_ins_[i];
    const Tensor& model = models[i];
    if (!tensor.defined() || tensor.dtype() != model.dtype() ||
        tensor.storage().nbytes() < model.nbytes()) {
      tensor = {};
      tensor = Tensor(at::detail::allocate_contiguous(model.sizes(), model.dtype(), kCPU));
    }
    tensor.unsafeGetTensorImpl()->set_geometry(model.sizes(), model.strides(), 0);
  }
  return stand_ins_;
}

/// Results of other classes of size would wait in the cache for a run that needs them again.
void Workspace::note_outputs(TensorList outputs) {
  size_t nbytes = 0;
  for (const Tensor& output : outputs) {
    nbytes += at::detail::class_bytes(at::detail::size_class(output.nbytes() + kStoragePadding));
  }
  if (std::exchange(output_bytes_, nbytes) != nbytes && nbytes > at::detail::kNotableBytes) {
    at::detail::free_cached_blocks();
  }
}

/// Only the pages go, and the addresses stay, so a large run still allocates nothing later.
void Workspace::shrink() {
  const size_t recent = std::exchange(recent_bytes_, 0);
  runs_ = 0;
  held_bytes_ = std::max(held_bytes_, recent);
  if (held_bytes_ - recent < std::max(recent, at::detail::kNotableBytes)) return;
  held_bytes_ = recent;
  arena.discard_from(recent);
  for (const Tensor& tensor : stand_ins_) {
    if (!tensor.defined() || tensor.storage().nbytes() <= recent) continue;
    at::detail::discard_pages(tensor.raw_data() + recent, tensor.storage().nbytes() - recent);
  }
  at::detail::free_cached_blocks();  // the results of the large runs are there
}

}  // namespace at::inline mini::runtime::detail

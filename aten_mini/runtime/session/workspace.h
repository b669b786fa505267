#pragma once

#include <algorithm>

#include <aten_mini/Tensor.h>
#include <aten_mini/core/reclaimable_block.h>
#include <aten_mini/cuda/run_queue.h>

namespace at::inline mini::runtime::detail {

/// The memory in which all plans of a Session run. It follows the largest of the recent runs.
class Workspace {
 public:
  /// Contiguous tensors like `models`, which serve until the next call.
  TensorList stand_ins_for(TensorList models);

  /// Before each run, with the bytes of its arena and its outputs. `arena` must be in use.
  void note_run(size_t nbytes) {
    recent_bytes_ = std::max(recent_bytes_, nbytes);
    if (++runs_ == kRecentRuns) [[unlikely]] {
      shrink();
    }
  }

  /// With tensors like the outputs, at new sizes.
  void note_outputs(TensorList outputs);

  /// What it may hold now.
  size_t nbytes() const {
    return queue != nullptr ? queue->held_bytes() : std::max(held_bytes_, recent_bytes_);
  }

  at::detail::ReclaimableBlock arena;
  /// These two take its place on CUDA, and are else null.
  std::unique_ptr<at::detail::gpu::RunQueue> queue;
  std::unique_ptr<at::detail::gpu::Timeline> timeline;

 private:
  static constexpr int kRecentRuns = 32;

  void shrink();

  std::vector<Tensor> stand_ins_;
  /// The most of any run: since `shrink` was last called, and since it last gave memory back.
  size_t recent_bytes_ = 0;
  size_t held_bytes_ = 0;
  int runs_ = 0;
  /// Of the blocks that the outputs took at the last sizes.
  size_t output_bytes_ = 0;
};

}  // namespace at::inline mini::runtime::detail

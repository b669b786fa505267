#pragma once

#include <string>
#include <vector>

#include <aten_mini/Tensor.h>

namespace at::inline mini::runtime {

/// The plan for one set of input shapes, as plain data.
struct Report {
  struct Shape {
    ScalarType dtype = ScalarType::Undefined;
    std::vector<int64_t> sizes;
  };

  /// One kernel of a run.
  struct Step {
    /// The name of the file's node that it came from; of the first, if several were fused.
    std::string node;
    /// Such as "aten::addmm".
    std::string op;
    std::vector<Shape> outputs;
    /// A multiply-add counts as two.
    int64_t flops = 0;
    /// Whether the library lacks the operator, for this device. See `Options::only_describes`.
    bool is_missing = false;
  };

  /// A piece of the arena, which is in use from step `first` to step `last`, both included.
  struct Block {
    int64_t offset = 0;
    int64_t nbytes = 0;
    int64_t first = 0;
    int64_t last = 0;
    /// The working memory that the kernels share, not a tensor.
    bool is_scratch = false;
  };

  std::vector<Shape> outputs;
  std::vector<Step> steps;
  std::vector<Block> blocks;
  /// Of the file's parameters, buffers and constants, with tied ones counted once.
  int64_t weight_bytes = 0;
  int64_t arena_bytes = 0;
  /// The most bytes that are in use at one step, which no arena can undercut.
  int64_t peak_live_bytes = 0;
  /// Empty, unless sizes or branches depend on values, so that the model runs as several regions.
  /// Then it names the first such node, `outputs` is empty, and so are those of a step that runs
  /// outside a plan. A step that a loop repeats is listed once.
  std::string cut_because;

  /// What the process holds of the weights: as they are packed, in the precision that was asked.
  int64_t held_bytes = 0;
  /// Of the buffers that runs write to, for each Session or conversation.
  int64_t state_bytes = 0;
  /// An estimate of the kernels' working memory; 0 after a run, whose arena includes it.
  int64_t scratch_bytes = 0;
  /// An estimate of the graph, its plan and the library's code.
  int64_t program_bytes = 0;
};

}  // namespace at::inline mini::runtime

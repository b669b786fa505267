#pragma once

#include <string>
#include <vector>

#include <aten_mini/core/device.h>
#include <aten_mini/core/macros.h>

namespace at::inline mini::runtime {

struct Options {
  /// How many plans the Program and each Session keep. One serves a whole class of input shapes.
  size_t max_plans = 16;
  /// Names from `pass_names()`, or "all".
  std::vector<std::string> disabled_passes = {};
  /// Whether to map the weights, which are then read when a run needs them, and never checked. The
  /// file must not be written to while the Program lives.
  bool mmap = false;
  /// How many threads its work may use, or 0 for `get_num_threads()` at the time.
  int threads = 0;
  /// How the weights of layers and embeddings are held: "bfloat16", "int8" or "int4"; or empty, for
  /// the file's own precision. Inputs and outputs keep their dtypes.
  std::string precision = {};
  /// A folder in which the weights are kept as they are packed, for all processes to map; or empty.
  std::string cache_dir = {};
  /// Where the model runs: the CPU, or a CUDA device.
  Device device = kCPU;
  /// Takes a file without weights, and one with operators that the library lacks. The Program can
  /// then be described, but may fail to run.
  bool only_describes = false;
};

}  // namespace at::inline mini::runtime

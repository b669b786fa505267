#pragma once

#include <aten_mini/runtime/plan/weight_store.h>
#include <aten_mini/runtime/program.h>

namespace at::inline mini::runtime::detail {

/// What the programs of one file or package have in common.
struct Holdings {
  /// Gives the weights of the graphs their `state_index`, and reads them. A weight's `file` indexes
  /// `files`.
  Holdings(std::vector<Graph>& graphs, std::vector<std::shared_ptr<const File>> files, uint32_t sum,
           Options settings);

  const Options options;
  /// Of all records of the files, which tells them from files with other contents.
  const uint32_t checksum;
  /// The weights that runs write to, in the files' order and with each name once.
  const std::vector<Weight> buffers;
  WeightStore weights;
  ExtraFiles extra_files;
};

/// What messages call a model that was loaded from memory.
inline constexpr const char* kBytesTitle = "the model's bytes";

/// Checks the options, and runs `load`. Its errors name the path, and what it has put in `part`.
void load_from(const std::string& path, const Options& options,
               FunctionRef<void(std::string& part)> load);

}  // namespace at::inline mini::runtime::detail

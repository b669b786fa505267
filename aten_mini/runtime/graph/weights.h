#pragma once

#include <aten_mini/runtime/archive/archive.h>
#include <aten_mini/runtime/archive/checkpoint.h>
#include <aten_mini/runtime/graph/decode.h>

namespace at::inline mini::runtime::detail {

/// Finds the parameters, buffers and constants of an archive by name.
class WeightReader {
 public:
  explicit WeightReader(Archive& archive);

  /// Several inputs of a graph may name one weight.
  const Weight& read(std::string_view name);

 private:
  /// The tensors of one folder: as a table says, or in a checkpoint.
  struct Table {
    Table(const Archive& archive, const char* folder);

    const char* folder;
    std::optional<JsonDocument> document;
    JsonIndex entries;
    std::optional<File> file;
    std::optional<Checkpoint> checkpoint;
    std::unordered_map<std::string_view, Pickle::Id> pickled;
  };

  std::optional<StoredTensor> find(const Table& table, std::string_view name);

  Archive& archive_;
  Table tables_[2];
  std::unordered_map<std::string_view, Weight> weights_;
  /// The first weight in each record, by its offset.
  std::unordered_map<uint64_t, const Weight*> owners_;
};

}  // namespace at::inline mini::runtime::detail

#pragma once

#include <aten_mini/runtime/archive/archive.h>
#include <aten_mini/runtime/archive/checkpoint.h>
#include <aten_mini/runtime/graph/decode.h>

namespace at::inline mini::runtime::detail {

/// Finds the parameters, buffers and constants of an archive by name.
class WeightReader {
 public:
  /// If it is lenient, a weight may have no data.
  WeightReader(Archive& archive, bool is_lenient);

  /// By their names, such as "layer.weight.scale" for a part of "layer.weight".
  using Parts = std::map<std::string, Weight>;

  /// The weight of this name, or the tensors that it wraps if it is of a subclass. Several inputs
  /// of a graph may name one weight.
  const Parts& read(std::string_view name);

 private:
  /// The tensors of one folder: as a table says, or in a checkpoint.
  struct Table {
    Table(const Archive& archive, const char* folder);

    const char* folder;
    std::optional<JsonDocument> document;
    JsonIndex entries;
    std::optional<File> file;
    std::optional<Checkpoint> checkpoint;
    Checkpoint::Members pickled;
  };

  void find(const Table& table, const std::string& name, Parts& parts);
  void add_pickled(const File& file, const Checkpoint& checkpoint, Pickle::Id id,
                   const std::string& name, Parts& parts, int& budget);
  void add(const StoredTensor& stored, const std::string& name, Parts& parts);

  Archive& archive_;
  bool is_lenient_;
  Table tables_[2];
  std::unordered_map<std::string_view, Parts> weights_;
  /// The first weight in each record, by its offset.
  std::unordered_map<uint64_t, const Weight*> owners_;
};

}  // namespace at::inline mini::runtime::detail

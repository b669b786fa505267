#pragma once

#include <aten_mini/runtime/archive/json.h>
#include <aten_mini/runtime/archive/zip.h>

namespace at::inline mini::runtime::detail {

/// The records of a .pt2 file. Records that hold pickles are never read.
class Archive {
 public:
  /// Says what else the file is, if it is not what `torch.export.save` writes.
  explicit Archive(const std::string& path);

  /// The exported program, of a schema version that we know.
  JsonDocument program() const;

  /// The table of the tensors in `folder`, which is "weights" or "constants".
  JsonDocument tensor_table(std::string_view folder) const;

  /// The bytes of one record of `folder`, aligned for any dtype. The same record gives the same
  /// Storage.
  Storage tensor_data(std::string_view folder, std::string_view name);

 private:
  void check_format();
  void choose_model();
  /// `name` is relative to the archive's top folder.
  const ZipRecord& record(std::string_view name) const;
  std::string read(std::string_view name) const;

  File file_;
  ZipDirectory directory_;
  std::string top_folder_;
  std::string model_;
  std::map<const ZipRecord*, Storage> storages_;
};

}  // namespace at::inline mini::runtime::detail

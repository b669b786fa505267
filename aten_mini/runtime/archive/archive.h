#pragma once

#include <aten_mini/runtime/archive/json.h>
#include <aten_mini/runtime/archive/zip.h>

namespace at::inline mini::runtime::detail {

/// The records of a .pt2 file.
class Archive {
 public:
  /// Says what else the file is, if it is not what `torch.export.save` writes.
  explicit Archive(const Source& source);

  /// The names of its programs, of which there is at least one.
  const std::vector<std::string>& programs() const { return programs_; }
  /// Says which of them the other members are about.
  void choose(const std::string& program) { model_ = program; }
  /// The only one, or that which `torch.export.load` would take.
  void choose_the_model();

  /// The exported program, of a schema version that we know.
  JsonDocument program() const;

  /// Where the checkpoint is that holds the tensors of `folder`, which is "weights" or "constants".
  /// Only PyTorch 2.8 writes one, and then no table.
  std::optional<FileRange> pickled_tensors(std::string_view folder) const;
  /// The table of the tensors in `folder`.
  JsonDocument tensor_table(std::string_view folder) const;

  /// Where one record of `folder` is. No byte of it is read.
  FileRange tensor_data(std::string_view folder, std::string_view name);

  const std::shared_ptr<const File>& file() const { return file_; }

  /// Adds those that `torch.export.save` was given, unless the map has their names.
  void read_extra_files(std::map<std::string, std::string, std::less<>>& files) const;

  /// Of the names and checksums of all records.
  uint32_t checksum() const;

 private:
  void check_format();
  void find_programs();
  /// `name` is relative to the archive's top folder.
  std::string read(std::string_view name) const;

  std::shared_ptr<const File> file_;
  ZipDirectory directory_;
  std::string top_folder_;
  std::vector<std::string> programs_;
  std::string model_;
  std::map<const ZipRecord*, FileRange> ranges_;
  uint64_t tensor_bytes_ = 0;
};

}  // namespace at::inline mini::runtime::detail

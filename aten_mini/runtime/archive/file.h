#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include <aten_mini/core/array_ref.h>
#include <aten_mini/core/macros.h>
#include <aten_mini/core/storage.h>
#include <aten_mini/runtime/archive/content_hash.h>

namespace at::inline mini::runtime::detail {

/// Where the bytes of an archive's record are in its file, and their CRC-32.
struct FileRange {
  uint64_t offset = 0;
  uint64_t size = 0;
  uint32_t crc = 0;
};

/// A file to load.
struct Source {
  std::string path;
  /// If there are these, the path only names them.
  std::optional<ArrayRef<char>> bytes = {};
  /// In its folder, if it is one of a package's files.
  std::string name = {};
};

/// An open, read-only file. Every range is checked against its size. Any thread may use it.
class AT_API File {
 public:
  explicit File(const std::string& path);
  /// The bytes of `range`, as a file of their own. `outer` must outlive it.
  File(const File& outer, const FileRange& range);
  /// Bytes in memory, which must outlive it.
  explicit File(ArrayRef<char> bytes) : memory_(bytes.data()), size_(bytes.size()) {}
  /// Bytes in a storage, which it keeps. `name` stands for its path.
  File(Storage bytes, std::string name)
      : path_(std::move(name)),
        memory_(static_cast<const char*>(bytes.data())),
        size_(bytes.nbytes()),
        owned_(std::move(bytes)) {}
  File(const File&) = delete;
  File& operator=(const File&) = delete;
  ~File();

  /// As it was opened; empty for a part of a file.
  const std::string& path() const { return path_; }
  int descriptor() const { return descriptor_; }
  /// No storage, unless it was made from one.
  const Storage& owned() const { return owned_; }
  /// Where it starts in the outermost file.
  uint64_t start() const { return start_; }
  /// When it was opened.
  uint64_t size() const { return size_; }

  void check_inside(uint64_t offset, uint64_t count) const;

  std::string read(uint64_t offset, uint64_t count) const;

  /// Copies a record, unless `to` is null, and returns its checksum if it was all there.
  [[nodiscard]] std::optional<uint32_t> read_summed(void* to, const FileRange& range,
                                                    ContentHash* hash = nullptr) const;
  [[nodiscard]] bool read_checked(void* to, const FileRange& range,
                                  ContentHash* hash = nullptr) const {
    return read_summed(to, range, hash) == range.crc;
  }

  /// The whole file, read-only. It may outlive the File.
  std::shared_ptr<char> map() const;

 private:
  /// False if the file ends before.
  bool read_into(char* to, uint64_t offset, uint64_t count) const;

  std::string path_;
  int descriptor_ = -1;
  bool owns_descriptor_ = false;
  /// Where there is no descriptor.
  const char* memory_ = nullptr;
  uint64_t start_ = 0;
  uint64_t size_ = 0;
  Storage owned_;
};

/// Of all records that this process has read, for a display of progress.
AT_API uint64_t bytes_checked_so_far();

/// Raises if this is the top folder of an archive.
void check_not_unpacked(const std::string& folder);

/// Opens the file, or copies the bytes.
std::shared_ptr<const File> open_source(const Source& source);

}  // namespace at::inline mini::runtime::detail

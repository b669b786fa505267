#pragma once

#include <cstdint>
#include <memory>
#include <string>

namespace at::inline mini::runtime::detail {

/// Where the bytes of an archive's record are in its file, and their CRC-32.
struct FileRange {
  uint64_t offset = 0;
  uint64_t size = 0;
  uint32_t crc = 0;
};

/// An open, read-only file. Every range is checked against its size. Any thread may use it.
class File {
 public:
  explicit File(const std::string& path);
  File(const File&) = delete;
  File& operator=(const File&) = delete;
  ~File();

  int descriptor() const { return descriptor_; }
  /// When it was opened.
  uint64_t size() const { return size_; }

  void check_inside(uint64_t offset, uint64_t count) const;

  std::string read(uint64_t offset, uint64_t count) const;

  /// Copies a record, and tells whether it was all there and had its checksum.
  [[nodiscard]] bool read_checked(void* to, const FileRange& range) const;

  /// The whole file, read-only. It may outlive the File.
  std::shared_ptr<char> map() const;

 private:
  /// False if the file ends before.
  bool read_into(char* to, uint64_t offset, uint64_t count) const;

  int descriptor_;
  uint64_t size_ = 0;
};

}  // namespace at::inline mini::runtime::detail

#pragma once

#include <memory>
#include <string>

#include <aten_mini/core/storage.h>

namespace at::inline mini::runtime::detail {

/// An open, read-only file. Every range is checked against its size.
class File {
 public:
  explicit File(const std::string& path);
  File(const File&) = delete;
  File& operator=(const File&) = delete;
  ~File();

  uint64_t size() const { return size_; }

  /// Copies a range without mapping it.
  std::string read(uint64_t offset, uint64_t count) const;

  /// A read-only storage of a range, which may outlive the File. It is mapped if `offset` is a
  /// multiple of `alignment`, and else a copy.
  Storage storage(uint64_t offset, uint64_t count, size_t alignment);

 private:
  void check_inside(uint64_t offset, uint64_t count) const;
  void read_into(char* to, uint64_t offset, uint64_t count) const;

  int descriptor_;
  uint64_t size_ = 0;
  uint64_t copied_bytes_ = 0;
  std::shared_ptr<char> mapping_;
};

}  // namespace at::inline mini::runtime::detail

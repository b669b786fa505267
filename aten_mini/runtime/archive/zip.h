#pragma once

#include <map>

#include <aten_mini/runtime/archive/file.h>

// The directory of a zip or zip64 archive.

namespace at::inline mini::runtime::detail {

struct ZipRecord {
  uint64_t header_offset = 0;
  uint64_t size = 0;
  uint32_t crc = 0;
  /// Neither compressed nor encrypted.
  bool is_plain = false;
};

/// By name.
using ZipDirectory = std::map<std::string, ZipRecord, std::less<>>;

ZipDirectory read_zip_directory(const File& file);

/// Where the bytes of a record are. They lie inside the file.
FileRange range_of(const File& file, const ZipRecord& record);

}  // namespace at::inline mini::runtime::detail

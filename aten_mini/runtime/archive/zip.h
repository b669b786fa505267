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

/// The first name whose last part is `last`, or null.
const std::string* find_by_last_part(const ZipDirectory& directory, std::string_view last);

/// The record of this name, which must be there and plain.
const ZipRecord& plain_record(const ZipDirectory& directory, const std::string& name);

/// The bytes of such a record, checked.
std::string read_record(const File& file, const ZipDirectory& directory, const std::string& name);

/// Where the bytes of a record are. They lie inside the file.
FileRange range_of(const File& file, const ZipRecord& record);

}  // namespace at::inline mini::runtime::detail

#include <algorithm>

#include <aten_mini/runtime/archive/limits.h>
#include <aten_mini/runtime/archive/printable.h>
#include <aten_mini/runtime/archive/zip.h>

namespace at::inline mini::runtime::detail {
namespace {

/// Takes little-endian fields off the front of some bytes.
class Fields {
 public:
  explicit Fields(std::string_view bytes) : bytes_(bytes) {}

  size_t left() const { return bytes_.size(); }

  std::string_view bytes(size_t count) {
    check_intact(count <= left(), "its zip directory ends too early");
    const std::string_view taken = bytes_.substr(0, count);
    bytes_.remove_prefix(count);
    return taken;
  }
  void skip(size_t count) { bytes(count); }

  uint64_t number(size_t width) {
    const std::string_view taken = bytes(width);
    uint64_t value = 0;
    for (size_t i = width; i-- > 0;) value = value << 8U | static_cast<uint8_t>(taken[i]);
    return value;
  }

  void expect(std::string_view signature) {
    check_intact(bytes(signature.size()) == signature, "a zip header is not where it should be");
  }

 private:
  std::string_view bytes_;
};

struct DirectoryPlace {
  uint64_t records = 0;
  uint64_t size = 0;
  uint64_t offset = 0;
};

DirectoryPlace locate_directory(const File& file) {
  constexpr size_t kEndSize = 22;
  constexpr size_t kLocatorSize = 20;
  constexpr size_t kLongestComment = 0xffff;
  const uint64_t length =
      std::min<uint64_t>(file.size(), kLocatorSize + kEndSize + kLongestComment);
  const std::string buffer = file.read(file.size() - length, length);
  const std::string_view tail = buffer;
  const size_t end =
      length < kEndSize ? std::string::npos : tail.rfind("PK\5\6", length - kEndSize);
  check<ValueError>(end != std::string::npos, "the file is truncated: its ", file.size(),
                    " bytes end before the zip directory. Copy or download it again");

  if (end >= kLocatorSize && tail.substr(end - kLocatorSize).starts_with("PK\6\7")) {
    Fields locator(tail.substr(end - kLocatorSize + 8));
    const std::string zip64_end = file.read(locator.number(8), 56);
    Fields fields(zip64_end);
    fields.expect("PK\6\6");
    fields.skip(28);
    return {fields.number(8), fields.number(8), fields.number(8)};
  }
  Fields fields(tail.substr(end + 10));
  return {fields.number(2), fields.number(4), fields.number(4)};
}

/// Replaces those of `values` that did not fit in 32 bits.
void read_zip64_values(Fields extra, std::initializer_list<uint64_t*> values) {
  while (extra.left() >= 4) {
    const uint64_t tag = extra.number(2);
    Fields block(extra.bytes(extra.number(2)));
    if (tag != 1) continue;
    for (uint64_t* value : values) {
      if (*value == UINT32_MAX) *value = block.number(8);
    }
    return;
  }
}

}  // namespace

ZipDirectory read_zip_directory(const File& file) {
  const DirectoryPlace place = locate_directory(file);
  check_limit(place.records, kMaxRecords, "zip records");
  check_limit(place.size, kMaxJsonBytes, "bytes of zip directory");
  const std::string bytes = file.read(place.offset, place.size);
  Fields fields(bytes);
  ZipDirectory directory;
  for (uint64_t i = 0; i < place.records; ++i) {
    ZipRecord record;
    fields.expect("PK\1\2");
    fields.skip(4);
    const bool is_encrypted = (fields.number(2) & 1U) != 0;
    const bool is_compressed = fields.number(2) != 0;
    fields.skip(4);
    record.crc = static_cast<uint32_t>(fields.number(4));
    uint64_t stored_size = fields.number(4);
    record.size = fields.number(4);
    const size_t name_size = fields.number(2);
    const size_t extra_size = fields.number(2);
    const size_t comment_size = fields.number(2);
    fields.skip(8);
    record.header_offset = fields.number(4);
    const std::string_view name = fields.bytes(name_size);
    read_zip64_values(Fields(fields.bytes(extra_size)),
                      {&record.size, &stored_size, &record.header_offset});
    fields.skip(comment_size);
    record.is_plain = !is_encrypted && !is_compressed;
    if (record.is_plain && stored_size != record.size) {
      fail_damaged("the record ", printable(name), " has two sizes");
    }
    if (!directory.emplace(name, record).second) {
      fail_damaged("it has two records named ", printable(name));
    }
  }
  return directory;
}

const std::string* find_by_last_part(const ZipDirectory& directory, std::string_view last) {
  for (const auto& entry : directory) {
    const std::string_view name = entry.first;
    if (name.substr(name.rfind('/') + 1) == last) return &entry.first;
  }
  return nullptr;
}

namespace {

/// Without the archive's top folder.
std::string shown(const std::string& name) { return printable(name.substr(name.find('/') + 1)); }

}  // namespace

const ZipRecord& plain_record(const ZipDirectory& directory, const std::string& name) {
  const auto found = directory.find(name);
  if (found == directory.end()) fail_damaged("it has no record ", shown(name));
  if (!found->second.is_plain) {
    fail<ValueError>("the record ", shown(name),
                     " is compressed or encrypted, so the archive was repacked. Use "
                     "the file that PyTorch wrote, or repack it with zip -0");
  }
  return found->second;
}

std::string read_record(const File& file, const ZipDirectory& directory, const std::string& name) {
  const ZipRecord& record = plain_record(directory, name);
  check_limit(record.size, kMaxJsonBytes, "bytes of JSON or of a pickle");
  const FileRange range = range_of(file, record);
  std::string bytes(range.size, '\0');
  check_intact(file.read_checked(bytes.data(), range), "the record ", shown(name),
               " does not match its checksum");
  return bytes;
}

FileRange range_of(const File& file, const ZipRecord& record) {
  constexpr size_t kHeaderSize = 30;
  const std::string header = file.read(record.header_offset, kHeaderSize);
  Fields fields(header);
  fields.expect("PK\3\4");
  fields.skip(22);
  const uint64_t name_size = fields.number(2);
  const uint64_t offset = record.header_offset + kHeaderSize + name_size + fields.number(2);
  file.check_inside(offset, record.size);
  return {offset, record.size, record.crc};
}

}  // namespace at::inline mini::runtime::detail

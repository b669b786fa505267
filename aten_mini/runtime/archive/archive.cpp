#include <algorithm>

#include <aten_mini/runtime/archive/archive.h>
#include <aten_mini/runtime/archive/crc32.h>
#include <aten_mini/runtime/archive/limits.h>
#include <aten_mini/runtime/archive/printable.h>

namespace at::inline mini::runtime::detail {
namespace {

constexpr int64_t kSchemaMajor = 8;

constexpr const char* kExportIt =
    "Load the model in PyTorch and write it with "
    "torch.export.save(torch.export.export(model, example_inputs), path)";
constexpr const char* kSaveItAgain =
    "Export the model again with a PyTorch from 2.8 to 2.14, and save it with torch.export.save";

[[noreturn]] void fail_other_format(std::string_view what, const char* remedy) {
  fail<ValueError>("expected a file from torch.export.save, got ", what, ". ", remedy);
}

void check_is_zip(const File& file) {
  const std::string start = file.read(0, std::min<uint64_t>(file.size(), 64));
  if (start.starts_with("PK")) return;
  if (start.empty()) fail_other_format("an empty file", "Copy or download it again");
  if (start.starts_with("version https://git-lfs")) {
    fail_other_format("a Git LFS pointer", "Fetch the file itself with git lfs pull");
  }
  if (start.starts_with("\x1f\x8b")) fail_other_format("a gzip file", "Decompress it first");
  if (start[0] == '\x80') fail_other_format("a pickle, as from an old torch.save", kExportIt);
  fail_other_format("a file that is no zip archive", kExportIt);
}

[[noreturn]] void fail_other_zip(const ZipDirectory& directory) {
  const auto has = [&](const char* last) { return find_by_last_part(directory, last) != nullptr; };
  if (has("serialized_exported_program.json")) {
    fail_other_format("one in the layout of PyTorch 2.7 or earlier",
                      "If it is from 2.6 or 2.7, it is enough to open it with torch.export.load in "
                      "a newer PyTorch and save it again. Otherwise export the model again");
  }
  if (has("constants.pkl")) fail_other_format("a TorchScript file", kExportIt);
  if (has("data.pkl")) fail_other_format("a torch.save file, which holds no graph", kExportIt);
  for (const auto& entry : directory) {
    if (entry.first.ends_with(".pt2")) {
      fail_other_format(str("a zip archive that holds ", printable(entry.first)),
                        "Unpack it first");
    }
  }
  fail_other_format("a zip archive of something else", kExportIt);
}

}  // namespace

Archive::Archive(const Source& source) : file_(open_source(source)) {
  check_is_zip(*file_);
  directory_ = read_zip_directory(*file_);
  check_format();
  find_programs();
}

void Archive::check_format() {
  constexpr std::string_view kMarker = "archive_format";
  const std::string* marker = find_by_last_part(directory_, kMarker);
  if (marker == nullptr) fail_other_zip(directory_);
  top_folder_ = marker->substr(0, marker->size() - kMarker.size());
  if (read(kMarker) != "pt2") fail_other_format("an archive of another format", kExportIt);
  const std::string version = read("archive_version");
  check<ValueError>(version == "0", "expected archive version 0, got ", printable(version), ". ",
                    kSaveItAgain);
  check<ValueError>(
      !directory_.contains(top_folder_ + "byteorder") || read("byteorder") == "little",
      "the weights are not little-endian. Export the model on a machine that is");
}

void Archive::find_programs() {
  const std::string folder = top_folder_ + "models/";
  constexpr std::string_view kSuffix = ".json";
  for (const auto& entry : directory_) {
    const std::string& name = entry.first;
    if (!name.starts_with(folder) || !name.ends_with(kSuffix)) continue;
    programs_.push_back(name.substr(folder.size(), name.size() - folder.size() - kSuffix.size()));
  }
  if (programs_.empty()) {
    fail_other_format("a package without an exported program, as AOTInductor writes", kExportIt);
  }
}

void Archive::choose_the_model() {
  model_ = programs_.size() == 1 ? programs_[0] : "model";
  check<ValueError>(std::ranges::count(programs_, model_) > 0, "the file holds ", programs_.size(),
                    " programs. Open it with load_package, or in C++ with Package::load");
}

std::string Archive::read(std::string_view name) const {
  return read_record(*file_, directory_, str(top_folder_, name));
}

JsonDocument Archive::program() const {
  const std::string name = str("models/", model_, ".json");
  JsonDocument document(read(name), name);
  const Json& version = document.root()["schema_version"];
  const int64_t major = version["major"].integer();
  // A later minor version only adds to the schema, and what we do not know of it is refused by
  // name.
  check<ValueError>(major == kSchemaMajor, "expected schema version ", kSchemaMajor, ", got ",
                    major, ".", version["minor"].integer(), ". ", kSaveItAgain);
  return document;
}

std::optional<FileRange> Archive::pickled_tensors(std::string_view folder) const {
  const std::string name = str(top_folder_, "data/", folder, "/", model_, ".pt");
  if (!directory_.contains(name)) return std::nullopt;
  return range_of(*file_, plain_record(directory_, name));
}

JsonDocument Archive::tensor_table(std::string_view folder) const {
  const std::string name = str("data/", folder, "/", model_, "_", folder, "_config.json");
  return {read(name), name};
}

FileRange Archive::tensor_data(std::string_view folder, std::string_view name) {
  const ZipRecord& found = plain_record(directory_, str(top_folder_, "data/", folder, "/", name));
  if (const auto known = ranges_.find(&found); known != ranges_.end()) return known->second;
  const FileRange range = range_of(*file_, found);
  // So no file asks for more memory than its own size.
  tensor_bytes_ += range.size;
  check_intact(tensor_bytes_ <= file_->size(), "its records overlap");
  return ranges_[&found] = range;
}

void Archive::read_extra_files(std::map<std::string, std::string, std::less<>>& files) const {
  const std::string folder = top_folder_ + "extra/";
  uint64_t total = 0;
  for (const auto& entry : directory_) {
    const std::string& name = entry.first;
    if (!name.starts_with(folder) || name.ends_with('/')) continue;
    total += plain_record(directory_, name).size;
    check_intact(total <= file_->size(), "its records overlap");
    files.emplace(name.substr(folder.size()), read_record(*file_, directory_, name));
  }
}

uint32_t Archive::checksum() const {
  uint32_t crc = 0;
  for (const auto& [name, entry] : directory_) crc = crc32(str(name, " ", entry.crc, " "), crc);
  return crc;
}

}  // namespace at::inline mini::runtime::detail

#include <algorithm>
#include <cstring>

#include <aten_mini/core/error.h>
#include <aten_mini/core/geometry.h>
#include <aten_mini/runtime/archive/checkpoint.h>
#include <aten_mini/runtime/archive/limits.h>
#include <aten_mini/runtime/archive/printable.h>

namespace at::inline mini::runtime::detail {
namespace {

using PickleKind = Pickle::Kind;

/// What the plain sequence starts with, after the protocol.
constexpr std::string_view kMagicNumber = "\x8a\x0a\x6c\xfc\x9c\x46\xf9\x20\x6a\xa8\x50\x19";

[[noreturn]] void fail_no_checkpoint(std::string_view what) {
  fail<ValueError>("expected a file from torch.save, got ", what);
}

/// `name` is such as "torch.FloatStorage" or "torch.float32".
ScalarType dtype_named(std::string_view name) {
  if (name == "torch.storage.UntypedStorage") return kByte;
#define AT_ROW(Name, T, text, ...) \
  if (name == "torch." #Name "Storage" || name == "torch." text) return k##Name;
  AT_FOR_EACH_DTYPE(AT_ROW)
#undef AT_ROW
  fail<NotImplementedError>("a tensor of ", printable(name), ", a dtype that aten_mini lacks");
}

/// Reads the pickle at `offset`, whose length is not known, and moves `offset` past it.
Pickle read_pickle_at(const File& file, uint64_t& offset) {
  for (uint64_t size = 64 << 10;; size *= 4) {
    check_limit(size, kMaxJsonBytes, "bytes of a pickle");
    const std::string bytes = file.read(offset, std::min(size, file.size() - offset));
    std::string_view rest = bytes;
    if (std::optional<Pickle> pickle = Pickle::read(rest)) {
      offset += bytes.size() - rest.size();
      return std::move(*pickle);
    }
    check_intact(bytes.size() == size, "it ends inside a pickle, so it may be truncated");
  }
}

}  // namespace

Checkpoint::Checkpoint(const File& file) : file_(file) {
  const std::string start = file.read(0, std::min<uint64_t>(file.size(), 64));
  if (start.starts_with("PK")) {
    read_archive();
  } else if (start.starts_with('\x80') && start.find(kMagicNumber) != std::string::npos) {
    read_sequence();
  } else if (start.starts_with("version https://git-lfs")) {
    fail_no_checkpoint("a Git LFS pointer. Fetch the file itself with git lfs pull");
  } else {
    fail_no_checkpoint(start.empty()                         ? "an empty file"
                       : start[0] == '\x80'                  ? "a plain pickle"
                       : start.starts_with("\x1f\x8b")       ? "a gzip file. Decompress it first"
                       : start.size() > 8 && start[8] == '{' ? "what seems to be a safetensors file"
                                                             : "a file of another kind");
  }
}

void Checkpoint::read_archive() {
  const ZipDirectory directory = read_zip_directory(file_);
  if (find_by_last_part(directory, "archive_format") != nullptr) {
    fail_no_checkpoint("an exported program. Open it with aten_mini.runtime.load");
  }
  if (find_by_last_part(directory, "constants.pkl") != nullptr) {
    fail_no_checkpoint("a TorchScript file");
  }
  const std::string* name = find_by_last_part(directory, "data.pkl");
  if (name == nullptr) fail_no_checkpoint("a zip archive of something else");
  const std::string folder = name->substr(0, name->rfind('/') + 1);
  // PyTorch can be told to write zeros in the place of all checksums.
  has_checksums_ = plain_record(directory, *name).crc != 0;
  const auto read_text = [&](const std::string& record) {
    if (has_checksums_) return read_record(file_, directory, record);
    const FileRange range = range_of(file_, plain_record(directory, record));
    check_limit(range.size, kMaxJsonBytes, "bytes of a pickle");
    return file_.read(range.offset, range.size);
  };
  check<ValueError>(
      !directory.contains(folder + "byteorder") || read_text(folder + "byteorder") == "little",
      "the tensors are not little-endian. Save them again on a machine that is");
  const std::string bytes = read_text(*name);
  std::string_view rest = bytes;
  std::optional<Pickle> pickle = Pickle::read(rest);
  if (!pickle) fail_damaged("its pickle has no end");
  pickle_ = std::move(*pickle);
  const std::string prefix = folder + "data/";
  uint64_t total = 0;
  for (const auto& entry : directory) {
    if (!entry.first.starts_with(prefix) || entry.first.ends_with('/')) continue;
    const FileRange range = range_of(file_, plain_record(directory, entry.first));
    total += range.size;  // so no file asks for more memory than its own size
    check_intact(total <= file_.size(), "its records overlap");
    storages_.emplace(entry.first.substr(prefix.size()), range);
  }
}

/// Five pickles, of which the last lists the storages, and then each one's length and elements.
void Checkpoint::read_sequence() {
  uint64_t offset = 0;
  for (int skipped = 0; skipped < 3; ++skipped) read_pickle_at(file_, offset);
  pickle_ = read_pickle_at(file_, offset);
  const Pickle keys = read_pickle_at(file_, offset);
  std::unordered_map<std::string_view, Reference> references;
  for (Pickle::Id id = 0; id < pickle_.values.size(); ++id) {
    if (pickle_[id].kind != PickleKind::Outside) continue;
    const Reference found = reference(id);
    references.emplace(found.key, found);
  }
  for (const Pickle::Id id : keys[keys.root].items) {
    const auto found = references.find(keys[id].text);
    check_intact(found != references.end(), "it lists a storage that nothing uses");
    const uint64_t nbytes = found->second.nbytes;
    uint64_t count = 0;
    std::memcpy(&count, file_.read(offset, sizeof count).data(), sizeof count);
    check_intact(count == nbytes / elementSize(found->second.dtype),
                 "a storage has two lengths, or is not little-endian");
    offset += sizeof count;
    check_intact(nbytes <= file_.size() - offset,
                 "it ends inside a tensor, so it may be truncated");
    storages_.emplace(found->first, FileRange{offset, nbytes});
    offset += nbytes;
  }
}

const Pickle::Value& Checkpoint::expect(Pickle::Id id, Pickle::Kind kind) const {
  check_intact(pickle_[id].kind == kind, "a tensor is described by a value of the wrong type");
  return pickle_[id];
}

std::vector<int64_t> Checkpoint::integers(Pickle::Id id) const {
  const std::vector<Pickle::Id>& items = expect(id, PickleKind::Tuple).items;
  check_intact(items.size() <= kMaxDims, "a tensor has ", items.size(), " dimensions");
  std::vector<int64_t> values;
  for (const Pickle::Id item : items) {
    values.push_back(expect(item, PickleKind::Integer).integer);
    check_intact(values.back() >= 0, "a tensor has a negative size or stride");
  }
  return values;
}

/// It is ("storage", a class, a key, a location, a length), and may go on with None.
Checkpoint::Reference Checkpoint::reference(Pickle::Id id) const {
  const std::vector<Pickle::Id>& parts =
      expect(expect(id, PickleKind::Outside).items[0], PickleKind::Tuple).items;
  if (parts.size() > 1 && pickle_[parts[0]].text == "module") {
    fail<NotImplementedError>(describe(parts[1]),
                              ", which is not plain data. Save its state_dict()");
  }
  check_intact(
      parts.size() >= 5 && (parts.size() == 5 || pickle_[parts[5]].kind == PickleKind::None),
      "a storage is described in an unknown way");
  const ScalarType dtype = dtype_named(expect(parts[1], PickleKind::Name).text);
  const int64_t length = expect(parts[4], PickleKind::Integer).integer;
  check_intact(length >= 0 && length < int64_t{1} << 56, "a storage has length ", length);
  return {dtype, expect(parts[2], PickleKind::Text).text, expect(parts[3], PickleKind::Text).text,
          length * elementSize(dtype)};
}

std::optional<StoredTensor> Checkpoint::tensor(Pickle::Id id) const {
  const auto function_of = [&](Pickle::Id call) -> std::string_view {
    if (pickle_[call].kind != PickleKind::Call) return {};
    return pickle_[pickle_[call].items[0]].text;
  };
  const auto arguments_of = [&](Pickle::Id call, size_t least) -> const std::vector<Pickle::Id>& {
    const std::vector<Pickle::Id>& arguments = pickle_[pickle_[call].items[1]].items;
    check_intact(arguments.size() >= least, "the description of a tensor is too short");
    return arguments;
  };
  if (function_of(id) == "torch._utils._rebuild_parameter" ||
      function_of(id) == "torch._utils._rebuild_parameter_with_state") {
    id = arguments_of(id, 1)[0];
  }
  // A plain tensor with attributes of its own is wrapped: (a function, a class, its arguments,
  // ...).
  std::string_view function = function_of(id);
  const std::vector<Pickle::Id>* arguments = function.empty() ? nullptr : &arguments_of(id, 0);
  if (function == "torch._tensor._rebuild_from_type_v2" &&
      pickle_[arguments_of(id, 3)[1]].text == "torch.Tensor") {
    function = pickle_[(*arguments)[0]].text;
    arguments = &expect((*arguments)[2], PickleKind::Tuple).items;
  }
  const bool names_dtype = function == "torch._utils._rebuild_tensor_v3";
  if (!names_dtype && function != "torch._utils._rebuild_tensor_v2" &&
      function != "torch._utils._rebuild_tensor") {
    return std::nullopt;
  }
  // (storage, offset, sizes, strides, requires_grad, hooks, perhaps a dtype, perhaps flags)
  const std::vector<Pickle::Id>& parts = *arguments;
  check_intact(parts.size() >= (names_dtype ? 7 : 4), "the description of a tensor is too short");
  const Reference storage = reference(parts[0]);
  const auto found = storages_.find(storage.key);
  check_intact(found != storages_.end() && found->second.size == storage.nbytes, "the storage ",
               printable(storage.key), " is missing or of another length");
  StoredTensor stored = {
      names_dtype ? dtype_named(expect(parts[6], PickleKind::Name).text) : storage.dtype,
      integers(parts[2]),
      integers(parts[3]),
      expect(parts[1], PickleKind::Integer).integer,
      found->second,
      storage.location};
  check_intact(stored.sizes.size() == stored.strides.size() && stored.offset >= 0,
               "no tensor has shape ", stored.sizes, ", strides ", stored.strides, " and offset ",
               stored.offset);
  const size_t flags_position = names_dtype ? 7 : 6;
  if (parts.size() <= flags_position) return stored;
  const std::vector<Pickle::Id>& flags = pickle_[parts[flags_position]].items;
  check_intact(flags.size() <= 4, "a tensor has unknown flags");
  for (size_t i = 0; i + 1 < flags.size(); i += 2) {
    const std::string& flag = pickle_[flags[i]].text;
    check_intact(flag == "conj" || flag == "neg", "a tensor has the unknown flag ",
                 printable(flag));
    (flag == "conj" ? stored.is_conjugated : stored.is_negated) =
        expect(flags[i + 1], PickleKind::Bool).integer != 0;
  }
  return stored;
}

/// It is rebuilt from (a function, a class, its arguments, its attributes).
std::optional<Checkpoint::Members> Checkpoint::attributes(Pickle::Id id) const {
  const Pickle::Value& call = pickle_[id];
  if (call.kind != PickleKind::Call ||
      pickle_[call.items[0]].text != "torch._tensor._rebuild_from_type_v2")
    return {};
  const std::vector<Pickle::Id>& parts = pickle_[call.items[1]].items;
  if (parts.size() != 4 || pickle_[parts[0]].text != "torch._utils._rebuild_wrapper_subclass" ||
      pickle_[parts[3]].kind != PickleKind::Dict) {
    return {};
  }
  return members(parts[3]);
}

Checkpoint::Members Checkpoint::members(Pickle::Id id) const {
  const Pickle::Value& whole = pickle_[id];
  check_intact(whole.kind == PickleKind::Dict || whole.kind == PickleKind::Call,
               "its weights are no dict");
  Members members;
  for (size_t i = whole.kind == PickleKind::Call ? 3 : 0; i < whole.items.size(); i += 2) {
    members[pickle_[whole.items[i]].text] = whole.items[i + 1];
  }
  return members;
}

std::string Checkpoint::describe(Pickle::Id id) const {
  const Pickle::Value* value = &pickle_[id];
  if (value->kind == PickleKind::Call) {
    const std::vector<Pickle::Id>& arguments = pickle_[value->items[1]].items;
    value = &pickle_[value->items[0]];
    if (value->text == "torch._tensor._rebuild_from_type_v2" && arguments.size() > 1) {
      value = &pickle_[arguments[1]];  // the subclass
    }
  }
  return value->kind == PickleKind::Name ? str("a value of ", printable(value->text))
                                         : "a value that is no tensor";
}

Storage Checkpoint::read(const FileRange& range) const {
  Storage storage(range.size, kCPU);
  const std::optional<uint32_t> crc = file_.read_summed(storage.data(), range);
  check_intact(crc && (!has_checksums_ || *crc == range.crc),
               "a tensor does not match its checksum");
  return storage;
}

}  // namespace at::inline mini::runtime::detail

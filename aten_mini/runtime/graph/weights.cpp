#include <aten_mini/core/geometry.h>
#include <aten_mini/core/make_tensor.h>
#include <aten_mini/runtime/archive/limits.h>
#include <aten_mini/runtime/archive/printable.h>
#include <aten_mini/runtime/graph/weights.h>

namespace at::inline mini::runtime::detail {
namespace {

/// Of a tensor subclass, with those of the subclasses inside it. A pickle may contain itself.
constexpr int kMostAttributes = 256;

Tensor view_storage(Storage storage, const StoredTensor& stored, const std::string& name) {
  size_t needed = 0;
  try {
    checked_numel(stored.sizes);
    needed = storage_bytes(stored.sizes, stored.strides, stored.offset, stored.dtype);
  } catch (const Error&) {
    fail_damaged("the weight ", name, " cannot have shape ", stored.sizes, " and strides ",
                 stored.strides);
  }
  check<ValueError>(needed == 0 || storage.nbytes() > 0, "the weight ", name,
                    " has no data, as when a model is exported on the meta device or with fake "
                    "tensors. Export it with its real weights");
  check_intact(needed <= storage.nbytes(), "the weight ", name, " lies outside its data: shape ",
               stored.sizes, ", strides ", stored.strides, " and offset ", stored.offset, " need ",
               needed, " bytes, and there are ", storage.nbytes());
  return Tensor(tensor_from_storage(std::move(storage), stored.dtype, stored.sizes, stored.strides,
                                    needed > 0 ? stored.offset : 0));
}

}  // namespace

WeightReader::Table::Table(const Archive& archive, const char* folder) : folder(folder) {
  if (const std::optional<FileRange> range = archive.pickled_tensors(folder)) {
    checkpoint.emplace(file.emplace(*archive.file(), *range));
    pickled = checkpoint->members();
  } else {
    entries = index_members(document.emplace(archive.tensor_table(folder)).root()["config"]);
  }
}

void WeightReader::find(const Table& table, const std::string& name, Parts& parts) {
  int budget = kMostAttributes;
  if (const auto member = table.pickled.find(name); member != table.pickled.end()) {
    add_pickled(*table.file, *table.checkpoint, member->second, name, parts, budget);
    if (parts.empty()) fail<NotImplementedError>(table.checkpoint->describe(member->second));
    return;
  }
  const auto found = table.entries.find(name);
  if (found == table.entries.end()) return;
  const Json& entry = *found->second;
  const FileRange range = archive_.tensor_data(table.folder, entry["path_name"].text());
  if (entry["use_pickle"].boolean()) {
    const File file(*archive_.file(), range);
    const Checkpoint checkpoint(file);
    add_pickled(file, checkpoint, checkpoint.pickle().root, name, parts, budget);
    if (parts.empty()) fail<NotImplementedError>(checkpoint.describe(checkpoint.pickle().root));
    return;
  }
  const Json& meta = entry["tensor_meta"];
  Recorded recorded = decode_recorded(meta);
  add({decode_dtype(meta["dtype"]), std::move(recorded.sizes), std::move(recorded.strides),
       recorded.offset, range},
      name, parts);
}

void WeightReader::add_pickled(const File& file, const Checkpoint& checkpoint, Pickle::Id id,
                               const std::string& name, Parts& parts, int& budget) {
  check_intact(--budget >= 0, "a tensor subclass has too many attributes");
  if (std::optional<StoredTensor> stored = checkpoint.tensor(id)) {
    check<NotImplementedError>(!stored->is_conjugated && !stored->is_negated,
                               "a conjugate or negative view");
    stored->range.offset += file.start();
    return add(*stored, name, parts);
  }
  for (const auto& [attribute, value] : checkpoint.attributes(id).value_or(Checkpoint::Members())) {
    check_intact(attribute.size() <= 256,
                 "a tensor subclass has an attribute with a very long name");
    add_pickled(file, checkpoint, value, str(name, ".", attribute), parts, budget);
  }
}

void WeightReader::add(const StoredTensor& stored, const std::string& name, Parts& parts) {
  FileRange range = stored.range;
  const size_t lacking =
      is_lenient_ && range.size == 0
          ? storage_bytes(stored.sizes, stored.strides, stored.offset, stored.dtype)
          : 0;
  // All weights on Meta name one empty record, so each gets a place of its own, past any file's
  // end.
  if (lacking > 0) range.offset = (uint64_t{1} << 43U) + owners_.size();
  const Weight*& owner = owners_[range.offset];
  check_intact(
      owner == nullptr || (owner->range.size == range.size && owner->range.crc == range.crc),
      "its records overlap");
  const Storage storage =
      owner != nullptr ? owner->tensor.storage() : Storage(range.size + lacking, kMeta);
  const auto [entry, is_new] = parts.emplace(
      name, Weight{printable(name), view_storage(storage, stored, printable(name)), range});
  check_intact(is_new, "two tensors are named ", printable(name));
  if (owner == nullptr) owner = &entry->second;
}

WeightReader::WeightReader(Archive& archive, bool is_lenient)
    : archive_(archive),
      is_lenient_(is_lenient),
      tables_{{archive, "weights"}, {archive, "constants"}} {}

const WeightReader::Parts& WeightReader::read(std::string_view name) {
  Parts& parts = weights_[name];
  for (const Table& table : tables_) {
    if (parts.empty()) find(table, std::string(name), parts);
  }
  if (parts.empty()) fail_damaged("the weight ", printable(name), " is missing");
  return parts;
}

}  // namespace at::inline mini::runtime::detail

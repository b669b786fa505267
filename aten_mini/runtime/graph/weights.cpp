#include <aten_mini/core/geometry.h>
#include <aten_mini/core/make_tensor.h>
#include <aten_mini/runtime/archive/limits.h>
#include <aten_mini/runtime/archive/printable.h>
#include <aten_mini/runtime/graph/weights.h>

namespace at::inline mini::runtime::detail {
namespace {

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

std::optional<StoredTensor> WeightReader::find(const Table& table, std::string_view name) {
  if (const auto member = table.pickled.find(name); member != table.pickled.end()) {
    std::optional<StoredTensor> stored = table.checkpoint->tensor(member->second);
    if (!stored) fail<NotImplementedError>(table.checkpoint->describe(member->second));
    check<NotImplementedError>(!stored->is_conjugated && !stored->is_negated,
                               "a conjugate or negative view");
    stored->range.offset += table.file->start();
    return stored;
  }
  const auto found = table.entries.find(name);
  if (found == table.entries.end()) return std::nullopt;
  const Json& entry = *found->second;
  check<NotImplementedError>(!entry["use_pickle"].boolean(),
                             "a tensor subclass, such as a quantised one, stored as a pickle");
  const Json& meta = entry["tensor_meta"];
  Recorded recorded = decode_recorded(meta);
  return StoredTensor{decode_dtype(meta["dtype"]), std::move(recorded.sizes),
                      std::move(recorded.strides), recorded.offset,
                      archive_.tensor_data(table.folder, entry["path_name"].text())};
}

WeightReader::WeightReader(Archive& archive)
    : archive_(archive), tables_{{archive, "weights"}, {archive, "constants"}} {}

const Weight& WeightReader::read(std::string_view name) {
  if (const auto known = weights_.find(name); known != weights_.end()) return known->second;
  for (const Table& table : tables_) {
    const std::optional<StoredTensor> stored = find(table, name);
    if (!stored) continue;
    const FileRange& range = stored->range;
    const Weight*& owner = owners_[range.offset];
    check_intact(
        owner == nullptr || (owner->range.size == range.size && owner->range.crc == range.crc),
        "its records overlap");
    const Storage storage = owner != nullptr ? owner->tensor.storage() : Storage(range.size, kMeta);
    Tensor tensor = view_storage(storage, *stored, printable(name));
    const Weight& weight = weights_[name] = {printable(name), std::move(tensor), range};
    if (owner == nullptr) owner = &weight;
    return weight;
  }
  fail_damaged("the weight ", printable(name), " is missing");
}

}  // namespace at::inline mini::runtime::detail

#include <aten_mini/core/geometry.h>
#include <aten_mini/core/make_tensor.h>
#include <aten_mini/runtime/archive/limits.h>
#include <aten_mini/runtime/archive/printable.h>
#include <aten_mini/runtime/graph/weights.h>

namespace at::inline mini::runtime::detail {
namespace {

Tensor view_storage(Storage storage, const Json& meta, const std::string& name) {
  const ScalarType dtype = decode_dtype(meta["dtype"]);
  const Recorded recorded = decode_recorded(meta);
  size_t needed = 0;
  try {
    checked_numel(recorded.sizes);
    needed = storage_bytes(recorded.sizes, recorded.strides, recorded.offset, dtype);
  } catch (const Error&) {
    fail_damaged("the weight ", name, " cannot have shape ", recorded.sizes, " and strides ",
                 recorded.strides);
  }
  check<ValueError>(needed == 0 || storage.nbytes() > 0, "the weight ", name,
                    " has no data, as when a model is exported on the meta device or with fake "
                    "tensors. Export it with its real weights");
  check_intact(needed <= storage.nbytes(), "the weight ", name, " lies outside its data: shape ",
               recorded.sizes, ", strides ", recorded.strides, " and offset ", recorded.offset,
               " need ", needed, " bytes, and there are ", storage.nbytes());
  return Tensor(tensor_from_storage(std::move(storage), dtype, recorded.sizes, recorded.strides,
                                    needed > 0 ? recorded.offset : 0));
}

}  // namespace

WeightReader::Table::Table(const Archive& archive, const char* folder)
    : folder(folder),
      document(archive.tensor_table(folder)),
      entries(index_members(document.root()["config"])) {}

WeightReader::WeightReader(Archive& archive)
    : archive_(archive), tables_{{archive, "weights"}, {archive, "constants"}} {}

const Weight& WeightReader::read(std::string_view name) {
  if (const auto known = weights_.find(name); known != weights_.end()) return known->second;
  for (const Table& table : tables_) {
    const auto found = table.entries.find(name);
    if (found == table.entries.end()) continue;
    const Json& entry = *found->second;
    check<NotImplementedError>(!entry["use_pickle"].boolean(),
                               "a tensor subclass, such as a quantised one, stored as a pickle");
    const FileRange range = archive_.tensor_data(table.folder, entry["path_name"].text());
    const Weight*& owner = owners_[range.offset];
    check_intact(
        owner == nullptr || (owner->range.size == range.size && owner->range.crc == range.crc),
        "its records overlap");
    const Storage storage = owner != nullptr ? owner->tensor.storage() : Storage(range.size, kMeta);
    Tensor tensor = view_storage(storage, entry["tensor_meta"], printable(name));
    const Weight& weight = weights_[name] = {printable(name), std::move(tensor), range};
    if (owner == nullptr) owner = &weight;
    return weight;
  }
  fail_damaged("the weight ", printable(name), " is missing");
}

}  // namespace at::inline mini::runtime::detail

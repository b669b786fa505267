// Hands the values of a checkpoint to Python as plain tuples, which `_checkpoints` puts together.

#include <map>
#include <utility>

#include <aten_mini/core/error.h>
#include <aten_mini/core/make_tensor.h>
#include <aten_mini/runtime/archive/checkpoint.h>

#include "frame.h"
#include "module.h"
#include "options.h"
#include "size.h"
#include "tensor_object.h"
#include "unlocked.h"

namespace at::inline mini::python {
namespace {

using runtime::detail::Checkpoint;
using runtime::detail::Pickle;
using runtime::detail::StoredTensor;

nb::bytes bytes_to_python(std::string_view bytes) { return nb::bytes(bytes.data(), bytes.size()); }

nb::object ids_to_python(const std::vector<Pickle::Id>& ids) {
  return owned(build_tuple(ids.size(), [&](size_t i) { return PyLong_FromSize_t(ids[i]); }));
}

/// The name of its kind, and what it holds.
nb::tuple value_to_python(const Checkpoint& checkpoint, Pickle::Id id) {
  using enum Pickle::Kind;
  const Pickle::Value& value = checkpoint.pickle()[id];
  switch (value.kind) {
    case None: return nb::make_tuple("plain", nb::none());
    case Bool: return nb::make_tuple("plain", value.integer != 0);
    case Integer: return nb::make_tuple("plain", value.integer);
    case Real: return nb::make_tuple("plain", value.real);
    case Bytes: return nb::make_tuple("plain", bytes_to_python(value.text));
    case LargeInteger: return nb::make_tuple("int", bytes_to_python(value.text));
    case Text: return nb::make_tuple("str", bytes_to_python(value.text));
    case ByteArray: return nb::make_tuple("bytearray", bytes_to_python(value.text));
    case Name: return nb::make_tuple("name", bytes_to_python(value.text));
    case Tuple: return nb::make_tuple("tuple", ids_to_python(value.items));
    case List: return nb::make_tuple("list", ids_to_python(value.items));
    case Dict: return nb::make_tuple("dict", ids_to_python(value.items));
    case Set: return nb::make_tuple("set", ids_to_python(value.items));
    case FrozenSet: return nb::make_tuple("frozenset", ids_to_python(value.items));
    case Call: return nb::make_tuple("call", ids_to_python(value.items));
    case Outside: break;
  }
  return nb::make_tuple("name", bytes_to_python("torch.Storage"));
}

/// The values, the storages with their locations, and the index of the whole.
nb::tuple read_checkpoint(const nb::bytes& source, bool is_path) {
  using runtime::detail::File;
  const Frame::Activation no_frame(nullptr);
  std::optional<File> file;
  std::optional<Checkpoint> checkpoint;
  std::map<Pickle::Id, StoredTensor> tensors;
  /// By where they are in the file.
  std::map<std::pair<uint64_t, uint64_t>, size_t> numbers;
  std::vector<std::pair<Storage, std::string_view>> storages;
  const ArrayRef<char> bytes(source.c_str(), source.size());
  {
    const Interruptible interruptible;
    is_path ? file.emplace(std::string(bytes.data(), bytes.size())) : file.emplace(bytes);
    checkpoint.emplace(*file);
    for (Pickle::Id id = 0; id < checkpoint->pickle().values.size(); ++id) {
      std::optional<StoredTensor> stored = checkpoint->tensor(id);
      if (!stored) continue;
      if (numbers.emplace(std::pair(stored->range.offset, stored->range.size), numbers.size())
              .second) {
        storages.emplace_back(checkpoint->read(stored->range), stored->location);
      }
      tensors.emplace(id, std::move(*stored));
    }
  }
  nb::list values;
  for (Pickle::Id id = 0; id < checkpoint->pickle().values.size(); ++id) {
    const auto found = tensors.find(id);
    if (found == tensors.end()) {
      values.append(value_to_python(*checkpoint, id));
      continue;
    }
    const StoredTensor& stored = found->second;
    values.append(nb::make_tuple(
        "tensor",
        nb::make_tuple(numbers[{stored.range.offset, stored.range.size}], to_python(stored.dtype),
                       owned(make_int_tuple(stored.sizes)), owned(make_int_tuple(stored.strides)),
                       stored.offset, stored.is_conjugated, stored.is_negated)));
  }
  nb::list memory;
  for (const auto& [storage, location] : storages) {
    Tensor all(tensor_from_storage(storage, kByte, {static_cast<int64_t>(storage.nbytes())}, {1}));
    memory.append(nb::make_tuple(owned(wrap(std::move(all))), bytes_to_python(location)));
  }
  return nb::make_tuple(values, memory, checkpoint->pickle().root);
}

}  // namespace

void bind_checkpoint(nb::module_& module) { module.def("_read_checkpoint", read_checkpoint); }

}  // namespace at::inline mini::python

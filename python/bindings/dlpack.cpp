#include <aten_mini/core/geometry.h>
#include <aten_mini/cuda/borrowed.h>
#include <aten_mini/cuda/context.h>

#include "dlpack_abi.h"
#include "foreign_memory.h"
#include "module.h"
#include "tensor_object.h"

// DLPack capsules in both directions. The protocol around them is in `_exchange.py`.

namespace at::inline mini::python {
namespace {

template <class Managed>
constexpr bool kIsVersioned = std::is_same_v<Managed, dlpack::Versioned>;

template <class... Parts>
void check_buffer(bool condition, const Parts&... parts) {
  if (!condition) throw_python(PyExc_BufferError, str(parts...));
}

dlpack::DataType data_type_of(ScalarType dtype) {
  // In the order of DtypeKind.
  constexpr dlpack::TypeCode kCodes[] = {dlpack::kBoolean, dlpack::kUnsigned, dlpack::kSigned,
                                         dlpack::kIeee, dlpack::kComplex};
  const dlpack::TypeCode code = dtype == kBFloat16
                                    ? dlpack::kBrainFloat
                                    : kCodes[static_cast<int>(at::detail::row_of(dtype).kind)];
  return {code, static_cast<uint8_t>(8 * elementSize(dtype)), 1};
}

ScalarType dtype_from(dlpack::DataType type) {
  for (int i = 0; i < kNumScalarTypes; ++i) {
    if (data_type_of(static_cast<ScalarType>(i)) == type) return static_cast<ScalarType>(i);
  }
  throw_python(PyExc_BufferError, str("from_dlpack: there is no dtype for type code ", type.code,
                                      " with ", type.bits, " bits and ", type.lanes, " lanes"));
}

/// Holds no Python object, so a consumer may delete it on any thread.
template <class Managed>
struct Export {
  explicit Export(const Tensor& source) : tensor(source) {
    managed.array = {tensor->numel() > 0 ? tensor->raw_data() : nullptr,
                     tensor->is_cuda() ? dlpack::kCuda : dlpack::kHost,
                     tensor->is_cuda() ? tensor->device().index() : 0,
                     static_cast<int32_t>(tensor->dim()),
                     data_type_of(tensor->dtype()),
                     tensor->sizes().data(),
                     tensor->strides().data(),
                     0};
    managed.context = this;
    managed.deleter = [](Managed* self) { delete static_cast<Export*>(self->context); };
  }

  static void destroy_capsule(PyObject* capsule) {
    if (PyCapsule_IsValid(capsule, Managed::kName) == 0) return;  // a consumer owns it now
    auto* unused = static_cast<Managed*>(PyCapsule_GetPointer(capsule, Managed::kName));
    unused->deleter(unused);
  }

  PinnedTensor tensor;
  Managed managed{};
};

template <class Managed>
nb::object make_capsule(const Tensor& tensor, [[maybe_unused]] bool is_copy) {
  auto exported = std::make_unique<Export<Managed>>(tensor);
  const bool is_read_only = tensor.storage().is_read_only();
  if constexpr (kIsVersioned<Managed>) {
    exported->managed.major = dlpack::kMajorVersion;
    exported->managed.minor = dlpack::kMinorVersion;
    if (is_read_only) exported->managed.flags |= dlpack::kReadOnly;
    if (is_copy) exported->managed.flags |= dlpack::kCopied;
  } else {
    check_buffer(!is_read_only, "__dlpack__: a read-only tensor needs max_version=(1, 0) or later");
  }
  nb::object capsule =
      owned(PyCapsule_New(&exported->managed, Managed::kName, Export<Managed>::destroy_capsule));
  static_cast<void>(exported.release());
  return capsule;
}

nb::object to_capsule(nb::handle object, bool versioned, bool is_copy) {
  const Tensor& tensor = tensor_argument(object);
  check_buffer(!tensor.is_meta(), "__dlpack__: a Meta tensor has no data to share");
  check_buffer(tensor.is_cpu() || tensor.is_cuda(), "__dlpack__: DLPack has no device ",
               tensor.device());
  return versioned ? make_capsule<dlpack::Versioned>(tensor, is_copy)
                   : make_capsule<dlpack::Legacy>(tensor, is_copy);
}

template <class Managed>
class Import final : public ForeignOwner {
 public:
  Import(Managed* managed, Device device) : managed_(managed), device_(device) {}
  ~Import() override {
    if (managed_->deleter == nullptr) return;
    if (!device_.is_cuda()) {
      managed_->deleter(managed_);
      return;
    }
    const auto release = [](void* managed) {
      static_cast<Managed*>(managed)->deleter(static_cast<Managed*>(managed));
    };
    at::detail::gpu::release_later(device_, release, managed_);
    at::detail::gpu::release_finished();
  }

 private:
  Managed* managed_;
  Device device_;
};

Device device_from(const dlpack::Array& source) {
  if (source.device_kind == dlpack::kHost || source.device_kind == dlpack::kCudaPinnedHost) {
    return kCPU;
  }
  check_buffer(source.device_kind == dlpack::kCuda,
               "from_dlpack: the array must be in host or CUDA memory, got device type ",
               source.device_kind);
  check_buffer(source.device_index >= 0 && source.device_index < cuda::device_count(),
               "from_dlpack: the array is on cuda:", source.device_index,
               ", which is not available");
  return {kCUDA, static_cast<DeviceIndex>(source.device_index)};
}

ForeignArray array_from(const dlpack::Array& source) {
  check_buffer(source.rank >= 0, "from_dlpack: the array has ", source.rank, " dimensions");
  const auto rank = static_cast<size_t>(source.rank);
  ForeignArray array;
  array.place = device_from(source);
  array.dtype = dtype_from(source.dtype);
  if (source.data != nullptr) array.data = static_cast<char*>(source.data) + source.byte_offset;
  array.sizes.assign({source.sizes, rank});
  array.set_strides(source.strides != nullptr ? DimVector(IntArrayRef(source.strides, rank))
                                              : contiguous_strides(array.sizes));
  return array;
}

/// A capsule that is refused stays unused, and is still its producer's to delete.
template <class Managed>
nb::object consume(PyObject* capsule, bool copy) {
  auto* managed = static_cast<Managed*>(PyCapsule_GetPointer(capsule, Managed::kName));
  if constexpr (kIsVersioned<Managed>) {
    check_buffer(managed->major == dlpack::kMajorVersion, "from_dlpack: expected DLPack version ",
                 dlpack::kMajorVersion, ", got ", managed->major);
  }
  ForeignArray array = array_from(managed->array);
  if constexpr (kIsVersioned<Managed>) {
    array.is_read_only = (managed->flags & dlpack::kReadOnly) != 0;
    const bool is_own = (managed->flags & dlpack::kCopied) != 0 && !array.is_read_only;
    if (is_own && array.obstacle().empty()) copy = false;
  }
  const std::string obstacle = array.obstacle();
  const bool is_host = array.place.is_cpu();
  check_buffer(obstacle.empty() || (copy && is_host && array.data != nullptr),
               "from_dlpack: the array cannot be shared: ", obstacle,
               is_host ? "; copy=True makes a copy" : "");
  auto owner = std::make_unique<Import<Managed>>(managed, array.place);
  PyCapsule_SetName(capsule, Managed::kUsedName);
  if (!copy) return nb::steal(wrap(array.share(std::move(owner))));
  return nb::steal(wrap(array.copy(array.dtype, array.place)));
}

nb::object from_capsule(nb::handle object, bool copy) {
  PyObject* capsule = object.ptr();
  if (PyCapsule_IsValid(capsule, dlpack::Versioned::kName) != 0) {
    return consume<dlpack::Versioned>(capsule, copy);
  }
  if (PyCapsule_IsValid(capsule, dlpack::Legacy::kName) != 0) {
    return consume<dlpack::Legacy>(capsule, copy);
  }
  check(!PyCapsule_CheckExact(capsule),
        "from_dlpack: the capsule has been used already, or is not DLPack's");
  fail<TypeError>("from_dlpack: expected an object with __dlpack__ or a capsule, got ",
                  type_name(capsule));
}

}  // namespace

void bind_dlpack(nb::module_& module) {
  module.def("_to_capsule", to_capsule);
  module.def("_from_capsule", from_capsule);
}

}  // namespace at::inline mini::python

#include <aten_mini/cuda/allocator.h>
#include <aten_mini/cuda/borrowed.h>
#include <aten_mini/cuda/context.h>
#include <aten_mini/cuda/device_guard.h>

#include "module.h"
#include "tensor_object.h"

// What `aten_mini.cuda` is made of. A device is an index here, and a stream an address.

namespace at::inline mini::python {
namespace {

Device cuda_device(int64_t index) {
  check<ValueError>(index >= 0 && index <= INT8_MAX, "there is no CUDA device ", index);
  return {kCUDA, static_cast<DeviceIndex>(index)};
}

cuda::Stream cuda_stream(int64_t device, uintptr_t handle) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): Python's protocols pass streams as integers
  return cuda::Stream(reinterpret_cast<void*>(handle), cuda_device(device));
}

uintptr_t address_of(const cuda::Stream& stream) {
  return reinterpret_cast<uintptr_t>(stream.handle());
}

}  // namespace

void bind_cuda(nb::module_& module) {
  const nb::call_guard<nb::gil_scoped_release> unlocked;
  module.def("_cuda_is_built", cuda::is_built);
  module.def("_cuda_device_count", cuda::device_count);
  module.def("_cuda_current_device", [] { return int{cuda::current_device()}; });
  module.def("_cuda_set_device", [](int64_t device) { cuda::set_device(cuda_device(device)); });
  module.def(
      "_cuda_synchronize", [](int64_t device) { cuda::synchronize(cuda_device(device)); },
      unlocked);
  module.def("_cuda_empty_cache", cuda::empty_cache, unlocked);
  module.def("_cuda_release_finished", at::detail::gpu::release_finished);
  module.def("_cuda_allows_tf32", cuda::allows_tf32);
  module.def("_cuda_set_allow_tf32", cuda::set_allow_tf32);
  module.def("_cuda_note_foreign_use",
             [](nb::handle tensor) { at::detail::gpu::note_foreign_use(tensor_argument(tensor)); });
  module.def("_cuda_enter_device",
             [](int64_t device) { return at::detail::gpu::enter_device(cuda_device(device)); });
  module.def("_cuda_restore_device", at::detail::gpu::restore_device);
  module.def("_cuda_set_caching", cuda::set_caching);
  module.def("_cuda_memory_allocated",
             [](int64_t device) { return cuda::memory_allocated(cuda_device(device)); });
  module.def("_cuda_memory_reserved",
             [](int64_t device) { return cuda::memory_reserved(cuda_device(device)); });

  module.def("_cuda_pool_stream", [](int64_t device) {
    return address_of(cuda::Stream::from_pool(cuda_device(device)));
  });
  module.def("_cuda_current_stream",
             [](int64_t device) { return address_of(cuda::current_stream(cuda_device(device))); });
  module.def("_cuda_set_stream", [](int64_t device, uintptr_t stream) {
    cuda::set_current_stream(cuda_stream(device, stream));
  });
  module.def(
      "_cuda_synchronize_stream",
      [](int64_t device, uintptr_t stream) { cuda_stream(device, stream).synchronize(); },
      unlocked);
  module.def("_cuda_wait_stream",
             [](int64_t device, uintptr_t stream, int64_t other_device, uintptr_t other) {
               cuda_stream(device, stream).wait_stream(cuda_stream(other_device, other));
             });
  module.def("_cuda_record_stream", [](nb::handle tensor, int64_t device, uintptr_t stream) {
    cuda::record_stream(tensor_argument(tensor), cuda_stream(device, stream));
  });
}

}  // namespace at::inline mini::python

#include <dlfcn.h>

#include <atomic>
#include <cstdlib>
#include <mutex>
#include <vector>

#include <aten_mini/core/check.h>
#include <aten_mini/core/error.h>
#include <aten_mini/core/storage.h>
#include <aten_mini/cuda/context.h>
#include <aten_mini/cuda/product/cublas.h>
#include <aten_mini/cuda/runtime.h>

namespace at::inline mini::detail::gpu {
namespace {

constexpr int kOldestVersion = 12;

// The values of cuBLAS's enumerations.
constexpr int kCompute32 = 68;
constexpr int kCompute64 = 70;
constexpr int kComputeTf32 = 77;
constexpr int kDefaultAlgorithm = -1;
constexpr int kNoNarrowPartialSums = 16;
constexpr int kAllocationFailed = 3;

constexpr int code_of(ScalarType dtype) {
  return dtype == kFloat ? 0 : dtype == kDouble ? 1 : dtype == kHalf ? 2 : 14;
}

/// What its manual recommends for the newest GPUs.
constexpr size_t kWorkspaceBytes = 32 << 20;

/// NVIDIA's wheels lie beside this package, whose library is in aten_mini/lib.
std::vector<std::string> folders_to_try() {
  std::vector<std::string> folders = {""};
  if (Dl_info own; dladdr(&kWorkspaceBytes, &own) != 0) {
    const std::string path = own.dli_fname;
    for (const char* wheel : {"cu13", "cublas"})
      folders.push_back(str(path.substr(0, path.rfind('/') + 1), "../../nvidia/", wheel, "/lib/"));
  }
  for (const char* toolkit :
       {static_cast<const char*>(std::getenv("CUDA_HOME")), "/usr/local/cuda"}) {
    if (toolkit != nullptr && *toolkit != 0) folders.push_back(str(toolkit, "/lib64/"));
  }
  return folders;
}

struct Library {
  Library() {
    // A later one than this build's CUDA may need a later driver.
    for (int version = runtime().major_version(); version >= kOldestVersion; --version) {
      for (const std::string& folder : folders_to_try()) {
        void* handle =
            dlopen(str(folder, "libcublas.so.", version).c_str(), RTLD_LAZY | RTLD_LOCAL);
        is_open = handle != nullptr && find(handle, create, "cublasCreate_v2") &&
                  find(handle, set_math_mode, "cublasSetMathMode") &&
                  find(handle, set_stream, "cublasSetStream_v2") &&
                  find(handle, set_workspace, "cublasSetWorkspace_v2") &&
                  find(handle, multiply, "cublasGemmEx") &&
                  find(handle, multiply_batch, "cublasGemmStridedBatchedEx");
        if (is_open) return;
      }
    }
  }

  template <class Function>
  static bool find(void* handle, Function*& function, const char* name) {
    function = reinterpret_cast<Function*>(dlsym(handle, name));
    return function != nullptr;
  }

  bool is_open = false;
  int (*create)(void**) = nullptr;
  int (*set_math_mode)(void*, int) = nullptr;
  int (*set_stream)(void*, void*) = nullptr;
  int (*set_workspace)(void*, void*, size_t) = nullptr;
  int (*multiply)(void*, int, int, int, int, int, const void*, const void*, int, int, const void*,
                  int, int, const void*, void*, int, int, int, int) = nullptr;
  int (*multiply_batch)(void*, int, int, int, int, int, const void*, const void*, int, int, int64_t,
                        const void*, int, int, int64_t, const void*, void*, int, int, int64_t, int,
                        int, int) = nullptr;
};

const Library& library() {
  static const Library instance;
  return instance;
}

/// A handle keeps a stream and a workspace between calls, so threads take turns.
struct Handle {
  std::mutex mutex;
  void* value = nullptr;
};

constinit Handle handles[kMaxDevices];

void check_status(int status, const char* call) {
  check<OutOfMemoryError>(status != kAllocationFailed, call,
                          " failed: the device is out of memory");
  check(status == 0, call, " failed with the status ", status);
}

}  // namespace

bool has_cublas() { return library().is_open; }

void multiply_by_cublas(const BlasProduct& product, Device device) {
  const Library& api = library();
  if (!api.is_open) {
    const int version = runtime().major_version();
    fail("a matrix product on CUDA needs cuBLAS ", version,
         ", which was not found. Install it with `pip install nvidia-cublas",
         version == kOldestVersion ? "-cu12" : "", "`, or set CUDA_HOME to a CUDA toolkit");
  }
  // Unlike the runtime, cuBLAS does not give a new thread its context.
  runtime().set_device(device.index());
  // Left to itself, cuBLAS would allocate, and share that memory between streams.
  const Storage workspace(kWorkspaceBytes, device);
  Handle& handle = handles[device.index()];
  const std::lock_guard lock(handle.mutex);
  if (handle.value == nullptr) {
    void* made = nullptr;
    check_status(api.create(&made), "cublasCreate");
    check_status(api.set_math_mode(made, kNoNarrowPartialSums), "cublasSetMathMode");
    handle.value = made;
  }
  check_status(api.set_stream(handle.value, runtime().current_stream(device.index())),
               "cublasSetStream");
  check_status(api.set_workspace(handle.value, workspace.data(), kWorkspaceBytes),
               "cublasSetWorkspace");

  const auto& [batch, rows, columns, depth, alpha, beta, a, b, c] = product;
  const bool is_double = a.dtype == kDouble;
  const float singles[] = {static_cast<float>(alpha), static_cast<float>(beta)};
  const void* scale = is_double ? static_cast<const void*>(&alpha) : &singles[0];
  const void* kept = is_double ? static_cast<const void*>(&beta) : &singles[1];
  const int compute = is_double                                  ? kCompute64
                      : a.dtype == kFloat && cuda::allows_tf32() ? kComputeTf32
                                                                 : kCompute32;
  const auto small = [](int64_t size) { return static_cast<int>(size); };
  check_status(
      batch == 1 ? api.multiply(handle.value, a.is_transposed, b.is_transposed, small(rows),
                                small(columns), small(depth), scale, a.data, code_of(a.dtype),
                                small(a.leading_stride), b.data, code_of(b.dtype),
                                small(b.leading_stride), kept, c.data, code_of(c.dtype),
                                small(c.leading_stride), compute, kDefaultAlgorithm)
                 : api.multiply_batch(handle.value, a.is_transposed, b.is_transposed, small(rows),
                                      small(columns), small(depth), scale, a.data, code_of(a.dtype),
                                      small(a.leading_stride), a.batch_stride, b.data,
                                      code_of(b.dtype), small(b.leading_stride), b.batch_stride,
                                      kept, c.data, code_of(c.dtype), small(c.leading_stride),
                                      c.batch_stride, small(batch), compute, kDefaultAlgorithm),
      "cublasGemm");
}

}  // namespace at::inline mini::detail::gpu

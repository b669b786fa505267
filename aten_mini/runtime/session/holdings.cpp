#include <map>

#include <aten_mini/core/error.h>
#include <aten_mini/core/worker_pool.h>
#include <aten_mini/cuda/context.h>
#include <aten_mini/runtime/archive/printable.h>
#include <aten_mini/runtime/passes/pipeline.h>
#include <aten_mini/runtime/session/holdings.h>

namespace at::inline mini::runtime::detail {
namespace {

void check_alike(const Weight& known, const Weight& weight) {
  const Tensor& a = known.tensor;
  const Tensor& b = weight.tensor;
  const auto require = [&](bool holds, const auto&... difference) {
    check<ValueError>(holds, "two programs share the buffer ", weight.name, ", but it has ",
                      difference...,
                      ". Export both from one module in one state, or rename it in one");
  };
  require(a.dtype() == b.dtype(), "dtype ", a.dtype(), " in one and ", b.dtype(), " in the other");
  require(a.sizes() == b.sizes(), "shape ", a.sizes(), " in one and ", b.sizes(), " in the other");
  require(a.strides() == b.strides() && a.storage_offset() == b.storage_offset() &&
              known.range.size == weight.range.size,
          "another layout in each");
  require(known.range.size == 0 || WeightStore::key_of(known) == WeightStore::key_of(weight),
          "other values in each");
}

std::vector<Weight> number_buffers(std::vector<Graph>& graphs) {
  std::vector<Weight> buffers;
  std::map<std::string_view, size_t> places;
  size_t storages = 0;
  for (Graph& graph : graphs) {
    std::map<const void*, size_t> indices;
    std::map<size_t, const void*> owners;
    for (const Weight& weight : graph.weights) {
      const auto place = places.find(weight.name);
      if (!weight.is_mutated || place == places.end()) continue;
      const Weight& known = buffers[place->second];
      check_alike(known, weight);
      const void* storage = weight.tensor.storage().identity();
      check<ValueError>(
          indices.emplace(storage, known.state_index).first->second == known.state_index &&
              owners.emplace(known.state_index, storage).first->second == storage,
          "the buffer ", weight.name, " shares memory with another in only one of the programs");
    }
    for (Weight& weight : graph.weights) {
      if (!weight.is_mutated) continue;
      const auto [index, is_new] = indices.emplace(weight.tensor.storage().identity(), storages);
      storages += is_new ? 1 : 0;
      weight.state_index = index->second;
      if (places.emplace(weight.name, buffers.size()).second || is_new) buffers.push_back(weight);
    }
  }
  return buffers;
}

/// "cuda" is the device that is current at the load.
Options with_known_device(Options options) {
  options.device =
      options.device.is_cuda() ? cuda::default_stream(options.device).device() : Device(kCPU);
  return options;
}

}  // namespace

Holdings::Holdings(std::vector<Graph>& graphs, std::vector<std::shared_ptr<const File>> files,
                   uint32_t sum, Options settings)
    : options(with_known_device(std::move(settings))),
      checksum(sum),
      buffers(number_buffers(graphs)),
      weights(graphs, std::move(files), options) {}

void load_from(const std::string& path, const Options& options,
               FunctionRef<void(std::string&)> load) {
  check<ValueError>(options.max_plans > 0, "max_plans must be at least 1");
  check<ValueError>(options.threads >= 0 && options.threads <= at::detail::kMaxThreads,
                    "threads must be from 1 to ", at::detail::kMaxThreads, ", got ",
                    options.threads);
  check<ValueError>(options.cache_dir.find('\0') == std::string::npos,
                    "cache_dir cannot hold a null character");
  check<ValueError>(options.device.is_cpu() || options.device.is_cuda(),
                    "a model runs on the CPU or on CUDA, not on ", options.device);
  if (options.device.is_cuda())
    cuda::default_stream(options.device);  // which raises if it is absent
  check_pass_options(options);
  std::string part;
  try {
    check<ValueError>(path.find('\0') == std::string::npos, "a path cannot hold a null character");
    load(part);
  } catch (Error& error) {
    error.set_operator(printable(part.empty() ? path : str(path, ": ", part)));
    throw;
  }
}

}  // namespace at::inline mini::runtime::detail

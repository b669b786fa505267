#include <dlfcn.h>
#include <link.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <string>
#include <vector>

#include <aten_mini/core/cpu_set.h>

namespace at::inline mini::detail {
namespace {

bool is_openmp_asked_to_bind() {
  constexpr const char* kVariables[] = {"OMP_PROC_BIND", "OMP_PLACES", "GOMP_CPU_AFFINITY",
                                        "KMP_AFFINITY"};
  return std::ranges::any_of(kVariables, [](const char* name) { return std::getenv(name); });
}

/// Wheels bring copies of their own, under names such as libgomp-a34b3233.so.1.
std::vector<std::string> loaded_openmp_libraries() {
  std::vector<std::string> paths;
  const auto note = [](dl_phdr_info* library, size_t, void* found) {
    for (const char* name : {"/libgomp", "/libomp", "/libiomp"}) {
      if (std::strstr(library->dlpi_name, name) == nullptr) continue;
      static_cast<std::vector<std::string>*>(found)->emplace_back(library->dlpi_name);
    }
    return 0;
  };
  dl_iterate_phdr(note, &paths);
  return paths;
}

template <class Function>
Function* function_of(void* library, const char* name) {
  return reinterpret_cast<Function*>(dlsym(library, name));
}

}  // namespace

CpuSet CpuSet::of_thread(pid_t thread) {
  CpuSet cpus;
  sched_getaffinity(thread, sizeof cpus.sets_, cpus.sets_);
  return cpus;
}

CpuSet CpuSet::before_binding(const CpuSet& bound, void* openmp_library) {
  auto* count_places = function_of<int()>(openmp_library, "omp_get_num_places");
  auto* count_cpus = function_of<int(int)>(openmp_library, "omp_get_place_num_procs");
  auto* list_cpus = function_of<void(int, int*)>(openmp_library, "omp_get_place_proc_ids");
  if (count_places == nullptr || count_cpus == nullptr || list_cpus == nullptr) return bound;
  CpuSet all = bound;
  for (int place = 0; place < count_places(); ++place) {
    std::vector<int> numbers(count_cpus(place));
    list_cpus(place, numbers.data());
    CpuSet cpus;
    for (const int number : numbers) CPU_SET_S(number, sizeof cpus.sets_, cpus.sets_);
    // Then the program has chosen the CPUs itself.
    if (place == 0 && !CPU_EQUAL_S(sizeof cpus.sets_, cpus.sets_, bound.sets_)) break;
    all.add(cpus);
  }
  return all;
}

CpuSet CpuSet::of_process() {
  const CpuSet own = of_thread(0);
  CpuSet cpus = of_thread(getpid());
  cpus.add(own);
  if (!is_openmp_asked_to_bind()) return cpus;
  for (const std::string& path : loaded_openmp_libraries()) {
    void* library = dlopen(path.c_str(), RTLD_LAZY | RTLD_NOLOAD);
    if (library == nullptr) continue;
    cpus = before_binding(cpus, library);
    dlclose(library);
  }
  own.apply();  // LLVM's runtime binds a thread that asks about places
  return cpus;
}

}  // namespace at::inline mini::detail

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <cstring>
#include <iterator>

#include <aten_mini/core/check.h>
#include <aten_mini/cpu/target.h>

namespace at::inline mini {
namespace cpu {
namespace {

constexpr const char* kTargetNames[] = {"baseline", "avx2", "avx512"};
constexpr int kUnchosen = -1;

constinit std::atomic<int> chosen_target{kUnchosen};

/// The features are those that cmake/CpuTargets.cmake turns on. No CPU has AVX2 and FMA but lacks
/// F16C, which not every compiler can ask for.
Target best_target() {
#ifdef __x86_64__
  __builtin_cpu_init();
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma")) return Target::Baseline;
  const bool has_avx512 = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
                          __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl");
  return has_avx512 ? Target::Avx512 : Target::Avx2;
#else
  return Target::Baseline;
#endif
}

Target highest_allowed_target() {
  const char* name = std::getenv("ATEN_MINI_CPU_CAPABILITY");
  if (name == nullptr || *name == '\0') return Target::Avx512;
  for (size_t i = 0; i < std::size(kTargetNames); ++i) {
    if (std::strcmp(name, kTargetNames[i]) == 0) return static_cast<Target>(i);
  }
  fail<ValueError>("ATEN_MINI_CPU_CAPABILITY must be baseline, avx2 or avx512, got '", name, "'");
}

AT_COLD Target choose_target() {
  const Target target = std::min(best_target(), highest_allowed_target());
  chosen_target.store(static_cast<int>(target), std::memory_order_relaxed);
  return target;
}

}  // namespace

Target active_target() {
  const int target = chosen_target.load(std::memory_order_relaxed);
  return target != kUnchosen ? static_cast<Target>(target) : choose_target();
}

}  // namespace cpu

const char* get_cpu_capability() {
  return cpu::kTargetNames[static_cast<int>(cpu::active_target())];
}

}  // namespace at::inline mini

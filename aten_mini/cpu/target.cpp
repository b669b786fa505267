#include <cstdlib>
#include <cstring>

#if defined(__x86_64__)
#include <cpuid.h>
#elif defined(__aarch64__)
#include <sys/auxv.h>
#endif

#include <aten_mini/core/check.h>
#include <aten_mini/cpu/target.h>

namespace at::inline mini {
namespace {

using cpu::Target;
using detail::Extension;

template <Extension... kExtensions>
constexpr unsigned kSet = (0U | ... | static_cast<unsigned>(kExtensions));

struct Capability {
  const char* name;
  Target target;
  unsigned extensions = 0;
};

/// The first are by target.
constexpr Capability kCapabilities[] = {
    {"baseline", Target::Baseline},
    {"avx2", Target::Avx2},
    {"avx512", Target::Avx512},
    {"avx_vnni", Target::Avx2, kSet<Extension::MixedBytes>},
    {"avx512_vnni", Target::Avx512, kSet<Extension::MixedBytes>},
    {"avx512_bf16", Target::Avx512, kSet<Extension::MixedBytes, Extension::BFloat16>},
    {"dotprod", Target::Baseline, kSet<Extension::SignedBytes>},
    {"i8mm", Target::Baseline, kSet<Extension::SignedBytes, Extension::MixedBytes>},
    {"bf16", Target::Baseline,
     kSet<Extension::SignedBytes, Extension::MixedBytes, Extension::BFloat16>},
};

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

/// Those that the CPU has for the vectors of this target.
unsigned extensions_of([[maybe_unused]] Target target) {
  [[maybe_unused]] const auto if_set = [](uint64_t word, unsigned bit, Extension extension) {
    return (word >> bit & 1U) != 0 ? static_cast<unsigned>(extension) : 0;
  };
#if defined(__x86_64__)
  if (target == Target::Baseline) return 0;
  unsigned first[4] = {};
  unsigned second[4] = {};
  __get_cpuid_count(7, 0, first, first + 1, first + 2, first + 3);
  if (first[0] > 0) __get_cpuid_count(7, 1, second, second + 1, second + 2, second + 3);
  if (target == Target::Avx2) return if_set(second[0], 4, Extension::MixedBytes);
  return if_set(first[2], 11, Extension::MixedBytes) | if_set(second[0], 5, Extension::BFloat16);
#elif defined(__aarch64__)
  return if_set(getauxval(AT_HWCAP), 20, Extension::SignedBytes) |
         if_set(getauxval(AT_HWCAP2), 13, Extension::MixedBytes) |
         if_set(getauxval(AT_HWCAP2), 14, Extension::BFloat16);
#else
  return 0;
#endif
}

Capability highest_allowed() {
  const char* name = std::getenv("ATEN_MINI_CPU_CAPABILITY");
  if (name == nullptr || *name == '\0') return {"", Target::Avx512, ~0U};
  for (const Capability& capability : kCapabilities) {
    if (std::strcmp(name, capability.name) == 0) return capability;
  }
  fail<ValueError>(
      "ATEN_MINI_CPU_CAPABILITY must be baseline, avx2, avx_vnni, avx512, avx512_vnni, "
      "avx512_bf16, dotprod, i8mm or bf16, got '",
      name, "'");
}

constinit unsigned chosen_extensions = 0;

}  // namespace

constinit int detail::chosen_target = -1;

int detail::choose_target() {
  const Capability allowed = highest_allowed();
  const Target best = best_target();
  const Target target = best < allowed.target ? best : allowed.target;
  __atomic_store_n(&chosen_extensions, extensions_of(target) & allowed.extensions,
                   __ATOMIC_RELAXED);
  __atomic_store_n(&chosen_target, static_cast<int>(target), __ATOMIC_RELEASE);
  return static_cast<int>(target);
}

bool detail::has_extension(Extension extension) {
  if (__atomic_load_n(&chosen_target, __ATOMIC_ACQUIRE) < 0) choose_target();
  return (__atomic_load_n(&chosen_extensions, __ATOMIC_RELAXED) &
          static_cast<unsigned>(extension)) != 0;
}

const char* get_cpu_capability() { return kCapabilities[detail::active_target()].name; }

}  // namespace at::inline mini

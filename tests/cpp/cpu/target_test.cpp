#ifdef __x86_64__
#include <cpuid.h>
#endif

#include <gtest/gtest.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>

#include <aten_mini/core/error.h>
#include <aten_mini/cpu/target.h>

#include "helpers.h"

namespace at {
namespace {

/// Prints the capability that `value` gives to a process that has not yet chosen one.
[[noreturn]] void report_capability(const char* value) {
  setenv("ATEN_MINI_CPU_CAPABILITY", value, 1);
  try {
    std::fprintf(stderr, "chose %s", get_cpu_capability());
  } catch (const ValueError& error) {
    std::fputs(error.what(), stderr);
  }
  _exit(0);
}

TEST(TargetDeathTest, TheEnvironmentLowersTheCapability) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const testing::ExitedWithCode exits(0);
  EXPECT_EXIT(report_capability("baseline"), exits, "chose baseline");
  EXPECT_EXIT(report_capability("avx2"), exits, "chose (baseline|avx2)");
  EXPECT_EXIT(report_capability("sse9"), exits, "must be baseline, avx2, .* got 'sse9'");
  EXPECT_EXIT(report_capability("avx_vnni"), exits, "chose (baseline|avx2)");
}

}  // namespace
#ifdef __x86_64__

/// Whether the upper halves of the AVX registers are in use, which slows SSE code on Intel's CPUs.
bool upper_halves_are_dirty() {
  uint32_t low = 0;
  asm volatile("xgetbv" : "=a"(low) : "c"(1) : "edx");
  return (low & 4U) != 0;
}

TEST(CpuTarget, KernelsLeaveTheRegistersClean) {
  uint32_t words[4] = {};
  __get_cpuid_count(0xd, 1, words, words + 1, words + 2, words + 3);
  if (!__builtin_cpu_supports("avx") || (words[0] & 4U) == 0) GTEST_SKIP() << "the CPU cannot tell";
  asm volatile("vzeroupper");
  if (upper_halves_are_dirty()) GTEST_SKIP() << "the CPU does not track them";
  const at::Tensor x = at::ones({3, 37});
  const auto is_clean_after = [](const at::Tensor& /*result*/) {
    return !upper_halves_are_dirty();
  };
  EXPECT_TRUE(is_clean_after(x + x));
  EXPECT_TRUE(is_clean_after(x < x));
  EXPECT_TRUE(is_clean_after(x.to(at::kHalf)));
  EXPECT_TRUE(is_clean_after(x.sum(0)));
  EXPECT_TRUE(is_clean_after(x.softmax(1)));
  EXPECT_TRUE(is_clean_after(x.argmax(1)));
  EXPECT_TRUE(is_clean_after(x.mm(x.t())));
}

#endif

}  // namespace at

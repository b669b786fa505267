#include <gtest/gtest.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>

#include <aten_mini/core/error.h>
#include <aten_mini/cpu/target.h>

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
  EXPECT_EXIT(report_capability("sse9"), exits, "must be baseline, avx2 or avx512, got 'sse9'");
}

}  // namespace
}  // namespace at

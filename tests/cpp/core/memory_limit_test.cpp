#include <gtest/gtest.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>

#include <aten_mini/core/memory_limit.h>

namespace at::detail {
namespace {

class MemoryLimit : public testing::Test {
 protected:
  void TearDown() override { std::filesystem::remove_all(root_); }

  void write(const char* name, const char* text) const {
    std::filesystem::create_directories((root_ / name).parent_path());
    std::ofstream(root_ / name) << text;
  }
  CgroupMemory memory() const { return cgroup_memory({(root_ / "self").c_str(), root_.c_str()}); }

 private:
  std::filesystem::path root_ = testing::TempDir() + "memory" + std::to_string(getpid());
};

TEST_F(MemoryLimit, Version2CountsCachedFilesAsFree) {
  write("self", "0::/outer/inner\n");
  write("outer/inner/memory.max", "max\n");
  EXPECT_EQ(memory().room, SIZE_MAX);
  write("outer/inner/memory.max", "9000\n");
  write("outer/inner/memory.current", "8000\n");
  write("outer/inner/memory.stat", "anon 5000\ninactive_file 2000\nactive_file 500\n");
  EXPECT_EQ(memory().room, 3500U);
  write("outer/memory.max", "20000\n");
  write("outer/memory.current", "21000\n");
  EXPECT_EQ(memory().limit, 9000U);
  EXPECT_EQ(memory().room, 0U);
}

TEST_F(MemoryLimit, Version1ReadsTheMemoryController) {
  write("self", "4:memory:/job\n");
  write("memory/job/memory.limit_in_bytes", "9223372036854771712\n");
  EXPECT_EQ(memory().limit, SIZE_MAX);
  write("memory/job/memory.limit_in_bytes", "9000\n");
  write("memory/job/memory.usage_in_bytes", "8000\n");
  write("memory/job/memory.stat", "active_file 1\ntotal_active_file 700\n");
  EXPECT_EQ(memory().room, 1700U);
}

}  // namespace
}  // namespace at::detail

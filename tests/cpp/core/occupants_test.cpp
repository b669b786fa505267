#include <gtest/gtest.h>
#include <sys/wait.h>
#include <unistd.h>

#include <aten_mini/core/occupants.h>

namespace at::detail {
namespace {

bool is_abandoned_in_a_child(Occupants& occupants) {
  const pid_t child = fork();
  if (child == 0) {
    const Occupants::Visit first(occupants);
    const Occupants::Visit second(occupants);
    _exit(static_cast<int>(first.finds_it_abandoned()) + second.finds_it_abandoned());
  }
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_NE(WEXITSTATUS(status), 1);
  return status != 0;
}

TEST(Occupants, AChildKnowsWhetherAnyoneWasInside) {
  Occupants occupants;
  {
    const Occupants::Visit visit(occupants);
    EXPECT_TRUE(is_abandoned_in_a_child(occupants));
    EXPECT_FALSE(Occupants::Visit(occupants).finds_it_abandoned());
  }
  EXPECT_FALSE(is_abandoned_in_a_child(occupants));
}

}  // namespace
}  // namespace at::detail

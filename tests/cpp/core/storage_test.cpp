#include "helpers.h"

namespace {

TEST(Storage, WithoutBytesStillHasAnAddressToAddOffsetsTo) {
  for (const at::Tensor& tensor : {at::empty({0, 3}), at::from_blob(nullptr, {0, 3})}) {
    EXPECT_NE(tensor.raw_data(), nullptr);
    EXPECT_EQ(tensor.select(1, 2).raw_data(), tensor.raw_data() + 2 * sizeof(float));
    EXPECT_EQ(tensor.data_ptr(), nullptr);
  }
}

TEST(Storage, WithoutBytesGrowsIntoMemoryOfItsOwn) {
  const at::Tensor first = at::empty({0});
  const at::Tensor second = at::empty({0});
  first.resize_({2}).fill_(1);
  second.resize_({2}).fill_(2);
  EXPECT_EQ(helpers::values(first), helpers::Values({1, 1}));
}

}  // namespace

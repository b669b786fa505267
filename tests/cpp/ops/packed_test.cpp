#include <gtest/gtest.h>

#include <aten_mini/core/error.h>
#include <aten_mini/ops/packed.h>

namespace at {
namespace {

ConvolutionAlgorithm algorithm_for(int64_t channels, int64_t side, int64_t kernel = 3,
                                   int64_t stride = 1, int64_t dilation = 1, int64_t groups = 1) {
  return static_cast<ConvolutionAlgorithm>(choose_convolution_algorithm(
      {1, channels, side, side}, {channels, channels / groups, kernel, kernel}, {stride}, {1},
      {dilation}, groups));
}

TEST(ConvolutionAlgorithm, TradesMemoryForSpeedOnlyWhereWeightsAreReused) {
  EXPECT_EQ(algorithm_for(64, 60), ConvolutionAlgorithm::Winograd4);
  EXPECT_EQ(algorithm_for(256, 10), ConvolutionAlgorithm::Winograd2);
  EXPECT_EQ(algorithm_for(512, 4), ConvolutionAlgorithm::Direct);
}

TEST(ConvolutionAlgorithm, IsDirectWhereNoOtherIsAllowed) {
  EXPECT_EQ(algorithm_for(8, 60), ConvolutionAlgorithm::Direct);
  EXPECT_EQ(algorithm_for(64, 60, 5), ConvolutionAlgorithm::Direct);
  EXPECT_EQ(algorithm_for(64, 60, 3, 2), ConvolutionAlgorithm::Direct);
  EXPECT_EQ(algorithm_for(64, 60, 3, 1, 2), ConvolutionAlgorithm::Direct);
  EXPECT_EQ(algorithm_for(64, 60, 3, 1, 1, 2), ConvolutionAlgorithm::Direct);
}

TEST(ConvolutionAlgorithm, RefusesOtherRanks) {
  EXPECT_THROW(choose_convolution_algorithm({1, 2, 3}, {2, 2, 3}, {1}, {0}, {1}, 1), Error);
}

}  // namespace
}  // namespace at

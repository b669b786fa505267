// Reading and writing elements as ATen's users do: by accessors, and by Python's indices.

#include "helpers.h"

namespace {

using namespace helpers;
using namespace at::indexing;

TEST(Accessor, FollowsTheStridesAndWrites) {
  const at::Tensor matrix = counting({2, 3});
  const at::Tensor turned = matrix.t();
  const auto elements = turned.accessor<float, 2>();
  EXPECT_EQ(elements.size(0), 3);
  EXPECT_EQ(elements[2][1], 5);
  elements[1][0] = 9;
  EXPECT_EQ(values(matrix), (Values{0, 9, 2, 3, 4, 5}));
}

TEST(Accessor, RefusesAnotherRankDtypeOrDevice) {
  const at::Tensor matrix = counting({2, 3});
  const at::Tensor shape_only = matrix.meta();
  EXPECT_THROW((matrix.accessor<float, 1>()), at::Error);
  EXPECT_THROW((matrix.accessor<double, 2>()), at::Error);
  EXPECT_THROW((shape_only.accessor<const float, 2>()), at::Error);
}

TEST(Indexing, BasicIndicesMakeAView) {
  const at::Tensor cube = counting({2, 3, 4});
  const at::Tensor part = cube.index({-1, Slice(1, None), None, Slice(None, None, 3)});
  EXPECT_EQ(part.sizes().vec(), (Shape{2, 1, 2}));
  EXPECT_EQ(values(part), (Values{16, 19, 20, 23}));
  EXPECT_TRUE(part.is_alias_of(cube));
  EXPECT_EQ(values(cube.index({0, Ellipsis, 1})), (Values{1, 5, 9}));
  EXPECT_EQ(values(cube.index({"...", at::tensor({2})[0], 0})), (Values{8, 20}));
  EXPECT_EQ(cube.index({true}).sizes().vec(), (Shape{1, 2, 3, 4}));
  EXPECT_EQ(cube.index({0, false}).sizes().vec(), (Shape{0, 3, 4}));
}

TEST(Indexing, TensorsPickAmongBasicIndices) {
  const at::Tensor cube = counting({2, 3, 4});
  const at::Tensor ends = at::tensor({0, -1});
  EXPECT_EQ(values(cube.index({1, Slice(None, 2), ends})), (Values{12, 15, 16, 19}));
  EXPECT_EQ(values(cube.index({ends, Slice(), ends})), (Values{0, 4, 8, 15, 19, 23}));
  EXPECT_EQ(values(cube.index({cube.select(2, 0) > 12, 1})), (Values{17, 21}));
  const std::vector<TensorIndex> listed = {Ellipsis, 0, ends};
  EXPECT_EQ(values(cube.index(listed)), (Values{0, 3, 12, 15}));
}

TEST(Indexing, EitherKindCanBeAssigned) {
  const at::Tensor matrix = counting({2, 3});
  matrix.index_put_({0, Slice(1)}, 7).index_put_({matrix == 4}, -1);
  matrix.index_put_({Slice(), at::tensor({0})}, at::full({1, 2, 1}, 0.5));
  EXPECT_EQ(values(matrix), (Values{0.5, 7, 7, 0.5, -1, 5}));
}

TEST(Indexing, RefusesWhatPythonRefuses) {
  const at::Tensor matrix = counting({2, 3});
  EXPECT_THROW(matrix.index({0, 0, 0}), at::IndexError);
  EXPECT_THROW(matrix.index({2}), at::IndexError);
  EXPECT_THROW(matrix.index({matrix}), at::IndexError);
  EXPECT_THROW(Slice(0, 2, -1), at::ValueError);
  EXPECT_THROW(matrix.index({".."}), at::ValueError);
}

}  // namespace

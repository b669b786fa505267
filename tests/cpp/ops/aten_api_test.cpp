// Plain ATen code, as a C++ user types it.

#include <sstream>

#include <aten_mini/OperatorIds.h>
#include <aten_mini/dispatch/registry.h>

#include "helpers.h"

namespace {

using namespace helpers;

TEST(AtenApi, FactoriesTakeOptionsOrTheirParts) {
  EXPECT_EQ(at::ones({4}).scalar_type(), at::kFloat);
  EXPECT_EQ(at::zeros({2, 3}, at::kLong).scalar_type(), at::kLong);
  EXPECT_TRUE(at::empty({2}, at::dtype(at::kHalf).device(at::kMeta)).is_meta());
  EXPECT_EQ(at::full({1}, 2, at::kDouble, at::kStrided, at::kCPU, false).item<double>(), 2);
  EXPECT_EQ(values(at::arange(1, 4)), (Values{1, 2, 3}));
  EXPECT_EQ(values(at::linspace(0, 1, 3)), (Values{0, 0.5, 1}));
  EXPECT_EQ(values(at::eye(2)), (Values{1, 0, 0, 1}));
}

TEST(AtenApi, OutTakesTheOutputFirstAndOutfLast) {
  const at::Tensor a = counting({3});
  at::Tensor out = at::empty({3});
  EXPECT_EQ(&at::add_out(out, a, a), &out);
  EXPECT_EQ(values(out), (Values{0, 2, 4}));
  EXPECT_EQ(&at::add_outf(a, a, 2, out), &out);
  EXPECT_EQ(values(out), (Values{0, 3, 6}));
}

TEST(AtenApi, ComparisonsAndBitwiseOperatorsGiveTensors) {
  const at::Tensor a = at::arange(4);
  EXPECT_EQ(values((a > 0) & (3 != a)), (Values{0, 1, 1, 0}));
  EXPECT_EQ(values(~(a == a) | (2.5 <= a)), (Values{0, 0, 0, 1}));
  EXPECT_EQ(values((a < 1) ^ (a >= 0)), (Values{0, 1, 1, 1}));
  EXPECT_EQ(values(-a % 3), (Values{0, 2, 1, 0}));
  a |= 4;
  a &= 6;
  a ^= a % 4;
  EXPECT_EQ(values(a), (Values{4, 4, 4, 4}));
}

TEST(AtenApi, OperatorsMixTensorsAndNumbers) {
  at::Tensor a = at::tensor({1.0F, 2.0F});
  EXPECT_EQ(values((a + a) * 2 - 1), (Values{3, 7}));
  EXPECT_EQ(values(4 / a), (Values{4, 2}));
  EXPECT_EQ((2.5 - a).scalar_type(), at::kFloat);
  a += 1;
  a *= a;
  EXPECT_EQ(values(a), (Values{4, 9}));
  EXPECT_EQ(a.sum().item<int>(), 13);
  EXPECT_EQ(values(counting({2, 2}).sum(0)), (Values{2, 4}));
  EXPECT_EQ(values(counting({2, 2}).sum({0, 1}, true)), (Values{6}));
}

TEST(AtenApi, DataPtrChecksTheTypeAndTheDevice) {
  EXPECT_EQ(counting({3}).data_ptr<float>()[2], 2);
  EXPECT_TRUE(fails_with("float64", [] { at::ones({1}).data_ptr<double>(); }));
  EXPECT_TRUE(fails_with("Meta", [] { at::ones({1}, at::kMeta).data_ptr<float>(); }));
  EXPECT_TRUE(fails_with("item: a Meta", [] { at::ones({1}, at::kMeta).item(); }));
}

TEST(AtenApi, ContiguousReturnsTheSameTensorIfItCan) {
  const at::Tensor a = counting({2, 3});
  EXPECT_TRUE(a.contiguous().is_same(a));
  EXPECT_EQ(a.t().contiguous().strides().vec(), (Shape{2, 1}));
  EXPECT_EQ(counting({2, 3, 4, 5}).contiguous(at::MemoryFormat::ChannelsLast).strides().vec(),
            (Shape{60, 1, 15, 3}));
}

TEST(AtenApi, FromBlobSharesMemoryAndReleasesItOnce) {
  float data[] = {1, 2, 3, 4};
  int releases = 0;
  {
    const at::Tensor row = at::from_blob(data, {2, 2}, [&](void*) { ++releases; })[1];
    row.mul_(10);
    EXPECT_TRUE(fails_with("foreign memory", [&] { row.resize_({100}); }));
    EXPECT_EQ(releases, 0);
  }
  EXPECT_EQ(releases, 1);
  EXPECT_EQ(data[3], 40);
  EXPECT_THROW(at::from_blob(data, {-1}, {1}, [&](void*) { ++releases; }), at::Error);
  EXPECT_EQ(releases, 2);
}

TEST(AtenApi, AnUndefinedTensorIsRefused) {
  EXPECT_EQ(message_of([] { at::add(at::Tensor(), at::ones({1})); }),
            "add: an argument is an undefined tensor");
  EXPECT_THROW(at::Tensor().t(), at::Error);
  EXPECT_THROW(at::Tensor().contiguous(), at::Error);
}

TEST(AtenApi, AMessageNamesTheOperatorThatWasCalled) {
  EXPECT_EQ(message_of([] { at::zeros({2, -1}); }), "zeros: sizes cannot be negative, got [2, -1]");
}

TEST(AtenApi, ASynonymHasEveryFormOfItsOperator) {
  const at::Tensor x = counting({4});
  const at::Tensor expected = at::clamp(x, 1, 2);
  at::Tensor out = at::empty({0});
  EXPECT_TRUE(at::equal(at::clip(x, 1, 2), expected));
  EXPECT_TRUE(at::equal(at::clip_out(out, x, 1, 2), expected));
  EXPECT_TRUE(at::equal(x.clone().clip_(1, 2), expected));
  EXPECT_EQ(at::concat({x, x}).numel(), 8);
  EXPECT_EQ(at::find_operator("aten::clip_.Tensor"), at::find_operator(at::OpId::clamp__Tensor));
}

TEST(AtenApi, AnIdentifierLeadsToItsOperatorAndItsTraits) {
  for (const at::Operator* op : at::all_operators()) {
    EXPECT_EQ(at::find_operator(op->id()), op->id() == at::OpId::Other ? nullptr : op);
  }
  const auto traits_of = [](at::OpId id) { return at::get_operator(id).traits(); };
  EXPECT_EQ(traits_of(at::OpId::relu6).formula, at::FormulaId::Clamp);
  EXPECT_EQ(traits_of(at::OpId::gelu_out).formula, at::FormulaId::Other);
  EXPECT_EQ(traits_of(at::OpId::sum_IntList_out).formula, at::FormulaId::None);
  EXPECT_EQ(traits_of(at::OpId::div_out).can_fail, at::CanFail::Never);
  EXPECT_EQ(traits_of(at::OpId::floor_divide).can_fail, at::CanFail::OnIntegers);
  EXPECT_TRUE(traits_of(at::OpId::randn).is_random);
  EXPECT_FALSE(traits_of(at::OpId::zeros).is_random);
}

TEST(AtenApi, ATensorPrints) {
  std::ostringstream text;
  text << counting({2, 2}) << at::empty({3}, at::kMeta);
  EXPECT_EQ(text.str(),
            "[[0, 1],\n [2, 3]] (shape [2, 2], float32, cpu)(shape [3], float32, meta)");
}

}  // namespace

#include <aten_mini/CPUFunctions.h>
#include <aten_mini/MetaFunctions.h>
#include <aten_mini/Operators.h>
#include <aten_mini/dispatch/registration.h>
#include <aten_mini/dispatch/registry.h>

#include "helpers.h"

namespace {

using namespace helpers;
using at::DispatchKey;
using Names = std::vector<std::string>;

/// Notes every call that goes through the table while it lives.
class TableWatch {
 public:
  TableWatch() { seen().clear(); }

  static Names& seen() {
    static Names names;
    return names;
  }

 private:
  static void note(const at::Operator& op, at::Stack& stack) {
    seen().push_back(at::qualified_name(op));
    op.redispatch_boxed(stack);
  }

  at::Registration registration_ = at::register_fallback(DispatchKey::Tracer, note);
  at::TracerGuard guard_;
};

TEST(Dispatch, CompositesLowerThemselvesUnderATracer) {
  const at::Tensor a = counting({2, 3});
  const TableWatch watch;
  const at::Tensor result = at::add(a.t().reshape({6}), 1);
  EXPECT_EQ(TableWatch::seen(),
            (Names{"aten::transpose.int", "aten::clone", "aten::view", "aten::add.Tensor"}));
  EXPECT_EQ(values(result), (Values{1, 4, 2, 5, 3, 6}));
}

TEST(Dispatch, DirectCallsNeverTouchTheTable) {
  const at::Tensor a = counting({2, 3});
  at::Tensor strided = at::empty({6}).slice(0, 0, 6, 2);
  const std::vector<at::Tensor> rows = {at::empty({0}), at::empty({0})};
  const TableWatch watch;
  at::cpu::add(at::cpu::reshape(at::cpu::t(a), {6}), 1);
  at::cpu::flatten(at::cpu::to(at::cpu::eye(3), at::kDouble));
  at::cpu::arange_out(strided, 3);
  at::cpu::unbind_copy_out(rows, a);
  at::meta::chunk(at::meta::zeros({4}), 2);
  EXPECT_EQ(TableWatch::seen(), Names{});
  at::mul(a, a);
  EXPECT_EQ(TableWatch::seen(), Names{"aten::mul.Tensor"});
}

TEST(Dispatch, ADirectCallRefusesAnotherDevice) {
  const at::Tensor cpu = at::ones({2});
  const at::Tensor meta = cpu.to(at::kMeta);
  EXPECT_TRUE(fails_with("add: a direct call of the CPU", [&] { at::cpu::add(cpu, meta); }));
  EXPECT_THROW(at::meta::t(cpu), at::Error);
  EXPECT_THROW(at::cpu::empty({1}, at::kMeta), at::Error);
  EXPECT_TRUE(at::meta::empty_strided({1}, {1}).is_meta());
  EXPECT_TRUE(fails_with("other must be on meta", [&] { at::meta::add(meta, cpu); }));
  EXPECT_TRUE(at::meta::add(meta, cpu[0]).is_meta());
}

TEST(Dispatch, ATracerWithoutAFallbackIsPassedOver) {
  const at::TracerGuard guard;
  EXPECT_EQ(values(at::ones({2}) * 3), (Values{3, 3}));
}

TEST(Boxed, ACallReplacesItsArgumentsByItsResults) {
  at::Stack stack = {"below", counting({2, 3}), 1, false, std::nullopt};
  at::get_operator("aten::sum.dim_IntList").call_boxed(stack);
  ASSERT_EQ(stack.size(), 2U);
  EXPECT_EQ(values(stack[1].toTensor()), (Values{3, 12}));

  const at::Tensor self = at::ones({1});
  stack = {self, 2.5};
  at::get_operator("aten::mul_.Scalar").call_boxed(stack);
  EXPECT_TRUE(stack.at(0).toTensor().is_same(self));
  at::get_operator("aten::_local_scalar_dense.default").call_boxed(stack);
  EXPECT_EQ(stack.at(0).toDouble(), 2.5);
}

TEST(Boxed, AWrongStackIsRefusedAndKept) {
  const at::Operator& add = at::get_operator("aten::add.Tensor");
  at::Stack stack = {at::ones({1}), "text", 1};
  EXPECT_TRUE(
      fails_with<at::TypeError>("other cannot be a boxed str", [&] { add.call_boxed(stack); }));
  EXPECT_EQ(stack.size(), 3U);
  stack = {at::ones({1}), std::nullopt, 1};
  EXPECT_THROW(add.call_boxed(stack), at::TypeError);
  stack.pop_back();
  EXPECT_THROW(add.call_boxed(stack), at::TypeError);
}

TEST(Registry, FindsEveryOperatorByItsName) {
  for (const at::Operator* op : at::all_operators()) {
    EXPECT_EQ(at::find_operator(at::qualified_name(*op)), op);
  }
  EXPECT_EQ(at::find_operator("add.out"), nullptr);
  EXPECT_TRUE(fails_with("aten::add.out", [] { at::get_operator("aten::add.outt"); }));
  EXPECT_TRUE(fails_with("no-such.so", [] { at::load_library("no-such.so"); }));
}

TEST(Registration, AClashNamesBothSides) {
  const auto fallback = [](const at::Operator&, at::Stack&) {};
  const auto kernel = [](at::Backend, const at::Tensor& self) { return self; };
  {
    const auto first = at::register_fallback(DispatchKey::Tracer, fallback, {"a.cpp", 1});
    EXPECT_EQ(message_of([&] {
                (void)at::register_fallback(DispatchKey::Tracer, fallback, {"b.cpp", 2});
              }),
              "the Tracer fallback from b.cpp:2 clashes with the one from a.cpp:1");
  }
  EXPECT_NO_THROW((void)at::register_fallback(DispatchKey::Tracer, fallback));
  EXPECT_EQ(message_of([&] {
              (void)at::register_kernel(at::ops::hardswish, DispatchKey::CPU, kernel, {"c.cpp", 3});
            }),
            "the CPU kernel of aten::hardswish from c.cpp:3 clashes with the one that its YAML "
            "declares");
}

TEST(Registration, AFallbackMustLeaveTheResults) {
  const at::Tensor a = at::ones({1});
  const auto registration =
      at::register_fallback(DispatchKey::Tracer, [](const at::Operator&, at::Stack&) {});
  const at::TracerGuard guard;
  EXPECT_TRUE(fails_with("mul: the fallback must leave 1", [&] { at::mul(a, a); }));
}

}  // namespace

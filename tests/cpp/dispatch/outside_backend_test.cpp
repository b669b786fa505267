// A backend for the private device that has an allocator and a few `out=` kernels, and no more.

#include <cstdlib>
#include <cstring>

#include <aten_mini/CPUFunctions.h>
#include <aten_mini/Operators.h>
#include <aten_mini/dispatch/registration.h>

#include "helpers.h"

namespace {

using namespace helpers;
constexpr at::DispatchKey kKey = at::DispatchKey::PrivateUse1;

class HeapAllocator final : public at::Allocator {
 public:
  void* allocate(size_t nbytes, at::Device /*device*/) override { return std::malloc(nbytes); }
  void deallocate(void* data, size_t /*nbytes*/, at::Device /*device*/) noexcept override {
    std::free(data);
  }
  void copy(void* to, const void* from, size_t nbytes, at::Device /*device*/) override {
    std::memcpy(to, from, nbytes);
  }
};

at::Tensor on_host(const at::Tensor& t) {
  return t.is_cpu() ? t : at::from_blob(t.data_ptr(), t.sizes(), t.strides(), t.dtype());
}

at::Tensor& add_out(at::Backend /*backend*/, const at::Tensor& self, const at::Tensor& other,
                    const at::Scalar& alpha, at::Tensor& out) {
  at::Tensor host = on_host(out);
  at::cpu::add_out(host, on_host(self), on_host(other), alpha);
  return out;
}

at::Tensor& full_out(at::Backend /*backend*/, at::IntArrayRef /*size*/, const at::Scalar& value,
                     at::Tensor& out) {
  on_host(out).fill_(value);
  return out;
}

class OutsideBackend : public testing::Test {
 protected:
  OutsideBackend() {
    static HeapAllocator allocator;
    at::set_private_use_allocator(allocator);
  }

 private:
  at::Registration add_ = at::register_kernel(at::ops::add_out, kKey, add_out);
  at::Registration full_ = at::register_kernel(at::ops::full_out, kKey, full_out);
};

TEST_F(OutsideBackend, GetsTheOtherFormsFromItsOutKernels) {
  const at::Tensor column = at::full({2, 1}, 1.5, at::kPrivateUse1);
  const at::Tensor sum = column + at::ones({3}, at::dtype(at::kDouble).device(at::kPrivateUse1));
  EXPECT_EQ(sum.device(), at::Device(at::kPrivateUse1));
  EXPECT_EQ(sum.dtype(), at::kDouble);
  EXPECT_EQ(sum.sizes().vec(), (Shape{2, 3}));
  sum[0].add_(10);
  EXPECT_EQ(values(on_host(sum)), (Values{12.5, 12.5, 12.5, 2.5, 2.5, 2.5}));
}

TEST_F(OutsideBackend, GetsTheChecksOfTheMetaFunction) {
  const at::Tensor two = at::empty({2}, at::kPrivateUse1);
  EXPECT_TRUE(fails_with("do not broadcast", [&] { two + at::empty({3}, at::kPrivateUse1); }));
  EXPECT_TRUE(fails_with("in-place", [&] { two.add_(at::empty({2, 2}, at::kPrivateUse1)); }));
}

TEST_F(OutsideBackend, AMissingKernelIsNamed) {
  EXPECT_EQ(
      message_of<at::NotImplementedError>([] { at::hardswish(at::empty({1}, at::kPrivateUse1)); }),
      "hardswish: there is no kernel for PrivateUse1");
}

}  // namespace

// The CUDA kernels against the CPU's: on a GPU if there is one, and in any case on the fake
// runtime.

#include <cmath>

#include <aten_mini/CUDAFunctions.h>
#include <aten_mini/cuda/context.h>

#include "../cpu/samples.h"
#include "../helpers.h"

namespace at::samples {
namespace {

using helpers::fails_with;

/// On the fake runtime it has no slack around it, so AddressSanitizer sees every stray access.
Tensor device_memory(int64_t numel, ScalarType dtype) {
  const TensorOptions options = TensorOptions(kCUDA).dtype(dtype);
#ifdef ATEN_MINI_FAKE_CUDA
  const auto release = [](void* data) {
    cuda::Stream(nullptr).synchronize();
    std::free(data);
  };
  return from_blob(std::malloc(numel * elementSize(dtype)), {numel}, release, options);
#else
  return empty({numel}, options);
#endif
}

Tensor whole_storage(const Tensor& tensor) {
  const auto numel = static_cast<int64_t>(tensor.storage().nbytes()) / tensor.element_size();
  return tensor.as_strided({numel}, {1}, 0);
}

/// The same view of a copy of the storage.
Tensor twin(const Tensor& tensor) {
  const Tensor all = whole_storage(tensor);
  Tensor copy = device_memory(all.numel(), all.dtype());
  return copy.copy_(all).as_strided(tensor.sizes(), tensor.strides(), tensor.storage_offset());
}

/// Compares what lies between the elements too.
testing::AssertionResult agree(const Tensor& on_device, const Tensor& on_cpu) {
  if (!on_device.is_cuda() || on_device.dtype() != on_cpu.dtype()) {
    return testing::AssertionFailure() << "the device or the dtype is wrong";
  }
  return identical(values(whole_storage(on_device).cpu()), values(whole_storage(on_cpu)));
}

/// Aligned and dense, and then misaligned in each arrangement.
std::vector<Tensor> layouts(const Shape& shape, ScalarType dtype) {
  std::vector<Tensor> result = {random(shape, dtype).clone()};
  for (const Arrangement arrangement : kArrangements) {
    result.push_back(random(shape, dtype, arrangement));
  }
  return result;
}

class CudaKernels : public testing::Test {
 protected:
  void SetUp() override {
    if (!cuda::is_available()) GTEST_SKIP() << helpers::message_of([] { cuda::synchronize(); });
  }
};

TEST_F(CudaKernels, PointwiseInEveryDtypeAndLayout) {
  const std::vector<Shape> shapes = {{}, {0, 3}, {1}, {67}, {5, 32}, {9, 17}, {3, 2, 5, 2, 16}};
  for (const ScalarType dtype : kAllDtypes) {
    for (const Shape& shape : shapes) {
      const Tensor b = random(shape, dtype).clone();
      for (Tensor& a : layouts(shape, dtype)) {
        SCOPED_TRACE(str(dtype, " ", a.sizes(), " ", a.strides()));
        Tensor ours = twin(a);
        ASSERT_TRUE(agree(cuda::mul(ours, twin(b)), mul(a, b)));
        ASSERT_TRUE(agree(ours.add_(twin(b)), a.add_(b)));
      }
    }
  }
}

TEST_F(CudaKernels, PointwiseBroadcastsAndPromotes) {
  for (const ScalarType first : kAllDtypes) {
    const Tensor a = random({3, 5, 32}, first).clone();
    for (const ScalarType second : kAllDtypes) {
      for (const Shape& shape : {Shape{}, {32}, {5, 1}, {3, 1, 32}}) {
        SCOPED_TRACE(str(first, " ", second, " ", shape));
        const Tensor b = random(shape, second).clone();
        ASSERT_TRUE(agree(twin(a) * twin(b), a * b));
      }
    }
    EXPECT_TRUE(agree(twin(a) * 0.1, a * 0.1));
    EXPECT_TRUE(agree(full({}, 3) * twin(a), full({}, 3) * a));
  }
}

TEST_F(CudaKernels, DivisionAtTheEdges) {
  const auto check_pairs = [](const Tensor& dividends, const Tensor& divisors) {
    const Tensor a = dividends.unsqueeze(1);
    EXPECT_TRUE(agree(div(twin(a), twin(divisors), "floor"), div(a, divisors, "floor")));
  };
  check_pairs(tensor_of(edge_values<float>()), tensor_of(edge_values<float>()));
  check_pairs(tensor_of(edge_values<int64_t>()), tensor_of<int64_t>({-7, -1, 1, 3}));
}

TEST_F(CudaKernels, BadValuesAreRaisedOnce) {
  const Tensor some = tensor_of<int32_t>({4, 2, 1}).cuda();
  const Tensor zero = tensor_of<int32_t>({4, 0, 1}).cuda();
  const Tensor bad = tensor_of<float>({0.5, -1}).cuda();
  EXPECT_TRUE(fails_with("division by zero", [&] { div(some, zero, "trunc").cpu(); }));
  EXPECT_TRUE(fails_with("std must be", [&] { normal(0.0, bad), cuda::synchronize(); }));
  EXPECT_TRUE(fails_with("p must be", [&] { bernoulli(bad).sum().item(); }));
  EXPECT_TRUE(fails_with("index is out of range", [&] { gather(some, 0, zero).cpu(); }));
  EXPECT_EQ(div(some, some, "trunc").sum().item().toLong(), 3);
}

TEST_F(CudaKernels, ComplexTensorsAreCopiedButArithmeticIsRefused) {
  const Tensor parts = tensor_of<double>({1, 2, 3, 4}).cuda();
  const Tensor pairs = parts.view(kComplexDouble);
  EXPECT_TRUE(fails_with("complex", [&] { parts.to(kComplexFloat); }));
  EXPECT_TRUE(fails_with("complex", [&] { mul(pairs, pairs); }));
  EXPECT_TRUE(fails_with("complex", [&] { sum(pairs); }));
  EXPECT_EQ(pairs.cpu().cuda()[0].item().cast<Complex<double>>(), Complex<double>(1, 2));
  EXPECT_EQ(pairs[1].item().cast<Complex<double>>(), Complex<double>(3, 4));
}

TEST_F(CudaKernels, CopiesInEveryDirection) {
  for (const ScalarType from : kAllDtypes) {
    for (const ScalarType to : kAllDtypes) {
      for (const Tensor& source : layouts({3, 16}, from)) {
        SCOPED_TRACE(str(from, " to ", to, " ", source.strides()));
        for (const Arrangement arrangement : {Arrangement::Contiguous, Arrangement::Reversed}) {
          const auto target = [&] { return guarded({3, 16}, to, arrangement); };
          const Tensor expected = target().copy_(source);
          ASSERT_TRUE(agree(twin(target()).copy_(twin(source)), expected));
          ASSERT_TRUE(agree(twin(target()).copy_(source), expected));
          ASSERT_TRUE(holds(target().copy_(twin(source)), values(expected)));
        }
      }
    }
  }
}

TEST_F(CudaKernels, Fills) {
  for (const ScalarType dtype : kAllDtypes) {
    for (Tensor& target : layouts({3, 11}, dtype)) {
      Tensor ours = twin(target);
      ASSERT_TRUE(agree(ours.fill_(-3), target.fill_(-3)));
      ASSERT_TRUE(agree(ours.fill_(full({}, 2.5)), target.fill_(2.5)));
    }
  }
  EXPECT_EQ(values(zeros({1}).expand({3}).fill_(ones({}, kCUDA))), std::vector<double>(3, 1));
}

TEST_F(CudaKernels, SumsAlongAnyAxes) {
  for (const ScalarType dtype : {kBool, kChar, kHalf, kFloat, kDouble}) {
    for (const Shape& shape : {Shape{3, 0, 2}, {1, 1, 1}, {5, 33, 18}, {2, 300, 3}}) {
      for (const Tensor& x : layouts(shape, dtype)) {
        for (const Shape& dims : {Shape{0}, {1}, {2}, {0, 2}, {0, 1}, {0, 1, 2}}) {
          SCOPED_TRACE(str(dtype, " ", shape, " ", x.strides(), " over ", dims));
          ASSERT_TRUE(agree(sum(twin(x), dims), sum(x, dims)));
        }
      }
    }
  }
}

TEST_F(CudaKernels, ReductionsMapTheirElementsAndFinishTheirTotals) {
  const Tensor x = tensor({3.0F, -4.0F, -12.0F, 0.0F}).repeat({4096});
  EXPECT_EQ(mean(twin(x)).item().toDouble(), -3.25);
  EXPECT_EQ(linalg_vector_norm(twin(x)).item().toDouble(), 13 * 64);
  EXPECT_NEAR(linalg_vector_norm(twin(x), 3).item().toDouble(), std::cbrt(1819.0 * 4096), 1e-3);
}

TEST_F(CudaKernels, LongSumsTakeSeveralPasses) {
  for (const Shape& shape : {Shape{3, 40'001}, {40'001, 3}, {1500, 70}}) {
    const Tensor x = random(shape, kFloat);
    for (const Shape& dims : {Shape{0}, {1}, {0, 1}}) {
      EXPECT_TRUE(agree(sum(twin(x), dims), sum(x, dims))) << str(shape, " over ", dims);
    }
  }
  const Tensor tenths = full({1}, 0.1, kCUDA).expand({1 << 20});
  EXPECT_NEAR(tenths.sum().item().toDouble(), 0.1 * (1 << 20), 0.1);
}

TEST_F(CudaKernels, OffsetsPassTwoToThe31) {
  constexpr int64_t kFar = (int64_t{1} << 31) + 16;
  const Tensor memory = device_memory(kFar + 32, kByte);
  for (const int64_t offset : {0, 1}) {
    const Tensor expected = random({2, 16}, kByte).clone();
    Tensor far = memory.as_strided({2, 16}, {kFar, 1}, offset);
    far.copy_(expected);
    EXPECT_TRUE(agree(far + far, expected + expected));
    EXPECT_TRUE(agree(far.sum(0), expected.sum(0)));
    EXPECT_EQ(memory.select(0, kFar + offset).item().toDouble(), values(expected)[16]);
  }
}

TEST_F(CudaKernels, Sequences) {
  for (const ScalarType dtype : {kShort, kLong, kBFloat16, kFloat, kDouble}) {
    const TensorOptions options = TensorOptions(kCUDA).dtype(dtype);
    EXPECT_TRUE(agree(arange(-5, 900, 3, options), arange(-5, 900, 3, dtype)));
    EXPECT_TRUE(agree(linspace(-2, 77, 301, options), linspace(-2, 77, 301, dtype)));
  }
}

TEST_F(CudaKernels, Rearrangements) {
  const std::vector<Shape> paddings = {{2, 1}, {-1, 3, 2, -2}, {0, 0, 1, 1, 2, 0}};
  for (const ScalarType dtype : {kBool, kHalf, kFloat, kLong}) {
    for (const Tensor& x : layouts({2, 3, 5, 7}, dtype)) {
      ASSERT_TRUE(agree(flip(twin(x), {1, 3}), flip(x, {1, 3})));
      for (const Shape& amounts : paddings) {
        ASSERT_TRUE(agree(constant_pad_nd(twin(x), amounts, 1), constant_pad_nd(x, amounts, 1)));
        const Tensor y = amounts.size() == 2 ? x.select(0, 1) : x;
        for (const char* mode : {"reflect", "replicate", "circular"}) {
          ASSERT_TRUE(agree(pad(twin(y), amounts, mode), pad(y, amounts, mode))) << mode;
        }
      }
    }
  }
}

TEST_F(CudaKernels, Gather) {
  for (const ScalarType index_dtype : {kInt, kLong}) {
    const Tensor index = randint(3, {4, 3, 2}, index_dtype).transpose(0, 2);
    for (const Tensor& x : layouts({3, 5, 7}, kFloat)) {
      for (const int64_t dim : {0, 1, -1}) {
        ASSERT_TRUE(agree(gather(twin(x), dim, twin(index)), gather(x, dim, index)));
      }
    }
  }
}

TEST_F(CudaKernels, UpsampleAndItsBackward) {
  for (const ScalarType dtype : {kHalf, kFloat, kDouble}) {
    for (const Tensor& x : layouts({2, 3, 101}, dtype)) {
      for (const int64_t width : {1, 37, 202, 250}) {
        ASSERT_TRUE(agree(upsample_nearest1d(twin(x), {width}), upsample_nearest1d(x, {width})));
        ASSERT_TRUE(agree(upsample_nearest1d_backward(twin(x), {101}, {2, 3, width}),
                          upsample_nearest1d_backward(x, {101}, {2, 3, width})));
      }
    }
  }
}

TEST_F(CudaKernels, RandomOperatorsDrawTheStreamOfTheCpu) {
  const Generator ours = make_generator(5);
  const Generator theirs = make_generator(5);
  for (const ScalarType dtype : {kFloat, kDouble}) {
    for (Tensor& x : layouts({7, 43}, dtype)) {
      Tensor y = twin(x);
      ASSERT_TRUE(agree(y.uniform_(0, 1, ours), x.uniform_(0, 1, theirs)));
      ASSERT_TRUE(agree(bernoulli(y, ours), bernoulli(x, theirs)));
      ASSERT_TRUE(agree(randint(-9, 1000, {5}, ours, y.options()),
                        randint(-9, 1000, {5}, theirs, x.options())));
      // The two have math libraries of their own.
      const std::vector<double> got = values(normal(y, y.select(0, 1), ours).cpu());
      const std::vector<double> expected = values(normal(x, x.select(0, 1), theirs));
      for (size_t i = 0; i < got.size(); ++i) ASSERT_NEAR(got[i], expected[i], 1e-5);
    }
  }
}

TEST_F(CudaKernels, AGrowingStorageKeepsItsValues) {
  Tensor x = arange(3, TensorOptions(kCUDA));
  EXPECT_EQ(values(x.resize_({5000}).slice(0, 0, 3).cpu()), std::vector<double>({0, 1, 2}));
}

TEST_F(CudaKernels, AnOperatorWithoutAKernelSaysSo) {
  EXPECT_TRUE(fails_with<NotImplementedError>("linalg_qr: there is no kernel for CUDA",
                                              [] { linalg_qr(ones({2, 2}, kCUDA)); }));
}

TEST(CudaAbsent, AskingForTheDeviceSaysWhy) {
  if (cuda::is_available()) GTEST_SKIP() << "there is a CUDA device";
  EXPECT_EQ(cuda::device_count(), 0);
  EXPECT_TRUE(fails_with("cuda is not available: ", [] { ones({2}, kCUDA); }));
  EXPECT_TRUE(fails_with("cuda is not available: ", [] { cuda::synchronize(); }));
  cuda::empty_cache();
}

}  // namespace
}  // namespace at::samples

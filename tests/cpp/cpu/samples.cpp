#include "samples.h"

namespace at::samples {
namespace {

constexpr uint8_t kGuardByte = 0xa5;

}  // namespace

Tensor guarded(const Shape& shape, ScalarType dtype, Arrangement arrangement) {
  std::vector<size_t> order(shape.size());  // the densest dimension first
  std::iota(order.rbegin(), order.rend(), 0);
  if (arrangement == Arrangement::Reversed) std::ranges::reverse(order);
  if (arrangement == Arrangement::Rotated && !order.empty()) {
    std::rotate(order.begin(), order.begin() + 1, order.end());
  }
  Shape strides(shape.size());
  int64_t span = arrangement == Arrangement::EverySecond ? 2 : 1;
  for (const size_t dim : order) {
    strides[dim] = span;
    span *= std::max<int64_t>(shape[dim], 1) + (arrangement == Arrangement::Padded ? 1 : 0);
  }
  const Tensor storage = empty({span + 70}, dtype);
  std::memset(storage.data_ptr(), kGuardByte, storage.nbytes());
  return storage.as_strided(shape, strides, 3);
}

std::vector<char*> addresses(const Tensor& tensor) {
  std::vector<char*> result = {tensor.raw_data()};
  for (int64_t dim = 0; dim < tensor.dim(); ++dim) {
    const int64_t size = tensor.size(dim);
    const int64_t stride = tensor.stride(dim) * tensor.element_size();
    std::vector<char*> longer;
    for (char* address : result) {
      for (int64_t i = 0; i < size; ++i) longer.push_back(address + i * stride);
    }
    result = std::move(longer);
  }
  return result;
}

template <class T>
std::vector<T> values(const Tensor& tensor) {
  std::vector<T> result;
  for (const char* address : addresses(tensor)) {
    result.push_back(Scalar::load(address, tensor.dtype()).cast<T>());
  }
  return result;
}

template std::vector<double> values(const Tensor&);
template std::vector<float> values(const Tensor&);
template std::vector<int64_t> values(const Tensor&);
template std::vector<int32_t> values(const Tensor&);
template std::vector<int8_t> values(const Tensor&);
template std::vector<uint8_t> values(const Tensor&);

Tensor random(const Shape& shape, ScalarType dtype, Arrangement arrangement) {
  static std::minstd_rand engine;
  Tensor tensor = guarded(shape, dtype, arrangement);
  const unsigned limit = dtype == kBool ? 2 : 11;
  for (char* address : addresses(tensor)) Scalar(engine() % limit).store(address, dtype);
  return tensor;
}

testing::AssertionResult holds(const Tensor& tensor, const std::vector<double>& expected) {
  const char* start = static_cast<const char*>(tensor.storage().data());
  std::vector<uint8_t> bytes(start, start + tensor.storage().nbytes());
  for (const char* address : addresses(tensor)) {
    std::fill_n(bytes.begin() + (address - start), tensor.element_size(), kGuardByte);
  }
  testing::AssertionResult result = identical<double>(values(tensor), expected);
  if (std::ranges::count(bytes, kGuardByte) != std::ssize(bytes)) {
    result = testing::AssertionFailure() << "a guard byte was overwritten";
  }
  return result << str(" in ", tensor.dtype(), tensor.sizes(), " by ", tensor.strides());
}

std::vector<double> plus_twice(const Tensor& a, const Tensor& b, IntArrayRef shape) {
  std::vector<double> result = values(a.expand(shape));
  std::ranges::transform(result, values(b.expand(shape)), result.begin(),
                         [](double x, double y) { return x + 2 * y; });
  return result;
}

}  // namespace at::samples

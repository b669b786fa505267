#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <numeric>
#include <random>
#include <vector>

#include <aten_mini/ATen.h>
#include <aten_mini/core/error.h>
#include <aten_mini/core/parallel.h>

// Tensors of many layouts, and element access that uses none of the kernels under test.

namespace at::samples {

using Shape = std::vector<int64_t>;

inline constexpr ScalarType kAllDtypes[] = {kBool, kByte, kChar,     kShort, kInt,
                                            kLong, kHalf, kBFloat16, kFloat, kDouble};

/// Around the sizes at which the drivers change course.
inline const std::vector<Shape> kShapes = {
    {},       {0, 3},   {1},        {7},        {67},         {5000},        {2, 3},
    {300, 3}, {3, 300}, {9, 17},    {70, 131},  {2, 8300},    {200, 2, 3},   {5, 33, 18},
    {1, 40},  {40, 1},  {260, 270}, {3, 2, 90}, {2, 3, 4, 5}, {3, 17, 2, 20}};

enum class Arrangement : uint8_t { Contiguous, Reversed, Rotated, EverySecond, Padded };

inline constexpr Arrangement kArrangements[] = {Arrangement::Contiguous, Arrangement::Reversed,
                                                Arrangement::Rotated, Arrangement::EverySecond,
                                                Arrangement::Padded};

/// A tensor whose storage, gaps and margins included, is all guard bytes.
Tensor guarded(const Shape& shape, ScalarType dtype,
               Arrangement arrangement = Arrangement::Contiguous);

/// The address of each element, in row-major order.
std::vector<char*> addresses(const Tensor& tensor);

/// The elements in row-major order, converted to T.
template <class T = double>
std::vector<T> values(const Tensor& tensor);

/// Holds integers from 0 to 10, which every dtype adds and multiplies exactly.
Tensor random(const Shape& shape, ScalarType dtype,
              Arrangement arrangement = Arrangement::Contiguous);

template <class T>
Tensor tensor_of(const std::vector<T>& elements) {
  Tensor tensor = empty({std::ssize(elements)}, dtype_of<T>);
  std::ranges::copy(elements, tensor.data_ptr<T>());
  return tensor;
}

/// Values at which arithmetic is apt to go wrong.
template <class T>
std::vector<T> edge_values() {
  using Limits = std::numeric_limits<T>;
  std::vector<T> result = {0, 1, 2, 3, 7, 100, Limits::max()};
  if constexpr (std::is_floating_point_v<T>) {
    const T whole = 1 / Limits::epsilon();
    result.insert(result.end(),
                  {T(0.1), T(0.3), T(0.5), T(1.5), T(2.5), std::nextafter(T(0.5), T(0)),
                   whole - T(0.5), whole, whole + 1, Limits::min(), Limits::denorm_min(),
                   Limits::infinity(), Limits::quiet_NaN()});
  }
  for (const T value : std::vector(result)) result.push_back(static_cast<T>(-value));
  result.push_back(Limits::lowest());
  return result;
}

/// Equality that tells the zeros apart and takes NaN for NaN.
template <class T>
testing::AssertionResult identical(const std::vector<T>& got, const std::vector<T>& expected) {
  if (got.size() != expected.size()) return testing::AssertionFailure() << "the sizes differ";
  for (size_t i = 0; i < got.size(); ++i) {
    const T a = got[i];
    const T b = expected[i];
    if ((a == b && std::signbit(a) == std::signbit(b)) || (a != a && b != b)) continue;
    return testing::AssertionFailure() << "element " << i << " is " << +a << ", not " << +b;
  }
  return testing::AssertionSuccess();
}

/// Whether a tensor from `guarded` holds `expected`, and nothing around its elements was written.
testing::AssertionResult holds(const Tensor& tensor, const std::vector<double>& expected);

/// The elements of a + 2b, once both are expanded to `shape`.
std::vector<double> plus_twice(const Tensor& a, const Tensor& b, IntArrayRef shape);

/// Sets the number of threads while it lives.
class Threads {
 public:
  explicit Threads(int count) { set_num_threads(count); }
  Threads(const Threads&) = delete;
  Threads& operator=(const Threads&) = delete;
  ~Threads() { set_num_threads(previous_); }

 private:
  int previous_ = get_num_threads();
};

}  // namespace at::samples

#pragma once

#include <aten_mini/core/scalar.h>

// Element i of a sequence, for every backend. Each is worked out from i alone, never accumulated.
// For a floating T, i may be a double.

namespace at::inline mini::formula {

template <class T>
class Arange {
 public:
  Arange(const Scalar& start, const Scalar& step)
      : start_(start.cast<Wide>()), step_(step.cast<Wide>()) {}

  template <class Index>
  AT_HOST_DEVICE T operator()(Index i) const {
    if constexpr (std::is_integral_v<T>) {
      return static_cast<T>(static_cast<uint64_t>(start_) +
                            static_cast<uint64_t>(step_) * static_cast<uint64_t>(i));
    } else {
      return convert<T>(start_ + step_ * static_cast<double>(i));
    }
  }

 private:
  using Wide = std::conditional_t<std::is_integral_v<T>, int64_t, double>;
  Wide start_;
  Wide step_;
};

template <class T>
class Linspace {
 public:
  Linspace(const Scalar& start, const Scalar& end, int64_t steps)
      : start_(convert<double>(start.cast<T>())),
        end_(convert<double>(end.cast<T>())),
        step_(steps > 1 ? (end_ - start_) / static_cast<double>(steps - 1) : 0),
        steps_(steps) {}

  /// Each half counts from its own end, so that both ends are exact.
  template <class Index>
  AT_HOST_DEVICE T operator()(Index i) const {
    if (steps_ == 1) return convert<T>(start_);
    const auto half = static_cast<Index>(steps_ >> 1);
    const auto last = static_cast<Index>(steps_ - 1);
    return convert<T>(i < half ? start_ + step_ * static_cast<double>(i)
                               : end_ - step_ * static_cast<double>(last - i));
  }

 private:
  double start_;
  double end_;
  double step_;
  int64_t steps_;
};

}  // namespace at::inline mini::formula

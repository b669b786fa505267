#pragma once

#include <aten_mini/ops/element.h>

// Each element of a sequence is worked out from its place alone, never accumulated.

namespace at::inline mini::formula {

template <class T>
class Arange {
 public:
  Arange(const Scalar& start, const Scalar& /*end*/, const Scalar& step)
      : start_(start.cast<Wide>()), step_(step.cast<Wide>()) {}

  AT_HOST_DEVICE T operator()(const auto& at) const {
    if constexpr (std::is_integral_v<T>) {
      return static_cast<T>(static_cast<uint64_t>(start_) +
                            static_cast<uint64_t>(step_) * static_cast<uint64_t>(at[0]));
    } else {
      return convert<T>(start_ + step_ * at.real(0));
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
        step_(steps > 1 ? (end_ - start_) / static_cast<double>(steps - 1) : -0.0),
        half_(static_cast<double>(steps > 1 ? steps >> 1 : 1)),
        last_(static_cast<double>(steps - 1)) {}

  /// Each half counts from its own end, so that both ends are exact.
  AT_HOST_DEVICE T operator()(const auto& at) const {
    const double i = at.real(0);
    const double from_start = start_ + step_ * i;
    const double from_end = end_ - step_ * (last_ - i);
    return convert<T>(i < half_ ? from_start : from_end);
  }

 private:
  double start_;
  double end_;
  /// For a single step, the zero that changes no sum.
  double step_;
  double half_;
  double last_;
};

}  // namespace at::inline mini::formula

#pragma once

#include <aten_mini/ops/formula.h>

// See Note [Formulas].

namespace at::inline mini::formula {

struct Hardswish {
  template <class T>
  AT_HOST_DEVICE T operator()(T x) const {
    return x * clamp(x + T(3), T(0), T(6)) / T(6);
  }
};

/// The slope is 0 at -3 and 1 at 3.
struct HardswishBackward {
  template <class T>
  AT_HOST_DEVICE T operator()(T grad_output, T x) const {
    const T between = grad_output * (x / T(3) + T(0.5));
    return select(x <= T(-3), T(0), select(x >= T(3), grad_output, between));
  }
};

struct Hardsigmoid {
  template <class T>
  AT_HOST_DEVICE T operator()(T x) const {
    return clamp(x + T(3), T(0), T(6)) / T(6);
  }
};

/// The slope is 0 at both -3 and 3. Between them it is a float32 sixth even in float64, as it is in
/// PyTorch.
struct HardsigmoidBackward {
  template <class T>
  AT_HOST_DEVICE T operator()(T grad_output, T x) const {
    return select(abs(x) < T(3), grad_output * T(1.0F / 6), T(0));
  }
};

}  // namespace at::inline mini::formula

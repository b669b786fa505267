#pragma once

#include <aten_mini/ops/binary_formulas.h>

// See Note [Formulas].

namespace at::inline mini::formula {

struct Hardswish : Algebraic {
  template <class T>
  AT_HOST_DEVICE T operator()(T x) const {
    return x * clamp(x + T(3), T(0), T(6)) / T(6);
  }
};

/// The slope is 0 at -3 and 1 at 3.
struct HardswishBackward : Algebraic {
  template <class T>
  AT_HOST_DEVICE T operator()(T grad_output, T x) const {
    const T between = grad_output * (x / T(3) + T(0.5));
    return select(x <= T(-3), T(0), select(x >= T(3), grad_output, between));
  }
};

struct Hardsigmoid : Algebraic {
  template <class T>
  AT_HOST_DEVICE T operator()(T x) const {
    return clamp(x + T(3), T(0), T(6)) / T(6);
  }
};

/// The slope is 0 at both -3 and 3. Between them it is a float32 sixth even in float64, as it is in
/// PyTorch.
struct HardsigmoidBackward : Algebraic {
  template <class T>
  AT_HOST_DEVICE T operator()(T grad_output, T x) const {
    return select(abs(x) < T(3), grad_output * T(1.0F / 6), T(0));
  }
};

struct Relu : Algebraic {
  template <class T>
  AT_HOST_DEVICE T operator()(T x) const {
    return maximum(x, T(0));
  }
};

struct LeakyRelu : Algebraic {
  template <class T>
  AT_HOST_DEVICE T operator()(T x, T slope) const {
    return select(x > T(0), x, x * slope);
  }
};

struct Elu {
  template <class T>
  AT_HOST_DEVICE T operator()(T x, T alpha, T scale, T input_scale) const {
    return select(x > T(0), x * scale, expm1(x * input_scale) * (alpha * scale));
  }
};

/// No exponential overflows, so the result reaches the subnormals.
struct Sigmoid {
  template <class T>
  AT_HOST_DEVICE T operator()(T x) const {
    const T small = exp(-abs(x));
    return select(x < T(0), small, T(1)) / (T(1) + small);
  }
};

/// Vectors of floats have a quicker form of their own.
template <class T>
AT_HOST_DEVICE T one_plus_exp(T x) {
  return T(1) + exp(x);
}

struct Silu {
  template <class T>
  AT_HOST_DEVICE T operator()(T x) const {
    return x / one_plus_exp(-x);
  }
};

/// x tanh(log(1 + e)) with e = exp(x), where the second factor is n / (n + 2) for n = e (e + 2).
/// From x = 20 on that is 1, even in float64.
struct Mish {
  template <class T>
  AT_HOST_DEVICE T operator()(T x) const {
    const T e = exp(minimum(x, T(20)));
    const T n = e * (e + T(2));
    return x * (n / (n + T(2)));
  }
};

struct Glu {
  template <class T>
  AT_HOST_DEVICE T operator()(T x, T gate) const {
    return x * Sigmoid()(gate);
  }
};

/// Some vectors have a quicker form of their own.
template <class T>
AT_HOST_DEVICE T normal_cdf(T x) {
  return T(0.5) * (T(1) + erf(x * T(0.7071067811865476)));
}

struct Gelu {
  template <class T>
  AT_HOST_DEVICE T operator()(T x) const {
    return x * normal_cdf(x);
  }
};

/// x (1 + tanh u) / 2, which is x / (1 + exp(-2u)).
struct GeluTanh {
  static constexpr double kFactor = -2 * 0.7978845608028654;  // the root of 2 / pi

  template <class T>
  AT_HOST_DEVICE T operator()(T x) const {
    const T inner = x * fma(x * x, T(0.044715 * kFactor), T(kFactor));
    return x / one_plus_exp(inner);
  }
};

struct Softplus {
  template <class T>
  AT_HOST_DEVICE T operator()(T x, T beta, T threshold) const {
    return select(x * beta > threshold, x, log1p(exp(x * beta)) / beta);
  }
};

struct Threshold : Algebraic {
  static constexpr int kConstants = 2;

  template <class T>
  AT_HOST_DEVICE T operator()(T x, T threshold, T value) const {
    return select(x <= threshold, value, x);
  }
};

struct Hardshrink : Algebraic {
  static constexpr int kConstants = 1;

  template <class T>
  AT_HOST_DEVICE T operator()(T x, T limit) const {
    return select(abs(x) <= limit, T(0), x);
  }
};

struct Softshrink : Algebraic {
  static constexpr int kConstants = 1;

  template <class T>
  AT_HOST_DEVICE T operator()(T x, T limit) const {
    return x - clamp(x, -limit, limit);
  }
};

struct LogSigmoid : Lengthy {
  template <class T>
  AT_HOST_DEVICE T operator()(T x) const {
    return minimum(T(0), x) - log1p(exp(-abs(x)));
  }
};

struct Huber {
  static constexpr int kConstants = 2;

  template <class T>
  AT_HOST_DEVICE T operator()(T x, T target, T limit, T scale) const {
    const T size = abs(x - target);
    return select(size <= limit, size * scale * T(0.5) * size,
                  limit * scale * (size - T(0.5) * limit));
  }
};

}  // namespace at::inline mini::formula

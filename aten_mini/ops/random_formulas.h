#pragma once

#include <aten_mini/ops/distribution_shapes.h>
#include <aten_mini/ops/elementary.h>

namespace at::inline mini::formula {

/// What a draw becomes. T is as in Note [Formulas].
template <class T>
AT_HOST_DEVICE T shaped(T draw, distribution::Shape shape) {
  using Kind = distribution::Shape::Kind;
  const T location(shape.location);
  const T scale(shape.scale);
  if (shape.kind == Kind::LogNormal) return exp(fma(draw, scale, location));
  if (shape.kind == Kind::Cauchy)
    return fma(tan((draw - T(0.5)) * T(3.141592653589793)), scale, location);
  const T wait = log(draw) * -scale;
  return shape.kind == Kind::Geometric ? ceil(wait) : wait;
}

}  // namespace at::inline mini::formula

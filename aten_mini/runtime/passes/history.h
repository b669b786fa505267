#pragma once

#include <optional>

#include <aten_mini/runtime/plan/trace.h>

namespace at::inline mini::runtime::detail {

/// A tensor as the step at `index` reads it.
struct Reading {
  Tensor tensor;
  size_t index;
};

/// Tells where the values of a trace come from. Steps must keep their places while it lives.
class History {
 public:
  explicit History(Trace& trace) : trace_(trace), uses_(find_uses(trace)) {}

  const Uses& uses_of(const Tensor& tensor) const { return uses_[trace_.known_id(tensor)]; }

  /// The index of the step that gave the tensor's buffer what is read there, if that is a Temporary
  /// and one step gave all of it, in that dtype.
  std::optional<size_t> maker_of(const Reading& reading) const;

  /// Whether step `index` would read the same.
  bool lasts_until(const Reading& reading, size_t index) const;

  /// Whether both read the same elements: from one place, or from two like copies of one.
  bool are_same(const Reading& a, const Reading& b) const;

  /// The one number that all its elements are, at all sizes, if the trace shows that.
  std::optional<double> number_of(const Reading& reading) const;

  /// For a step that multiplies or divides a tensor by such a number: the tensor, and the factor.
  std::optional<std::pair<Tensor, double>> as_scaling(size_t index) const;

 private:
  Trace& trace_;
  std::vector<Uses> uses_;
};

}  // namespace at::inline mini::runtime::detail

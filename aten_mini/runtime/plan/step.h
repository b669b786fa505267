#pragma once

#include <string_view>

#include <aten_mini/OperatorIds.h>
#include <aten_mini/core/function_ref.h>
#include <aten_mini/dispatch/ivalue.h>
#include <aten_mini/dispatch/operator.h>
#include <aten_mini/runtime/plan/size_tape.h>

namespace at::inline mini::runtime::detail {

using at::detail::FunctionRef;

/// Indexes `Trace::buffers`.
using BufferId = uint32_t;

/// One piece of a run. Its tensors are Meta views of buffers, but for
/// wrapped numbers and other small CPU tensors, which stand for themselves.
struct Step {
  enum class Kind : uint8_t {
    /// Of a structured operator's `out=` form.
    Call,
    /// That the first argument is nonzero. The second is the message.
    Check,
  };

  /// With None for every argument.
  Step(const Operator& call, size_t origin);
  /// A check that `condition` is nonzero.
  Step(const Tensor& condition, std::string_view message, size_t origin);

  bool is(OpId id) const { return kind == Kind::Call && op->id() == id; }
  bool is_copy_or_fill() const { return is(OpId::copy_out) || is(OpId::fill_Scalar_out); }

  /// The argument of this name, which the schema must have. If it is a number or a list of them,
  /// the plan then holds only where it is the same.
  const IValue& operator[](std::string_view name) const { return arguments[look_at(name)]; }
  IValue& operator[](std::string_view name) { return arguments[look_at(name)]; }
  size_t position(std::string_view name) const;

  const Tensor& output(size_t index = 0) const {
    return arguments[first_output + index].toTensor();
  }
  size_t output_count() const { return arguments.size() - first_output; }

  /// Visits each tensor whose elements it reads, with the position of its argument.
  void for_each_input(FunctionRef<void(const Tensor&, size_t)> visit) const;

  Kind kind;
  /// Of a call.
  const Operator* op = nullptr;
  Stack arguments;
  /// Empty, or for each argument null or the words of its numbers.
  std::vector<Numbers*> numbers;
  /// The position of the first `out=` argument.
  size_t first_output = 0;
  /// Indexes `Graph::nodes`, or is their number for the copy of an output.
  size_t node = 0;

  /// See `Node::is_write_back`.
  bool is_write_back = false;
  /// Whether its node reads a number that the sizes decide.
  bool has_varying_number = false;

  // What `Trace::add` works out.

  std::vector<BufferId> reads;
  std::vector<BufferId> writes;
  bool is_elementwise = false;
  bool updates_first_input = false;
  bool is_random = false;
  /// Whether the values of its inputs may make it raise an error.
  bool can_fail = false;
  bool needs_temporary = false;

 private:
  size_t look_at(std::string_view name) const;
};

/// Visits each defined tensor in `value`.
void for_each_tensor(const IValue& value, FunctionRef<void(const Tensor&)> visit);

/// Replaces each defined tensor in `values`.
void map_tensors(Stack& values, FunctionRef<Tensor(const Tensor&)> map);

}  // namespace at::inline mini::runtime::detail

#pragma once

#include <unordered_map>

#include <aten_mini/runtime/plan/step.h>

// Note [Copies and fills]
// A trace spells every copy as `copy.out(out, src, out)` and every fill as
// `fill.Scalar_out(out, value, out)`, whichever operator asked for it. So a pass has one case to
// match, and a tensor that only lent its shape, as to `zeros_like`, is no dependency.

namespace at::inline mini::runtime::detail {

/// The memory behind some of a trace's tensors.
struct Buffer {
  enum class Role : uint8_t {
    /// In the arena.
    Temporary,
    /// `index` is into the plan's inputs or outputs, or the graph's weights.
    Input,
    Output,
    Weight,
    /// A weight that runs write to, of which each Session has a copy.
    State,
    /// Worked out before the first run.
    Folded,
  };

  /// On Meta.
  Storage storage;
  Role role = Role::Temporary;
  size_t index = 0;
  /// Whether it holds the same in every run. See `find_constants`.
  bool is_constant = false;
  /// Whether a run on other shapes may find other contents in it.
  bool depends_on_shapes = false;
  /// Whether a run on other shapes may read other parts of it.
  bool is_viewed_by_shapes = false;
  /// For a constant: whether it is kept only for this plan, as another may do without it.
  bool is_transient = false;
  /// Whether each run works it out although it is constant, as it is too large to keep.
  bool is_too_large_to_fold = false;
  /// For a weight: whether another region reads it too.
  bool is_read_elsewhere = false;
  /// The largest element size of its tensors.
  int64_t alignment = 1;
};

/// A model's run, as a list of kernels. Views have no step.
class Trace {
 public:
  using Named = std::initializer_list<std::pair<std::string_view, IValue>>;

  /// The buffer of a Meta storage, which is a Temporary when it is first seen.
  BufferId id_of(const Storage& storage);
  BufferId id_of(const Tensor& tensor) { return id_of(tensor.storage()); }
  /// For a tensor that has been seen.
  BufferId known_id(const Tensor& tensor) const { return ids_.at(tensor.storage().identity()); }
  Buffer& buffer_of(const Tensor& tensor) { return buffers[id_of(tensor)]; }

  bool is_constant(const Tensor& tensor) {
    return !tensor.is_meta() || buffer_of(tensor).is_constant;
  }

  /// Whether `tensor` is all of a Temporary.
  bool is_whole_temporary(const Tensor& tensor);
  /// Whether the inputs of `step` allow its output to be `place`.
  bool can_write_at(const Step& step, const Tensor& place);

  /// Checks a step and appends it, unless it computes nothing.
  void add(Step step);
  void add_copy(const Tensor& to, const Tensor& from, size_t node);

  /// Appends a call, of any form of a structured operator, that has just returned `results` on
  /// Meta. `numbers` are as in a Step.
  void add_call(const Operator& op, Stack arguments, ArrayRef<Numbers*> numbers,
                ArrayRef<IValue> results, size_t node);

  /// Calls a functional structured operator with one result, such as OpId::mul_Tensor, on Meta,
  /// and appends it. An argument that is left out is None. The tensors' layouts become fixed.
  Tensor call(OpId id, Named arguments, size_t node);

  /// A step that is not appended yet, for an operator such as OpId::mul_out.
  static Step make_step(OpId id, Named arguments, size_t node);

  /// A Meta copy of a CPU tensor.
  Tensor adopt(const Tensor& tensor, size_t node);

  /// For a pass, which then adds the steps that it wants.
  std::vector<Step> take_steps() { return std::exchange(steps, {}); }

  /// Puts other steps in the place of those at these indices.
  void replace(std::map<size_t, Step> others);

  std::vector<Buffer> buffers;
  std::vector<Step> steps;
  SizeTape sizes;

 private:
  Tensor snapshot(const Tensor& tensor);
  Tensor unexpanded(const Tensor& tensor);
  void add_copy_of(const Step& step, const Tensor& source);
  void add_fill_of(const Step& step, const Scalar& value);
  BufferId note_use(const Tensor& tensor);

  std::unordered_map<const void*, BufferId> ids_;
};

/// The steps that touch one buffer.
struct Uses {
  bool is_touched_at(size_t step) const;
  /// Whether a step after `after` and before `before` reads or writes it; writes it.
  bool is_touched_between(size_t after, size_t before) const;
  bool is_written_between(size_t after, size_t before) const;
  bool is_written_after(size_t step) const { return !writers.empty() && writers.back() > step; }
  size_t first() const { return all.front(); }
  size_t last() const { return all.back(); }

  /// In order, each once.
  std::vector<size_t> all;
  std::vector<size_t> writers;
};

/// For each buffer.
std::vector<Uses> find_uses(const Trace& trace);

}  // namespace at::inline mini::runtime::detail

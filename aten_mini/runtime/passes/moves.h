#pragma once

#include <aten_mini/runtime/plan/trace.h>

namespace at::inline mini::runtime::detail {

/// Moves of whole buffers into other ones, and the rewriting of steps that follows from them.
class Moves {
 public:
  explicit Moves(Trace& trace) : trace_(trace) {}

  /// Whether `from` is all of a Temporary that could lie where `to` does, element for element.
  bool can_move(const Tensor& from, const Tensor& to) const;

  /// `to` must not be in a buffer that moves.
  void move(const Tensor& from, const Tensor& to);

  /// Whether a buffer moves, or another into it.
  bool involves(BufferId id) const { return id < is_involved_.size() && is_involved_[id]; }

  /// Gives the tensors of `step` their new places. Returns whether there were any.
  bool apply(Step& step) const;

  /// Appends `step` to the trace, with its tensors in their new places.
  void add(Step step) const;

 private:
  struct Place {
    Storage storage;
    Size nbytes;
    Size byte_offset;
  };

  Trace& trace_;
  std::unordered_map<BufferId, Place> places_;
  std::vector<bool> is_involved_;
};

}  // namespace at::inline mini::runtime::detail

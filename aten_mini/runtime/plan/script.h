#pragma once

#include <aten_mini/runtime/graph/interpreter.h>
#include <aten_mini/runtime/plan/digest.h>
#include <aten_mini/runtime/plan/signature.h>
#include <aten_mini/runtime/plan/trace.h>
#include <aten_mini/runtime/plan/transcript.h>

namespace at::inline mini::runtime::detail {

/// What to run again to get a plan's words for other inputs. See Note [Sizes as words].
struct Script {
  /// A run of words.
  struct Passage {
    WordId first = 0;
    size_t count = 0;
  };

  struct Argument {
    ValueId id;
    /// As it was when the plan was made.
    IValue value;
    int64_t shift;
    /// Its first word, unless it is the same at all sizes.
    WordId word;
    /// For a Meta tensor: its storage among those of the turn, and that storage's size and kind.
    size_t storage = 0;
    size_t nbytes = 0;
    bool is_weight = false;
  };

  /// The running of a node, or the taking of an input that may need other strides.
  struct Turn {
    bool is_input;
    size_t index;
    std::vector<Argument> arguments;
    Passage words;
  };

  /// The words of the plan's Signature, in its order.
  std::vector<Passage> inputs;
  std::vector<Turn> turns;
};

/// Writes a Script while a tracer runs.
class ScriptWriter {
 public:
  ScriptWriter(const Graph& graph, const Interpreter& values, Trace& trace);

  /// Takes the next input of the plan, which the interpreter holds as value `id`.
  void add_input(ValueId id, const Signature& words, bool varies);

  /// A turn starts only if an argument varies.
  void begin_node(size_t index);
  void begin_input(size_t index);
  void end_turn();

  bool is_in_turn() const { return turn_.has_value(); }

  // These do nothing outside a turn. They let the tape know the tensors.

  /// Returns the words of each argument's numbers, or nothing.
  std::vector<Numbers*> note_arguments(const Operator& op, const void* const* arguments);
  void note_results(const Schema& schema, const void* const* arguments,
                    const UntypedResults& results, bool is_channels_last);
  void note_condition(const Tensor& condition);

  /// Between turns: a tensor that the tape knows, a number's bits and a tensor's shift.
  Tensor tensor_of(ValueId id) const;
  Size bits_of(ValueId id) const;
  Size shift_of(ValueId id) const;

  Script finish() &&;

 private:
  /// An earlier turn, with the first word of each result.
  struct Precedent {
    Script::Passage words;
    std::vector<WordId> results;
  };

  void begin_turn(Script::Turn turn, ArrayRef<ValueId> arguments, Digest digest);
  Script::Argument take_argument(ValueId id, Digest& digest);
  std::vector<ValueId> results_of(const Script::Turn& turn) const;
  void tell_tape();
  WordId first_alike(ValueId id, WordId first);

  const Graph& graph_;
  const Interpreter& values_;
  Trace& trace_;
  SizeTape& tape_;
  Script script_;
  /// By value: the first of its words, unless it is the same at all sizes.
  std::vector<WordId> words_;
  bool varies_ = false;
  std::map<Digest::Key, Precedent> precedents_;
  std::map<Digest::Key, WordId> geometries_;

  // Of the turn that is under way.
  std::optional<Script::Turn> turn_;
  Precedent* precedent_ = nullptr;
  bool is_repeat_ = false;
  Transcript transcript_;
  Transcript::Notes notes_;
  size_t told_tensors_ = 0;
};

}  // namespace at::inline mini::runtime::detail

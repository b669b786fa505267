#include <algorithm>

#include <aten_mini/core/geometry.h>
#include <aten_mini/runtime/graph/operands.h>
#include <aten_mini/runtime/plan/constants.h>
#include <aten_mini/runtime/plan/script.h>

namespace at::inline mini::runtime::detail {
namespace {

/// All that the interpreter makes of what the file declares.
void add_declaration(Digest& digest, const Value& value) {
  digest.add_flags(
      {value.is_tensor, value.is_used, value.needs_recorded_strides, value.recorded.has_value()});
  if (!value.recorded) return;
  const Recorded& recorded = *value.recorded;
  digest.add(static_cast<uint64_t>(recorded.dtype));
  digest.add(recorded.offset);
  digest.add_list(recorded.sizes);
  digest.add_list(recorded.strides);
  for (const std::optional<uint32_t> formula : recorded.formulas) digest.add(formula.value_or(-1));
}

/// Values count by their place among `arguments`.
void add_operand(Digest& digest, const Operand& operand, ArrayRef<ValueId> arguments) {
  digest.add(static_cast<uint64_t>(operand.kind) + 4 * operand.items.size());
  if (operand.kind == Operand::Kind::Value) {
    digest.add(std::ranges::lower_bound(arguments, operand.value) - arguments.begin());
  }
  digest.add_plain(operand.constant);
  for_each_tensor(operand.constant, [&](const Tensor& tensor) {
    digest.add(reinterpret_cast<uintptr_t>(tensor.unsafeGetTensorImpl()));
  });
  for (const Operand& item : operand.items) add_operand(digest, item, arguments);
}

int64_t halves_are_equal(IntArrayRef words) {
  return words.slice(0, words.size() / 2) == words.slice(words.size() / 2) ? 1 : 0;
}

}  // namespace

ScriptWriter::ScriptWriter(const Graph& graph, const Interpreter& values, Trace& trace)
    : graph_(graph),
      values_(values),
      trace_(trace),
      tape_(trace.sizes),
      words_(graph.values.size(), kNoWord) {
  transcript_.notes = &notes_;
}

void ScriptWriter::add_input(ValueId id, const Signature& words, bool varies) {
  const auto first = static_cast<WordId>(tape_.seen.size());
  script_.inputs.push_back({first, words.words.size()});
  tape_.seen.insert(tape_.seen.end(), words.words.begin(), words.words.end());
  const IValue& value = values_[id];
  varies &= !value.isComplexDouble();
  for (WordId word = first; word < (varies ? first + 1 : std::ssize(tape_.seen)); ++word) {
    tape_.fix({0, word});
  }
  if (varies) words_[id] = first_alike(id, first);
  varies_ |= varies;
}

void ScriptWriter::begin_node(size_t index) {
  const Node& node = graph_.nodes[index];
  bool varies = false;
  for_each_value(node, [&](ValueId id) { varies |= words_[id] != kNoWord; });
  if (!varies) return;
  std::vector<ValueId> arguments;
  for_each_value(node, [&](ValueId id) { arguments.push_back(id); });
  std::ranges::sort(arguments);
  arguments.erase(std::unique(arguments.begin(), arguments.end()), arguments.end());

  Digest digest;
  digest.add(reinterpret_cast<uintptr_t>(node.op));
  digest.add(static_cast<uint64_t>(node.kind));
  digest.add(static_cast<uint64_t>(node.function));
  digest.add_flags({node.must_copy});
  for (const Operand& operand : node.arguments) add_operand(digest, operand, arguments);
  for (const ValueId id : node.results) {
    add_declaration(digest, graph_.values[id]);
    digest.add(std::ranges::find(arguments, graph_.values[id].base) - arguments.begin());
  }
  begin_turn({false, index, {}, {}}, arguments, digest);
}

void ScriptWriter::begin_input(size_t index) {
  const ValueId id = graph_.input_details[index].value;
  const Value& value = graph_.values[id];
  const bool stays =
      !value.needs_recorded_strides && !(value.recorded && value.recorded->offset != 0);
  if (words_[id] == kNoWord || stays) return;
  Digest digest;
  digest.add_flags({graph_.input_details[index].may_be_mutated});
  add_declaration(digest, value);
  begin_turn({true, index, {}, {}}, id, digest);
}

void ScriptWriter::begin_turn(Script::Turn turn, ArrayRef<ValueId> arguments, Digest digest) {
  for (const ValueId id : arguments) turn.arguments.push_back(take_argument(id, digest));
  const auto [entry, is_new] = precedents_.try_emplace(digest.key());
  precedent_ = &entry->second;
  is_repeat_ = !is_new;
  if (is_new) precedent_->words.first = static_cast<WordId>(tape_.seen.size());
  turn_ = std::move(turn);
}

Script::Argument ScriptWriter::take_argument(ValueId id, Digest& digest) {
  Script::Argument argument = {id, values_[id], values_.shift_of(id), words_[id]};
  digest.add(argument.word);
  if (!argument.value.isTensor()) {
    if (argument.word == kNoWord) digest.add_plain(argument.value);
    return argument;
  }
  const Tensor tensor = argument.value.toTensor();
  if (!tensor.is_meta()) {
    digest.add(id);
    return argument;
  }
  argument.value = placed_in(tensor.storage(), tensor);
  argument.nbytes = tensor.storage().nbytes();
  const Buffer& buffer = trace_.buffer_of(tensor);
  argument.is_weight = buffer.role == Buffer::Role::Weight;
  if (argument.is_weight && argument.word == kNoWord) {
    transcript_.know(tensor);
  } else {
    argument.storage = transcript_.index_of(tensor.storage());
  }
  digest.add(argument.storage);
  digest.add_flags({argument.is_weight, buffer.is_constant, tensor.storage().is_borrowed(),
                    tensor.storage().is_read_only()});
  if (argument.word == kNoWord) {
    digest.add_geometry(tensor);
    digest.add(argument.shift);
    return argument;
  }
  // An operator such as `resize_` may have changed it since its words were written.
  Signature now;
  now.add_tensor(tensor, 0, true, argument.shift);
  if (!std::equal(now.words.begin() + 1, now.words.end(), tape_.seen.begin() + argument.word + 1)) {
    tape_.give_up();
  }
  return argument;
}

std::vector<ValueId> ScriptWriter::results_of(const Script::Turn& turn) const {
  return turn.is_input ? std::vector{graph_.input_details[turn.index].value}
                       : graph_.nodes[turn.index].results;
}

void ScriptWriter::end_turn() {
  if (!turn_) return;
  const std::vector<ValueId> results = results_of(*turn_);
  const WordId first = precedent_->words.first;
  std::vector<WordId> words;
  for (const ValueId id : results) {
    words.push_back(first + static_cast<WordId>(transcript_.words().size()));
    transcript_.add_value(values_[id], values_.shift_of(id));
  }
  if (!is_repeat_) {
    turn_->words = precedent_->words = {first, transcript_.words().size()};
    tape_.seen.insert(tape_.seen.end(), transcript_.words().begin(), transcript_.words().end());
    for (const size_t position : notes_.fixed)
      tape_.fix({0, first + static_cast<WordId>(position)});
    for (size_t i = 0; notes_.is_complete && i < results.size(); ++i) {
      precedent_->results.push_back(first_alike(results[i], words[i]));
    }
    script_.turns.push_back(std::move(*turn_));
  }
  const IntArrayRef known = IntArrayRef(tape_.seen).slice(first, precedent_->words.count);
  if (!notes_.is_complete || known != transcript_.words()) tape_.give_up();
  for (size_t i = 0; tape_.can_vary() && i < results.size(); ++i) {
    words_[results[i]] = precedent_->results[i];
  }
  // Once the plan is for its own sizes only, no further turn starts.
  if (!tape_.can_vary()) std::ranges::fill(words_, kNoWord);
  for (const auto& mention : notes_.tensors) {
    if (mention.first.is_meta()) tape_.forget(mention.first);
  }
  notes_ = {};
  told_tensors_ = 0;
  transcript_.clear();
  turn_.reset();
}

/// A tensor that the file declares like an earlier one, and that is laid out like it, takes that
/// one's words. So the nodes that read the two can repeat each other. One whose declared shape is
/// fixed needs none.
WordId ScriptWriter::first_alike(ValueId id, WordId first) {
  const std::optional<Recorded>& recorded = graph_.values[id].recorded;
  if (!values_[id].isTensor() || !recorded) return first;
  const Tensor& tensor = values_[id].toTensor();
  // A part of a larger tensor may lie elsewhere at other sizes.
  if (tensor.nbytes() != tensor.storage().nbytes()) return first;
  const IntArrayRef words = IntArrayRef(tape_.seen).slice(first + 1, count_words(tensor));
  if (!recorded->is_dynamic &&
      tensor.strides() == IntArrayRef(contiguous_strides(tensor.sizes()))) {
    for (WordId i = 0; i < std::ssize(words); ++i) tape_.fix({words[i], first + 1 + i});
    return kNoWord;
  }
  Digest digest;
  digest.add(kind_word(tensor, 0));
  digest.add_list(words);
  digest.add_list(recorded->strides);
  digest.add(recorded->offset);
  for (const std::optional<uint32_t> formula : recorded->formulas) digest.add(formula.value_or(-1));
  const WordId earlier = geometries_.try_emplace(digest.key(), first).first->second;
  if (earlier == first) return first;
  std::vector<Size> both;
  for (const WordId start : {earlier, first}) {
    for (WordId i = 0; i < std::ssize(words); ++i) both.emplace_back(words[i], start + 1 + i);
  }
  tape_.fix(tape_.apply(halves_are_equal, both));
  return earlier;
}

void ScriptWriter::tell_tape() {
  for (; told_tensors_ < notes_.tensors.size(); ++told_tensors_) {
    const auto& [tensor, position] = notes_.tensors[told_tensors_];
    tape_.track(tensor, precedent_->words.first + static_cast<WordId>(position));
  }
}

std::vector<Numbers*> ScriptWriter::note_arguments(const Operator& op,
                                                   const void* const* arguments) {
  if (!turn_) return {};
  transcript_.add_arguments(op, arguments);
  tell_tape();
  std::vector<Numbers*> numbers(op.schema().arguments.size());
  for (const Transcript::Notes::Argument& argument : notes_.numbers) {
    const WordId first = precedent_->words.first + static_cast<WordId>(argument.position);
    numbers[argument.index] = tape_.track({first, argument.count});
  }
  return numbers;
}

void ScriptWriter::note_results(const Schema& schema, const void* const* arguments,
                                const UntypedResults& results, bool is_channels_last) {
  if (!turn_) return;
  transcript_.add_fixed(is_channels_last ? 1 : 0);
  transcript_.add_results(schema, arguments, results);
  tell_tape();
}

void ScriptWriter::note_condition(const Tensor& condition) {
  if (!turn_) return;
  transcript_.add_tensor(condition);
  tell_tape();
}

Tensor ScriptWriter::tensor_of(ValueId id) const {
  const Tensor& tensor = values_[id].toTensor();
  if (words_[id] == kNoWord) return tensor;
  Tensor own = placed_in(tensor.storage(), tensor);
  tape_.track(own, words_[id]);
  return own;
}

Size ScriptWriter::bits_of(ValueId id) const {
  const int64_t bits = detail::bits_of(values_[id].toScalar());
  return {bits, words_[id] != kNoWord ? words_[id] + kBitsWord : kNoWord};
}

Size ScriptWriter::shift_of(ValueId id) const {
  if (words_[id] == kNoWord) return values_.shift_of(id);
  return {values_.shift_of(id),
          words_[id] + static_cast<WordId>(count_words(values_[id].toTensor()))};
}

Script ScriptWriter::finish() && {
  if (!varies_) tape_.give_up();
  return tape_.can_vary() ? std::move(script_) : Script();
}

}  // namespace at::inline mini::runtime::detail

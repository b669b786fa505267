#include <algorithm>

#include <aten_mini/core/error.h>
#include <aten_mini/core/make_tensor.h>
#include <aten_mini/dispatch/registration.h>
#include <aten_mini/runtime/plan/tracer.h>
#include <aten_mini/runtime/session/replay.h>

namespace at::inline mini::runtime::detail {

const int64_t* Replay::run(const Plan& plan, const Signature& inputs) try {
  if (!plan.can_vary() || inputs.words.size() != plan.signature.words.size()) return nullptr;
  tape_ = &plan.trace.sizes;
  memory_.resize(std::max(memory_.size(), tape_->derived_count() + tape_->seen.size()));
  words_ = memory_.data() + tape_->derived_count();
  const int64_t* next = inputs.words.data();
  for (const Script::Passage& passage : plan.script.inputs) {
    if (!take(passage, {next, passage.count})) return nullptr;
    next += passage.count;
  }
  const auto handler = [this](const Operator& op, const void* const* arguments,
                              UntypedResults& results) { intercept(op, arguments, results); };
  const at::detail::ThreadTracer tracer(handler);
  for (const Script::Turn& turn : plan.script.turns) {
    if (!play(turn)) return nullptr;
  }
  return tape_->derive(words_) ? words_ : nullptr;
} catch (const Error&) {
  // The planner meets the same error, and raises it.
  clear();
  return nullptr;
}

bool Replay::take(const Script::Passage& passage, IntArrayRef words) {
  return words.size() == passage.count && tape_->take(passage.first, words, words_);
}

bool Replay::play(const Script::Turn& turn) {
  turn_ = &turn;
  transcript_.clear();
  for (const Script::Argument& argument : turn.arguments) give(argument);
  if (turn.is_input) {
    const ValueId id = turn.arguments[0].id;
    take_input(turn.index, Tensor((*this)[id].toTensor()));
    note_results(id);
    if (has_stand_ins()) clear();
  } else {
    run_node(turn.index);
  }
  for (const Script::Argument& argument : turn.arguments) set(argument.id, {});
  return take(turn.words, transcript_.words());
}

/// Each turn has storages of its own, shared among its arguments as they were in the plan.
void Replay::give(const Script::Argument& argument) {
  const int64_t* words = argument.word != kNoWord ? words_ + argument.word : nullptr;
  if (!argument.value.isTensor()) {
    return set(argument.id, words != nullptr
                                ? IValue(with_bits(argument.value.toScalar(), words[kBitsWord]))
                                : argument.value);
  }
  const Tensor& model = argument.value.toTensor();
  if (!model.is_meta() || (argument.is_weight && words == nullptr)) {
    if (model.is_meta()) transcript_.know(model);
    return set(argument.id, model, argument.shift);
  }
  if (argument.storage == transcript_.storages().size()) {
    const size_t nbytes = words != nullptr ? words[kBytesWord] : argument.nbytes;
    const Storage& known = model.storage();
    transcript_.index_of(argument.is_weight    ? known
                         : known.is_borrowed() ? Storage::borrow(nullptr, nbytes, kMeta, nullptr,
                                                                 nullptr, known.is_read_only())
                                               : Storage(nbytes, kMeta));
  }
  const Storage& storage = transcript_.storages()[argument.storage];
  if (words == nullptr) return set(argument.id, placed_in(storage, model), argument.shift);
  const size_t rank = model.sizes().size();
  const int64_t* sizes = words + kFirstSizeWord;
  set(argument.id,
      Tensor(tensor_from_storage(storage, model.dtype(), {sizes, rank}, {sizes + rank, rank},
                                 words[kOffsetWord])),
      sizes[2 * rank]);
}

void Replay::provide(ValueId /*id*/) { fail("a turn lacks an argument"); }

void Replay::after_node(size_t index) { note_results(graph_.nodes[index].results); }

void Replay::note_results(ArrayRef<ValueId> results) {
  for (const ValueId id : results) {
    transcript_.add_value((*this)[id], shift_of(id));
    set(id, {});
  }
}

void Replay::require(const Tensor& condition, const std::string& /*message*/) {
  transcript_.add_tensor(condition);
}

/// As `Tracer::intercept`, but that no step is made.
void Replay::intercept(const Operator& op, const void* const* given, UntypedResults& results) {
  static constexpr std::optional<Device> kDevice = Device(kMeta);
  const Schema& schema = op.schema();
  const void* arguments[kMaxArguments];
  for (size_t i = 0; i < schema.arguments.size(); ++i) {
    arguments[i] = given[i];
    if (schema.arguments[i].type != SchemaType::Device) continue;
    arguments[i] =
        schema.arguments[i].is_optional() ? static_cast<const void*>(&kDevice) : &*kDevice;
  }
  if (op.kind() != Operator::Kind::Structured) {
    check(op.has_kernel(DispatchKey::Composite), "it needs values");
    return op.call_untyped(arguments, results);
  }
  transcript_.add_arguments(op, given);
  call_structured(op, arguments, results);
  const size_t position = transcript_.words().size();
  const bool is_channels_last = position < turn_->words.count &&
                                tape_->seen[turn_->words.first + position] == 1 &&
                                results.tensors[0].defined() && results.tensors[0].dim() > 2;
  if (is_channels_last) results.tensors[0] = with_channels_last(results.tensors[0]);
  transcript_.add_fixed(is_channels_last ? 1 : 0);
  transcript_.add_results(schema, given, results);
}

/// A CPU tensor in a list makes the call fail, which leaves these sizes to the planner.
void Replay::call_structured(const Operator& op, const void** arguments, UntypedResults& results) {
  const ArrayRef<SchemaArgument> declared = op.schema().arguments;
  const auto tensor_at = [&](size_t i) {
    const bool is_tensor = declared[i].type == SchemaType::Tensor && !declared[i].is_optional();
    return is_tensor ? static_cast<const Tensor*>(arguments[i]) : nullptr;
  };
  bool has_meta = false;
  for (size_t i = 0; i < declared.size(); ++i) {
    has_meta |= declared[i].type == SchemaType::TensorList ||
                (tensor_at(i) != nullptr && tensor_at(i)->is_meta());
  }
  at::detail::PooledVector<Tensor> adopted;
  for (size_t i = 0; i < declared.size(); ++i) {
    const Tensor* tensor = tensor_at(i);
    if (tensor == nullptr || !tensor->is_cpu() || (tensor->is_wrapped_number() && has_meta))
      continue;
    adopted.reserve(declared.size());
    arguments[i] = &adopted.emplace_back(
        at::detail::allocate_contiguous(tensor->sizes(), tensor->dtype(), kMeta));
  }
  op.call_untyped(arguments, results);
}

}  // namespace at::inline mini::runtime::detail

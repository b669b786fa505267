// Grows each chain backwards from its last step. See Note [Chains].

#include <algorithm>
#include <set>

#include <aten_mini/cuda/run_queue.h>
#include <aten_mini/dispatch/boxing.h>
#include <aten_mini/ops/packed/chain.h>
#include <aten_mini/runtime/passes/history.h>
#include <aten_mini/runtime/passes/layer.h>
#include <aten_mini/runtime/passes/passes.h>
#include <aten_mini/runtime/passes/views.h>
#include <aten_mini/structured/prepared_call.h>
#include <aten_mini/structured/tensor_iterator.h>

namespace at::inline mini::runtime::detail {
namespace {

/// With fewer elements, setting a chain up takes longer than its steps do.
constexpr int64_t kLeastChainedElements = 1024;
/// There a chain saves launches, but does more for each element than its steps do.
constexpr int64_t kMostChainedOnCuda = 1 << 20;
/// What a chain's kernel has room for, beside the values of its other links.
constexpr int kMostLineLinksOnCuda = 6;

/// A step as a link. An operand is a Meta tensor, a double or None.
struct Member {
  int64_t kind;
  int64_t formula = 0;
  Stack operands = {};
  /// Of the lines that it needs, counted from the end; or 0.
  int64_t dim = 0;
};

bool is_arithmetic(const Step& step) {
  return step.is(OpId::add_out) || step.is(OpId::sub_out) || step.is(OpId::mul_out) ||
         step.is(OpId::div_out);
}

/// A conversion from or to float32, which holds the values on the other side exactly.
std::optional<Member> conversion_member(const Step& step) {
  const Tensor& source = step["src"].toTensor();
  const ScalarType from = source.dtype();
  const ScalarType to = step.output().dtype();
  const ScalarType other = from == kFloat ? to : from;
  if (!source.is_meta() || (from == kFloat) == (to == kFloat) || elementSize(other) > 2) return {};
  return Member{Link::Round, static_cast<int64_t>(to), {source}};
}

std::optional<Member> pointwise_member(const Step& step) {
  const at::detail::UnboxedArguments arguments(step.op->schema(), step.arguments);
  const at::detail::PreparedCall call(*step.op, arguments.get());
  const TensorIteratorBase& iter = call.iterator();
  const ScalarType dtype = step.output().dtype();
  if (iter.common_dtype() != dtype || iter.result_dtype() != dtype) return {};
  Member member = {static_cast<int64_t>(step.op->id()), iter.formula()};
  for (int i = 1; i < iter.operand_count(); ++i) {
    const Tensor operand(iter.operand(i));
    // A view that the meta function made would not follow the sizes.
    bool is_argument = false;
    step.for_each_input(
        [&](const Tensor& input, size_t) { is_argument |= input.is_same(operand); });
    if (operand.is_meta() ? !is_argument : operand.numel() != 1) return {};
    // Of a 16-bit operator, only the plainest are known not to round their numbers first.
    if (dtype != kFloat && operand.dtype() != dtype && (operand.is_meta() || !is_arithmetic(step)))
      return {};
    member.operands.push_back(operand.is_meta() ? IValue(operand)
                                                : IValue(double{number_in(operand).cast<float>()}));
  }
  if (dtype != kFloat && !iter.constants().empty() && !is_arithmetic(step)) return {};
  for (const Scalar& number : iter.constants())
    member.operands.emplace_back(double{number.cast<float>()});
  if (member.operands.size() > Link::kMostOperands) return {};
  return member;
}

class ChainFinder {
 public:
  ChainFinder(Trace& trace, Device device)
      : trace_(trace), sizes_(trace.sizes), history_(trace), is_cuda_(device.is_cuda()) {}

  void run() {
    std::map<size_t, Step> chains;
    for (size_t last = trace_.steps.size(); last-- > 0;) {
      if (is_absorbed_[last] || !grow(last)) continue;
      chains.emplace(last, make_step());
      for (const auto& [index, member] : members_) is_absorbed_[index] = true;
    }
    size_t index = 0;
    for (Step& step : trace_.take_steps()) {
      if (const auto chain = chains.find(index); chain != chains.end()) {
        trace_.add(std::move(chain->second));
      } else if (!is_absorbed_[index]) {
        trace_.steps.push_back(std::move(step));
      }
      ++index;
    }
  }

 private:
  std::optional<Member> member_at(size_t index) {
    const Step& step = trace_.steps[index];
    if (step.kind != Step::Kind::Call || step.is(OpId::Other) || step.can_fail || step.is_random ||
        step.has_varying_number || step.needs_temporary) {
      return {};
    }
    if (step.is(OpId::copy_out)) return conversion_member(step);
    const ScalarType dtype = step.output().dtype();
    if (dtype != kFloat && !isReducedFloatingType(dtype)) return {};
    if (step.op->traits().formula != FormulaId::None) {
      std::optional<Member> member = pointwise_member(step);
      if (member && is_cuda_ && !at::detail::gpu::can_be_link(member->kind, member->formula))
        return {};
      return member;
    }
    const bool is_layer_norm = step.is(OpId::native_layer_norm_out);
    if (is_layer_norm || step.is(OpId::rms_norm_out)) {
      for (size_t i = 1; i < step.output_count(); ++i) {
        if (!trace_.is_whole_temporary(step.output(i)) ||
            history_.uses_of(step.output(i)).all.size() > 1) {
          return {};
        }
      }
      if (step.arguments[1].toIntList().size() != 1) return {};
      const IValue eps = step["eps"].isNone() ? IValue(0x1p-23) : step["eps"];
      return Member{is_layer_norm ? Link::LayerNorm : Link::RmsNorm,
                    0,
                    {step["input"], step["weight"], is_layer_norm ? step["bias"] : IValue(), eps},
                    -1};
    }
    if (!(step.is(OpId::mean_out) || step.is(OpId::sum_IntList_out)) || !step["keepdim"].toBool() ||
        !step["dim"].isIntList() || step["dim"].toIntList().size() != 1) {
      return {};
    }
    const int64_t rank = step.output().dim();
    if (rank == 0 || dtype != kFloat) return {};
    return Member{step.is(OpId::mean_out) ? Link::Mean : Link::Sum,
                  0,
                  {step["self"]},
                  wrap_dim(step["dim"].toIntList()[0], rank) - rank};
  }

  bool pays(int64_t elements) const {
    return is_cuda_ ? elements <= kMostChainedOnCuda : elements >= kLeastChainedElements;
  }

  const Tensor& out() const { return trace_.steps[last_].output(); }

  /// That of the output, but for a size of 1 along the lines if `is_narrow`.
  bool has_shape(const Tensor& tensor, bool is_narrow) {
    bool has = tensor.dim() == out().dim();
    for (int64_t d = -1; has && d >= -tensor.dim(); --d) {
      has = sizes_.are_equal(sizes_.size(tensor, d),
                             is_narrow && d == inner_ ? Size(1) : sizes_.size(out(), d));
    }
    return has;
  }

  /// Says whether the chain that ends there has more than one step.
  bool grow(size_t last) {
    last_ = last;
    members_.clear();
    inputs_.clear();
    std::optional<Member> member = member_at(last);
    if (!member || member->kind == Link::Sum || member->kind == Link::Mean) return false;
    const std::vector<Size> shape = sizes_.geometry_of(out()).sizes;
    const bool may_vary = trace_.buffer_of(out()).depends_on_shapes;
    if (shape.empty() || (!may_vary && !pays(out().numel()))) return false;
    // Most steps stand alone, and nothing is asked of their sizes.
    if (std::ranges::none_of(member->operands, [&](const IValue& operand) {
          const auto maker = maker_of(operand, last);
          return maker && member_at(*maker);
        })) {
      return false;
    }
    for (inner_ = -1; inner_ >= -out().dim(); --inner_) {
      if (sizes_.are_equal(sizes_.stride(out(), inner_), 1) &&
          !sizes_.are_equal(shape.end()[inner_], 1)) {
        break;
      }
    }
    if (inner_ < -out().dim()) return false;

    // From the latest on, so that all readers of a step have been decided.
    std::set<size_t, std::greater<>> candidates = {last};
    for (const size_t index : candidates) {
      if (index != last) member = is_absorbed_[index] ? std::nullopt : member_at(index);
      if (!member || (index != last && !serves_members_alone(index, *member)) ||
          !try_add(index, *member)) {
        continue;
      }
      for (const IValue& operand : member->operands) {
        if (const auto maker = maker_of(operand, index)) candidates.insert(*maker);
      }
    }
    return std::ranges::count_if(
               members_, [](const auto& entry) { return entry.second.kind != Link::Round; }) > 0 &&
           members_.size() > 1;
  }

  /// As `History::maker_of`, but that a layer norm has three outputs.
  std::optional<size_t> maker_of(const IValue& operand, size_t index) {
    if (!operand.isTensor()) return {};
    const std::vector<size_t>& writers = history_.uses_of(operand.toTensor()).writers;
    const auto next = std::ranges::lower_bound(writers, index);
    if (next == writers.begin()) return {};
    const Tensor& made = trace_.steps[next[-1]].output();
    const bool is_it = made.is_alias_of(operand.toTensor()) &&
                       made.dtype() == operand.toTensor().dtype() &&
                       trace_.buffer_of(made).role == Buffer::Role::Temporary;
    return is_it ? std::optional(next[-1]) : std::nullopt;
  }

  bool is_narrow(const Member& member, size_t index) {
    return member.kind == Link::Sum || member.kind == Link::Mean ||
           !has_shape(trace_.steps[index].output(), false);
  }

  /// Whether all that comes of this step goes to members, which read it as it was written.
  bool serves_members_alone(size_t index, const Member& member) {
    const Tensor& made = trace_.steps[index].output();
    for (const size_t user : history_.uses_of(made).all) {
      if (user <= index) continue;
      const auto reader = members_.find(user);
      if (reader == members_.end()) return false;
      for (const IValue& operand : reader->second.operands) {
        if (!operand.isTensor() || !operand.toTensor().is_alias_of(made)) continue;
        // Only the first operand of a link along lines can be a result, and it must be a wide one.
        if (!sizes_.are_same_view(operand.toTensor(), made) ||
            (reader->second.dim != 0 &&
             (&operand != reader->second.operands.data() || is_narrow(member, index)))) {
          return false;
        }
      }
      if (trace_.steps[user].output().is_alias_of(made)) {
        if (!sizes_.are_same_view(trace_.steps[user].output(), made)) return false;
        break;
      }
    }
    return trace_.is_whole_temporary(made) && (has_shape(made, false) || has_shape(made, true));
  }

  bool try_add(size_t index, const Member& member) {
    const auto links =
        std::ranges::count_if(members_, [&](const auto& entry) { return is_rounded(entry.first); });
    if (members_.size() + links + 2 > kMostChainLinks || (member.dim != 0 && member.dim != inner_))
      return false;
    const auto needs_lines = [](const auto& entry) { return entry.second.dim != 0; };
    if (is_cuda_ && member.dim != 0 &&
        std::ranges::count_if(members_, needs_lines) == kMostLineLinksOnCuda)
      return false;
    if (member.dim != 0 && !has_shape(member.operands[0].toTensor(), false)) return false;
    // A narrow step pays only where it follows from a sum: else it would be done for each element.
    if (member.dim == 0 && is_narrow(member, index) && !follows_a_sum(member, index)) return false;
    size_t inputs = 0;
    for (const IValue& operand : member.operands) {
      if (!operand.isTensor()) continue;
      const Tensor& tensor = operand.toTensor();
      const Size stride = stride_along(sizes_, tensor, out(), inner_);
      if (!sizes_.are_equal(stride, 1) && !sizes_.are_equal(stride, 0)) return false;
      if (member.kind == Link::Round && !has_shape(tensor, is_narrow(member, index))) return false;
      if (tensor.is_alias_of(out()) && !sizes_.are_same_view(tensor, out())) return false;
      for (const size_t writer : history_.uses_of(tensor).writers) {
        if (writer > index && writer < last_ && !members_.contains(writer)) return false;
      }
      ++inputs;
    }
    members_.emplace(index, member);
    if (inputs > 0 && find_inputs()) return true;
    members_.erase(index);
    return false;
  }

  bool follows_a_sum(const Member& member, size_t index, int depth = 0) {
    return std::ranges::any_of(member.operands, [&](const IValue& operand) {
      const auto maker = maker_of(operand, index);
      const auto source = maker && depth < 4 ? member_at(*maker) : std::nullopt;
      return source && (source->dim != 0 || follows_a_sum(*source, *maker, depth + 1));
    });
  }

  /// Says whether there are few enough.
  bool find_inputs() {
    inputs_.clear();
    for (const auto& [index, member] : members_) {
      for (const IValue& operand : member.operands) {
        if (operand.isTensor() && !member_of(operand, index) && input_of(operand) == inputs_.size())
          inputs_.push_back(operand.toTensor());
      }
    }
    return inputs_.size() <= kMostChainInputs;
  }

  /// Whether a link that rounds follows that of this step.
  bool is_rounded(size_t index) const {
    const Step& step = trace_.steps[index];
    return step.output().dtype() != kFloat && !step.is(OpId::copy_out) && index != last_;
  }

  /// The member that makes an operand.
  std::optional<size_t> member_of(const IValue& operand, size_t index) {
    const auto maker = maker_of(operand, index);
    return maker && members_.contains(*maker) ? maker : std::nullopt;
  }

  size_t input_of(const IValue& operand) {
    const Tensor& tensor = operand.toTensor();
    const auto is_it = [&](const Tensor& input) {
      return input.is_alias_of(tensor) && sizes_.are_same_view(input, tensor);
    };
    return std::ranges::find_if(inputs_, is_it) - inputs_.begin();
  }

  Step make_step() {
    find_inputs();
    int64_t first_result = std::ssize(inputs_);
    for (const auto& [index, member] : members_) {
      first_result += std::ranges::count_if(member.operands, &IValue::isDouble);
    }
    std::vector<double> numbers;
    std::vector<int64_t> links;
    IValue dim;
    // By the index of a member's step.
    std::map<size_t, int64_t> values;
    const auto last_value = [&] {
      return first_result + std::ssize(links) / int64_t{Link::kSize} - 1;
    };
    for (const auto& [index, member] : members_) {
      // Inputs and the output are converted anyway.
      if (member.kind == Link::Round) {
        const auto maker = member_of(member.operands[0], index);
        if (index == last_ || static_cast<ScalarType>(member.formula) == kFloat) {
          values[index] =
              maker ? values[*maker] : static_cast<int64_t>(input_of(member.operands[0]));
          if (index != last_ || values[index] == last_value()) continue;
        }
      }
      links.insert(links.end(), {member.kind, member.formula});
      for (const IValue& operand : member.operands) {
        if (operand.isDouble()) {
          links.push_back(std::ssize(inputs_) + std::ssize(numbers));
          numbers.push_back(operand.toDouble());
        } else if (const auto maker = member_of(operand, index)) {
          links.push_back(values[*maker]);
        } else {
          links.push_back(operand.isNone() ? Link::kNone : static_cast<int64_t>(input_of(operand)));
        }
      }
      links.resize(links.size() + Link::kMostOperands - member.operands.size(), Link::kNone);
      if (is_rounded(index)) {
        links.insert(links.end(),
                     {Link::Round, static_cast<int64_t>(trace_.steps[index].output().dtype()),
                      last_value(), Link::kNone, Link::kNone, Link::kNone});
      }
      values[index] = last_value();
      if (member.dim != 0) dim = out().dim() + inner_;
    }
    return Trace::make_step(OpId::_chain_out,
                            {{"inputs", inputs_},
                             {"numbers", numbers},
                             {"links", links},
                             {"dim", dim},
                             {"dtype", out().dtype()},
                             {"out", out()}},
                            trace_.steps[last_].node);
  }

  Trace& trace_;
  SizeTape& sizes_;
  History history_;
  bool is_cuda_;
  std::vector<bool> is_absorbed_ = std::vector<bool>(trace_.steps.size());

  // Of the chain that is growing.

  size_t last_ = 0;
  /// The output's innermost dimension, counted from the end.
  int64_t inner_ = 0;
  /// By the index of their step.
  std::map<size_t, Member> members_;
  std::vector<Tensor> inputs_;
};

}  // namespace

void fuse_chains(Trace& trace, const Surroundings& surroundings) {
  ChainFinder(trace, surroundings.weights.device()).run();
}

}  // namespace at::inline mini::runtime::detail

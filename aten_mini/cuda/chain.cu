// A team of threads takes a row through all links, several elements each at a time, and keeps the
// values between links in shared memory. A link along lines first needs a pass over the row through
// the links before it, so a row may have any length. See Note [Chains].

#include <bit>

#include <aten_mini/cuda/formulas_by_id.h>
#include <aten_mini/cuda/lines.h>
#include <aten_mini/cuda/normalize/moments.h>
#include <aten_mini/cuda/pointwise_loops.h>
#include <aten_mini/cuda/run_queue.h>
#include <aten_mini/cuda/walk.h>
#include <aten_mini/native/_chain.h>
#include <aten_mini/ops/packed/chain.h>

namespace at::inline mini {
namespace detail::gpu {

/// A lengthy formula would take the registers of every chain.
template <class Formula, Dtypes Set>
AT_HOST_DEVICE constexpr bool is_link() {
  if constexpr (!contains(Set, kFloat) || std::is_base_of_v<formula::Lengthy, Formula>) {
    return false;
  } else {
    using F = Signature<Formula, float>;
    return !F::kIsPredicate && F::kArity <= Link::kMostOperands;
  }
}

/// The floats that a thread has in shared memory, and the most elements that it takes at a time.
inline constexpr int kChainSlots = 36;
inline constexpr int kMostLanes = 8;
inline constexpr int kChainTensors = 1 + kMostChainInputs;

struct ChainPlan {
  struct Stage {
    /// A Link::Kind, or the number of a formula.
    int kind;
    ScalarType rounds_to;
    int place;
    /// -1 for a number.
    int8_t places[Link::kMostOperands];
    float numbers[Link::kMostOperands];
  };

  /// The output first. Input i is in place i.
  Walk<kChainTensors> walk;
  Operand tensors[kChainTensors] = {};
  Stage stages[kMostChainLinks] = {};
  int inputs = 0;
  int links = 0;
  int lanes = 0;
  int team_shift = 0;
  /// Of a row, each for a team of its own. With links along lines there is one.
  int64_t pieces = 0;
  int64_t piece_length = 0;
};

struct ChainBody {
  using Plan = ChainPlan;
  struct Shared {
    float slots[kChainSlots][kBlockThreads];
  };
  /// What a thread knows of its row.
  struct Row {
    int64_t offsets[kChainTensors];
    int64_t first;
    int64_t end;
  };

  /// A thread's slots. Value v of lane l is in slot v * lanes + l. After those comes what each link
  /// along lines has found.
  struct Slots {
    AT_HOST_DEVICE float& at(int place, int lane) const {
      return first[(place * lanes + lane) * kBlockThreads];
    }
    AT_HOST_DEVICE float& found(int index) const {
      return first[(kChainSlots - 1 - index) * kBlockThreads];
    }
    AT_HOST_DEVICE float operand(const Plan::Stage& stage, int i, int lane) const {
      return stage.places[i] < 0 ? stage.numbers[i] : at(stage.places[i], lane);
    }

    float* first;
    int lanes;
  };

  struct Apply {
    template <class Formula, Dtypes Set>
    AT_HOST_DEVICE void visit() const {
      if constexpr (is_link<Formula, Set>()) {
        using F = Signature<Formula, float>;
        AT_NO_UNROLL
        for (int lane = 0; lane < count; ++lane) {
          float arguments[F::kArity];
          AT_UNROLL
          for (int i = 0; i < F::kArity; ++i) arguments[i] = slots.operand(stage, i, lane);
          slots.at(stage.place, lane) = F::apply(arguments);
        }
      }
    }

    const Plan::Stage& stage;
    const Slots& slots;
    int count;
  };

  static AT_HOST_DEVICE bool needs_line(int kind) { return kind < 0 && kind != Link::Round; }

  static AT_HOST_DEVICE void run(const Plan& plan, const Block& block, Shared& shared) {
    const int width = 1 << plan.team_shift;
    Own<Row> rows;
    block.apart([&](const Thread& thread) {
      Row& row = rows[thread];
      const int64_t team = thread.position() >> plan.team_shift;
      const int64_t index = plan.pieces == 1 ? team : team / plan.pieces;
      const int64_t start = (team - index * plan.pieces) * plan.piece_length;
      row.first = start + (thread.index & (width - 1));
      row.end = index < plan.walk.count
                    ? formula::minimum(start + plan.piece_length, plan.walk.length)
                    : 0;
      if (row.end > 0) plan.walk.indexer.locate(index, row.offsets);
    });

    AT_NO_UNROLL
    for (int until = 0, found = 0; until <= plan.links; ++until) {
      const int kind = until < plan.links ? plan.stages[until].kind : 0;
      if (until < plan.links && !needs_line(kind)) continue;
      Own<Moments<float>> moments;
      block.apart([&](const Thread& thread) {
        const Row& row = rows[thread];
        const Slots slots = {&shared.slots[0][thread.index], plan.lanes};
        moments[thread] = {};
        AT_NO_UNROLL
        for (int64_t first = row.first; first < row.end; first += int64_t{width} * plan.lanes) {
          const auto count = static_cast<int>(formula::minimum<int64_t>(
              (row.end - first + width - 1) >> plan.team_shift, plan.lanes));
          fetch(plan, row, first, count, slots);
          evaluate(plan, until, count, slots);
          if (until == plan.links) {
            emit(plan, row, first, count, slots);
          } else {
            moments[thread] =
                join(kind, moments[thread], summarize(plan.stages[until], count, slots));
          }
        }
      });
      if (until == plan.links) return;
      block.combine(moments, width,
                    [kind](Moments<float> a, Moments<float> b) { return join(kind, a, b); });
      block.apart([&](const Thread& thread) {
        const Slots slots = {&shared.slots[0][thread.index], plan.lanes};
        const Moments<float> all = moments[thread];
        const float inverse = all.inverse_deviation(plan.stages[until].numbers[3]);
        slots.found(found) = kind == Link::Sum    ? all.squares
                             : kind == Link::Mean ? all.squares / all.count
                                                  : inverse;
        if (kind == Link::LayerNorm) slots.found(found + 1) = all.mean;
      });
      found += kind == Link::LayerNorm ? 2 : 1;
    }
  }

  /// But for a layer norm, `squares` is a plain sum: of the values, or of their squares.
  static AT_HOST_DEVICE Moments<float> summarize(const Plan::Stage& stage, int count,
                                                 const Slots& slots) {
    float sum = 0;
    for (int lane = 0; lane < count; ++lane) sum += slots.operand(stage, 0, lane);
    if (stage.kind >= Link::Mean) return {static_cast<float>(count), 0, sum};
    const float mean = stage.kind == Link::LayerNorm ? sum / static_cast<float>(count) : 0;
    float squares = 0;
    for (int lane = 0; lane < count; ++lane) {
      const float distance = slots.operand(stage, 0, lane) - mean;
      squares += distance * distance;
    }
    return {static_cast<float>(count), mean, squares};
  }

  static AT_HOST_DEVICE Moments<float> join(int kind, Moments<float> a, Moments<float> b) {
    if (kind == Link::LayerNorm) return Moments<float>::join(a, b);
    return {a.count + b.count, 0, a.squares + b.squares};
  }

  static AT_HOST_DEVICE void fetch(const Plan& plan, const Row& row, int64_t first, int count,
                                   const Slots& slots) {
    AT_UNROLL
    for (int i = 1; i < kChainTensors; ++i) {
      if (i > plan.inputs) continue;
      const Operand& input = plan.tensors[i];
      const int64_t start = row.offsets[i] + first * plan.walk.steps[i];
      const int64_t step = plan.walk.steps[i] << plan.team_shift;
      const auto each_lane = [&](const auto& value_at) {
        float values[kMostLanes];
        AT_UNROLL
        for (int lane = 0; lane < kMostLanes; ++lane)
          values[lane] = lane < count ? value_at(start + lane * step) : 0;
        AT_UNROLL
        for (int lane = 0; lane < kMostLanes; ++lane) {
          if (lane < count) slots.at(i - 1, lane) = values[lane];
        }
      };
      if (input.is_plain) {
        each_lane([&](int64_t offset) { return read<float>(input.data + offset); });
      } else if (isReducedFloatingType(input.dtype)) {
        each_lane([&](int64_t offset) {
          return widen(read<uint16_t>(input.data + offset), input.dtype);
        });
      } else {
        AT_NO_UNROLL
        for (int lane = 0; lane < count; ++lane)
          slots.at(i - 1, lane) = load<float>(input, start + lane * step);
      }
    }
  }

  static AT_HOST_DEVICE void evaluate(const Plan& plan, int until, int count, const Slots& slots) {
    AT_NO_UNROLL
    for (int link = 0, found = 0; link < until; ++link) {
      const Plan::Stage& stage = plan.stages[link];
      if (stage.kind >= 0) {
        visit_formula(stage.kind, Apply{stage, slots, count});
        continue;
      }
      AT_NO_UNROLL
      for (int lane = 0; lane < count; ++lane) {
        float value = slots.operand(stage, 0, lane);
        if (stage.kind == Link::Round) {
          value = rounded(value, stage.rounds_to);
        } else if (stage.kind >= Link::Mean) {
          value = slots.found(found);
        } else {
          if (stage.kind == Link::LayerNorm) value -= slots.found(found + 1);
          value = value * slots.found(found) * slots.operand(stage, 1, lane) +
                  slots.operand(stage, 2, lane);
        }
        slots.at(stage.place, lane) = value;
      }
      found += stage.kind == Link::LayerNorm ? 2 : needs_line(stage.kind) ? 1 : 0;
    }
  }

  static AT_HOST_DEVICE float rounded(float value, ScalarType dtype) {
    if (isFloatingType(dtype) || dtype == kBool) return round_to(value, dtype);
    const auto whole = static_cast<int64_t>(value);
    return static_cast<float>(dtype == kByte   ? static_cast<uint8_t>(whole)
                              : dtype == kLong ? whole
                                               : round_to(static_cast<int32_t>(whole), dtype));
  }

  static AT_HOST_DEVICE void emit(const Plan& plan, const Row& row, int64_t first, int count,
                                  const Slots& slots) {
    const Operand& out = plan.tensors[0];
    AT_NO_UNROLL
    for (int lane = 0; lane < count; ++lane) {
      const int64_t offset =
          row.offsets[0] + (first + (lane << plan.team_shift)) * plan.walk.steps[0];
      const float value = slots.at(plan.stages[plan.links - 1].place, lane);
      isReducedFloatingType(out.dtype) ? write(out.data + offset, narrow(value, out.dtype))
                                       : store(out, offset, value);
    }
  }
};

namespace {

struct FindArity {
  template <class Formula, Dtypes Set>
  AT_HOST_DEVICE void visit() const {
    if constexpr (is_link<Formula, Set>()) arity = Signature<Formula, float>::kArity;
  }

  int& arity;
};

/// 0 for a formula that cannot be a link.
int arity_of(int number) {
  int arity = 0;
  visit_formula(number, FindArity{arity});
  return arity;
}

/// Gives each result a place whose value is not needed again. Returns the number of places.
int plan_stages(ChainPlan& plan, ArrayRef<double> numbers, IntArrayRef links) {
  const int64_t first_result = plan.inputs + std::ssize(numbers);
  int last_use[kMostChainInputs + kMostChainLinks] = {};
  const auto index_of = [&](int64_t operand) {
    return operand < plan.inputs ? operand : operand - std::ssize(numbers);
  };
  const auto is_value = [&](int64_t operand) {
    return operand >= first_result || (operand >= 0 && operand < plan.inputs);
  };
  for (int index = 0; index < plan.links; ++index) {
    for (const int64_t operand : Link::at(links, index).operands) {
      if (is_value(operand)) last_use[index_of(operand)] = index;
    }
  }
  uint64_t taken = (uint64_t{1} << plan.inputs) - 1;
  int count = plan.inputs;
  for (int index = 0; index < plan.links; ++index) {
    const Link link = Link::at(links, index);
    ChainPlan::Stage& stage = plan.stages[index];
    stage.kind =
        link.is_pointwise() ? formula_number(link.kind, link.formula) : static_cast<int>(link.kind);
    stage.rounds_to = link.kind == Link::Round ? static_cast<ScalarType>(link.formula) : kFloat;
    const int arity = link.is_pointwise() ? arity_of(stage.kind) : 1;
    check(arity > 0 && std::count(link.operands, link.operands + arity, Link::kNone) == 0, "link ",
          index, " names no formula that a chain can run on CUDA, or lacks an operand");
    for (size_t i = 0; i < Link::kMostOperands; ++i) {
      const int64_t operand = link.operands[i];
      stage.places[i] = -1;
      // An absent weight is 1, and an absent bias 0.
      stage.numbers[i] = static_cast<float>(operand == Link::kNone ? i == 1
                                            : is_value(operand) ? 0
                                                                : numbers[operand - plan.inputs]);
      if (!is_value(operand)) continue;
      stage.places[i] = static_cast<int8_t>(
          operand < plan.inputs ? operand : plan.stages[operand - first_result].place);
      if (last_use[index_of(operand)] == index) taken &= ~(uint64_t{1} << stage.places[i]);
    }
    stage.place = std::countr_one(taken);
    taken |= uint64_t{1} << stage.place;
    count = std::max(count, stage.place + 1);
  }
  return count;
}

}  // namespace

bool can_be_link(int64_t id, int64_t formula) { return arity_of(formula_number(id, formula)) > 0; }

}  // namespace detail::gpu

void native::chain_cuda::impl(TensorBaseList inputs, ArrayRef<double> numbers, IntArrayRef links,
                              std::optional<int64_t> dim, std::optional<ScalarType> /*dtype*/,
                              const TensorBase& out) const {
  using namespace detail::gpu;
  // So many threads fill a large GPU.
  constexpr int64_t kManyThreads = 1 << 17;
  if (out.numel() == 0) return;
  const TensorBase* tensors[kChainTensors] = {&out};
  for (size_t i = 0; i < inputs.size(); ++i) tensors[1 + i] = &inputs[i];
  ChainPlan plan = {Walk<kChainTensors>(tensors, dim.value_or(kInnermost))};
  plan.inputs = static_cast<int>(inputs.size());
  plan.links = static_cast<int>(links.size() / Link::kSize);
  for (int i = 0; i <= plan.inputs; ++i) plan.tensors[i] = operand_of(*tensors[i], kFloat);
  const int places = plan_stages(plan, numbers, links);
  int room = kChainSlots;
  for (const ChainPlan::Stage& stage : plan.stages)
    room -= stage.kind == Link::LayerNorm ? 2 : ChainBody::needs_line(stage.kind) ? 1 : 0;
  check(room >= places, "the chain keeps too many values at once for CUDA");
  plan.lanes = std::min(room / places, kMostLanes);
  const int64_t length = plan.walk.length;
  const int64_t each = std::clamp<int64_t>(out.numel() / kManyThreads, 1, plan.lanes);
  plan.team_shift = team_shift_for(length, each);
  plan.piece_length = dim ? length : each << plan.team_shift;
  plan.pieces = divide_up(length, plan.piece_length);
  launch<ChainBody>(plan, plan.walk.count * plan.pieces << plan.team_shift, out.device().index());
}

}  // namespace at::inline mini

#pragma once

#include <aten_mini/cuda/kernel.h>
#include <aten_mini/cuda/reals.h>
#include <aten_mini/cuda/walk.h>

// For .cu files only: the kernel that sums up each row, and then rewrites it by that summary. A
// `Rule` has
//
//   Summary summarize(const T (&values)[kRowBatch], int count)   of the first `count`, from 0 up
//   Summary join(Summary, Summary)
//   Summary finish(Summary, const int64_t (&offsets)[N], bool is_first_thread)
//   T rewrite(T value, Summary, int64_t column)

namespace at::inline mini::detail::gpu {

/// A thread holds so many elements in registers. Only longer rows are read twice.
inline constexpr int kRowBatch = 16;

/// The walk is over the input, the output, which may be absent, and the Rule's own tensors.
template <class Rule, class Stored, int N>
struct RowBody {
  using T = Real<Stored>;
  using Summary = typename Rule::Summary;
  struct Shared {};
  struct Plan {
    Rule rule;
    Reals<Stored> input;
    Reals<Stored> output;
    Walk<N> walk;
    int team_shift;
  };
  struct Part {
    int64_t offsets[N];
    T values[kRowBatch];
    int count;
  };

  static AT_HOST_DEVICE void run(const Plan& plan, const Block& block, Shared& /*shared*/) {
    const int width = 1 << plan.team_shift;
    const int64_t length = plan.walk.length;
    const int64_t batch = int64_t{width} * kRowBatch;
    Own<Part> parts;
    Own<Summary> summaries;
    const auto has_row = [&](const Thread& thread) {
      return thread.position() >> plan.team_shift < plan.walk.count;
    };
    const auto fetch = [&](Part& part, int64_t first) {
      const int64_t rest = (length - first + width - 1) >> plan.team_shift;
      part.count = rest < kRowBatch ? static_cast<int>(rest) : kRowBatch;
      const int64_t start = part.offsets[0] + first * plan.walk.steps[0];
      AT_UNROLL
      for (int i = 0; i < kRowBatch; ++i)
        part.values[i] = i < part.count ? plan.input[start + i * (plan.walk.steps[0] * width)] : 0;
    };

    block.apart([&](const Thread& thread) {
      Part& part = parts[thread];
      summaries[thread] = Summary();
      if (!has_row(thread)) return;
      plan.walk.indexer.locate(thread.position() >> plan.team_shift, part.offsets);
      AT_NO_UNROLL
      for (int64_t first = thread.index & (width - 1); first < length; first += batch) {
        fetch(part, first);
        summaries[thread] = Rule::join(summaries[thread], Rule::summarize(part.values, part.count));
      }
    });
    block.combine(summaries, width, [](Summary a, Summary b) { return Rule::join(a, b); });
    block.apart([&](const Thread& thread) {
      if (!has_row(thread)) return;
      Part& part = parts[thread];
      const int member = static_cast<int>(thread.index) & (width - 1);
      const Summary summary = plan.rule.finish(summaries[thread], part.offsets, member == 0);
      AT_NO_UNROLL
      for (int64_t first = member; first < length && plan.output.data != nullptr; first += batch) {
        if (length > batch) fetch(part, first);
        const int64_t start = part.offsets[1] + first * plan.walk.steps[1];
        AT_UNROLL
        for (int i = 0; i < kRowBatch; ++i) {
          if (i >= part.count) continue;
          plan.output.set(start + i * (plan.walk.steps[1] * width),
                          plan.rule.rewrite(part.values[i], summary, first + i * width));
        }
      }
    });
  }
};

template <class Stored, class Rule, int N>
void launch_rows(const Rule& rule, const TensorBase* const (&tensors)[N], int64_t dim) {
  // With so many rows side by side, a thread for each fills the device and reads best.
  constexpr int64_t kManyRows = 1 << 14;
  const Walk<N> walk(tensors, dim);
  const bool lie_apart = walk.steps[0] > tensors[0]->element_size();
  const int shift = lie_apart && walk.count >= kManyRows
                        ? 0
                        : std::max(team_shift_for(walk.length, kRowBatch),
                                   std::min(team_shift_for(walk.length, 1), kWarpShift));
  launch<RowBody<Rule, Stored, N>>({rule, *tensors[0], *tensors[1], walk, shift},
                                   walk.count << shift, tensors[0]->device().index());
}

}  // namespace at::inline mini::detail::gpu

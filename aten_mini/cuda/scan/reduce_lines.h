#pragma once

#include <aten_mini/cuda/scan/teams.h>

// For .cu files only. See Note [Totals of lines].

namespace at::inline mini::detail::gpu {

template <class Op, int N>
struct ReduceLinesBody {
  using Total = typename Op::Total;
  using Member = typename Teams<N>::Member;
  struct Shared {};
  struct Plan {
    Op op;
    Teams<N> teams;
    Total* of_parts;
    /// Whether the elements are the totals that the first pass left.
    bool joins_parts;
  };

  static AT_HOST_DEVICE void run(const Plan& plan, const Block& block, Shared& /*shared*/) {
    const Op& op = plan.op;
    const Teams<N>& teams = plan.teams;
    Own<Member> members;
    Own<Total> totals;
    block.apart([&](const Thread& thread) {
      const Member own = members[thread] = teams.member(thread);
      Spot<N> spot = own.spot;
      Total total = op.none();
      for (spot.k = own.first + own.lane; spot.k < own.end; spot.k += teams.width()) {
        total = op.join(total, plan.joins_parts ? plan.of_parts[teams.slot(spot.line, spot.k)]
                                                : op.read(spot, thread));
      }
      totals[thread] = total;
    });
    block.combine(totals, teams.width(), [&](Total a, Total b) { return op.join(a, b); });
    block.apart([&](const Thread& thread) {
      const Member& own = members[thread];
      if (own.lane != 0 || own.part >= teams.parts) return;
      if (teams.parts == 1) return op.write(own.spot, totals[thread]);
      plan.of_parts[teams.slot(own.spot.line, own.part)] = totals[thread];
    });
  }
};

template <class Op, int N>
void reduce_lines(const Op& op, const Lines<N>& lines, Device device) {
  using Body = ReduceLinesBody<Op, N>;
  using Total = typename Op::Total;
  if (lines.count == 0) return;
  Teams<N> teams(lines);
  const TensorBase room = teams.template room_for_parts<Total>(device);
  launch<Body>({op, teams, data_of<Total>(room), false}, teams.threads(), device.index());
  if (teams.parts == 1) return;
  teams.span = teams.lines.length = std::exchange(teams.parts, 1);
  launch<Body>({op, teams, data_of<Total>(room), true}, teams.threads(), device.index());
}

}  // namespace at::inline mini::detail::gpu

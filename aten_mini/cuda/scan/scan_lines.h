#pragma once

#include <aten_mini/cuda/scan/teams.h>

// For .cu files only. See Note [Totals of lines]. Where lines are cut, a first pass finds the total
// of each part. In the second, a team joins those before its own part, and carries on from there.
// An element is written by the thread that read it, so a scan may be in place.

namespace at::inline mini::detail::gpu {

template <class Op, int N>
struct ScanLinesBody {
  using Total = typename Op::Total;
  using Member = typename Teams<N>::Member;
  static constexpr int kEach = Teams<N>::kEach;
  struct Shared {};
  struct Plan {
    Op op;
    Teams<N> teams;
    Total* of_parts;
    bool is_last_pass;
  };

  /// The running totals of a thread's own elements in one round.
  struct Running {
    Total totals[kEach];
  };

  /// From each thread's own total in `sums` to its team's. `before` gets that of the earlier lanes.
  static AT_HOST_DEVICE void share(const Plan& plan, const Block& block, Own<Total>& sums,
                                   Own<Total>& before) {
    Own<Total> others;
    block.apart([&](const Thread& thread) { before[thread] = plan.op.none(); });
    for (int mask = 1; mask < plan.teams.width(); mask *= 2) {
      block.exchange(sums, others, mask);
      block.apart([&](const Thread& thread) {
        const bool is_later = (thread.index & mask) != 0;
        if (is_later) before[thread] = plan.op.join(others[thread], before[thread]);
        sums[thread] = plan.op.join(is_later ? others[thread] : sums[thread],
                                    is_later ? sums[thread] : others[thread]);
      });
    }
  }

  static AT_HOST_DEVICE void run(const Plan& plan, const Block& block, Shared& /*shared*/) {
    const Op& op = plan.op;
    const Teams<N>& teams = plan.teams;
    Own<Member> members;
    Own<Total> carried;
    Own<Running> running;
    Own<Total> sums;
    Own<Total> before;
    block.apart([&](const Thread& thread) {
      members[thread] = teams.member(thread);
      carried[thread] = op.none();
    });
    // The rounds before 0 go through the totals of the earlier parts.
    const int64_t lead =
        plan.is_last_pass ? divide_up(teams.parts - 1, teams.round()) * teams.round() : 0;
    AT_NO_UNROLL
    for (int64_t done = -lead; done < teams.span; done += teams.round()) {
      block.apart([&](const Thread& thread) {
        const Member& own = members[thread];
        Spot<N> spot = own.spot;
        Total total = op.none();
        AT_UNROLL
        for (int i = 0; i < kEach; ++i) {
          const int64_t place = done + own.lane * kEach + i;
          spot.k = own.first + place;
          Total next = op.none();
          if (done >= 0) {
            if (spot.k < own.end) next = op.read(spot, thread);
          } else if (place + lead < own.part && own.part < teams.parts) {
            next = plan.of_parts[teams.slot(spot.line, place + lead)];
          }
          running[thread].totals[i] = total = op.join(total, next);
        }
        sums[thread] = total;
      });
      share(plan, block, sums, before);
      block.apart([&](const Thread& thread) {
        const Member& own = members[thread];
        const Total earlier = op.join(carried[thread], before[thread]);
        carried[thread] = op.join(carried[thread], sums[thread]);
        if (!plan.is_last_pass || done < 0) return;
        Spot<N> spot = own.spot;
        AT_UNROLL
        for (int i = 0; i < kEach; ++i) {
          spot.k = own.first + done + own.lane * kEach + i;
          if (spot.k < own.end) op.write(spot, op.join(earlier, running[thread].totals[i]));
        }
      });
    }
    if (plan.is_last_pass) return;
    block.apart([&](const Thread& thread) {
      const Member& own = members[thread];
      if (own.lane == 0 && own.part < teams.parts)
        plan.of_parts[teams.slot(own.spot.line, own.part)] = carried[thread];
    });
  }
};

template <class Op, int N>
void scan_lines(const Op& op, const Lines<N>& lines, Device device) {
  using Body = ScanLinesBody<Op, N>;
  using Total = typename Op::Total;
  if (lines.count == 0 || lines.length == 0) return;
  const Teams<N> teams(lines);
  const TensorBase room = teams.template room_for_parts<Total>(device);
  if (teams.parts > 1)
    launch<Body>({op, teams, data_of<Total>(room), false}, teams.threads(), device.index());
  launch<Body>({op, teams, data_of<Total>(room), true}, teams.threads(), device.index());
}

}  // namespace at::inline mini::detail::gpu

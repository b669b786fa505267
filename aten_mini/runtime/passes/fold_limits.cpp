// A folded value takes the place of the weights that it comes from, if no step of the run reads
// them. Their bytes are its credit. What it needs beyond that comes from a small allowance.

#include <algorithm>

#include <aten_mini/runtime/passes/layer.h>
#include <aten_mini/runtime/passes/passes.h>
#include <aten_mini/runtime/plan/constants.h>

namespace at::inline mini::runtime::detail {
namespace {

double bytes_of(const Buffer& buffer) { return static_cast<double>(buffer.storage.nbytes()); }

/// Each constant step hands the credit of what it reads on to its first result.
std::vector<double> find_credits(const Trace& trace, const std::vector<bool>& is_read_by_run) {
  std::vector<double> credits(trace.buffers.size());
  for (BufferId id = 0; id < credits.size(); ++id) {
    const Buffer& buffer = trace.buffers[id];
    if (buffer.role == Buffer::Role::Weight) credits[id] = bytes_of(buffer);
  }
  std::vector<double> received = credits;
  for (const Step& step : trace.steps) {
    if (!is_constant(trace, step)) continue;
    step.for_each_input([&](const Tensor& input, size_t /*position*/) {
      if (!input.is_meta() || input.numel() == 0) return;
      const BufferId id = trace.known_id(input);
      if (is_read_by_run[id] || id == step.writes[0]) return;
      const double share = static_cast<double>(input.nbytes()) / bytes_of(trace.buffers[id]);
      const double taken = std::min(credits[id], received[id] * share);
      credits[id] -= taken;
      credits[step.writes[0]] += taken;
      received[step.writes[0]] += taken;
    });
  }
  return credits;
}

}  // namespace

void limit_folding(Trace& trace) {
  find_constants(trace);
  std::vector<bool> is_read_by_run(trace.buffers.size());
  const auto leave_to_run = [&](const Step& step) {
    for (const BufferId id : step.reads) is_read_by_run[id] = true;
  };
  for (const Step& step : trace.steps) {
    if (!is_constant(trace, step)) leave_to_run(step);
  }
  std::vector<double> credits = find_credits(trace, is_read_by_run);

  double allowance = (1 << 20) + weight_bytes(trace) / 16;
  std::vector<bool> is_decided(trace.buffers.size());
  for (auto step = trace.steps.rbegin(); step != trace.steps.rend(); ++step) {
    if (!is_constant(trace, *step) || step->is(OpId::_pack_narrow_out)) continue;
    for (const BufferId id : step->writes) {
      Buffer& buffer = trace.buffers[id];
      if (is_read_by_run[id] && !is_decided[id]) {
        is_decided[id] = true;
        const double excess = std::max(bytes_of(buffer) - credits[id], 0.0);
        buffer.is_too_large_to_fold = excess > allowance;
        if (!buffer.is_too_large_to_fold) allowance -= excess;
      }
      if (buffer.is_too_large_to_fold) leave_to_run(*step);
    }
  }
}

}  // namespace at::inline mini::runtime::detail

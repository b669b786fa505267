#include <algorithm>

#include <aten_mini/core/interrupter.h>
#include <aten_mini/runtime/passes/passes.h>
#include <aten_mini/runtime/plan/plan.h>
#include <aten_mini/runtime/plan/recorder.h>

namespace at::inline mini::runtime {
namespace detail {
namespace {

/// Done while recording.
constexpr std::string_view kChannelsLast = "channels_last";
constexpr std::string_view kFoldConstants = "fold_constants";

struct Pass {
  /// Empty for one that is a part of folding.
  std::string_view name;
  void (*run)(Plan& plan);
  /// Whether it adds steps on weights, which must not be left to each run.
  bool needs_folding = false;
};

template <void (*kRewrite)(Trace&)>
void on_trace(Plan& plan) {
  kRewrite(plan.trace);
}

void fold_constants(Plan& plan) {
  drop_dead_steps(plan.trace);
  plan.constant_steps = split_off_constants(plan.trace);
}

constexpr Pass kPasses[] = {
    {"drop_dead_steps", on_trace<drop_dead_steps>},
    {"read_through_copies", on_trace<read_through_copies>},
    {{}, on_trace<limit_folding>, true},
    {"pack_weights", on_trace<pack_weights>, true},
    {"fold_scales", on_trace<fold_scales>, true},
    {"fuse_epilogues", on_trace<fuse_epilogues>},
    {kFoldConstants, fold_constants},
    {"write_through_copies", on_trace<write_through_copies>},
    {"reuse_buffers", on_trace<reuse_buffers>},
};

}  // namespace

void check_pass_names(const std::vector<std::string>& names) {
  const std::vector<std::string> known = pass_names();
  std::string listed = "all";
  for (const std::string& name : known) listed += ", " + name;
  for (const std::string& name : names) {
    check<ValueError>(name == "all" || std::find(known.begin(), known.end(), name) != known.end(),
                      "there is no pass '", name, "'; choose from ", listed);
  }
}

Plan make_plan(const Graph& graph, WeightStore& weights, TensorList inputs,
               const Options& options) {
  const auto is_enabled = [&](std::string_view pass) {
    return std::none_of(options.disabled_passes.begin(), options.disabled_passes.end(),
                        [&](const std::string& name) { return name == pass || name == "all"; });
  };
  const TracerGuard untraced(false);
  check_inputs(graph, inputs);
  Plan plan = {Signature(graph, inputs)};
  try {
    plan.trace = record(graph, weights, inputs, is_enabled(kChannelsLast), plan.outputs);
  } catch (NeedsValues& needs) {
    plan.unplanned_because = std::move(needs.reason);
    return plan;
  }
  for (const Pass& pass : kPasses) {
    at::detail::poll_interrupter();
    if (is_enabled(pass.name) && (!pass.needs_folding || is_enabled(kFoldConstants)))
      pass.run(plan);
  }
  add_temporaries(plan.trace);
  return plan;
}

ArenaLayout::ArenaLayout(const Trace& trace, IntArrayRef scratch_bytes) {
  const std::vector<Uses> uses = find_uses(trace);
  for (BufferId id = 0; id < uses.size(); ++id) {
    const Buffer& buffer = trace.buffers[id];
    if (buffer.role != Buffer::Role::Temporary || uses[id].all.empty() ||
        buffer.storage.nbytes() == 0) {
      continue;
    }
    blocks.push_back({.nbytes = aligned_size(buffer.storage.nbytes()),
                      .first = static_cast<int64_t>(uses[id].first()),
                      .last = static_cast<int64_t>(uses[id].last())});
    owners.push_back(id);
  }
  for (int64_t step = 0; step < std::ssize(scratch_bytes); ++step) {
    if (scratch_bytes[step] == 0) continue;
    blocks.push_back(
        {.nbytes = scratch_bytes[step], .first = step, .last = step, .is_scratch = true});
    owners.push_back(0);
  }
  size = place_blocks(blocks);
}

}  // namespace detail

std::vector<std::string> pass_names() {
  std::vector<std::string> names = {std::string(detail::kChannelsLast)};
  for (const detail::Pass& pass : detail::kPasses) {
    if (!pass.name.empty()) names.emplace_back(pass.name);
  }
  return names;
}

}  // namespace at::inline mini::runtime

#include <algorithm>

#include <aten_mini/BuiltOperators.h>
#include <aten_mini/core/interrupter.h>
#include <aten_mini/runtime/passes/passes.h>
#include <aten_mini/runtime/passes/pipeline.h>
#include <aten_mini/runtime/passes/precision.h>
#include <aten_mini/runtime/plan/recorder.h>

namespace at::inline mini::runtime::detail {
namespace {

/// Done while recording.
constexpr std::string_view kChannelsLast = "channels_last";
/// Done while running.
constexpr std::string_view kCudaGraphs = "cuda_graphs";
constexpr std::string_view kPackWeights = "pack_weights";
constexpr std::string_view kFoldConstants = "fold_constants";

struct Pass {
  /// Empty for one that is a part of folding.
  std::string_view name;
  void (*run)(Plan& plan, const Surroundings& surroundings);
  /// Whether it adds steps on weights, which must not be left to each run.
  bool needs_folding = false;
  /// Whether it makes or serves the packed operators, which only the CPU has.
  bool packs = false;
};

template <void (*kRewrite)(Trace&)>
void on_trace(Plan& plan, const Surroundings& /*surroundings*/) {
  kRewrite(plan.trace);
}

template <void (*kRewrite)(Trace&, const Surroundings&)>
void on_trace(Plan& plan, const Surroundings& surroundings) {
  kRewrite(plan.trace, surroundings);
}

void fold_constants(Plan& plan, const Surroundings& /*surroundings*/) {
  drop_dead_steps(plan.trace);
  plan.constant_steps = split_off_constants(plan.trace);
}

/// Null in a build that has none of the operators that a pass is for, which then lacks its code
/// too.
consteval decltype(Pass::run) only_with(std::initializer_list<OpId> ids, decltype(Pass::run) run) {
  return std::ranges::any_of(ids, at::detail::is_built) ? run : nullptr;
}

constexpr Pass kPasses[] = {
    {"drop_dead_steps", on_trace<drop_dead_steps>},
    {"read_through_copies", on_trace<read_through_copies>},
    {"fuse_attention", only_with({OpId::_attention}, on_trace<fuse_attention>)},
    {"attend_in_place",
     only_with({OpId::_attention, OpId::scaled_dot_product_attention}, on_trace<attend_in_place>)},
    {"flatten_batches", on_trace<flatten_batches>, true},
    {"pack_quantized", only_with({OpId::_pack_narrow}, on_trace<pack_quantized>), true, true},
    {{}, on_trace<limit_folding>, true},
    {kPackWeights, on_trace<pack_weights>, true, true},
    {"fold_scales", on_trace<fold_scales>, true, true},
    {"merge_projections", on_trace<merge_projections>, true, true},
    {"fuse_epilogues", on_trace<fuse_epilogues>, false, true},
    {"fuse_rounding", only_with({OpId::_pack_narrow}, on_trace<fuse_rounding>), false, true},
    {"convolve_in_place",
     only_with({OpId::_packed_convolution, OpId::_narrow_convolution}, on_trace<convolve_in_place>),
     false, true},
    {kFoldConstants, fold_constants},
    {"fuse_chains", only_with({OpId::_chain}, on_trace<fuse_chains>)},
    {"write_through_copies", on_trace<write_through_copies>},
    {"reuse_buffers", on_trace<reuse_buffers>},
};

bool is_enabled(const Options& options, std::string_view pass) {
  return std::ranges::none_of(options.disabled_passes, [&](const std::string& name) {
    return name == pass || name == "all";
  });
}

Plan plan_with(const Graph& graph, WeightStore& weights, const Options& options,
               FunctionRef<Plan(bool)> record) {
  const Surroundings surroundings = {graph, weights, format_named(options.precision)};
  const TracerGuard untraced(false);
  Plan plan = record(options.device.is_cpu() && is_enabled(options, kChannelsLast));
  for (const Pass& pass : kPasses) {
    at::detail::poll_interrupter();
    if (pass.run != nullptr && is_enabled(options, pass.name) &&
        (!pass.packs || options.device.is_cpu()) &&
        (!pass.needs_folding || is_enabled(options, kFoldConstants)))
      pass.run(plan, surroundings);
  }
  add_temporaries(plan.trace);
  plan.may_be_recorded = options.device.is_cuda() && is_enabled(options, kCudaGraphs) &&
                         std::ranges::none_of(plan.trace.steps, &Step::is_random);
  plan.trace.sizes.finish();
  return plan;
}

}  // namespace

void check_pass_options(const Options& options) {
  const std::vector<std::string> known = names_of_passes();
  std::string listed = "all";
  for (const std::string& name : known) listed += ", " + name;
  for (const std::string& name : options.disabled_passes) {
    check<ValueError>(name == "all" || std::find(known.begin(), known.end(), name) != known.end(),
                      "there is no pass '", name, "'; choose from ", listed);
  }
  if (!format_named(options.precision)) return;
  check<ValueError>(
      options.device.is_cpu(),
      "precision serves only the CPU. For CUDA, export the model in bfloat16 or float16");
  check<ValueError>(is_enabled(options, kPackWeights) && is_enabled(options, kFoldConstants),
                    "precision needs the passes ", kPackWeights, " and ", kFoldConstants);
  check<NotImplementedError>(has_operators({OpId::_pack_narrow}),
                             "precision needs _pack_narrow, which this build leaves out; add it to "
                             "the CMake option ATEN_MINI_OPERATORS and build again");
}

Plan make_plan(const Graph& graph, WeightStore& weights, TensorList inputs,
               const Options& options) {
  return plan_with(graph, weights, options, [&](bool channels_last) {
    return record_graph(graph, weights, inputs, channels_last);
  });
}

Plan make_plan(const Graph& graph, WeightStore& weights, const Interpreter& run, size_t begin,
               const Options& options) {
  return plan_with(graph, weights, options, [&](bool channels_last) {
    return record_region(graph, weights, run, begin, channels_last);
  });
}

std::vector<std::string> names_of_passes() {
  std::vector<std::string> names = {std::string(kChannelsLast)};
  for (const Pass& pass : kPasses) {
    if (!pass.name.empty()) names.emplace_back(pass.name);
  }
  names.emplace_back(kCudaGraphs);
  return names;
}

}  // namespace at::inline mini::runtime::detail

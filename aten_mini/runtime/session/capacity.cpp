#include <algorithm>

#include <aten_mini/core/geometry.h>
#include <aten_mini/core/parallel.h>
#include <aten_mini/runtime/archive/crc32.h>
#include <aten_mini/runtime/session/capacity.h>

namespace at::inline mini::runtime::detail {
namespace {

/// Kernels do not declare their working memory. Most work in blocks that fit the cache; these few
/// copy their whole input.
int64_t estimate_scratch(const Step& step, int64_t threads) {
  constexpr int64_t kBlockBytes = 256 << 10;
  if (step.kind != Step::Kind::Call || step.is_elementwise) return 0;
  int64_t largest = 0;
  step.for_each_input([&](const Tensor& input, size_t position) {
    if (position <= 1)
      largest = std::max(largest, std::min<int64_t>(input.numel(), int64_t{1} << 56) * 4);
  });
  const bool copies = step.is(OpId::_narrow_convolution_out) || step.is(OpId::convolution_out);
  return (copies ? largest : 0) + std::min(largest, kBlockBytes) * threads;
}

/// Such an original takes no memory. Its checksum tells, without a byte being read.
bool starts_as_zeros(const FileRange& range) {
  const std::string zeros(std::min<uint64_t>(range.size, 64 << 10), '\0');
  uint32_t crc = 0;
  for (uint64_t done = 0; done < range.size; done += zeros.size())
    crc = crc32(std::string_view(zeros).substr(0, range.size - done), crc);
  return crc == range.crc;
}

}  // namespace

void Capacity::add(const Plan& plan) {
  add_footprint(footprint_, program_.graph(), program_.weights(), plan.trace, plan.constant_steps);
  const int threads =
      program_.options().threads > 0 ? program_.options().threads : get_num_threads();
  for (const Step& step : plan.trace.steps)
    scratch_bytes_ = std::max(scratch_bytes_, estimate_scratch(step, threads));
}

void Capacity::fill(Report& report) const {
  std::map<WeightStore::Key, size_t> held = footprint_.kept;
  for (const Weight& weight : program_.graph().weights) {
    const WeightStore::Key key = program_.weights().name_of(weight);
    const bool stays = weight.is_mutated
                           ? !starts_as_zeros(weight.range)
                           : weight.readers_end > 0 && !footprint_.dropped.contains(key);
    if (stays) held.emplace(key, weight.tensor.storage().nbytes());
  }
  for (const auto& [key, nbytes] : held)
    report.held_bytes = checked_add(report.held_bytes, static_cast<int64_t>(nbytes));
  report.state_bytes = state_bytes(program_.holdings());
  report.scratch_bytes = scratch_bytes_;
  report.program_bytes = program_bytes(program_.graph(), report.steps.size());
}

int64_t state_bytes(const Holdings& holdings) {
  int64_t total = 0;
  size_t counted = 0;
  for (const Weight& weight : holdings.buffers) {
    if (weight.state_index < counted) continue;
    total = checked_add(total, static_cast<int64_t>(weight.tensor.storage().nbytes()));
    ++counted;
  }
  return total;
}

int64_t program_bytes(const Graph& graph, size_t steps) {
  constexpr size_t kCodeBytes = 4 << 20;
  constexpr size_t kNodeBytes = 2500;
  constexpr size_t kStepBytes = 4000;
  return static_cast<int64_t>(kCodeBytes + kNodeBytes * graph.nodes.size() + kStepBytes * steps);
}

}  // namespace at::inline mini::runtime::detail

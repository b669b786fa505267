#include <algorithm>

#include <aten_mini/core/make_tensor.h>
#include <aten_mini/runtime/passes/pairs.h>
#include <aten_mini/runtime/plan/constants.h>

namespace at::inline mini::runtime::detail {
namespace {

/// Those of a batch norm. Trying each input of a wide `cat` would take quadratic time.
constexpr size_t kMaxConsumerInputs = 5;

class PairFinder {
 public:
  PairFinder(Trace& trace, FunctionRef<std::optional<Step>(const Pair&)> fuse)
      : trace_(trace), uses_(find_uses(trace)), fuse_(fuse) {}

  void run(FunctionRef<bool(const Step&)> is_producer) {
    for (Step& step : trace_.take_steps()) {
      std::optional<Step> fused;
      for (const BufferId id : step.reads) {
        if (!fused && producers_.contains(id)) fused = try_fuse(id, step);
      }
      for (const BufferId id : step.reads) producers_.erase(id);
      for (const BufferId id : step.writes) producers_.erase(id);
      if (fused) {
        trace_.add(std::move(*fused));
      } else {
        trace_.steps.push_back(std::move(step));
      }
      const Step& added = trace_.steps.back();
      if (is_producer(added) && added.output().is_floating_point() &&
          trace_.is_whole_temporary(added.output()) && !trace_.is_constant(added.output())) {
        producers_[added.writes[0]] = {trace_.steps.size() - 1, index_};
      }
      ++index_;
    }
    std::sort(absorbed_.begin(), absorbed_.end());
    size_t position = 0;
    for (Step& step : trace_.take_steps()) {
      if (!std::binary_search(absorbed_.begin(), absorbed_.end(), position++)) {
        trace_.steps.push_back(std::move(step));
      }
    }
  }

 private:
  struct Producer {
    /// Among the new steps, and among the old ones, which `uses_` counts.
    size_t position;
    size_t index;
  };

  std::optional<Step> try_fuse(BufferId id, const Step& consumer) {
    if (consumer.kind != Step::Kind::Call || consumer.has_varying_number ||
        consumer.reads.size() > kMaxConsumerInputs ||
        std::count(consumer.reads.begin(), consumer.reads.end(), id) > 1) {
      return {};
    }
    Tensor link;
    consumer.for_each_input([&](const Tensor& input, size_t /*position*/) {
      if (input.is_meta() && trace_.known_id(input) == id) link = input;
    });
    const Tensor& out = consumer.output();
    if (link.dtype() != trace_.steps[producers_[id].position].output().dtype() ||
        !trace_.is_whole_temporary(link) || !trace_.sizes.have_same_layout(link, out)) {
      return {};
    }
    if (uses_[id].last() != index_ && consumer.writes[0] != id) return {};
    for (size_t i = 1; i < consumer.writes.size(); ++i) {
      if (uses_[consumer.writes[i]].all.size() > 1) return {};
    }

    const Producer found = producers_[id];
    const Step producer = trace_.steps[found.position];  // a copy, since `fuse_` may add steps
    for (const BufferId read : producer.reads) {
      // The buffers that are newer than `uses_` are constants.
      if (read < uses_.size() && uses_[read].is_written_between(found.index, index_)) return {};
    }
    const Pair pair = {trace_, producer, consumer, link};
    std::optional<Step> fused = fuse_(pair);
    if (!fused) return {};
    fused->arguments[fused->first_output] = pair.as_produced(out);
    if (!trace_.can_write_at(*fused, fused->output())) return {};
    absorbed_.push_back(found.position);
    return fused;
  }

  Trace& trace_;
  std::vector<Uses> uses_;
  FunctionRef<std::optional<Step>(const Pair&)> fuse_;
  /// The buffers that nothing has touched since a producer filled them.
  std::unordered_map<BufferId, Producer> producers_;
  std::vector<size_t> absorbed_;
  size_t index_ = 0;
};

}  // namespace

Tensor Pair::as_produced(const Tensor& tensor) const {
  return trace.sizes.view_like(tensor, producer.output());
}

const Tensor* Pair::other_operand(OpId id) const {
  if (!consumer.is(id) || (id == OpId::add_out && consumer["alpha"].toScalar().toComplexDouble() !=
                                                      Complex<double>(1, 0))) {
    return nullptr;
  }
  const Tensor& self = consumer["self"].toTensor();
  return self.is_same(link) ? &consumer["other"].toTensor() : &self;
}

bool Pair::is_channel_dim(int64_t dim) const {
  const Tensor& produced = producer.output();
  SizeTape& sizes = trace.sizes;
  return sizes.are_equal(sizes.size(link, dim), produced.size(1)) &&
         (produced.size(1) == 1 ||
          sizes.are_equal(sizes.stride(link, dim), sizes.stride(produced, 1)));
}

Tensor Pair::per_channel(const Tensor& operand) const {
  if (operand.is_wrapped_number()) {
    const Tensor number(at::detail::allocate_contiguous({}, kFloat, kMeta));
    trace.add_copy(number, operand, consumer.node);
    trace.buffer_of(number).is_transient = true;
    return trace.sizes.view(number, Size(producer.output().size(1)), Size(0));
  }
  if (!operand.is_meta() || !trace.is_constant(operand) || operand.dtype() != link.dtype())
    return {};
  trace.sizes.fix_layout(operand);
  int64_t stride = 0;
  for (int64_t d = 1; d <= operand.dim(); ++d) {
    if (operand.size(-d) == 1 || operand.stride(-d) == 0) continue;
    if (!is_channel_dim(-d)) return {};
    stride = operand.stride(-d);
  }
  return trace.sizes.view(operand, Size(producer.output().size(1)), Size(stride));
}

void fuse_pairs(Trace& trace, FunctionRef<bool(const Step&)> is_producer,
                FunctionRef<std::optional<Step>(const Pair&)> fuse) {
  find_constants(trace);
  PairFinder(trace, fuse).run(is_producer);
}

}  // namespace at::inline mini::runtime::detail

// Random operators. A thread takes one block of the stream, and makes the elements that the CPU
// makes of it. See Note [The random stream].

#include <aten_mini/core/philox.h>
#include <aten_mini/cuda/indexer.h>
#include <aten_mini/cuda/kernel.h>
#include <aten_mini/cuda/operand.h>
#include <aten_mini/cuda/shared_impls.h>
#include <aten_mini/ops/distributions.h>
#include <aten_mini/ops/random_formulas.h>
#include <aten_mini/ops/random_operator.h>

namespace at::inline mini {
namespace detail::gpu {

// A sampler has a compute type `Value`, uses `kWordsEach` words for an element, and makes element
// `i` of a block from the block's words and that element's two parameters.

/// For a distribution whose parameters are all in the distribution.
template <class Distribution, class T>
struct FixedSampler {
  using Value = T;
  static constexpr int kWordsEach = Distribution::kWords;

  AT_HOST_DEVICE T operator()(const uint32_t* words, int i, T, T, const Thread&) const {
    return distribution.from_words(words + i * kWordsEach);
  }

  Distribution distribution;
};

template <class T>
struct NormalSampler {
  using Value = T;
  static constexpr int kWordsEach = distribution::Normal<T>::kWords / 2;

  AT_HOST_DEVICE T operator()(const uint32_t* words, int i, T mean, T std,
                              const Thread& thread) const {
    if (!(std >= 0)) thread.report(kBadDeviation);
    T first;
    T second;
    distribution::Normal<T>::standard_pair(words + i / 2 * 2 * kWordsEach, first, second);
    return mean + std * (i % 2 == 0 ? first : second);
  }
};

template <class T>
struct ShapedSampler {
  using Value = T;
  static constexpr int kWordsEach = distribution::Uniform<T>::kWords;

  AT_HOST_DEVICE T operator()(const uint32_t* words, int i, T mean, T std,
                              const Thread& thread) const {
    const T draw = shape.kind == distribution::Shape::Kind::LogNormal
                       ? NormalSampler<T>()(words, i, mean, std, thread)
                       : uniform.from_words(words + i * kWordsEach);
    return formula::shaped(draw, shape);
  }

  distribution::Shape shape;
  distribution::Uniform<T> uniform = {distribution::Shape::kLeastDraw<T>, 1};
};

struct BernoulliSampler {
  using Value = double;
  static constexpr int kWordsEach = distribution::Bernoulli::kWords;

  AT_HOST_DEVICE double operator()(const uint32_t* words, int i, double p, double,
                                   const Thread& thread) const {
    if (!(p >= 0 && p <= 1)) thread.report(kBadProbability);
    return distribution::Bernoulli::trial(words + i * kWordsEach, p) ? 1 : 0;
  }
};

template <class Sampler>
struct SampleBody {
  using T = typename Sampler::Value;
  static constexpr int kEach = 4 / Sampler::kWordsEach;

  struct Plan {
    Sampler sampler;
    Philox stream;
    int64_t numel;
    /// The output and the two parameters.
    Operand operands[3];
    Indexer<3> indexer;
  };

  static AT_HOST_DEVICE void run(const Plan& plan, const Thread& thread) {
    const int64_t first = thread.position() * kEach;
    if (first >= plan.numel) return;
    const Philox::Block block = plan.stream.block(thread.position());
    AT_UNROLL
    for (int i = 0; i < kEach; ++i) {
      if (first + i >= plan.numel) return;
      int64_t offsets[3];
      plan.indexer.locate(first + i, offsets);
      store(plan.operands[0], offsets[0],
            plan.sampler(block.words, i, load<T>(plan.operands[1], offsets[1]),
                         load<T>(plan.operands[2], offsets[2]), thread));
    }
  }
};

template <class Sampler>
void sample_with(const RandomOperatorBase& op, const Sampler& sampler) {
  using Body = SampleBody<Sampler>;
  const ScalarType compute = dtype_of<typename Sampler::Value>;
  const auto in_memory = [compute](const TensorBase& tensor) {
    return Operand::tensor(tensor.raw_data(), tensor.dtype(), compute, compute);
  };
  const TensorBase& output = op.output();
  const int64_t blocks = divide_up(output.numel(), Body::kEach);
  typename Body::Plan plan = {
      sampler, reserve_blocks(op.generator(), blocks), output.numel(), {in_memory(output)}, {}};
  if (blocks == 0) return;

  for (int i = 0; i < 2; ++i) {
    const RandomOperatorBase::Parameter& parameter = op.parameter(i);
    plan.operands[i + 1] = parameter.tensor != nullptr
                               ? in_memory(*parameter.tensor)
                               : Operand::number(parameter.value, compute, compute);
  }
  const LoopNest& nest = op.loops();
  for (int d = 0; d < nest.depth; ++d) {
    const int64_t* all = nest.loops[d].strides;
    const int64_t strides[] = {all[0], all[op.parameter(0).operand], all[op.parameter(1).operand]};
    plan.indexer.add_loop(nest.loops[d].size, strides);
  }
  launch<Body>(plan, blocks, output.device().index());
}

template <class T>
void sample_uniform(const RandomOperatorBase& op) {
  using Uniform = distribution::Uniform<T>;
  const Uniform uniform(op.parameter(0).value, op.parameter(1).value, op.output().dtype());
  sample_with(op, FixedSampler<Uniform, T>{uniform});
}

}  // namespace detail::gpu

void cuda::sample(const RandomOperatorBase& op) {
  using namespace detail::gpu;
  using distribution::UniformInteger;
  const ScalarType dtype = op.output().dtype();
  switch (op.kind()) {
    case RandomOperatorBase::Kind::Normal:
      return dtype == kDouble ? sample_with(op, NormalSampler<double>())
                              : sample_with(op, NormalSampler<float>());
    case RandomOperatorBase::Kind::Uniform:
      return dtype == kDouble ? sample_uniform<double>(op) : sample_uniform<float>(op);
    case RandomOperatorBase::Kind::Bernoulli: return sample_with(op, BernoulliSampler());
    case RandomOperatorBase::Kind::Integer:
      return sample_with(
          op, FixedSampler<UniformInteger, int64_t>{UniformInteger(op.low(), op.high(), dtype)});
    case RandomOperatorBase::Kind::Shaped:
      return distribution::Shape::draw_dtype(dtype) == kDouble
                 ? sample_with(op, ShapedSampler<double>{op.shape()})
                 : sample_with(op, ShapedSampler<float>{op.shape()});
  }
}

}  // namespace at::inline mini

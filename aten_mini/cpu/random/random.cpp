// Random operators on the CPU, chunk by chunk in row-major order. See Note [The random stream].

#include <aten_mini/core/long_work.h>
#include <aten_mini/core/parallel.h>
#include <aten_mini/cpu/random/random.h>
#include <aten_mini/cpu/random/random_loops.h>
#include <aten_mini/cpu/shared_impls.h>
#include <aten_mini/cpu/tile/tile.h>
#include <aten_mini/native/randperm.h>
#include <aten_mini/ops/complex/parts.h>
#include <aten_mini/ops/distributions.h>
#include <aten_mini/ops/random_operator.h>

namespace at::inline mini {
namespace {

using namespace distribution;
using detail::Extent;
using detail::Tile;

constexpr int64_t kChunk = 512;
constexpr int64_t kMostWordsEach = 4;
constexpr int64_t kGrainChunks = 16;

const detail::RandomLoops& random_loops() {
  return detail::active_loops(detail::kLoopsByTarget<detail::RandomKernel>);
}

/// Calls `use(first, count, words)` for each chunk of `numel` elements. Words come in groups of
/// `group`, so that both halves of a pair are there even if only one is needed.
template <class F>
void for_each_chunk(GeneratorImpl& generator, int64_t numel, int64_t words_each, int64_t group,
                    bool may_reorder, const F& use) {
  auto* sequential = dynamic_cast<detail::SequentialWords*>(&generator);
  const uint64_t blocks = (static_cast<uint64_t>(numel) * words_each + 3) / 4;
  const Philox stream = sequential == nullptr ? reserve_blocks(generator, blocks) : Philox{};
  const auto run = [&](int64_t begin, int64_t end) {
    alignas(64) uint32_t words[kChunk * kMostWordsEach];
    for (int64_t first = begin * kChunk; first < end * kChunk; first += kChunk) {
      const int64_t count = numel - first < kChunk ? numel - first : kChunk;
      int64_t drawn = (count * words_each + group - 1) / group * group;
      if (sequential == nullptr) {
        random_loops().philox(words, {stream.seed, stream.offset + first * words_each / 4}, drawn);
      } else {
        sequential->draw(words, drawn);
        while (drawn % detail::kRandomWordStep != 0) words[drawn++] = 0;
      }
      use(first, count, words);
    }
  };
  const int64_t chunks = (numel + kChunk - 1) / kChunk;
  const detail::LongWorkScope long_work(sequential == nullptr ? numel : 0);
  parallel_for(0, chunks, may_reorder && sequential == nullptr ? kGrainChunks : chunks, run);
}

/// Calls `use(tile, extent, done)` on the rectangles that make up `count` elements of an operand,
/// from the `first` in row-major order on.
template <class F>
void for_each_tile(const LoopNest& nest, int operand, char* data, int64_t first, int64_t count,
                   const F& use) {
  const LoopNest::Loop* loops = nest.loops;
  for (int64_t done = 0; done < count;) {
    Tile tile = {data, loops[0].strides[operand], nest.depth > 1 ? loops[1].strides[operand] : 0};
    int64_t left[2] = {1, 1};
    for (int64_t d = 0, rest = first + done; d < nest.depth; rest /= loops[d++].size) {
      tile.data += rest % loops[d].size * loops[d].strides[operand];
      if (d < 2) left[d] = loops[d].size - rest % loops[d].size;
    }
    Extent extent = {left[0] < count - done ? left[0] : count - done, 1};
    if (extent.width == loops[0].size) {
      const int64_t rows = (count - done) / extent.width;
      extent.height = rows < left[1] ? rows : left[1];
    }
    use(tile, extent, done);
    done += extent.area();
  }
}

/// A whole chunk of an operand where it lies, if that is dense Ts; else null.
template <class T>
T* chunk_in_place(const LoopNest& nest, int operand, const TensorBase& tensor, int64_t first,
                  int64_t count) {
  const bool is_dense = nest.depth == 1 && nest.loops[0].strides[operand] == sizeof(T);
  if (!is_dense || count != kChunk || tensor.dtype() != dtype_of<T>) return nullptr;
  return reinterpret_cast<T*>(tensor.raw_data()) + first;
}

/// A chunk of a parameter, in place or in `room`, and padded for the vector loops.
template <class T>
const T* read_parameter(const RandomOperatorBase& op, int index, int64_t first, int64_t count,
                        T* room) {
  const RandomOperatorBase::Parameter& parameter = op.parameter(index);
  const TensorBase* tensor = parameter.tensor;
  const auto value = static_cast<T>(parameter.value);
  const int64_t padded = (count + detail::kRandomWordStep - 1) & -detail::kRandomWordStep;
  for (int64_t i = tensor == nullptr ? 0 : count; i < padded; ++i) room[i] = value;
  if (tensor == nullptr) return room;
  if (const T* own = chunk_in_place<T>(op.loops(), parameter.operand, *tensor, first, count))
    return own;
  const detail::Conversion convert(tensor->dtype(), dtype_of<T>, dtype_of<T>);
  for_each_tile(op.loops(), parameter.operand, tensor->raw_data(), first, count,
                [&](const Tile& tile, Extent extent, int64_t done) {
                  convert(Tile::packed(room + done, extent.width, sizeof(T)), tile, extent);
                });
  return room;
}

/// Fills the output with Ts that `make(values, first, count, words)` works out.
template <class T, class F>
void write_samples(const RandomOperatorBase& op, int64_t words_each, int64_t group, const F& make) {
  const TensorBase& output = op.output();
  const detail::Conversion convert(dtype_of<T>, dtype_of<T>, output.dtype());
  const auto write = [&](int64_t first, int64_t count, const uint32_t* words) {
    if (T* own = chunk_in_place<T>(op.loops(), 0, output, first, count))
      return make(own, first, count, words);
    alignas(64) T values[kChunk];
    make(values, first, count, words);
    for_each_tile(op.loops(), 0, output.raw_data(), first, count,
                  [&](const Tile& tile, Extent extent, int64_t done) {
                    convert(tile, Tile::packed(values + done, extent.width, sizeof(T)), extent);
                  });
  };
  for_each_chunk(op.generator(), output.numel(), words_each, group, /*may_reorder=*/true, write);
}

/// For a distribution whose parameters are numbers, and that gives one value at a time.
template <class Distribution>
void sample_from(const RandomOperatorBase& op, const Distribution& distribution) {
  using T = decltype(distribution.from_words(nullptr));
  constexpr int64_t kWords = Distribution::kWords;
  write_samples<T>(op, kWords, kWords,
                   [&](T* values, int64_t, int64_t count, const uint32_t* words) {
                     const Distribution local = distribution;  // which no store can alias
                     for (int64_t i = 0; i < count; ++i)
                       values[i] = local.from_words(words + i * kWords);
                   });
}

template <class T>
void make_normal(const RandomOperatorBase& op, T* values, int64_t first, int64_t count,
                 const uint32_t* words) {
  alignas(64) T room[2][kChunk];
  const T* mean = read_parameter(op, 0, first, count, room[0]);
  const T* std = read_parameter(op, 1, first, count, room[1]);
  if constexpr (std::is_same_v<T, float>) {
    check_deviation(random_loops().normal(values, words, mean, std, count));
  } else {
    T pair[2] = {};
    for (int64_t i = 0; i < count; ++i) {
      if (i % 2 == 0) Normal<T>::standard_pair(words + i / 2 * Normal<T>::kWords, pair[0], pair[1]);
      check_deviation(std[i]);
      values[i] = mean[i] + std[i] * pair[i % 2];
    }
  }
}

template <class T>
void sample_normal(const RandomOperatorBase& op) {
  write_samples<T>(op, Normal<T>::kWords / 2, Normal<T>::kWords,
                   [&](T* values, int64_t first, int64_t count, const uint32_t* words) {
                     make_normal(op, values, first, count, words);
                   });
}

template <class T>
void sample_shaped(const RandomOperatorBase& op, void (*reshape)(T*, int64_t, Shape)) {
  constexpr int64_t kWords = Uniform<T>::kWords;
  const bool is_normal = op.shape().kind == Shape::Kind::LogNormal;
  const Uniform<T> uniform(Shape::kLeastDraw<T>, 1);
  const auto make = [&](T* values, int64_t first, int64_t count, const uint32_t* words) {
    if (is_normal) {
      make_normal(op, values, first, count, words);
    } else {
      const Uniform<T> local = uniform;  // which no store can alias
      for (int64_t i = 0; i < count; ++i) values[i] = local.from_words(words + i * kWords);
    }
    reshape(values, count, op.shape());
  };
  write_samples<T>(op, kWords, is_normal ? Normal<T>::kWords : kWords, make);
}

void sample_bernoulli(const RandomOperatorBase& op) {
  const auto make = [&](bool* values, int64_t first, int64_t count, const uint32_t* words) {
    double room[kChunk];
    const double* p = read_parameter(op, 0, first, count, room);
    for (int64_t i = 0; i < count; ++i) {
      if (!(p[i] >= 0 && p[i] <= 1)) check_probability(p[i]);
      values[i] = Bernoulli::trial(words + i * Bernoulli::kWords, p[i]);
    }
  };
  write_samples<bool>(op, Bernoulli::kWords, Bernoulli::kWords, make);
}

}  // namespace

void cpu::sample(const RandomOperatorBase& op) {
  const ScalarType dtype = op.output().dtype();
  if (isComplexType(dtype)) {
    const TensorBase parts = detail::as_pairs(op.output());
    RandomOperatorBase on_parts = op;
    on_parts.bind_outputs(parts);
    return sample(on_parts);
  }
  const double first = op.parameter(0).value;
  const double second = op.parameter(1).value;
  switch (op.kind()) {
    case RandomOperatorBase::Kind::Normal:
      return dtype == kDouble ? sample_normal<double>(op) : sample_normal<float>(op);
    case RandomOperatorBase::Kind::Uniform:
      return dtype == kDouble ? sample_from(op, Uniform<double>(first, second))
                              : sample_from(op, Uniform<float>(first, second, dtype));
    case RandomOperatorBase::Kind::Bernoulli: return sample_bernoulli(op);
    case RandomOperatorBase::Kind::Integer:
      return sample_from(op, UniformInteger(op.low(), op.high(), dtype));
    case RandomOperatorBase::Kind::Shaped:
      return Shape::draw_dtype(dtype) == kDouble ? sample_shaped(op, random_loops().shape_doubles)
                                                 : sample_shaped(op, random_loops().shape_floats);
  }
}

void detail::draw_fractions(GeneratorImpl& generator, double* values, int64_t count) {
  constexpr int64_t kWords = Uniform<double>::kWords;
  for_each_chunk(generator, count, kWords, kWords, /*may_reorder=*/true,
                 [=](int64_t first, int64_t length, const uint32_t* words) {
                   for (int64_t i = 0; i < length; ++i)
                     values[first + i] = unit_interval<double>(words + i * kWords);
                 });
}

/// Fisher and Yates's shuffle from the inside out: i takes a random place among the first i + 1.
void native::randperm_cpu::impl(int64_t n, const std::optional<Generator>& generator,
                                const TensorBase& out) const {
  constexpr int64_t kWords = UniformInteger::kWords;
  const auto shuffle = [&](int64_t first, int64_t count, const uint32_t* words) {
    visit_dtype<Dtypes::Numeric>(out.dtype(), [&]<class T>() {
      auto* data = reinterpret_cast<T*>(out.raw_data());
      for (int64_t i = first; i < first + count; ++i, words += kWords) {
        data[i] = convert<T>(i);
        std::swap(data[i], data[UniformInteger::below(words, static_cast<uint64_t>(i) + 1)]);
      }
    });
  };
  for_each_chunk(generator_or_default(generator), n, kWords, kWords, /*may_reorder=*/false,
                 shuffle);
}

}  // namespace at::inline mini

// See Note [Chains].

#include <algorithm>
#include <bit>

#include <aten_mini/core/parallel.h>
#include <aten_mini/cpu/lines/line_kernels.h>
#include <aten_mini/cpu/pointwise/loops_by_id.h>
#include <aten_mini/cpu/scratch.h>
#include <aten_mini/cpu/tile/grid.h>
#include <aten_mini/native/_chain.h>
#include <aten_mini/ops/packed/chain.h>

namespace at::inline mini::native {
namespace {

using namespace detail;

constexpr int64_t kBlockElements = 1024;
/// Shorter rows that do not follow one another are copied, so that a loop can take them as one.
constexpr int64_t kShortRow = 32;
constexpr size_t kMostNumbers = kMostChainLinks * Link::kMostOperands;
constexpr size_t kMostValues = kMostChainInputs + kMostNumbers + kMostChainLinks;

/// The loops over the output, innermost first. Each has the strides of the inputs and then its own.
struct Walk {
  struct Loop {
    int64_t size;
    int64_t strides[kMostChainInputs + 1];
  };

  /// `dim` is the first loop, whatever its size.
  Walk(TensorBaseList inputs, const TensorBase& out, std::optional<int64_t> dim) {
    DimVector order;
    for (int64_t d = 0; d < out.dim(); ++d) {
      if (d != dim && out.size(d) > 1) order.push_back(d);
    }
    std::ranges::sort(order, {}, [&](int64_t d) { return out.strides()[d]; });
    if (dim) order.insert(0, *dim);
    for (const int64_t d : order) {
      Loop& loop = loops[depth] = {out.size(d), {}};
      bool continues = depth > (dim ? 1 : 0);
      for (size_t i = 0; i <= inputs.size(); ++i) {
        const TensorBase& tensor = i < inputs.size() ? inputs[i] : out;
        loop.strides[i] = broadcast_stride(tensor, out.sizes(), d) * tensor.element_size();
        continues =
            continues && loop.strides[i] == loops[depth - 1].size * loops[depth - 1].strides[i];
      }
      continues ? loops[depth - 1].size *= loop.size : ++depth;
    }
    while (depth < 2) loops[depth++] = {1, {}};
  }

  int depth = 0;
  Loop loops[kMaxDims + 1];
};

class Chain {
 public:
  Chain(TensorBaseList inputs, ArrayRef<double> numbers, IntArrayRef links,
        std::optional<int64_t> dim, const TensorBase& out)
      : inputs_(inputs),
        numbers_(numbers),
        links_(links),
        out_(out),
        first_result_(inputs.size() + numbers.size()),
        count_(links.size() / Link::kSize),
        walk_(inputs, out, dim) {
    const int64_t width = walk_.loops[0].size;
    const int64_t pieces = dim ? 1 : divide_up(width, kBlockElements);
    block_.width = pieces == 1 ? width : divide_up(width, 64 * pieces) * 64;
    block_.height = std::clamp<int64_t>(kBlockElements / block_.width, 1, walk_.loops[1].size);
    // An odd number of cache lines keeps the places apart in the cache.
    // It does not grow as the sizes shrink.
    place_bytes_ =
        (divide_up(checked_mul(std::max(block_.area(), kBlockElements), 4), 64) | 1) * 64;
    std::ranges::copy(numbers, floats_);
    assign_places();
  }

  void run() const {
    const int64_t across = divide_up(walk_.loops[0].size, block_.width);
    const int64_t down = divide_up(walk_.loops[1].size, block_.height);
    int64_t blocks = across * down;
    for (int d = 2; d < walk_.depth; ++d) blocks *= walk_.loops[d].size;
    const int64_t grain = divide_up(kGrainElements / 2, block_.area());
    parallel_for(0, blocks, grain, [&](int64_t begin, int64_t end) {
      const Scratch<char> room(checked_mul(place_bytes_, place_count_));
      Rows values[kMostValues];
      for (size_t i = 0; i < numbers_.size(); ++i) {
        values[inputs_.size() + i] = {reinterpret_cast<char*>(const_cast<float*>(floats_ + i)), 0,
                                      true};
      }
      // The block along each loop.
      int64_t at[kMaxDims + 1];
      const auto limit = [&](int d) {
        return d == 0 ? across : d == 1 ? down : walk_.loops[d].size;
      };
      int64_t rest = begin;
      for (int d = 0; d < walk_.depth; ++d) {
        at[d] = rest > 0 ? rest % limit(d) : 0;
        rest = rest > 0 ? rest / limit(d) : 0;
      }
      for (int64_t block = begin; block < end; ++block) {
        run_block(at, values, room.data());
        for (int d = 0; d < walk_.depth && ++at[d] == limit(d); ++d) at[d] = 0;
      }
    });
  }

 private:
  struct Stage {
    PointwiseLoop loop;
    int64_t place;
    /// Whether its result has one element for each line.
    bool is_narrow;
  };

  /// The first places are for staging the inputs and the output. A link never writes to the place
  /// of an operand, as that may be laid out otherwise.
  void assign_places() {
    size_t last_use[kMostChainLinks] = {};
    for (size_t index = 0; index < count_; ++index) {
      for (const int64_t operand : Link::at(links_, index).operands) {
        if (operand >= first_result_) last_use[operand - first_result_] = index;
      }
    }
    place_count_ = std::ssize(inputs_) + 1;
    uint64_t taken = (uint64_t{1} << place_count_) - 1;
    for (size_t index = 0; index < count_; ++index) {
      const Link link = Link::at(links_, index);
      Stage& stage =
          stages_[index] = {link.is_pointwise() ? loop_of(link) : nullptr, std::countr_one(taken),
                            (!link.needs_lines() || link.reduces()) && index + 1 < count_};
      taken |= uint64_t{1} << stage.place;
      place_count_ = std::max(place_count_, stage.place + 1);
      if (link.needs_lines()) check_lines(link);
      for (const int64_t operand : link.operands) {
        if (is_wide(operand) && !link.reduces()) stage.is_narrow = false;
        const int64_t maker = operand - first_result_;
        if (maker >= 0 && last_use[maker] == index) taken &= ~(uint64_t{1} << stages_[maker].place);
      }
    }
  }

  void check_lines(const Link& link) {
    check(is_wide(link.operands[0]), "a link along lines needs whole lines");
    for (size_t i = 0; i < 3; ++i) {
      const int64_t operand = link.operands[i];
      check(i == 0 || operand == Link::kNone ||
                (is_input(operand) && walk_.loops[1].strides[operand] == 0),
            "a link's weight and bias must be inputs, and the same for all lines");
      if (is_input(operand)) needs_lines_ |= 1U << operand;
    }
  }

  bool is_input(int64_t operand) const { return operand >= 0 && operand < std::ssize(inputs_); }
  bool is_wide(int64_t operand) const {
    return operand >= first_result_ ? !stages_[operand - first_result_].is_narrow
                                    : is_input(operand);
  }

  PointwiseLoop loop_of(const Link& link) const {
    const PointwiseLoops* const* by_target = find_pointwise_loops(link.kind, link.formula);
    check(by_target != nullptr, "a link names no pointwise formula of this build");
    const PointwiseLoops& loops = active_loops(by_target);
    bool fits = loops.by_dtype[static_cast<int>(kFloat)] != nullptr && !loops.is_predicate &&
                loops.arity <= Link::kMostOperands;
    for (size_t i = 0; fits && i < loops.arity; ++i) fits = link.operands[i] != Link::kNone;
    check(fits, "a link's formula must take its operands and give float32");
    return loops.by_dtype[static_cast<int>(kFloat)];
  }

  Tile tile_of(size_t operand, const TensorBase& tensor, const int64_t* at) const {
    Tile tile = {tensor.raw_data(), walk_.loops[0].strides[operand],
                 walk_.loops[1].strides[operand]};
    for (int d = 2; d < walk_.depth; ++d) tile.data += at[d] * walk_.loops[d].strides[operand];
    return tile.from(at[0] * block_.width, at[1] * block_.height);
  }

  void run_block(const int64_t* at, Rows* values, char* room) const {
    const Extent extent = {std::min(block_.width, walk_.loops[0].size - at[0] * block_.width),
                           std::min(block_.height, walk_.loops[1].size - at[1] * block_.height)};
    const auto place = [&](int64_t index) {
      return Tile::packed(room + index * place_bytes_, extent.width, 4);
    };
    const auto fits = [&](const Tile& tile) {
      return extent.width < kShortRow ? tile.is_packed(extent, 4) : tile.column_stride == 4;
    };
    for (int64_t i = 0; i < std::ssize(inputs_); ++i) {
      Tile tile = tile_of(i, inputs_[i], at);
      const bool repeats = tile.column_stride == 0 && (needs_lines_ >> i & 1U) == 0 &&
                           (tile.row_stride == 0 || extent.width >= kShortRow);
      if (inputs_[i].dtype() != kFloat || !(repeats || fits(tile))) {
        Conversion(inputs_[i].dtype(), kFloat, kFloat)(place(i), tile, extent);
        tile = place(i);
      }
      values[i] = {tile.data, tile.row_stride, tile.column_stride == 0};
    }
    const Tile out = tile_of(inputs_.size(), out_, at);
    const Tile last = out_.dtype() == kFloat && fits(out) ? out : place(std::ssize(inputs_));
    for (size_t index = 0; index < count_; ++index) {
      const Stage& stage = stages_[index];
      const Tile to = index + 1 < count_ ? place(stage.place) : last;
      const Rows result = values[first_result_ + index] = {
          to.data, stage.is_narrow ? 4 : to.row_stride, stage.is_narrow};
      const Link link = Link::at(links_, index);
      if (link.kind == Link::Round) {
        round(stage, link, values[link.operands[0]], result, extent);
      } else {
        link.is_pointwise() ? run_pointwise(stage, link, values, result, extent)
                            : run_along_lines(link, values, result, extent);
      }
    }
    if (last.data != out.data) Conversion(kFloat, kFloat, out_.dtype())(out, last, extent);
  }

  static void round(const Stage& stage, const Link& link, Rows from, Rows to, Extent extent) {
    if (stage.is_narrow) extent.width = 1;
    Conversion(kFloat, static_cast<ScalarType>(link.formula), kFloat)(
        {to.data, 4, to.stride}, {from.data, from.repeats ? 0 : 4, from.stride}, extent);
  }

  /// Rows that follow one another in all operands are taken as one.
  static void run_pointwise(const Stage& stage, const Link& link, const Rows* values, Rows result,
                            Extent extent) {
    if (stage.is_narrow) extent.width = 1;
    Rows operands[1 + Link::kMostOperands] = {{result.data, result.stride, false}};
    bool joins = result.stride == extent.width * 4;
    for (size_t i = 0; i < Link::kMostOperands; ++i) {
      if (link.operands[i] == Link::kNone) continue;
      Rows& rows = operands[1 + i] = values[link.operands[i]];
      if (stage.is_narrow) rows.repeats = rows.stride == 0;
      joins &= rows.stride == (rows.repeats ? 0 : extent.width * 4);
    }
    joins ? stage.loop(operands, extent.area(), 1)
          : stage.loop(operands, extent.width, extent.height);
  }

  void run_along_lines(const Link& link, const Rows* values, Rows result, Extent extent) const {
    const LineLoops<float>& loops = line_loops<float>();
    const auto floats = [&](int64_t operand) {
      return operand == Link::kNone ? nullptr : reinterpret_cast<float*>(values[operand].data);
    };
    auto* out = reinterpret_cast<float*>(result.data);
    const float* x = floats(link.operands[0]);
    const int64_t stride = values[link.operands[0]].stride / 4;
    if (!link.reduces()) {
      return loops.normalize_rows(
          {out, result.stride / 4, x, stride, extent.width, extent.height},
          {floats(link.operands[1]), floats(link.operands[2]),
           numbers_[link.operands[3] - inputs_.size()], link.kind == Link::LayerNorm});
    }
    const auto divisor = static_cast<float>(link.kind == Link::Mean ? extent.width : 1);
    for (int64_t row = 0; row < extent.height; ++row) {
      out[row] = loops.sum(x + row * stride, extent.width, 0) / divisor;
    }
  }

  TensorBaseList inputs_;
  ArrayRef<double> numbers_;
  IntArrayRef links_;
  const TensorBase& out_;
  int64_t first_result_;
  size_t count_;
  Walk walk_;
  Extent block_;
  int64_t place_bytes_;
  int64_t place_count_;
  /// A bit for each input that must be dense along a line.
  uint32_t needs_lines_ = 0;
  float floats_[kMostNumbers];
  Stage stages_[kMostChainLinks];
};

}  // namespace

void chain_cpu::impl(TensorBaseList inputs, ArrayRef<double> numbers, IntArrayRef links,
                     std::optional<int64_t> dim, std::optional<ScalarType> /*dtype*/,
                     const TensorBase& out) const {
  if (out.numel() > 0) Chain(inputs, numbers, links, dim, out).run();
}

}  // namespace at::inline mini::native

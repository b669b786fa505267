#include <algorithm>
#include <bit>
#include <cstring>

#include <aten_mini/core/parallel.h>
#include <aten_mini/cpu/constants.h>
#include <aten_mini/cpu/reduction/reduction.h>
#include <aten_mini/cpu/tile/grid.h>
#include <aten_mini/cpu/tiny_work.h>
#include <aten_mini/structured/tensor_iterator.h>

// Note [The tree of a reduction]
// Outputs are worked on in groups, which run along one kept loop. The reduced elements are cut into
// leaves, which run along one reduced loop. So a leaf of a group is a tile, and one call reduces it
// to a partial total for each output. Partials are combined pairwise, as a binary counter carries.
//
// Threads take whole groups or, if those are few, aligned runs of 2^k leaves, which are subtrees of
// the same tree. The result thus depends on the shape, strides and dtypes, and not on the threads.

namespace at::inline mini::detail {
namespace {

constexpr int64_t kVectorRoom = 64;  // the widest vector of any target
constexpr int64_t kCascadeBytes = 48 << 10;
constexpr int64_t kPartsBytes = 32 << 10;
constexpr int64_t kStagingBytes = 16 << 10;
constexpr int64_t kMaxGroupBytes = 4 << 10;

/// The length of a leaf whose elements are a row, or a column.
constexpr int64_t kRowLeaf = 8192;
constexpr int64_t kColumnLeaf = 64;
constexpr int64_t kStagedColumnLeaf = 16;
/// Loops shorter than these leave most lanes idle, so a longer one is gathered in their place.
constexpr int64_t kShortReducedLoop = 16;
constexpr int64_t kShortKeptLoop = 8;

constexpr int kOutput = 0;
constexpr int kInput = 1;

/// Combines a sequence of partials pairwise, in room for one partial at each level.
class Cascade {
 public:
  Cascade(const ReductionSteps& steps, int64_t size, int64_t pitch)
      : steps_(steps), size_(size), pitch_(pitch) {}

  /// Where to write the next partial before `push`.
  char* next() { return top_; }

  void push() {
    top_ += pitch_;
    for (uint64_t carries = ++pushed_; carries % 2 == 0; carries /= 2) merge_top();
  }

  /// At least one partial must have been pushed.
  char* total() {
    while (top_ != levels_ + pitch_) merge_top();
    return levels_;
  }

 private:
  void merge_top() {
    top_ -= pitch_;
    steps_.combine(top_ - pitch_, top_, size_);
  }

  const ReductionSteps& steps_;
  int64_t size_;
  int64_t pitch_;
  uint64_t pushed_ = 0;
  char* top_ = levels_;
  alignas(kVectorRoom) char levels_[kCascadeBytes];
};

/// A grid along the first of `loops` or, if that is shorter than `enough`, along a longer one.
TileGrid grid_along(const LoopNest::Loop* loops, int depth, int64_t enough) {
  int chosen = 0;
  for (int i = 1; i < depth && loops[chosen].size < enough; ++i) {
    if (loops[i].size > loops[chosen].size) chosen = i;
  }
  return {loops, depth, 2, chosen, TileGrid::kNoLoop, {loops[chosen].size, 1}, false};
}

class Reduction {
 public:
  Reduction(const TensorIteratorBase& iter, const ReductionSteps& steps, const void* constants)
      : steps_(steps),
        constants_(constants),
        input_(iter.operand(kInput).raw_data()),
        output_(iter.output().raw_data()),
        size_(static_cast<int64_t>(elementSize(steps.dtype))),
        load_(iter.operand(kInput).dtype(), iter.common_dtype(), steps.dtype),
        store_(steps.dtype, iter.result_dtype(), iter.output().dtype()) {
    const LoopNest& nest = iter.loops();
    leaves_ = grid_along(nest.loops, nest.reduced_depth, kShortReducedLoop);
    groups_ = grid_along(nest.loops + nest.reduced_depth, nest.depth - nest.reduced_depth, 2);
    for (int i = 0; i < nest.reduced_depth; ++i) count_ *= nest.loops[i].size;
    choose_tiles(iter.operand(kInput).dtype(), iter.common_dtype());
  }

  void run() const {
    const int64_t groups = groups_.count();
    const int64_t group_elements = std::max<int64_t>(count_, 1) * groups_.tile.width;
    if (group_elements > 2 * kGrainElements && groups < std::min(leaf_count_, max_parts()) &&
        groups < 4 * int64_t{get_num_threads()}) {
      TileCursor group(groups_, 0);
      for (int64_t i = 0; i < groups; ++i, group.advance()) reduce_in_parts(group);
      return;
    }
    const int64_t grain = groups == 1 ? 1 : 2 * kGrainElements / group_elements;
    parallel_for(0, groups, grain, [this](int64_t first, int64_t last) {
      TileCursor group(groups_, first);
      for (; first < last; ++first, group.advance()) {
        Cascade cascade(steps_, group.extent().width, pitch_);
        reduce_leaves(cascade, group, 0, leaf_count_);
        write(group, cascade.total());
      }
    });
  }

 private:
  const LoopNest::Loop& reduced() const { return leaves_.loops[leaves_.column_loop]; }
  const LoopNest::Loop& kept() const { return groups_.loops[groups_.column_loop]; }
  int64_t max_parts() const { return kPartsBytes / pitch_; }

  /// Whether vectors should run along the reduced loop, and not along the kept one.
  bool prefers_rows() const {
    const int64_t reduced_stride = reduced().strides[kInput];
    const int64_t kept_stride = kept().strides[kInput];
    if (kept().size == 1) return true;
    if (reduced_stride != 0 && (kept_stride == 0 || reduced_stride <= kept_stride)) {
      return reduced().size >= kShortReducedLoop || reduced().size >= kept().size;
    }
    return kept().size < kShortKeptLoop && reduced().size > 4 * kShortReducedLoop;
  }

  void choose_tiles(ScalarType input, ScalarType common) {
    by_rows_ = prefers_rows();
    const LoopNest::Loop& along = by_rows_ ? reduced() : kept();
    const ReductionSteps::Leaves& narrow = input == kHalf ? steps_.on_halves : steps_.on_bfloat16s;
    const bool reads_16_bits = isReducedFloatingType(input) && narrow.rows != nullptr &&
                               (common == input || common == kFloat) &&
                               along.strides[kInput] == 2 && along.size >= kLeast16BitWidth;
    const ReductionSteps::Leaves& leaves = reads_16_bits ? narrow : steps_.leaves;
    reduce_ = by_rows_ ? leaves.rows : leaves.columns;
    is_staged_ = !reads_16_bits &&
                 (!load_.keeps_bits() || (along.strides[kInput] != size_ && along.size > 1));

    const int shift = std::countr_zero(static_cast<uint64_t>(size_));
    const int64_t capacity = is_staged_ ? kStagingBytes >> shift : kGrainElements / 2;
    int64_t leaf = is_staged_ ? kStagedColumnLeaf : kColumnLeaf;
    if (by_rows_) {
      // Rows that interleave in memory are read together.
      const bool interleaves = kept().size > 1 && kept().strides[kInput] < along.strides[kInput];
      leaf = std::min(kRowLeaf, interleaves ? capacity / kShortKeptLoop : capacity);
    }
    leaf = std::clamp<int64_t>(reduced().size, 1, leaf);
    leaves_.tile.width = leaf;
    leaf_count_ = count_ == 0 ? 0 : leaves_.count();

    int64_t group = std::min(kept().size, kMaxGroupBytes >> shift);
    if ((by_rows_ || is_staged_) && group * leaf > capacity) group = capacity / leaf;
    const auto levels =
        static_cast<int64_t>(std::bit_width(static_cast<uint64_t>(leaf_count_))) + 1;
    const auto pitch_for = [&](int64_t size) {
      return (size * size_ + kVectorRoom - 1) & -kVectorRoom;
    };
    while (pitch_for(group) * levels > kCascadeBytes) group /= 2;
    groups_.tile.width = group;
    pitch_ = pitch_for(group);
  }

  void reduce_leaves(Cascade& cascade, const TileCursor& group, int64_t first, int64_t last) const {
    const int64_t outputs = group.extent().width;
    if (count_ == 0) {
      steps_.leaves.columns(cascade.next(), {}, outputs, 0, constants_);
      return cascade.push();
    }
    alignas(kVectorRoom) char buffer[kStagingBytes];
    for (TileCursor leaf(leaves_, first); first < last; ++first, leaf.advance()) {
      Tile tile = {input_ + group.offset(kInput) + leaf.offset(kInput), reduced().strides[kInput],
                   kept().strides[kInput]};
      Extent extent = {leaf.extent().width, outputs};
      if (!by_rows_) {
        tile = tile.transposed();
        extent = {extent.height, extent.width};
      }
      if (is_staged_) {
        const Tile staged = Tile::packed(buffer, extent.width, size_);
        load_(staged, tile, extent);
        tile = staged;
      }
      reduce_(cascade.next(), {tile.data, tile.row_stride, false}, extent.width, extent.height,
              constants_);
      cascade.push();
    }
  }

  /// Shares the leaves of one group among threads.
  void reduce_in_parts(const TileCursor& group) const {
    const int64_t outputs = group.extent().width;
    const int64_t fewest_leaves = std::max(divide_up(leaf_count_, max_parts()),
                                           kGrainElements / (leaves_.tile.width * outputs));
    const auto part_leaves =
        static_cast<int64_t>(std::bit_ceil(static_cast<uint64_t>(fewest_leaves)));
    const int64_t parts = divide_up(leaf_count_, part_leaves);

    alignas(kVectorRoom) char partials[kPartsBytes];
    parallel_for(0, parts, 1, [&](int64_t first, int64_t last) {
      for (int64_t part = first; part < last; ++part) {
        Cascade cascade(steps_, outputs, pitch_);
        const int64_t begin = part * part_leaves;
        reduce_leaves(cascade, group, begin, begin + std::min(part_leaves, leaf_count_ - begin));
        std::memcpy(partials + part * pitch_, cascade.total(), pitch_);
      }
    });
    // The levels of the tree above the parts, in place.
    for (int64_t distance = 1; distance < parts; distance *= 2) {
      for (int64_t part = 0; part + distance < parts; part += 2 * distance) {
        steps_.combine(partials + part * pitch_, partials + (part + distance) * pitch_, outputs);
      }
    }
    write(group, partials);
  }

  void write(const TileCursor& group, char* totals) const {
    const Extent extent = group.extent();
    if (steps_.finish != nullptr) steps_.finish(totals, extent.width, count_, constants_);
    store_(groups_.layout(kOutput, output_ + group.offset(kOutput)),
           Tile::packed(totals, extent.width, size_), extent);
  }

  const ReductionSteps& steps_;
  const void* constants_;
  char* input_;
  char* output_;
  /// The size of an element of the compute dtype.
  int64_t size_;
  Conversion load_;
  Conversion store_;
  TileGrid leaves_;
  TileGrid groups_;
  /// How many elements, and how many leaves, go into each output.
  int64_t count_ = 1;
  int64_t leaf_count_;
  /// The room for the partials of one group.
  int64_t pitch_;
  ReductionSteps::Leaf reduce_;
  bool by_rows_;
  bool is_staged_;
};

/// Whether the whole reduction is one leaf that can write straight to the only output.
bool is_one_dense_row(const TensorIteratorBase& iter, const ReductionSteps& steps) {
  const LoopNest& nest = iter.loops();
  const TensorBase& input = iter.operand(kInput);
  return nest.depth == 2 && nest.loops[1].size == 1 && nest.loops[0].size <= kRowLeaf &&
         nest.loops[0].strides[kInput] == input.element_size() && steps.finish == nullptr &&
         input.dtype() == steps.dtype && iter.common_dtype() == steps.dtype &&
         iter.result_dtype() == steps.dtype && iter.output().dtype() == steps.dtype;
}

}  // namespace

void run_reduction(const TensorIteratorBase& iter, const ReductionLoops* const* by_target) {
  const ReductionLoops& loops = loops_for(iter.loops().numel, by_target);
  const ReductionSteps* steps = loops.by_dtype[static_cast<int>(iter.common_dtype())];
  if (steps == nullptr) fail_unsupported_dtype(iter.common_dtype(), loops.dtypes);
  if (iter.output().numel() == 0) return;

  alignas(8) char constants[kMaxConstants * 8];
  char* next = constants;
  for (const Scalar& constant : iter.constants()) {
    store_constant(next, constant, steps->dtype, steps->dtype);
    next += elementSize(steps->dtype);
  }

  if (is_one_dense_row(iter, *steps)) {
    steps->leaves.rows(iter.output().raw_data(), {iter.operand(kInput).raw_data(), 0, false},
                       iter.loops().loops[0].size, 1, constants);
  } else {
    Reduction(iter, *steps, constants).run();
  }
}

}  // namespace at::inline mini::detail

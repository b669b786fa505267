#include <algorithm>
#include <bit>
#include <numeric>

#include <aten_mini/core/geometry.h>
#include <aten_mini/core/host_memory.h>
#include <aten_mini/runtime/plan/arena.h>

namespace at::inline mini::runtime::detail {
namespace {

using Block = Report::Block;

struct Span {
  int64_t begin;
  int64_t end;
};

/// Sorted spans that neither meet nor touch.
class SpanSet {
 public:
  void add(Span span) {
    auto first = std::partition_point(spans_.begin(), spans_.end(),
                                      [&](const Span& other) { return other.end < span.begin; });
    auto last = first;
    for (; last != spans_.end() && last->begin <= span.end; ++last) {
      span = {std::min(span.begin, last->begin), std::max(span.end, last->end)};
    }
    spans_.insert(spans_.erase(first, last), span);
  }

  void append_to(std::vector<Span>& spans) const {
    spans.insert(spans.end(), spans_.begin(), spans_.end());
  }

 private:
  std::vector<Span> spans_;
};

/// Which bytes are taken at which steps, as a segment tree over the steps. Neighbouring spans
/// merge, so a query stays short even where thousands of blocks are in use at once.
class Occupancy {
 public:
  explicit Occupancy(int64_t steps)
      : leaves_(static_cast<int64_t>(std::bit_ceil(static_cast<uint64_t>(steps)))),
        nodes_(2 * leaves_) {}

  void take(const Block& block) {
    const Span span = {block.offset, block.offset + block.nbytes};
    walk(block, 1, 0, leaves_, [&](Node& node, bool is_covered) {
      node.at_some_step.add(span);
      if (is_covered) node.at_all_steps.add(span);
    });
  }

  /// The start of the tightest gap that holds `block`, or else the end of all that is taken.
  int64_t find_room(const Block& block) {
    taken_.clear();
    walk(block, 1, 0, leaves_, [&](Node& node, bool is_covered) {
      (is_covered ? node.at_some_step : node.at_all_steps).append_to(taken_);
    });
    std::sort(taken_.begin(), taken_.end(),
              [](const Span& a, const Span& b) { return a.begin < b.begin; });
    int64_t end = 0;
    Span best = {-1, -1};
    for (const Span& span : taken_) {
      const int64_t gap = span.begin - end;
      if (gap >= block.nbytes && (best.begin < 0 || gap < best.end - best.begin)) {
        best = {end, span.begin};
      }
      end = std::max(end, span.end);
    }
    return best.begin >= 0 ? best.begin : end;
  }

 private:
  struct Node {
    SpanSet at_some_step;
    SpanSet at_all_steps;
  };

  template <class F>
  void walk(const Block& block, int64_t node, int64_t begin, int64_t end, const F& visit) {
    if (block.last < begin || block.first >= end) return;
    const bool is_covered = block.first <= begin && block.last >= end - 1;
    visit(nodes_[node], is_covered);
    if (is_covered) return;
    walk(block, 2 * node, begin, (begin + end) / 2, visit);
    walk(block, 2 * node + 1, (begin + end) / 2, end, visit);
  }

  int64_t leaves_;
  std::vector<Node> nodes_;
  std::vector<Span> taken_;
};

/// The bytes in use at each step.
std::vector<int64_t> live_bytes(const std::vector<Block>& blocks) {
  int64_t steps = 0;
  int64_t total = 0;  // which bounds every sum from here on
  for (const Block& block : blocks) {
    steps = std::max(steps, block.last + 1);
    total = checked_add(total, block.nbytes);
  }
  std::vector<int64_t> live(steps + 1);
  for (const Block& block : blocks) {
    live[block.first] += block.nbytes;
    live[block.last + 1] -= block.nbytes;
  }
  std::partial_sum(live.begin(), live.end(), live.begin());
  return live;
}

int64_t place_in_order(std::vector<Block>& blocks, const std::vector<size_t>& order,
                       int64_t steps) {
  Occupancy occupancy(steps);
  int64_t end = 0;
  for (const size_t index : order) {
    Block& block = blocks[index];
    block.offset = occupancy.find_room(block);
    occupancy.take(block);
    end = std::max(end, block.offset + block.nbytes);
  }
  return end;
}

}  // namespace

int64_t aligned_size(size_t nbytes) {
  constexpr int64_t kMask = at::detail::kHostAlignment - 1;
  return checked_add(static_cast<int64_t>(nbytes), kMask) & ~kMask;
}

int64_t peak_live_bytes(const std::vector<Block>& blocks) {
  return std::ranges::max(live_bytes(blocks));
}

// Largest first, into the tightest gap, is mostly perfect. Where it is not, the blocks that stuck
// out above the peak move ahead in the order, and it tries again.
ArenaSize place_blocks(std::vector<Block>& blocks) {
  constexpr int kMaxAttempts = 32;
  const std::vector<int64_t> live = live_bytes(blocks);
  ArenaSize size = {INT64_MAX, *std::max_element(live.begin(), live.end())};

  std::vector<Block> trial = blocks;
  std::vector<double> priority;
  priority.reserve(blocks.size());
  for (const Block& block : blocks) priority.push_back(static_cast<double>(block.nbytes));
  std::vector<size_t> order(blocks.size());
  std::iota(order.begin(), order.end(), 0);
  for (int attempt = 0; attempt < kMaxAttempts; ++attempt) {
    std::stable_sort(order.begin(), order.end(),
                     [&](size_t a, size_t b) { return priority[a] > priority[b]; });
    const int64_t end = place_in_order(trial, order, static_cast<int64_t>(live.size()));
    if (end < size.nbytes) {
      size.nbytes = end;
      blocks = trial;
    }
    // The longer it has tried, the more waste it accepts: from none up to an eighth.
    if (size.nbytes - size.peak_live_bytes <= size.peak_live_bytes / 256 * attempt) break;
    for (size_t i = 0; i < trial.size(); ++i) {
      if (trial[i].offset + trial[i].nbytes > size.peak_live_bytes) priority[i] *= 1.7;
    }
  }
  return size;
}

}  // namespace at::inline mini::runtime::detail

// Each block sorts a tile in shared memory: several short lines, or one run of a long line. Further
// passes merge the runs in pairs. No run keeps more entries than the result has, so the passes of a
// `topk` are short. The index breaks ties, which makes the sort stable.

#include <algorithm>

#include <aten_mini/core/geometry.h>
#include <aten_mini/cuda/kernel.h>
#include <aten_mini/cuda/lines.h>
#include <aten_mini/cuda/order/keys.h>
#include <aten_mini/cuda/order/sorter.h>
#include <aten_mini/cuda/temporaries.h>
#include <aten_mini/native/sort.h>
#include <aten_mini/native/topk.h>

namespace at::inline mini {
namespace detail::gpu {
namespace {

constexpr int kTileShift = 11;

/// For elements of up to four bytes, in lines whose indices fit in as many.
struct NarrowEntry {
  static AT_HOST_DEVICE NarrowEntry of(int64_t key, int64_t index) {
    const int64_t narrow = formula::clamp<int64_t>(key, INT32_MIN, INT32_MAX);
    return {static_cast<uint64_t>(narrow - INT32_MIN) << 32 | static_cast<uint32_t>(index)};
  }
  AT_HOST_DEVICE int64_t index() const { return static_cast<uint32_t>(bits); }
  AT_HOST_DEVICE bool operator<(NarrowEntry other) const { return bits < other.bits; }

  uint64_t bits;
};

struct alignas(16) WideEntry {
  static AT_HOST_DEVICE WideEntry of(int64_t key, int64_t index) { return {key, index}; }
  AT_HOST_DEVICE int64_t index() const { return place; }
  AT_HOST_DEVICE bool operator<(WideEntry other) const {
    return key != other.key ? key < other.key : place < other.place;
  }

  int64_t key;
  int64_t place;
};

/// Where the sorted runs of a pass lie. Each stands for 2^shift elements of its line.
struct Runs {
  Runs(int64_t line_length, int64_t kept, int run_shift)
      : length(line_length),
        shift(run_shift),
        count(divide_up(length, int64_t{1} << shift)),
        room(std::min(int64_t{1} << shift, kept)),
        pitch((count - 1) * room + size(count - 1)) {}

  /// 0 for a run past the last.
  AT_HOST_DEVICE int64_t size(int64_t run) const {
    return formula::clamp<int64_t>(length - (run << shift), 0, room);
  }
  AT_HOST_DEVICE int64_t start(int64_t line, int64_t run) const {
    return line * pitch + run * room;
  }

  int64_t length;
  int shift;
  int64_t count;
  int64_t room;
  int64_t pitch;
};

/// What every pass knows. The one that leaves a single run writes the results instead.
template <class Entry>
struct Pass {
  AT_HOST_DEVICE void put(int64_t line, int64_t run, int64_t rank, Entry entry) const {
    if (runs.count > 1) {
      entries[runs.start(line, run) + rank] = entry;
      return;
    }
    int64_t starts[3];
    lines.indexer.locate(line, starts);
    keys.move_to(values + starts[1] + rank * lines.steps[1],
                 starts[0] + entry.index() * lines.steps[0]);
    write(indices + starts[2] + rank * lines.steps[2], entry.index());
  }

  Lines<3> lines;
  Keys keys;
  char* values;
  char* indices;
  Runs runs;
  Entry* entries;
};

/// A bitonic network, in the form in which every comparison puts the lesser entry first.
template <class Entry>
struct TileBody {
  struct Shared {
    Entry entries[1 << kTileShift];
  };
  struct Plan {
    Pass<Entry> pass;
    bool descending;
    int tile_shift;
  };

  /// Calls `work(entry, line, run, place in the run)` for this thread's share of the tile.
  template <class Work>
  static AT_HOST_DEVICE void visit(const Plan& plan, const Thread& thread, Shared& shared,
                                   const Work& work) {
    const Runs& runs = plan.pass.runs;
    AT_NO_UNROLL
    for (int i = static_cast<int>(thread.index); i < 1 << plan.tile_shift; i += kBlockThreads) {
      const int64_t number = ((int64_t{thread.block} << plan.tile_shift) + i) >> runs.shift;
      const int64_t line = runs.count == 1 ? number : number / runs.count;
      work(shared.entries[i], line, number - line * runs.count, i & ((1 << runs.shift) - 1));
    }
  }

  static AT_HOST_DEVICE void run(const Plan& plan, const Block& block, Shared& shared) {
    const Pass<Entry>& pass = plan.pass;
    block.each([&](const Thread& thread) {
      visit(plan, thread, shared, [&](Entry& entry, int64_t line, int64_t run, int place) {
        const int64_t k = (run << pass.runs.shift) + place;
        entry = Entry::of(INT64_MAX, INT64_MAX);
        if (line >= pass.lines.count || k >= pass.lines.length) return;
        int64_t start[1];
        pass.lines.indexer.locate(line, start);
        const int64_t key = pass.keys.at(start[0] + k * pass.lines.steps[0]);
        entry = Entry::of(plan.descending ? ~key : key, k);
      });
    });
    const int pairs = 1 << (plan.tile_shift - 1);
    for (int half = 1; half < 1 << pass.runs.shift; half *= 2) {
      for (int gap = half; gap > 0; gap /= 2) {
        const int partner = gap == half ? 2 * half - 1 : gap;
        block.each([&](const Thread& thread) {
          for (int pair = static_cast<int>(thread.index); pair < pairs; pair += kBlockThreads) {
            const int low = 2 * pair - (pair & (gap - 1));
            const Entry first = shared.entries[low];
            const Entry second = shared.entries[low ^ partner];
            if (!(second < first)) continue;
            shared.entries[low] = second;
            shared.entries[low ^ partner] = first;
          }
        });
      }
    }
    block.apart([&](const Thread& thread) {
      visit(plan, thread, shared, [&](Entry& entry, int64_t line, int64_t run, int rank) {
        if (line < pass.lines.count && rank < pass.runs.size(run)) pass.put(line, run, rank, entry);
      });
    });
  }
};

/// A thread makes a few neighbours of a merged run. A search tells it how many of the entries
/// before them come from each side.
template <class Entry>
struct Merge {
  static constexpr int64_t kEach = 4;

  AT_HOST_DEVICE void operator()(int64_t i, const Thread& /*thread*/) const {
    const int64_t number = i / threads_per_run;
    const int64_t line = number / pass.runs.count;
    const int64_t run = number - line * pass.runs.count;
    const int64_t first = (i - number * threads_per_run) * kEach;
    const int64_t end = formula::minimum(first + kEach, pass.runs.size(run));
    if (first >= end) return;
    const int64_t lefts = halves.size(2 * run);
    const int64_t rights = halves.size(2 * run + 1);
    const Entry* left = from + halves.start(line, 2 * run);
    const Entry* right = left + lefts;
    const int64_t least = formula::maximum<int64_t>(first - rights, 0);
    int64_t a = least + count_while(formula::minimum(first, lefts) - least, [&](int64_t more) {
                  return left[least + more] < right[first - 1 - least - more];
                });
    int64_t b = first - a;
    AT_NO_UNROLL
    for (int64_t rank = first; rank < end; ++rank) {
      const bool takes_left = b == rights || (a < lefts && left[a] < right[b]);
      pass.put(line, run, rank, takes_left ? left[a++] : right[b++]);
    }
  }

  Pass<Entry> pass;
  Runs halves;
  const Entry* from;
  int64_t threads_per_run;
};

template <class Entry>
void sort_as(const Lines<3>& lines, int64_t kept, bool descending, const TensorBase& self,
             const TensorBase& values, const TensorBase& indices) {
  const Device device = self.device();
  int shift = 0;
  while (shift < kTileShift && int64_t{1} << shift < lines.length) ++shift;
  Pass<Entry> pass = {
      lines,  Keys(self), values.raw_data(), indices.raw_data(), Runs(lines.length, kept, shift),
      nullptr};
  const auto make_room = [&] {
    const int64_t count = pass.runs.count > 1 ? lines.count * pass.runs.pitch : 0;
    TensorBase room = allocate_contiguous(count * int64_t{sizeof(Entry)}, kByte, device);
    pass.entries = data_of<Entry>(room);
    return room;
  };
  TensorBase room = make_room();
  // The least tile has one pair for each thread.
  const int tile_shift = std::max(shift, kBlockShift + 1);
  const int64_t tiles = divide_up(lines.count * pass.runs.count << shift, int64_t{1} << tile_shift);
  launch<TileBody<Entry>>({pass, descending, tile_shift}, tiles * kBlockThreads, device.index());
  while (pass.runs.count > 1) {
    const Runs halves = std::exchange(pass.runs, Runs(lines.length, kept, ++shift));
    const TensorBase from = std::exchange(room, make_room());
    const int64_t threads = divide_up(pass.runs.room, Merge<Entry>::kEach);
    launch_each(Merge<Entry>{pass, halves, data_of<Entry>(from), threads},
                lines.count * pass.runs.count * threads, device);
  }
}

}  // namespace

void sort_lines(const TensorBase& self, int64_t dim, bool descending, const TensorBase& values,
                const TensorBase& indices) {
  if (values.numel() == 0) return;
  const Lines<3> lines({&self, &values, &indices}, dim);
  const bool is_narrow = self.element_size() <= 4 && lines.length < UINT32_MAX;
  (is_narrow ? sort_as<NarrowEntry> : sort_as<WideEntry>)(lines, values.numel() / lines.count,
                                                          descending, self, values, indices);
}

Sorted sorted_rows(const TensorBase& rows) {
  Sorted sorted = {allocate_contiguous(rows.sizes(), rows.dtype(), rows.device()),
                   allocate_contiguous(rows.sizes(), kLong, rows.device())};
  sort_lines(rows, rows.dim() - 1, false, sorted.values, sorted.order);
  return sorted;
}

}  // namespace detail::gpu

void native::sort_cuda::impl(const TensorBase& self, std::optional<bool> /*stable*/, int64_t dim,
                             bool descending, const TensorBase& values,
                             const TensorBase& indices) const {
  detail::gpu::sort_lines(self, wrap_dim(dim, self.dim()), descending, values, indices);
}

void native::topk_cuda::impl(const TensorBase& self, int64_t /*k*/, int64_t dim, bool largest,
                             bool /*sorted*/, const TensorBase& values,
                             const TensorBase& indices) const {
  detail::gpu::sort_lines(self, wrap_dim(dim, self.dim()), largest, values, indices);
}

}  // namespace at::inline mini

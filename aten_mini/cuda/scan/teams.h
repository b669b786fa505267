#pragma once

#include <algorithm>
#include <cmath>

#include <aten_mini/cuda/kernel.h>
#include <aten_mini/cuda/lines.h>
#include <aten_mini/cuda/temporaries.h>

// Note [Totals of lines]
// A reduction or a scan of lines is described by a struct with
//
//   using Total = ...                          plain data, in whole 32-bit words
//   Total none() const                         the total of no elements
//   Total join(Total earlier, Total later) const
//   Total read(const Spot<N>&, const Thread&) const
//   void write(const Spot<N>&, Total) const
//
// A scan writes at each element the total up to and including it. A reduction writes once, at the
// line's start, and its `join` must commute. Which totals are joined depends on the shape and the
// strides alone, so every run gives the same result.

namespace at::inline mini::detail::gpu {

/// A tensor whose elements are totalled as T. Any byte but 0 in a bool counts as 1.
template <class T>
Operand numbers_of(const TensorBase& tensor) {
  const ScalarType via = tensor.dtype() == kBool ? kBool : dtype_of<T>;
  return Operand::tensor(tensor.raw_data(), tensor.dtype(), via, dtype_of<T>);
}

/// Element k of a line of N tensors.
template <int N>
struct Spot {
  /// The bytes before it in one of the tensors.
  AT_HOST_DEVICE int64_t offset(int tensor) const { return offset(tensor, k); }
  /// The same for another element of the line.
  AT_HOST_DEVICE int64_t offset(int tensor, int64_t other) const {
    return starts[tensor] + other * steps[tensor];
  }

  int64_t line;
  int64_t k;
  int64_t starts[N];
  int64_t steps[N];
};

/// Cuts lines into parts, and gives each part to a team of neighbouring threads.
template <int N>
struct Teams {
  /// How many elements a thread has in flight.
  static constexpr int kEach = 4;

  /// One thread's view.
  struct Member {
    Spot<N> spot;
    int64_t part;
    /// The part's elements. There are none for a thread beyond the last team.
    int64_t first;
    int64_t end;
    int lane;
  };

  /// There must be a line.
  explicit Teams(const Lines<N>& all) : lines(all) {
    constexpr int64_t kEnoughThreads = 1 << 17;
    // Where lines lie side by side, a warp reads best across them.
    const bool reads_across =
        lines.count >= kWarpThreads && lines.indexer.innermost_stride(0) < lines.steps[0];
    while (!reads_across && shift < kBlockShift && round() < lines.length) ++shift;
    // A team may have to go through the totals of all parts, so they are fewer than its elements.
    const int64_t wanted =
        std::min({kEnoughThreads / (lines.count << shift), lines.length / (2 * round()),
                  static_cast<int64_t>(std::sqrt(static_cast<double>(lines.length)))});
    span = divide_up(divide_up(lines.length, std::max<int64_t>(wanted, 1)), round()) * round();
    parts = span > 0 ? divide_up(lines.length, span) : 1;
  }

  AT_HOST_DEVICE int width() const { return 1 << shift; }
  /// The elements that a team takes at once.
  AT_HOST_DEVICE int64_t round() const { return int64_t{kEach} << shift; }
  int64_t threads() const { return lines.count * parts << shift; }

  /// Room for a total of each part, or nothing if no line is cut.
  template <class Total>
  TensorBase room_for_parts(Device device) const {
    const int64_t count = parts > 1 ? lines.count * parts : 0;
    return allocate_contiguous(count * int64_t{sizeof(Total)}, kByte, device);
  }
  AT_HOST_DEVICE int64_t slot(int64_t line, int64_t part) const {
    return part * lines.count + line;
  }

  AT_HOST_DEVICE Member member(const Thread& thread) const {
    const int64_t team = thread.position() >> shift;
    Member own;
    own.part = team / lines.count;
    own.first = own.part * span;
    own.end = own.part < parts ? formula::minimum(own.first + span, lines.length) : 0;
    own.lane = static_cast<int>(thread.index) & (width() - 1);
    own.spot.line = team - own.part * lines.count;
    own.spot.k = 0;
    lines.indexer.locate(own.spot.line, own.spot.starts);
    AT_UNROLL
    for (int i = 0; i < N; ++i) own.spot.steps[i] = lines.steps[i];
    return own;
  }

  Lines<N> lines;
  int shift = 0;
  int64_t parts;
  /// The length of every part but the last.
  int64_t span;
};

}  // namespace at::inline mini::detail::gpu

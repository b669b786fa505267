#include <algorithm>
#include <cstring>
#include <utility>

#include <aten_mini/cpu/tile/run_loops.h>
#include <aten_mini/cpu/tile/transpose_loops.h>
#include <aten_mini/cpu/vec/native.h>

// Moves that gain from wide registers are built for each target. The rest are here.

namespace at::inline mini::detail {
namespace {

namespace native = cpu::native;
using native::load;
using native::store;

constexpr int64_t kLineBytes = 64;
constexpr int64_t kLongFillBytes = 1024;

const RunLoops& run_loops() { return active_loops(kLoopsByTarget<RunKernel>); }

/// T is an unsigned integer of the elements' size.
template <class T>
struct Mover {
  static constexpr int64_t kSize = sizeof(T);
  static constexpr int kShift = __builtin_ctz(kSize);
  static constexpr int64_t kLanes = 16 / kSize;
  using V = native::Vector<T, kLanes>;

  static void copy_strided(char* to, int64_t to_stride, const char* from, int64_t from_stride,
                           int64_t count) {
#pragma GCC unroll 4
    for (; count > 0; --count, to += to_stride, from += from_stride) store(to, load<T>(from));
  }

  static void fill_row(char* to, T value, int64_t count) {
    const V values = V{} + value;
    int64_t i = 0;
#pragma GCC unroll 4
    for (; i + kLanes <= count; i += kLanes) store(to + i * kSize, values);
    if (i < count) store(to + (count - kLanes) * kSize, values);
  }

  template <size_t... I>
  static void gather_even(char* to, const char* from, int64_t count, std::index_sequence<I...>) {
    // A step also reads the gap after its last element, so the row's last is left to the tail.
    for (; count > kLanes; count -= kLanes, to += 16, from += 32) {
      store(to, __builtin_shufflevector(load<V>(from), load<V>(from + 16), (2 * I)...));
    }
    copy_strided(to, kSize, from, 2 * kSize, count);
  }

  static void transpose(Tile to, Tile from, Extent extent) {
    active_loops(kLoopsByTarget<TransposeKernel>).by_size[kShift](to, from, extent);
  }

  static void copy_row(char* to, int64_t to_stride, const char* from, int64_t from_stride,
                       int64_t count) {
    if (to_stride == kSize && count >= kLanes) {
      if (from_stride == kSize) return copy_dense(to, from, count * kSize);
      if (from_stride == -kSize) return run_loops().reverse[kShift](to, from, count);
      if (from_stride == 0) {
        if (count * kSize >= kLongFillBytes) return run_loops().fill[kShift](to, from, count);
        return fill_row(to, load<T>(from), count);
      }
      if (from_stride == 2 * kSize) {
        return gather_even(to, from, count, std::make_index_sequence<kLanes>());
      }
    }
    copy_strided(to, to_stride, from, from_stride, count);
  }

  static void copy_dense(char* to, const char* from, int64_t nbytes) {
    if (nbytes > 32) {
      std::memcpy(to, from, nbytes);
    } else {
      store(to, load<V>(from));
      store(to + nbytes - 16, load<V>(from + nbytes - 16));
    }
  }

  static void copy(Tile to, Tile from, Extent extent) {
    if (extent.width >= kLanes && extent.height >= kLanes) {
      if (to.column_stride == kSize && from.row_stride == kSize && from.column_stride > kSize) {
        return transpose(to, from, extent);
      }
      if (to.row_stride == kSize && from.column_stride == kSize) {
        return transpose(to.transposed(), from.transposed(), {extent.height, extent.width});
      }
    }
    // Rows too short for a vector, or for a loop to pay, are better taken across.
    const bool has_vector_rows = to.column_stride == kSize && from.column_stride <= kSize;
    if (extent.width < (has_vector_rows ? kLanes : 8) && extent.height > extent.width) {
      to = to.transposed();
      from = from.transposed();
      extent = {extent.height, extent.width};
    }
    for (int64_t row = 0; row < extent.height; ++row) {
      copy_row(to.at(0, row), to.column_stride, from.at(0, row), from.column_stride, extent.width);
    }
  }
};

/// For elements of 16 bytes, each of which fills a register.
void copy_wide(const Tile& to, const Tile& from, Extent extent) {
  for (int64_t row = 0; row < extent.height; ++row) {
    for (int64_t i = 0; i < extent.width; ++i)
      store(to.at(i, row), load<native::Bytes16>(from.at(i, row)));
  }
}

}  // namespace

void copy_tile(const Tile& to, const Tile& from, Extent extent, int64_t element_size) {
  switch (element_size) {
    case 1: return Mover<uint8_t>::copy(to, from, extent);
    case 2: return Mover<uint16_t>::copy(to, from, extent);
    case 4: return Mover<uint32_t>::copy(to, from, extent);
    case 8: return Mover<uint64_t>::copy(to, from, extent);
    default: return copy_wide(to, from, extent);
  }
}

StreamWriter::~StreamWriter() {
  if (has_written_) native::finish_streaming();
}

void StreamWriter::write(char* to, const char* from, int64_t nbytes) {
  has_written_ = true;
  // Streaming part of a line costs more than it saves, so the ragged ends go through the cache.
  int64_t done = std::min<int64_t>(-reinterpret_cast<uintptr_t>(to) % kLineBytes, nbytes);
  if (done != 0) std::memcpy(to, from, done);
  for (; done + kLineBytes <= nbytes; done += kLineBytes) {
#pragma GCC unroll 4
    for (int64_t i = 0; i < kLineBytes; i += 16) {
      native::stream(to + done + i, load<native::Bytes16>(from + done + i));
    }
  }
  if (done != nbytes) std::memcpy(to + done, from + done, nbytes - done);
}

}  // namespace at::inline mini::detail

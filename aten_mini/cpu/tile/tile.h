#pragma once

#include <aten_mini/core/scalar_type.h>
#include <aten_mini/cpu/loop_tables.h>

// Moving two-dimensional pieces of tensors. Whatever is strided, transposed or of another dtype
// passes through here on its way to and from a loop, which then needs only one, dense form.

namespace at::inline mini::detail {

struct Extent {
  int64_t area() const { return width * height; }

  int64_t width;
  int64_t height;
};

/// Where the elements of a tile lie. Strides are in bytes.
struct Tile {
  /// Rows of `width` elements without gaps, one after another.
  static Tile packed(void* data, int64_t width, int64_t element_size) {
    return {static_cast<char*>(data), element_size, width * element_size};
  }

  char* at(int64_t column, int64_t row) const {
    return data + column * column_stride + row * row_stride;
  }
  Tile from(int64_t column, int64_t row) const {
    return {at(column, row), column_stride, row_stride};
  }
  Tile transposed() const { return {data, row_stride, column_stride}; }
  bool is_packed(Extent extent, int64_t element_size) const {
    return column_stride == element_size &&
           (extent.height == 1 || row_stride == extent.width * element_size);
  }

  char* data;
  int64_t column_stride;
  int64_t row_stride;
};

/// Copies the bits of elements of 1, 2, 4, 8 or 16 bytes. The tiles must not overlap.
void copy_tile(const Tile& to, const Tile& from, Extent extent, int64_t element_size);

/// An output of at least this size would only push everything else out of the cache.
inline constexpr int64_t kStreamingBytes = int64_t{16} << 20;

/// Writes past the cache, which saves reading the lines that are overwritten. What was written is
/// visible to other threads once the writer is destroyed.
class StreamWriter {
 public:
  StreamWriter() = default;
  StreamWriter(const StreamWriter&) = delete;
  StreamWriter& operator=(const StreamWriter&) = delete;
  ~StreamWriter();

  void write(char* to, const char* from, int64_t nbytes);
  /// The rows of both tiles must be dense.
  void write(const Tile& to, const Tile& from, Extent extent) {
    for (int64_t row = 0; row < extent.height; ++row) {
      write(to.at(0, row), from.at(0, row), extent.width * to.column_stride);
    }
  }

 private:
  bool has_written_ = false;
};

/// A change of dtype, by way of a third, as `at::convert` would make each step.
class Conversion {
 public:
  Conversion() = default;
  Conversion(ScalarType from, ScalarType via, ScalarType to)
      : from_size_(elementSize(from)), to_size_(elementSize(to)), step_count_(0) {
    if (from != via) add_steps(from, via);
    if (via != to) add_steps(via, to);
  }

  bool keeps_bits() const { return step_count_ == 0; }

  /// Copies and converts a tile of any extent and strides.
  void operator()(const Tile& to, const Tile& from, Extent extent) const {
    if (keeps_bits()) return copy_tile(to, from, extent, to_size_);
    convert_in_blocks(to, from, extent);
  }

 private:
  void add_steps(ScalarType from, ScalarType to);
  void convert_in_blocks(const Tile& to, const Tile& from, Extent extent) const;
  void convert_block(const Tile& to, const Tile& from, Extent extent) const;

  ConvertLoop steps_[4];
  uint8_t from_size_;
  uint8_t to_size_;
  uint8_t step_count_;
};

}  // namespace at::inline mini::detail

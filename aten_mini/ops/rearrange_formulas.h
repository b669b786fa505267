#pragma once

#include <aten_mini/core/geometry.h>
#include <aten_mini/ops/element.h>
#include <aten_mini/structured/result_strides.h>

namespace at::inline mini::formula {

class Flip : public Rearrangement {
 public:
  static void meta(ElementMetaBase& op, const TensorBase& self, IntArrayRef dims) {
    dim_mask(dims, self.dim(), "dims");
    op.set_output_strided(0, self.sizes(), strides_like(self), self.options());
  }

  Flip(const TensorBase& self, IntArrayRef dims)
      : Rearrangement(self), flipped_(dim_mask(dims, self.dim())) {}

  AT_HOST_DEVICE Piece piece(int64_t d, int64_t i) const {
    return ((flipped_ >> d) & 1U) != 0 ? Piece{sizes[d] - 1 - i, -1} : Piece{i, 1};
  }

 private:
  uint64_t flipped_;
};

class Pad : public Rearrangement {
 public:
  enum Mode : uint8_t { kConstant, kReflect, kReplicate, kCircular };

  static Mode mode_named(std::string_view name);

  Pad(const TensorBase& self, IntArrayRef pad, const Scalar& value, Mode mode = kConstant);
  Pad(const TensorBase& self, IntArrayRef pad, std::string_view mode, std::optional<double> value)
      : Pad(self, pad, value.value_or(0), mode_named(mode)) {}

  AT_HOST_DEVICE Piece piece(int64_t d, int64_t i) const {
    const int64_t place = i - before_[d];
    const int64_t size = sizes[d];
    if (place >= 0 && place < size) return {place, 1, size - place};
    const bool is_before = place < 0;
    const int64_t length = is_before ? -place : INT64_MAX;
    switch (mode_) {
      case kReflect: return {is_before ? -place : 2 * (size - 1) - place, -1, length};
      case kReplicate: return {is_before ? 0 : size - 1, 0, length};
      case kCircular: return {is_before ? place + size : place - size, 1, length};
      default: return {Piece::kNowhere, 0, length};
    }
  }

 private:
  Mode mode_;
  /// Negative where the source is cropped.
  int64_t before_[kMaxDims];
};

}  // namespace at::inline mini::formula

#pragma once

#include <aten_mini/cpu/scratch.h>
#include <aten_mini/cpu/stencil/stencil_loops.h>
#include <aten_mini/ops/convolution/window.h>

// Pooling and interpolation: each output pixel reads a few rows and columns
// of its own channel. Bands of rows are staged with the channels innermost, unless they lie so. One
// loop that is vectorised across channels then serves every layout, stride and kernel.

namespace at::inline mini::detail {

/// What each output position along one dimension reads.
class Taps {
 public:
  Taps(int64_t outputs, int64_t most_taps)
      : ranges_(outputs), taps_(most_taps), end_(taps_.data()) {}

  /// Those of a sliding window that fall inside `inputs`.
  Taps(const native::Window& window, int64_t inputs, int64_t outputs);

  /// Adds to the present output position.
  void add(int64_t input, double weight) { *end_++ = {input, weight, static_cast<float>(weight)}; }
  /// Ends it, and starts the next.
  void finish(double divisor = 1) {
    ranges_[count_] = {count_ == 0 ? taps_.data() : ranges_[count_ - 1].end, end_, divisor};
    ++count_;
  }

  TapRange* ranges() const { return ranges_.data(); }

 private:
  Scratch<TapRange> ranges_;
  Scratch<Tap> taps_;
  Tap* end_;
  int64_t count_ = 0;
};

/// The tensors are [batch, channel, height, width]; the batch may be missing.
struct Stencil {
  StencilKind kind;
  const TensorBase& input;
  const TensorBase& output;
  const Taps& rows;
  const Taps& columns;
  /// For a maximum, if its positions are wanted.
  const TensorBase* positions = nullptr;
};

/// The output must have elements.
void run_stencil(const Stencil& stencil);

/// The same for [batch, channel, depth, height, width], where `slices` are the taps along the
/// depth.
void run_stencil(const Stencil& stencil, const Taps& slices);

/// A view of [batch, channel, width] with a height of 1, or `tensor` if it has a height already.
TensorBase with_height(const TensorBase& tensor);

}  // namespace at::inline mini::detail

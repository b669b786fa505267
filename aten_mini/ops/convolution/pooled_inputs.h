#pragma once

#include <aten_mini/ops/convolution/window.h>

// Which inputs an output position of pooling reads along one dimension, on every backend.

namespace at::inline mini::detail {

/// From `begin` up to `end`. It is empty unless that is larger.
struct PooledInputs {
  int64_t begin;
  int64_t end;
  int64_t step = 1;
};

/// Those of a sliding window that fall inside `inputs`.
AT_HOST_DEVICE PooledInputs sliding_inputs(const native::Window& window, int64_t inputs,
                                           int64_t output) {
  const int64_t step = window.dilation;
  const int64_t start = output * window.stride - window.padding;
  const int64_t end = start + step * (window.size - 1) + 1;
  return {start < 0 ? step - 1 - (-start - 1) % step : start, end < inputs ? end : inputs, step};
}

/// How much of a window without dilation lies on the inputs or their padding.
AT_HOST_DEVICE int64_t count_with_padding(const native::Window& window, int64_t inputs,
                                          int64_t output) {
  const int64_t room = inputs + 2 * window.padding - output * window.stride;
  return room < window.size ? room : window.size;
}

/// Those that one of `outputs` equal parts touches. `inputs * outputs` must not overflow.
AT_HOST_DEVICE PooledInputs adaptive_inputs(int64_t inputs, int64_t outputs, int64_t output) {
  return {output * inputs / outputs, ((output + 1) * inputs - 1) / outputs + 1};
}

/// Windows of size `kernel` that are spread evenly, and shifted by `sample`, from 0 to 1.
template <class T>
AT_HOST_DEVICE PooledInputs fractional_inputs(int64_t kernel, T sample, int64_t inputs,
                                              int64_t outputs, int64_t output) {
  const int64_t last = inputs - kernel;
  if (output + 1 == outputs) return {last, inputs};
  const T step = static_cast<T>(last) / static_cast<T>(outputs - 1);
  if (!(sample > T(-0x1p20) && sample < T(0x1p20))) sample = 0;
  const int64_t start = static_cast<int64_t>((static_cast<T>(output) + sample) * step) -
                        static_cast<int64_t>(sample * step);
  const int64_t begin = start < 0 ? 0 : start > last ? last : start;
  return {begin, begin + kernel};
}

}  // namespace at::inline mini::detail

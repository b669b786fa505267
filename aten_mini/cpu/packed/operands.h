#pragma once

#include <optional>

#include <aten_mini/cpu/product/product_loops.h>
#include <aten_mini/cpu/scratch.h>

namespace at::inline mini::detail {

/// The elements of an optional vector of floats, without gaps.
class DenseVector {
 public:
  explicit DenseVector(const TensorBase& vector) : data_(elements_of<float>(vector)) {
    if (data_ == nullptr || vector.is_contiguous()) return;
    float* copy = copy_.emplace(vector.numel()).data();
    for (int64_t i = 0; i < vector.numel(); ++i) copy[i] = data_[i * vector.strides()[0]];
    data_ = copy;
  }

  const char* data() const { return reinterpret_cast<const char*>(data_); }

 private:
  const float* data_;
  std::optional<Scratch<float>> copy_;
};

/// What an epilogue does for each channel.
struct ChannelOperands {
  Epilogue epilogue(int64_t activation, double low, double high) const {
    return {.bias = bias.data(),
            .scale = scale.data(),
            .shift = shift.data(),
            .activation = static_cast<Activation>(activation),
            .low = static_cast<float>(low),
            .high = static_cast<float>(high)};
  }

  DenseVector bias;
  DenseVector scale;
  DenseVector shift;
};

}  // namespace at::inline mini::detail

#pragma once

#include <aten_mini/ViaFunctions.h>

namespace at::inline mini::native {

/// For a composite of many steps, which computes 16-bit floats in float32 and rounds once.
class Widened {
 public:
  /// `model` has the dtype of all operands and results.
  Widened(Backend backend, const Tensor& model) : backend_(backend), dtype_(model.dtype()) {
    check_dtype(dtype_, Dtypes::Floating);
  }

  Tensor operator()(const Tensor& operand) const {
    check(operand.dtype() == dtype_, "the tensors must have one dtype, got ", dtype_, " and ",
          operand.dtype());
    return via::to(backend_, operand, compute_dtype(dtype_));
  }
  std::optional<Tensor> operator()(const std::optional<Tensor>& operand) const {
    return operand && operand->defined() ? std::optional((*this)(*operand)) : std::nullopt;
  }

  Tensor rounded(const Tensor& result) const {
    return result.defined() ? via::to(backend_, result, dtype_) : result;
  }

 private:
  Backend backend_;
  ScalarType dtype_;
};

}  // namespace at::inline mini::native

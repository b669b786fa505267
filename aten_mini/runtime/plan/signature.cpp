#include <bit>

#include <aten_mini/runtime/plan/signature.h>

namespace at::inline mini::runtime::detail {

bool are_identical(const Scalar& a, const Scalar& b) {
  if (a.type() != b.type()) return false;
  if (!a.isFloatingPoint()) return a.cast<int64_t>() == b.cast<int64_t>();
  return std::bit_cast<uint64_t>(a.toDouble()) == std::bit_cast<uint64_t>(b.toDouble());
}

Signature::Signature(const Graph& graph, TensorList inputs) {
  for (size_t i = 0; i < inputs.size(); ++i) {
    Input input = {inputs[i].dtype(), inputs[i].sizes().vec(), {}};
    for (const int64_t stride : inputs[i].strides()) input.sizes_and_strides.push_back(stride);
    if (graph.inputs[i].kind == Port::Kind::Number) {
      input.number = Scalar::load(inputs[i].raw_data(), input.dtype);
    }
    inputs_.push_back(std::move(input));
  }
}

bool Signature::matches(TensorList inputs) const {
  if (inputs.size() != inputs_.size()) return false;
  for (size_t i = 0; i < inputs.size(); ++i) {
    const Tensor& given = inputs[i];
    const Input& known = inputs_[i];
    const at::detail::TensorImpl& header = *given.unsafeGetTensorImpl();
    if (!given.is_cpu() || given.dtype() != known.dtype ||
        IntArrayRef(header.dims, size_t{2} * header.rank) != known.sizes_and_strides) {
      return false;
    }
    if (known.number &&
        !are_identical(*known.number, Scalar::load(given.raw_data(), known.dtype))) {
      return false;
    }
  }
  return true;
}

}  // namespace at::inline mini::runtime::detail

#include <bit>

#include <aten_mini/core/geometry.h>
#include <aten_mini/runtime/plan/signature.h>

namespace at::inline mini::runtime::detail {

void Signature::assign(const Graph& graph, TensorList inputs) {
  clear();
  for (size_t i = 0; i < inputs.size(); ++i) {
    graph.inputs[i].kind == Port::Kind::Number ? add_number(number_in(inputs[i]))
                                               : add_tensor(inputs[i], i, false, 0);
  }
}

bool Signature::matches(const Graph& graph, TensorList inputs, Device device) const {
  if (inputs.size() != graph.inputs.size()) return false;
  const int64_t* next = words.data();
  for (size_t i = 0; i < inputs.size(); ++i) {
    const Tensor& given = inputs[i];
    if (graph.inputs[i].kind == Port::Kind::Number) {
      if (!given.is_cpu() || given.dtype() != graph.inputs[i].dtype || given.dim() != 0 ||
          bits_of(number_in(given)) != next[kBitsWord]) {
        return false;
      }
      next += kNumberWords;
      continue;
    }
    const IntArrayRef dims(given.unsafeGetTensorImpl()->dims, 2 * given.sizes().size());
    if (given.device() != device || kind_word(given, i) != next[kKindWord] ||
        dims != IntArrayRef(next + kFirstSizeWord, dims.size())) {
      return false;
    }
    next += count_words(given) + 1;
  }
  return true;
}

void Signature::add_number(const Scalar& number) {
  words.insert(words.end(), {static_cast<int64_t>(number.type()), bits_of(number),
                             std::bit_cast<int64_t>(number.toComplexDouble().imag())});
}

void Signature::add_tensor(const Tensor& tensor, size_t storage, bool is_placed, int64_t shift) {
  const size_t nbytes = is_placed
                            ? tensor.storage().nbytes()
                            : storage_bytes(tensor.sizes(), tensor.strides(), 0, tensor.dtype());
  words.push_back(kind_word(tensor, storage));
  words.push_back(static_cast<int64_t>(nbytes));
  words.push_back(is_placed ? tensor.storage_offset() : 0);
  for (const int64_t size : tensor.sizes()) {
    words.push_back(size);
    ones = std::rotl(ones, 1) + (size == 1 ? 1 : 0);
  }
  for (const int64_t stride : tensor.strides()) words.push_back(stride);
  words.push_back(shift);
}

}  // namespace at::inline mini::runtime::detail

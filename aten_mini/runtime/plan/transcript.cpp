#include <algorithm>
#include <bit>

#include <aten_mini/runtime/graph/operands.h>
#include <aten_mini/runtime/plan/transcript.h>

namespace at::inline mini::runtime::detail {

void Transcript::clear() {
  count_ = 0;
  constants_.clear();
  storages_.clear();
}

size_t Transcript::index_of(const Storage& storage) {
  // The latest is the likeliest, and a wide `cat` names its own in order.
  for (size_t index = storages_.size(); index-- > 0;) {
    if (storages_[index].is_alias_of(storage)) return index;
  }
  storages_.push_back(storage);
  return storages_.size() - 1;
}

void Transcript::add_number(const Scalar& number, bool may_vary) {
  add_fixed(static_cast<int64_t>(number.type()));
  if (notes != nullptr && (!may_vary || number.isComplex())) notes->fixed.push_back(count_);
  *extend(1) = bits_of(number);
  add_fixed(number.isComplex() ? std::bit_cast<int64_t>(number.toComplexDouble().imag()) : 0);
}

void Transcript::add_tensor(const Tensor& tensor) {
  if (!tensor.defined()) return add_fixed(-1);
  const auto known = std::ranges::find(constants_, tensor.unsafeGetTensorImpl());
  if (known != constants_.end()) return add_fixed(-2 - (known - constants_.begin()));
  if (tensor.is_meta()) return add_geometry(tensor);
  if (tensor.is_wrapped_number()) {
    if (notes != nullptr) notes->tensors.emplace_back(tensor, count_);
    return add_number(number_in(tensor), true);
  }
  // A view of a number, as a composite may make one.
  add_fixed(kind_word(tensor, 0) | 2);
  for (const int64_t size : tensor.sizes()) add_fixed(size);
  if (tensor.numel() > 0) add_number(number_in(tensor), false);
  if (notes != nullptr) notes->is_complete &= tensor.storage().nbytes() <= kMaxElementSize;
}

void Transcript::add_geometry(const Tensor& tensor) {
  if (notes != nullptr) {
    notes->tensors.emplace_back(tensor, count_);
    notes->fixed.push_back(count_ + kKindWord);
  }
  const at::detail::TensorImpl& header = *tensor.unsafeGetTensorImpl();
  const size_t count = count_words(tensor);
  int64_t* words = extend(count);
  words[kKindWord] = kind_word(tensor, index_of(header.storage));
  words[kBytesWord] = static_cast<int64_t>(header.storage.nbytes());
  words[kOffsetWord] = header.offset;
  std::copy_n(header.dims, count - kFirstSizeWord, words + kFirstSizeWord);
}

void Transcript::add_value(const IValue& value, int64_t shift) {
  if (!value.isTensor()) return add_number(value.toScalar(), true);
  if (notes != nullptr) notes->is_complete &= value.toTensor().is_meta();
  add_geometry(value.toTensor());
  *extend(1) = shift;
}

/// Null if an optional argument is None.
template <class T>
const T* Transcript::present(const SchemaArgument& argument, const void* value) {
  if (!argument.is_optional()) return static_cast<const T*>(value);
  const auto& optional = *static_cast<const std::optional<T>*>(value);
  add_fixed(optional ? 1 : 0);
  return optional ? &*optional : nullptr;
}

template <class T>
void Transcript::add_numbers(ArrayRef<T> numbers, size_t index) {
  if (notes != nullptr) notes->numbers.push_back({index, count_, numbers.size()});
  int64_t* words = extend(numbers.size());
  for (const T number : numbers) *words++ = std::bit_cast<int64_t>(number);
}

template <class T>
void Transcript::add_list(const SchemaArgument& argument, const void* value, size_t index) {
  const OptionalArrayRef<T> list = argument.is_optional()
                                       ? *static_cast<const OptionalArrayRef<T>*>(value)
                                       : *static_cast<const ArrayRef<T>*>(value);
  add_fixed(list ? std::ssize(*list) : -1);
  if (list) add_numbers(*list, index);
}

void Transcript::add_argument(const SchemaArgument& argument, const void* value, size_t index) {
  const auto add_choice = [this](const auto* choice) {
    if (choice != nullptr) add_fixed(static_cast<int64_t>(*choice));
  };
  switch (argument.type) {
    case SchemaType::Tensor:
      if (const auto* tensor = present<Tensor>(argument, value)) add_tensor(*tensor);
      return;
    case SchemaType::TensorList:
      add_fixed(std::ssize(*static_cast<const TensorList*>(value)));
      for (const Tensor& tensor : *static_cast<const TensorList*>(value)) add_tensor(tensor);
      return;
    case SchemaType::OptionalTensorList:
      for (const auto& tensor : *static_cast<const ArrayRef<std::optional<Tensor>>*>(value)) {
        add_tensor(tensor.value_or(Tensor()));
      }
      return;
    case SchemaType::Scalar:
      if (const auto* number = present<Scalar>(argument, value)) {
        if (notes != nullptr) notes->numbers.push_back({index, count_ + kBitsWord, 1});
        add_number(*number, true);
      }
      return;
    case SchemaType::Int:
      if (const auto* number = present<int64_t>(argument, value))
        add_numbers<int64_t>(*number, index);
      return;
    case SchemaType::Float:
      if (const auto* number = present<double>(argument, value))
        add_numbers<double>(*number, index);
      return;
    case SchemaType::IntList: return add_list<int64_t>(argument, value, index);
    case SchemaType::FloatList: return add_list<double>(argument, value, index);
    case SchemaType::String:
      if (const auto* text = present<std::string_view>(argument, value)) {
        add_fixed(static_cast<int64_t>(std::hash<std::string_view>()(*text)));
      }
      return;
    case SchemaType::Bool: return add_choice(present<bool>(argument, value));
    case SchemaType::ScalarType: return add_choice(present<ScalarType>(argument, value));
    case SchemaType::MemoryFormat: return add_choice(present<MemoryFormat>(argument, value));
    case SchemaType::Layout:
    case SchemaType::Device:
    case SchemaType::Generator: return;
  }
}

void Transcript::add_arguments(const Operator& op, const void* const* arguments) {
  if (notes != nullptr) notes->numbers.clear();
  add_fixed(reinterpret_cast<intptr_t>(&op));
  for (size_t i = 0; i < op.schema().arguments.size(); ++i) {
    add_argument(op.schema().arguments[i], arguments[i], i);
  }
}

void Transcript::add_results(const Schema& schema, const void* const* arguments,
                             const UntypedResults& results) {
  for (size_t i = 0; i < schema.results.size(); ++i) {
    add_tensor(tensor_result(schema, arguments, results, i));
  }
}

}  // namespace at::inline mini::runtime::detail

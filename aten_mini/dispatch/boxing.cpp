#include <aten_mini/dispatch/boxing.h>

namespace at::inline mini::detail {
namespace {

template <class T>
const T& as(const void* pointer) {
  return *static_cast<const T*>(pointer);
}

template <class T>
IValue box_value(const SchemaArgument& argument, const void* value) {
  return argument.is_optional() ? IValue(as<std::optional<T>>(value)) : IValue(as<T>(value));
}

template <class T>
IValue box_list(const SchemaArgument& argument, const void* value) {
  if (!argument.is_optional()) return as<ArrayRef<T>>(value);
  const auto& list = as<OptionalArrayRef<T>>(value);
  return list ? IValue(*list) : IValue();
}

IValue box(const SchemaArgument& argument, const void* value) {
  switch (argument.type) {
    case SchemaType::Tensor: return box_value<Tensor>(argument, value);
    case SchemaType::TensorList: return as<TensorList>(value);
    case SchemaType::OptionalTensorList: return as<ArrayRef<std::optional<Tensor>>>(value);
    case SchemaType::Scalar: return box_value<Scalar>(argument, value);
    case SchemaType::Int: return box_value<int64_t>(argument, value);
    case SchemaType::IntList: return box_list<int64_t>(argument, value);
    case SchemaType::Float: return box_value<double>(argument, value);
    case SchemaType::FloatList: return box_list<double>(argument, value);
    case SchemaType::Bool: return box_value<bool>(argument, value);
    case SchemaType::String: return box_value<std::string_view>(argument, value);
    case SchemaType::ScalarType: return box_value<ScalarType>(argument, value);
    case SchemaType::Layout: return box_value<Layout>(argument, value);
    case SchemaType::Device: return box_value<Device>(argument, value);
    case SchemaType::MemoryFormat: return box_value<MemoryFormat>(argument, value);
    case SchemaType::Generator: return box_value<Generator>(argument, value);
  }
  return {};
}

template <class T>
void add_keys(DispatchKeySet& keys, const SchemaArgument& argument, const void* value) {
  if (argument.is_optional()) {
    keys.add(as<std::optional<T>>(value));
  } else {
    keys.add(as<T>(value));
  }
}

}  // namespace

UnboxedArguments::UnboxedArguments(const Schema& schema, ArrayRef<IValue> values)
    : UnboxedArguments(schema) {
  for (const IValue& value : values) add(value);
}

UnboxedArguments::~UnboxedArguments() {
  while (kept_ != nullptr) {
    Kept* last = std::exchange(kept_, kept_->next);
    last->destroy(last);
  }
}

void UnboxedArguments::add(const IValue& value) {
  pointers_[count_] = value.isNone() && !next().is_optional() ? nullptr : unbox(value);
  if (pointers_[count_] == nullptr) {
    fail<TypeError>(schema_.name, ": ", next().name, " cannot be a boxed ", value.type_name(),
                    " in ", schema_.text);
  }
  ++count_;
}

void UnboxedArguments::add_owned(IValue value) { add(*keep(std::move(value))); }

template <class T>
const void* UnboxedArguments::unbox_value(const T* value) {
  if (!next().is_optional()) return value;
  if (value != nullptr) return keep(std::optional<T>(*value));
  if constexpr (std::is_same_v<T, Tensor>) {
    return &kNoTensor.value;
  } else if constexpr (std::is_same_v<T, Generator>) {
    return &kNoGenerator.value;
  } else {
    static constexpr std::optional<T> kAbsent;
    return &kAbsent;
  }
}

const void* UnboxedArguments::unbox(const IValue& value) {
  // Each helper is given null for None, which only an optional argument gets this far with.
  const auto single = [&](const auto* held) {
    return held != nullptr || value.isNone() ? unbox_value(held) : nullptr;
  };
  const auto list = [&]<class T>(const std::vector<T>* held) -> const void* {
    static constexpr OptionalArrayRef<T> kAbsent;
    if (held != nullptr) return unbox_list(ArrayRef<T>(*held));
    return value.isNone() ? &kAbsent : nullptr;
  };
  switch (next().type) {
    case SchemaType::Tensor: return single(value.get_if<Tensor>());
    case SchemaType::TensorList: return value.isTensorList() ? keep(value.toTensorList()) : nullptr;
    case SchemaType::OptionalTensorList: {
      if (!value.isTensorList()) return list(value.get_if<std::vector<std::optional<Tensor>>>());
      const TensorList tensors = value.toTensorList();
      const auto* items = keep(PooledVector<std::optional<Tensor>>(tensors.begin(), tensors.end()));
      return keep(ArrayRef<std::optional<Tensor>>(*items));
    }
    case SchemaType::Scalar: return single(value.isScalar() ? keep(value.toScalar()) : nullptr);
    case SchemaType::Int: return single(value.get_if<int64_t>());
    case SchemaType::IntList:
      if (value.isInt() && next().list_size > 0) {
        const auto* items = keep(PooledVector<int64_t>(next().list_size, value.toInt()));
        return unbox_list(IntArrayRef(*items));
      }
      return list(value.get_if<std::vector<int64_t>>());
    case SchemaType::Float:
      return single(value.isInt() ? keep(value.toScalar().toDouble()) : value.get_if<double>());
    case SchemaType::FloatList: return list(value.get_if<std::vector<double>>());
    case SchemaType::Bool: return single(value.get_if<bool>());
    case SchemaType::String: {
      const auto* text = value.get_if<std::string>();
      return single(text != nullptr ? keep(std::string_view(*text)) : nullptr);
    }
    case SchemaType::ScalarType: return single(value.get_if<ScalarType>());
    case SchemaType::Layout: return single(value.get_if<Layout>());
    case SchemaType::Device: return single(value.get_if<Device>());
    case SchemaType::MemoryFormat: return single(value.get_if<MemoryFormat>());
    case SchemaType::Generator: return single(value.get_if<Generator>());
  }
  return nullptr;
}

Stack box_arguments(const Schema& schema, const void* const* arguments) {
  Stack stack;
  for (size_t i = 0; i < schema.arguments.size(); ++i) {
    stack.push_back(box(schema.arguments[i], arguments[i]));
  }
  return stack;
}

void push_results(const Schema& schema, ArrayRef<IValue> arguments, UntypedResults& results,
                  Stack& stack) {
  for (size_t i = 0; i < schema.results.size(); ++i) {
    const SchemaResult& result = schema.results[i];
    if (result.argument >= 0) {
      stack.push_back(arguments[result.argument]);
    } else if (result.type == SchemaType::Tensor) {
      stack.emplace_back(std::move(results.tensors[i]));
    } else if (result.type == SchemaType::TensorList) {
      stack.emplace_back(std::move(results.list));
    } else {
      stack.emplace_back(results.number);
    }
  }
}

void take_results(const Schema& schema, const Stack& stack, UntypedResults& results) {
  check(stack.size() == schema.results.size(), "the fallback must leave ", schema.results.size(),
        " results on the stack, but left ", stack.size());
  for (size_t i = 0; i < stack.size(); ++i) {
    if (schema.results[i].type == SchemaType::Tensor) {
      results.tensors[i] = stack[i].toTensor();
    } else if (schema.results[i].type == SchemaType::TensorList) {
      results.list = stack[i].toTensorList().vec();
    } else {
      results.number = stack[i].toScalar();
    }
  }
}

DispatchKeySet keys_of(const Schema& schema, const void* const* arguments) {
  DispatchKeySet keys;
  for (size_t i = 0; i < schema.arguments.size(); ++i) {
    const SchemaArgument& argument = schema.arguments[i];
    switch (argument.type) {
      case SchemaType::Tensor: add_keys<Tensor>(keys, argument, arguments[i]); break;
      case SchemaType::Device: add_keys<Device>(keys, argument, arguments[i]); break;
      case SchemaType::Generator: add_keys<Generator>(keys, argument, arguments[i]); break;
      case SchemaType::TensorList: keys.add(as<TensorList>(arguments[i])); break;
      case SchemaType::OptionalTensorList:
        keys.add(as<ArrayRef<std::optional<Tensor>>>(arguments[i]));
        break;
      default: break;
    }
  }
  return keys;
}

}  // namespace at::inline mini::detail

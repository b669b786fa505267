#include <aten_mini/core/make_tensor.h>
#include <aten_mini/dispatch/out_fallback.h>

namespace at::inline mini::detail {
namespace {

/// Replaces the arguments of a call by their likes on Meta, and notes the device that they had.
class MetaArguments {
 public:
  IValue convert(const IValue& value) {
    if (value.isTensor()) return convert(value.toTensor());
    if (value.isTensorList()) {
      std::vector<Tensor> tensors;
      for (const Tensor& tensor : value.toTensorList()) tensors.push_back(convert(tensor));
      return tensors;
    }
    // A custom generator would bring its key along, and no number is drawn on Meta.
    return value.get_if<Generator>() != nullptr ? IValue() : value;
  }

  Device device() const { return device_; }

 private:
  Tensor convert(const Tensor& tensor) {
    if (!tensor.defined() || tensor.is_wrapped_number()) return tensor;
    if (key_of(tensor.device().type()) > key_of(device_.type())) device_ = tensor.device();
    return Tensor(tensor_from_storage(Storage(tensor.storage().nbytes(), kMeta), tensor.dtype(),
                                      tensor.sizes(), tensor.strides(), tensor.storage_offset()));
  }

  Device device_ = kCPU;
};

}  // namespace

void call_through_out_form(const Operator& op, Stack& stack) {
  const Schema& schema = op.schema();
  const Schema& out_schema = op.out_form()->schema();
  MetaArguments meta;
  std::optional<Device> requested;
  Stack on_meta;
  Stack with_outputs;
  for (size_t i = 0; i < stack.size(); ++i) {
    // Only a factory's options are missing from the out= form.
    const std::string_view name = schema.arguments[i].name;
    const bool is_option = name != out_schema.arguments[with_outputs.size()].name;
    if (!is_option) with_outputs.push_back(stack[i]);
    if (is_option && schema.arguments[i].type == SchemaType::Device) {
      if (const auto* device = stack[i].get_if<Device>()) requested = *device;
      on_meta.emplace_back(Device(kMeta));
    } else {
      on_meta.push_back(meta.convert(stack[i]));
    }
  }
  op.redispatch_boxed(on_meta);

  for (size_t i = 0; i < on_meta.size(); ++i) {
    const Tensor& like = on_meta[i].toTensor();
    if (schema.results[i].argument >= 0) {
      with_outputs.push_back(stack[schema.results[i].argument]);
    } else {
      with_outputs.emplace_back(Tensor(allocate_strided(like.sizes(), like.strides(), like.dtype(),
                                                        requested.value_or(meta.device()))));
    }
  }
  op.out_form()->call_boxed(with_outputs);
  stack = std::move(with_outputs);
}

}  // namespace at::inline mini::detail

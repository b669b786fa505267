#include <aten_mini/core/make_tensor.h>
#include <aten_mini/structured/prepared_call.h>
#include <aten_mini/structured/tensor_iterator.h>

namespace at::inline mini::detail {
namespace {

size_t count_outputs(const Schema& schema) {
  size_t count = 0;
  for (const SchemaArgument& argument : schema.arguments) count += argument.is_out() ? 1 : 0;
  return count;
}

}  // namespace

/// The `out=` policy, over the last arguments of an untyped call.
class PreparedCall::Outputs : public OutputPolicy {
 public:
  Outputs(const Schema& schema, const void* const* arguments)
      : OutputPolicy(schema.name, Backend(DispatchKey::CPU), Form::Out, slots,
                     count_outputs(schema)) {
    const size_t first = schema.arguments.size() - size();
    for (size_t i = 0; i < size(); ++i) {
      slots[i].given = static_cast<const Tensor*>(arguments[first + i]);
      slots[i].name = schema.arguments[first + i].name;
    }
  }

  using OutputPolicy::traits;
  OutputSlot slots[kMaxResults];
};

PreparedCall::PreparedCall(const Operator& out_form, const void* const* arguments)
    : out_form_(out_form) {
  renew(arguments);
}

void PreparedCall::renew(const void* const* arguments) try {
  check(out_form_.preparer() != nullptr, "only the out= form of a structured operator is prepared");
  arguments_ = arguments;
  run_ = nullptr;
  op_.reset();
  Outputs outputs(out_form_.schema(), arguments);
  outputs_ = &outputs;
  out_form_.preparer()(*this);
  outputs_ = nullptr;
} catch (...) {
  rethrow_from(out_form_.schema().name);
}

PreparedCall::~PreparedCall() = default;

const TensorIteratorBase& PreparedCall::iterator() const {
  return static_cast<const TensorIteratorBase&>(*op_);
}

void* PreparedCall::room_for(size_t nbytes) {
  if (room_ == nullptr) room_ = std::make_unique_for_overwrite<std::byte[]>(nbytes);
  return room_.get();
}

void PreparedCall::adopt(MetaBase* op, Destructor destructor, Impl impl) {
  op_ = {op, destructor};
  impl_ = impl;
  outputs_->attach(*op);
}

DispatchKey PreparedCall::bind(OutputPolicy::Inputs inputs, DispatchKeySet served) {
  outputs_->bind(inputs, served);
  traits_ = outputs_->traits();
  device_ = outputs_->device();
  DispatchKey key = outputs_->key();
  for (size_t i = 0; i < outputs_->size(); ++i) {
    const OutputSlot& slot = outputs_->slots[i];
    temporaries_[i] = {};
    if (!slot.needs_temporary) continue;
    temporaries_[i] = slot.strides().empty()
                          ? allocate_contiguous(slot.sizes(), slot.dtype, kMeta)
                          : allocate_strided(slot.sizes(), slot.strides(), slot.dtype, kMeta);
    key = DispatchKey::Meta;
  }
  return key;
}

}  // namespace at::inline mini::detail

#include <aten_mini/structured/meta_base.h>
#include <aten_mini/structured/output_policy.h>

namespace at::inline mini {

void MetaBase::set_output_raw_strided(int index, IntArrayRef sizes, IntArrayRef strides,
                                      TensorOptions options) {
  if (sizes.size() > kMaxDims) detail::fail_too_many_dims(sizes.size());
  check(index >= 0 && static_cast<size_t>(index) < policy_->size(),
        "the meta function declared output ", index, " of ", policy_->size());
  detail::OutputSlot& slot = slots_[index];
  slot.model = nullptr;
  slot.own_sizes.assign(sizes);
  slot.own_strides.assign(strides);
  slot.dtype = options.dtype();
  slot.device = options.device();
  slot.exact_strides = false;
}

void MetaBase::set_output_strided(int index, IntArrayRef sizes, IntArrayRef strides,
                                  TensorOptions options) {
  set_output_raw_strided(index, sizes, strides, options);
  slots_[index].exact_strides = true;
}

TensorOptions MetaBase::requested_options(TensorOptions defaults) const {
  return policy_->requested_options().or_else(defaults).or_else(policy_->default_device());
}

}  // namespace at::inline mini

// The methods that are written by hand on top of operators, `manual_cpp_binding` among them.

#include <aten_mini/Functions.h>
#include <aten_mini/Operators.h>

namespace at::inline mini {

Tensor Tensor::contiguous(MemoryFormat memory_format) const {
  if (defined() && is_contiguous(memory_format)) return *this;
  return ops::contiguous.call(*this, memory_format);
}

Tensor Generator::get_state() const {
  const std::vector<uint8_t> bytes = impl().get_state();
  Tensor state = at::empty({static_cast<int64_t>(bytes.size())}, kByte);
  for (size_t i = 0; i < bytes.size(); ++i) state.raw_data()[i] = static_cast<char>(bytes[i]);
  return state;
}

void Generator::set_state(const Tensor& state) const {
  check<TypeError>(state.dtype() == kByte && state.is_cpu(),
                   "set_state: the state must be a uint8 tensor on the CPU, got ", state.dtype(),
                   " on ", state.device());
  const Tensor bytes = state.contiguous();
  impl().set_state({bytes.const_data_ptr<uint8_t>(), bytes.nbytes()});
}

}  // namespace at::inline mini

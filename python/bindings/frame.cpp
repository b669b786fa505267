#include "frame.h"

#include <aten_mini/core/make_tensor.h>

namespace at::inline mini::python {

void Frame::set_wrapped_number(size_t index, const Scalar& value) {
  keys_.add(*emplace<Tensor>(index, wrapped_number(value)));
  number_slots_ |= 1U << index;
}

void Frame::add_list_entry(size_t index, PyObject* object, Tensor& tensor, bool is_written) {
  keys_.add(tensor);
  spill().list_entries.push_back({object, &tensor, static_cast<uint8_t>(index), is_written});
}

std::vector<Frame::Operand> Frame::operands() const {
  std::vector<Operand> all(operands_, operands_ + operand_count_);
  if (spill_) all.insert(all.end(), spill_->list_entries.begin(), spill_->list_entries.end());
  return all;
}

void Frame::retain_operands() {
  std::vector<Tensor>& retained = spill().retained;
  while (retained.size() < operand_count_) retained.push_back(*operands_[retained.size()].tensor);
}

void Frame::borrow_again() {
  for (size_t i = 0; i < operand_count_; ++i) {
    new (operands_[i].tensor) Tensor(TensorBase(unwrap(operands_[i].object).unsafeGetTensorImpl()));
  }
}

int64_t* Frame::spill_integers(size_t count) { return keep(std::vector<int64_t>(count)).data(); }

Frame::Spill& Frame::spill() {
  if (!spill_) spill_ = std::make_unique<Spill>();
  return *spill_;
}

}  // namespace at::inline mini::python

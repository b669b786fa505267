#include <algorithm>
#include <cstring>

#include <aten_mini/runtime/session/kernel.h>

namespace at::inline mini::runtime::detail {
namespace {

/// A list keeps its length, and its memory.
template <class T>
bool overwrite_list(const IValue& value, IntArrayRef words) {
  const auto* list = value.get_if<std::vector<T>>();
  if (list == nullptr) return false;
  std::memcpy(const_cast<T*>(list->data()), words.data(), words.size() * sizeof(T));
  return true;
}

}  // namespace

Kernel::Kernel(const Step& step, size_t index, Headers& headers)
    : values_(step.arguments), step_(step), device_(headers.device()) {
  map_tensors(values_, [&](const Tensor& tensor) { return headers.add(tensor, index); });
  if (step.kind != Step::Kind::Call) return;
  arguments_.emplace(step.op->schema(), values_);
  call_.emplace(*step.op, arguments_->get());
  check(call_->can_run_on(device_), "it cannot write its output where the plan has put it");
  for (size_t i = 0; i < step.numbers.size(); ++i) {
    const Numbers* numbers = step.numbers[i];
    if (numbers == nullptr || numbers->are_fixed || numbers->count == 0) continue;
    open_arguments_.push_back(i);
    const IntArrayRef words = headers.seen().slice(numbers->first, numbers->count);
    numbers_.insert(numbers_.end(), words.begin(), words.end());
  }
}

bool Kernel::update(const int64_t* words, bool has_new_tensors) {
  if (!call_) return true;
  if (update_numbers(words)) {
    arguments_.emplace(step_.op->schema(), values_);
  } else if (!has_new_tensors && call_->can_run_on(device_)) {
    return true;
  }
  call_->renew(arguments_->get());
  return call_->can_run_on(device_);
}

/// Returns whether any has changed.
bool Kernel::update_numbers(const int64_t* words) {
  bool has_changed = false;
  int64_t* known = numbers_.data();
  for (const size_t index : open_arguments_) {
    const IntArrayRef now(words + step_.numbers[index]->first, step_.numbers[index]->count);
    if (now != IntArrayRef(known, now.size())) {
      has_changed = true;
      std::ranges::copy(now, known);
      IValue& value = values_[index];
      if (!overwrite_list<int64_t>(value, now) && !overwrite_list<double>(value, now)) {
        value = with_bits(value.toScalar(), now[0]);
      }
    }
    known += now.size();
  }
  return has_changed;
}

Step Kernel::step() const {
  Step step = step_;
  step.arguments = values_;
  step.numbers.clear();
  return step;
}

void Kernel::check_condition() const {
  if (values_[0].toTensor().is_cuda())
    return at::detail::gpu::require_nonzero(values_[0].toTensor());
  check(number_in(values_[0].toTensor()).cast<bool>(), *values_[1].get_if<std::string>());
}

}  // namespace at::inline mini::runtime::detail

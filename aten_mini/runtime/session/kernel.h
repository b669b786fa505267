#pragma once

#include <aten_mini/core/call_context.h>
#include <aten_mini/dispatch/boxing.h>
#include <aten_mini/runtime/session/headers.h>
#include <aten_mini/structured/prepared_call.h>

namespace at::inline mini::runtime::detail {

/// One step of a plan, on tensors with data.
class Kernel {
 public:
  /// The step must outlive it.
  Kernel(const Step& step, size_t index, Headers& headers);

  /// After its tensors have been updated. False if it cannot write its output where that lies.
  bool update(const int64_t* words, bool has_new_tensors);

  void run(const at::detail::CallContext& context) const {
    call_ ? call_->run(context) : check_condition();
  }

  /// With its present arguments.
  Step step() const;

 private:
  bool update_numbers(const int64_t* words);
  void check_condition() const;

  /// Null for a check.
  std::optional<at::detail::PreparedCall> call_;
  std::optional<at::detail::UnboxedArguments> arguments_;
  Stack values_;
  const Step& step_;
  Device device_;
  /// The arguments whose numbers may change, and what those are now.
  std::vector<size_t> open_arguments_;
  std::vector<int64_t> numbers_;
};

}  // namespace at::inline mini::runtime::detail

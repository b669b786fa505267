#include <aten_mini/dispatch/boxing.h>
#include <aten_mini/dispatch/operator.h>
#include <aten_mini/dispatch/out_fallback.h>
#include <aten_mini/dispatch/registration.h>

namespace at::inline mini {

constinit const detail::Absent<Tensor> detail::kNoTensor;
constinit const detail::Absent<Generator> detail::kNoGenerator;

bool Operator::has_kernel(DispatchKey key) const {
  UntypedResults unused;
  return invoke_(*this, key, Backend(key), nullptr, unused);
}

void Operator::call_untyped(const void* const* arguments, UntypedResults& results) const {
  call_untyped(detail::keys_of(schema_, arguments), arguments, results);
}

void Operator::call_boxed(Stack& stack) const {
  const size_t count = schema_.arguments.size();
  check<TypeError>(stack.size() >= count, schema_.name, ": the stack must hold the ", count,
                   " arguments of ", schema_.text, ", got ", stack.size());
  const ArrayRef<IValue> values = ArrayRef<IValue>(stack).slice(stack.size() - count);
  UntypedResults results;
  call_untyped(detail::UnboxedArguments(schema_, values).get(), results);
  Stack boxed;
  detail::push_results(schema_, values, results, boxed);
  stack.resize(stack.size() - count);
  for (IValue& result : boxed) stack.push_back(std::move(result));
}

void Operator::redispatch_boxed(Stack& stack) const {
  const TracerGuard untraced(false);
  call_boxed(stack);
}

void Operator::fall_back(DispatchKey key, const void* const* arguments,
                         UntypedResults& results) const try {
  if (key == DispatchKey::Undefined) detail::fail_no_kernel(key);
  const auto* tracer = key == DispatchKey::Tracer ? detail::ThreadTracer::current() : nullptr;
  if (tracer != nullptr && kind_ != Kind::Composite) {
    const TracerGuard untraced(false);
    return tracer->handler(*this, arguments, results);
  }
  BoxedFallback fallback = detail::fallback_for(key);
  if (key == DispatchKey::Tracer && tracer == nullptr && fallback == nullptr) {
    const TracerGuard untraced(false);
    call_untyped(arguments, results);
    return;
  }
  if (kind_ == Kind::Composite) {
    invoke_(*this, DispatchKey::Composite, Backend(key), arguments, results);
    return;
  }
  if (out_form_ != nullptr && out_form_->has_kernel(key)) fallback = detail::call_through_out_form;
  if (fallback != nullptr) {
    Stack stack = detail::box_arguments(schema_, arguments);
    fallback(*this, stack);
    detail::take_results(schema_, stack, results);
    return;
  }
  if (!invoke_(*this, DispatchKey::Composite, Backend(DispatchKey::Composite), arguments,
               results)) {
    detail::fail_no_kernel(key);
  }
} catch (...) {
  detail::rethrow_from(schema_.name);
}

}  // namespace at::inline mini

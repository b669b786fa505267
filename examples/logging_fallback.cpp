// One boxed fallback that sees every operator.

#include <iostream>

#include <aten_mini/ATen.h>
#include <aten_mini/dispatch/registration.h>
#include <aten_mini/dispatch/registry.h>

namespace {

void log_and_run(const at::Operator& op, at::Stack& stack) {
  std::cout << at::qualified_name(op);
  for (const at::IValue& argument : stack) {
    if (argument.isTensor()) std::cout << ' ' << argument.toTensor().sizes();
  }
  std::cout << '\n';
  op.redispatch_boxed(stack);
}

}  // namespace

int main() try {
  const at::Registration logger = at::register_fallback(at::DispatchKey::Tracer, log_and_run);
  const at::Tensor x = at::ones({2, 3});
  {
    const at::TracerGuard tracing;
    (x.t() * 2).reshape({6});
  }

  // A call by name.
  at::Stack stack = {x, x, 10};
  at::get_operator("aten::add.Tensor").call_boxed(stack);
  std::cout << stack.back().toTensor().sum() << '\n';
} catch (const at::Error& error) {
  std::cerr << error.what() << '\n';
  return 1;
}

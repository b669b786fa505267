// Prints what each way of reaching a left-out operator raises.

#include <cstdio>

#include <aten_mini/ATen.h>
#include <aten_mini/CPUFunctions.h>
#include <aten_mini/OperatorIds.h>
#include <aten_mini/dispatch/registry.h>

template <class F>
void print_error(F call) try {
  call();
  std::puts("no error");
} catch (const at::NotImplementedError& error) {
  std::puts(error.what());
}

int main() {
  at::Tensor x = at::empty({2}).fill_(1);
  print_error([&] { at::sin(x); });
  print_error([&] { x.sin_(); });
  print_error([&] { at::cpu::sin_out(x, x); });
  print_error([&] { at::get_operator("aten::sin.out"); });
  print_error([&] { at::get_operator(at::OpId::sin_out); });
}

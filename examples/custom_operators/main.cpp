#include <myops/CPUFunctions.h>
#include <myops/Functions.h>

#include <iostream>

#include <aten_mini/ATen.h>

int main() try {
  at::Tensor x = at::tensor({0.0F, 1.0F, 3.0F, -1.0F});
  std::cout << myops::moving_sum(x, 2) << '\n';
  std::cout << myops::moving_sum(x.to(at::kMeta), 3) << '\n';
  std::cout << myops::cpu::softsign_(x, 4) << '\n';
} catch (const at::Error& error) {
  std::cerr << error.what() << '\n';
  return 1;
}

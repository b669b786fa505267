// Plain ATen calls, calls that skip the dispatcher, and shapes without data.

#include <iostream>

#include <aten_mini/ATen.h>
#include <aten_mini/CPUFunctions.h>
#include <aten_mini/MetaFunctions.h>

int main() try {
  const at::Tensor a = at::arange(4, at::kFloat);
  std::cout << a * 2 + 1 << '\n';

  at::Tensor out = at::empty({4});
  at::cpu::add_out(out, a, a);
  std::cout << out << '\n';

  // One buffer serves every length: it is resized silently, and never gives memory back.
  for (const int64_t length : {2, 4, 3}) at::cpu::reuse::mul_out(out, a.narrow(0, 0, length), 10);
  std::cout << out << '\n';

  using namespace at::indexing;
  const at::Tensor grid = at::zeros({2, 3});
  grid.index_put_({0, Slice(1, None)}, 5);
  const auto elements = grid.accessor<float, 2>();
  elements[1][2] = 7;
  std::cout << grid.index({Ellipsis, -1}) << '\n';

  const at::Tensor huge = at::meta::empty({200'000'000, 3, 200'000'000});
  std::cout << at::meta::upsample_nearest1d(huge, {400'000'000}) << '\n';

  const at::ActivityScope activity;
  a.view({2, 2}).t().reshape({4});
  std::cout << activity.allocations() << " allocation, for " << activity.kernels()[0].name << '\n';
} catch (const at::Error& error) {
  std::cerr << error.what() << '\n';
  return 1;
}

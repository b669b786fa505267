// Every random operator on std::mt19937_64.

#include <iostream>
#include <random>

#include <aten_mini/ATen.h>
#include <aten_mini/ops/custom_generator.h>

using Twister = at::CustomGenerator<std::mt19937_64>;

int main() try {
  const at::Registration registration = at::register_generators<Twister>();
  const at::Generator generator = at::make_generator<Twister>(42);

  std::cout << at::randint(100, {5}, generator) << '\n';
  std::cout << at::normal(at::arange(3, at::kDouble), 0.1, generator) << '\n';

  // The distributions also work on an engine alone.
  std::mt19937_64 engine(42);
  std::cout << at::distribution::UniformInteger(0, 100)(engine) << '\n';
} catch (const at::Error& error) {
  std::cerr << error.what() << '\n';
  return 1;
}

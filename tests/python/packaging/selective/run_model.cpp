// Runs a model on one row of numbers, and prints the row of its result:  run_model MODEL NUMBER...

#include <cstdio>
#include <cstdlib>

#include <aten_mini/ATen.h>
#include <aten_mini/runtime/session.h>

int main(int argc, char** argv) try {
  at::runtime::Session session(at::runtime::Program::load(argv[1]));
  const at::Tensor input = at::empty({1, argc - 2});
  for (int i = 2; i < argc; ++i) input.data_ptr<float>()[i - 2] = std::strtof(argv[i], nullptr);
  const at::Tensor output = session.run({input})[0];
  for (int64_t i = 0; i < output.numel(); ++i) std::printf("%.9g\n", output.data_ptr<float>()[i]);
} catch (const at::Error& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}

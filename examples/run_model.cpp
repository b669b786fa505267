// Runs the model of export_model.py:  run_model examples/circle.pt2

#include <cstdio>

#include <aten_mini/ATen.h>
#include <aten_mini/runtime/session.h>

int main(int argc, char** argv) try {
  const auto program = at::runtime::Program::load(argc > 1 ? argv[1] : "circle.pt2");
  at::runtime::Session session(program);  // one for each thread

  float point[2] = {0.0F, 0.5F};
  const at::Tensor input = at::from_blob(point, {1, 2});
  const at::Tensor output = at::empty({1});
  for (int i = 0; i < 3; ++i, point[0] += 0.6F) {
    session.run({input}, {output});  // only the first run allocates
    const bool is_inside = output.item<float>() > 0.5F;
    std::printf("(%.1f, %.1f) is %s\n", point[0], point[1], is_inside ? "inside" : "outside");
  }
} catch (const at::Error& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}

// Prints the float32 GFLOP/s of multiply-adds that wait for nothing, on as many threads as its
// argument says. VECTOR_BYTES is the width of the registers to use.

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <thread>
#include <vector>

#ifndef VECTOR_BYTES
#define VECTOR_BYTES 16
#endif

namespace {

using Floats __attribute__((vector_size(VECTOR_BYTES))) = float;

constexpr int kSums = 12;
constexpr double kFlops = 2.0 * kSums * sizeof(Floats) / sizeof(float);
constexpr long kSteps = 2'000'000;

void multiply_and_add() {
  static volatile float unknown = 0.5F;
  const Floats factor = Floats{} + unknown;
  Floats sums[kSums];
#pragma GCC unroll 12
  for (Floats& sum : sums) sum = Floats{} + unknown;
  for (long step = 0; step < kSteps; ++step) {
#pragma GCC unroll 12
    for (Floats& sum : sums) sum = sum * factor + factor;
  }
#pragma GCC unroll 12
  for (const Floats& sum : sums) {
    [[maybe_unused]] const volatile Floats result = sum;
  }
}

}  // namespace

int main(int argc, char** argv) {
  const long threads = argc > 1 ? std::max(1L, std::strtol(argv[1], nullptr, 10)) : 1;
  double best = 0;
  for (int turn = 0; turn < 20; ++turn) {
    const auto start = std::chrono::steady_clock::now();
    std::vector<std::thread> others(threads - 1);
    for (std::thread& other : others) other = std::thread(multiply_and_add);
    multiply_and_add();
    for (std::thread& other : others) other.join();
    const std::chrono::duration<double, std::nano> time = std::chrono::steady_clock::now() - start;
    best = std::max(best, static_cast<double>(threads * kSteps) * kFlops / time.count());
  }
  std::printf("%f\n", best);
}

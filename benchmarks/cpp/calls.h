#pragma once

#include <benchmark/benchmark.h>

#include <algorithm>
#include <array>
#include <stdexcept>
#include <string>

// The timed calls, written once. Both libraries spell them alike, so each includes this file after
// its own headers, in a translation unit of its own.

namespace {

using Values = std::array<float, 4>;

constexpr Values kA = {1, 2, 3, 4};
constexpr Values kB = {0.5, -8, 16, 0.25};
constexpr Values kSum = {1.5, -6, 19, 4.25};

at::Tensor tensor_of(const Values& values) {
  at::Tensor tensor = at::empty({4});
  std::copy(values.begin(), values.end(), tensor.data_ptr<float>());
  return tensor;
}

/// Checks the result of `call(out, a, b)`, and then registers it as NAME/LIBRARY.
template <class Call>
void register_call(const std::string& name, const std::string& library, Call call) {
  const std::string title = name + "/" + library;
  at::Tensor out = tensor_of({});
  const at::Tensor a = tensor_of(kA);
  const at::Tensor b = tensor_of(kB);
  const at::Tensor& result = call(out, a, b);
  if (result.numel() != 4 || !std::equal(kSum.begin(), kSum.end(), result.data_ptr<float>())) {
    throw std::runtime_error(title + " gave a wrong result");
  }
  benchmark::RegisterBenchmark(title.c_str(), [=](benchmark::State& state) {
    at::Tensor output = out;
    for (auto _ : state) benchmark::DoNotOptimize(call(output, a, b).unsafeGetTensorImpl());
  });
}

void register_calls(const std::string& library) {
  using at::Tensor;
  register_call("at::cpu::add_out", library,
                [](Tensor& out, const Tensor& a, const Tensor& b) -> Tensor& {
                  return at::cpu::add_out(out, a, b);
                });
  register_call("at::add", library,
                [](Tensor&, const Tensor& a, const Tensor& b) { return at::add(a, b); });
}

}  // namespace

// Greedy decoding with a package that aten_mini.integrations.transformers.export wrote:
//   decode PACKAGE COUNT TOKEN...
// It prints the COUNT tokens that follow the given ones. For a text-to-text model, the first token
// starts the decoder and the others are the encoder's.

#include <cstdio>
#include <string>
#include <vector>

#include <aten_mini/ATen.h>
#include <aten_mini/runtime/package.h>
#include <aten_mini/runtime/session.h>

int main(int argc, char** argv) try {
  if (argc < 4) {
    std::fputs("usage: decode PACKAGE COUNT TOKEN...\n", stderr);
    return 2;
  }
  const auto package = at::runtime::Package::load(argv[1]);
  std::vector<int64_t> prompt;
  for (int i = 3; i < argc; ++i) prompt.push_back(std::stoll(argv[i]));
  const at::Tensor given = at::from_blob(prompt.data(), {1, std::ssize(prompt)}, at::kLong);

  // The Session holds the cache. Another conversation takes another Session.
  at::runtime::Session decoder(package["decoder"]);
  int64_t position = 0;
  std::vector<at::Tensor> inputs = {given, at::from_blob(&position, {}, at::kLong)};
  if (package.names().size() > 1) {
    at::runtime::Session encoder(package["encoder"], decoder);
    for (const at::Tensor& memory : encoder.run({given.slice(1, 1)})) inputs.push_back(memory);
    inputs[0] = given.slice(1, 0, 1);
  }

  int64_t token = 0;
  const at::Tensor last = at::from_blob(&token, {1, 1}, at::kLong);
  const at::Tensor logits = at::empty({0});
  for (int count = std::stoi(argv[2]); count > 0; --count) {
    decoder.run(inputs, {logits});
    position += inputs[0].size(1);
    token = logits.argmax().item<int64_t>();
    inputs[0] = last;
    std::printf("%lld\n", static_cast<long long>(token));
  }
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}

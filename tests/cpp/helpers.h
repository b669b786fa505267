#pragma once

#include <gtest/gtest.h>

#include <string>
#include <vector>

#include <aten_mini/ATen.h>

namespace helpers {

using Values = std::vector<double>;
using Shape = std::vector<int64_t>;

/// The elements in row-major order.
inline Values values(const at::Tensor& tensor) {
  const at::Tensor dense = tensor.to(at::kCPU, at::kDouble).contiguous();
  const auto* data = dense.const_data_ptr<double>();
  return {data, data + dense.numel()};
}

/// 0, 1, 2 and so on, in that shape.
inline at::Tensor counting(at::IntArrayRef shape, at::ScalarType dtype = at::kFloat) {
  return at::arange(at::empty(shape, at::kMeta).numel(), dtype).view(shape);
}

/// The message of the E that `call` throws, or a note that it threw none.
template <class E = at::Error, class F>
std::string message_of(F call) {
  try {
    call();
  } catch (const E& error) {
    return error.what();
  }
  return "(nothing was thrown)";
}

template <class E = at::Error, class F>
testing::AssertionResult fails_with(const std::string& part, F call) {
  const std::string message = message_of<E>(call);
  if (message.find(part) != std::string::npos) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "no '" << part << "' in: " << message;
}

/// Collects warnings while it lives.
class Warnings {
 public:
  Warnings()
      : previous_(at::set_warning_handler([](const char* text) { seen().emplace_back(text); })) {
    seen().clear();
  }
  Warnings(const Warnings&) = delete;
  Warnings& operator=(const Warnings&) = delete;
  ~Warnings() { at::set_warning_handler(previous_); }

  static std::vector<std::string>& seen() {
    static std::vector<std::string> messages;
    return messages;
  }

 private:
  at::WarningHandler previous_;
};

}  // namespace helpers

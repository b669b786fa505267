#pragma once

#include <cstdint>

#include <aten_mini/core/parallel.h>

namespace at::inline mini::detail {

/// Brackets a scope with the LongWorkHooks. `parallel_for` does so for work that it can divide, and
/// a kernel for work that may be one long piece, such as the sort of a single line.
class LongWorkScope {
 public:
  LongWorkScope() { enter(); }
  /// Only if there are many `elements` in a piece.
  explicit LongWorkScope(int64_t elements) {
    if (elements > kManyElements) enter();
  }
  LongWorkScope(const LongWorkScope&) = delete;
  LongWorkScope& operator=(const LongWorkScope&) = delete;
  ~LongWorkScope() {
    if (hooks_ != nullptr) hooks_->leave(token_);
  }

 private:
  static constexpr int64_t kManyElements = 1 << 16;

  void enter();

  const LongWorkHooks* hooks_ = nullptr;
  void* token_ = nullptr;
};

}  // namespace at::inline mini::detail

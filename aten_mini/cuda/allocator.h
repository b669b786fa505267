#pragma once

#include <aten_mini/core/macros.h>
#include <aten_mini/core/tensor_base.h>

namespace at::inline mini::detail::gpu {

/// Serves a thread's requests for device memory in the place of the cache, where it can.
class Lender {
 public:
  /// Null leaves it to the cache, and `note` is then told what that gave.
  virtual void* lend(size_t nbytes) = 0;
  virtual void note(void* data, size_t nbytes) = 0;
  /// Is told of each block that the thread frees. True if that was lent.
  virtual bool take_back(void* data) noexcept = 0;

  /// That of this thread, or null.
  static Lender*& current();

 protected:
  ~Lender() = default;
};

/// While it lives, the thread's tensors come from the cache, and so may outlast a run.
class Unlent {
 public:
  Unlent() : lender_(std::exchange(Lender::current(), nullptr)) {}
  Unlent(const Unlent&) = delete;
  Unlent& operator=(const Unlent&) = delete;
  ~Unlent() { Lender::current() = lender_; }

 private:
  Lender* lender_;
};

/// Declares that a stream which we cannot follow may use the tensor, so that its memory is not
/// reused before the device has been idle.
AT_API void note_foreign_use(const TensorBase& tensor);

}  // namespace at::inline mini::detail::gpu

#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include <aten_mini/core/array_ref.h>
#include <aten_mini/core/macros.h>
#include <aten_mini/core/ref_count.h>

namespace at::inline mini {

class Tensor;

/// The state behind a Generator. Its methods may be called from several threads at once.
class AT_API GeneratorImpl {
 public:
  GeneratorImpl(const GeneratorImpl&) = delete;
  GeneratorImpl& operator=(const GeneratorImpl&) = delete;
  virtual ~GeneratorImpl();

  /// Restarts the stream.
  virtual void set_current_seed(uint64_t seed) = 0;
  virtual uint64_t current_seed() const = 0;

  /// Unless overridden, these raise NotImplementedError.
  virtual std::vector<uint8_t> get_state() const;
  virtual void set_state(ArrayRef<uint8_t> state);

  /// Whether calls that take this generator go to the CustomGenerator key.
  bool is_custom() const { return is_custom_; }

 protected:
  explicit GeneratorImpl(bool is_custom) : is_custom_(is_custom) {}

 private:
  friend class Generator;
  detail::RefCount owners_;
  bool is_custom_;
};

/// A shared, thread-safe handle to a source of random numbers. One generator serves every device.
class AT_API Generator {
 public:
  /// An undefined generator. Passing one is like passing none.
  Generator() = default;
  /// Adopts a newly made `impl`.
  explicit Generator(GeneratorImpl* impl) : impl_(impl) {}
  Generator(const Generator& other) : impl_(other.impl_) {
    if (defined()) impl_->owners_.retain();
  }
  Generator(Generator&& other) noexcept : impl_(std::exchange(other.impl_, nullptr)) {}
  Generator& operator=(Generator other) noexcept {
    std::swap(impl_, other.impl_);
    return *this;
  }
  ~Generator() {
    if (defined() && impl_->owners_.release()) delete impl_;
  }

  bool defined() const { return impl_ != nullptr; }
  bool is_custom() const { return defined() && impl_->is_custom(); }
  /// Raises if the generator is undefined.
  GeneratorImpl& impl() const;

  void set_current_seed(uint64_t seed) const { impl().set_current_seed(seed); }
  uint64_t current_seed() const { return impl().current_seed(); }
  /// Restarts from a seed that the operating system picks, and returns it.
  uint64_t seed() const;

  /// The state as a one-dimensional uint8 tensor on the CPU.
  Tensor get_state() const;
  void set_state(const Tensor& state) const;

 private:
  GeneratorImpl* impl_ = nullptr;
};

/// The seed of a new generator for which none is given.
inline constexpr uint64_t kDefaultSeed = 67280421310721;

/// A new Philox generator.
AT_API Generator make_generator(uint64_t seed = kDefaultSeed);

/// A new generator of the caller's own type.
template <class Impl, class... Arguments>
Generator make_generator(Arguments&&... arguments) {
  return Generator(new Impl(std::forward<Arguments>(arguments)...));
}

/// The generator of calls that name none. Until `manual_seed`, the operating system picks its seed.
AT_API const Generator& default_generator();
inline void manual_seed(uint64_t seed) { default_generator().set_current_seed(seed); }

}  // namespace at::inline mini

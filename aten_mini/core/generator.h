#pragma once

#include <utility>

#include <aten_mini/core/macros.h>
#include <aten_mini/core/ref_count.h>

namespace at::inline mini {

/// The state behind a Generator.
class AT_API GeneratorImpl {
 public:
  GeneratorImpl(const GeneratorImpl&) = delete;
  GeneratorImpl& operator=(const GeneratorImpl&) = delete;
  virtual ~GeneratorImpl() = default;

  /// Whether calls that take this generator go to the CustomGenerator key.
  bool is_custom() const { return is_custom_; }

 protected:
  explicit GeneratorImpl(bool is_custom) : is_custom_(is_custom) {}

 private:
  friend class Generator;
  detail::RefCount owners_;
  bool is_custom_;
};

/// A shared handle to a source of random numbers.
class AT_API Generator {
 public:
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

 private:
  GeneratorImpl* impl_ = nullptr;
};

}  // namespace at::inline mini

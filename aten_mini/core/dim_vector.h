#pragma once

#include <aten_mini/core/array_ref.h>
#include <aten_mini/core/macros.h>

namespace at::inline mini {

/// The highest rank of a tensor.
inline constexpr size_t kMaxDims = 64;

namespace detail {
[[noreturn]] AT_API void fail_too_many_dims(size_t rank);
}

/// Sizes or strides under construction. It has room for any rank, so it never allocates and needs
/// no destructor; only the entries in use are ever touched.
class DimVector {
 public:
  DimVector() {}  // NOLINT(modernize-use-equals-default): `= default` would let `{}` zero it all
  explicit DimVector(size_t size, int64_t value = 0) { resize(size, value); }
  DimVector(IntArrayRef values) { assign(values); }
  DimVector(std::initializer_list<int64_t> values) { assign(values); }
  DimVector(const DimVector& other) { assign(other); }
  DimVector& operator=(const DimVector& other) {
    if (this != &other) assign(other);
    return *this;
  }
  ~DimVector() = default;

  size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  int64_t* data() { return values_; }
  const int64_t* data() const { return values_; }
  int64_t* begin() { return values_; }
  int64_t* end() { return values_ + size_; }
  const int64_t* begin() const { return values_; }
  const int64_t* end() const { return values_ + size_; }
  int64_t& operator[](size_t i) { return values_[i]; }
  int64_t operator[](size_t i) const { return values_[i]; }
  int64_t& back() { return values_[size_ - 1]; }
  int64_t back() const { return values_[size_ - 1]; }

  void assign(IntArrayRef values) {
    size_ = 0;
    append(values);
  }
  void append(IntArrayRef values) {
    size_t size = size_;  // a local, which the stores below cannot alias
    if (values.size() > kMaxDims - size) detail::fail_too_many_dims(size + values.size());
    for (const int64_t value : values) values_[size++] = value;
    size_ = size;
  }
  void push_back(int64_t value) {
    if (size_ == kMaxDims) detail::fail_too_many_dims(size_ + 1);
    values_[size_++] = value;
  }
  void resize(size_t size, int64_t value = 0) {
    while (size_ < size) push_back(value);
    size_ = size;
  }
  void insert(size_t position, int64_t value) {
    push_back(value);
    for (size_t i = size_ - 1; i > position; --i) values_[i] = values_[i - 1];
    values_[position] = value;
  }
  void erase(size_t position) {
    --size_;
    for (size_t i = position; i < size_; ++i) values_[i] = values_[i + 1];
  }

 private:
  size_t size_ = 0;
  int64_t values_[kMaxDims];
};

}  // namespace at::inline mini

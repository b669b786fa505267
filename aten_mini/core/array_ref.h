#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <vector>

namespace at::inline mini {

/// A borrowed, read-only run of elements. Meant for parameters: one made from a temporary, a braced
/// list or a single value dies with the full expression.
template <class T>
class ArrayRef {
 public:
  using value_type = T;
  using const_iterator = const T*;

  constexpr ArrayRef() = default;
  constexpr ArrayRef(const T& element) : data_(&element), size_(1) {}
  constexpr ArrayRef(const T* data, size_t size) : data_(data), size_(size) {}
  constexpr ArrayRef(const std::initializer_list<T>& list) : ArrayRef(list.begin(), list.size()) {}
  template <size_t N>
  constexpr ArrayRef(const T (&array)[N]) : data_(array), size_(N) {}
  template <class Container>
    requires requires(const Container& c) {
      { c.data() } -> std::same_as<const T*>;
    }
  constexpr ArrayRef(const Container& c) : data_(c.data()), size_(c.size()) {}

  constexpr const T* data() const { return data_; }
  constexpr size_t size() const { return size_; }
  constexpr bool empty() const { return size_ == 0; }
  constexpr const T* begin() const { return data_; }
  constexpr const T* end() const { return data_ + size_; }
  constexpr const T& operator[](size_t i) const { return data_[i]; }
  constexpr const T& front() const { return data_[0]; }
  constexpr const T& back() const { return data_[size_ - 1]; }

  constexpr ArrayRef slice(size_t start, size_t count) const {
    return ArrayRef(data_ + start, count);
  }
  constexpr ArrayRef slice(size_t start) const { return slice(start, size_ - start); }
  std::vector<T> vec() const { return std::vector<T>(begin(), end()); }

  constexpr bool equals(ArrayRef other) const {
    if (size_ != other.size_) return false;
    for (size_t i = 0; i < size_; ++i) {
      if (!(data_[i] == other.data_[i])) return false;
    }
    return true;
  }
  friend constexpr bool operator==(ArrayRef a, ArrayRef b) { return a.equals(b); }

 private:
  const T* data_ = nullptr;
  size_t size_ = 0;
};

using IntArrayRef = ArrayRef<int64_t>;

/// An ArrayRef or nothing. Unlike std::optional, it takes `{0, 1}` and `1` at a call site.
template <class T>
class OptionalArrayRef {
 public:
  constexpr OptionalArrayRef() = default;
  constexpr OptionalArrayRef(std::nullopt_t) {}
  constexpr OptionalArrayRef(const T& element) : OptionalArrayRef(ArrayRef<T>(element)) {}
  constexpr OptionalArrayRef(const std::initializer_list<T>& list)
      : OptionalArrayRef(ArrayRef<T>(list)) {}
  template <class Container>
    requires requires(const Container& c) {
      { c.data() } -> std::same_as<const T*>;
    }
  constexpr OptionalArrayRef(const Container& c) : value_(c.data(), c.size()), has_value_(true) {}

  constexpr bool has_value() const { return has_value_; }
  constexpr explicit operator bool() const { return has_value_; }
  constexpr const ArrayRef<T>& operator*() const { return value_; }
  constexpr const ArrayRef<T>* operator->() const { return &value_; }
  constexpr ArrayRef<T> value_or(ArrayRef<T> other) const { return has_value_ ? value_ : other; }

 private:
  ArrayRef<T> value_;
  bool has_value_ = false;
};

using OptionalIntArrayRef = OptionalArrayRef<int64_t>;

}  // namespace at::inline mini

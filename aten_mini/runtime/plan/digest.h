#pragma once

#include <algorithm>
#include <bit>
#include <cstring>

#include <aten_mini/dispatch/ivalue.h>

namespace at::inline mini::runtime::detail {

/// A 128-bit hash.
class Digest {
 public:
  using Key = std::pair<uint64_t, uint64_t>;

  Key key() const { return state_; }

  void add(uint64_t word) {
    state_.first = scramble(state_.first ^ word) + state_.second;
    state_.second = scramble(state_.second + std::rotl(state_.first, 23));
  }

  void add_flags(std::initializer_list<bool> flags) {
    uint64_t word = 0;
    for (const bool flag : flags) word = 2 * word + (flag ? 1 : 0);
    add(word);
  }

  void add_bytes(const void* data, size_t nbytes) {
    add(nbytes);
    for (size_t done = 0; done < nbytes; done += 8) {
      uint64_t word = 0;
      std::memcpy(&word, static_cast<const char*>(data) + done, std::min<size_t>(8, nbytes - done));
      add(word);
    }
  }

  template <class List>
  void add_list(const List& list) {
    add_bytes(list.data(), list.size() * sizeof list[0]);
  }

  /// All but the tensors in `value`.
  void add_plain(const IValue& value) {
    add_list(std::string_view(value.type_name()));
    add_held<bool, int64_t, double, Complex<double>, ScalarType, Layout, MemoryFormat>(value);
    if (const auto* text = value.get_if<std::string>()) add_list(*text);
    if (const auto* list = value.get_if<std::vector<int64_t>>()) add_list(*list);
    if (const auto* list = value.get_if<std::vector<double>>()) add_list(*list);
    if (const auto* list = value.get_if<std::vector<std::optional<Tensor>>>()) {
      for (const std::optional<Tensor>& tensor : *list) add(tensor.has_value() ? 1 : 0);
    }
  }

  void add_geometry(const Tensor& tensor) {
    add(static_cast<uint64_t>(tensor.dtype()) * 2 + (tensor.is_wrapped_number() ? 1 : 0));
    add_list(tensor.sizes());
    add_list(tensor.strides());
    add(tensor.storage_offset());
    add(tensor.storage().nbytes());
  }

 private:
  /// One to one, and each bit of the result depends on all of `word`.
  static uint64_t scramble(uint64_t word) {
    for (int round = 0; round < 3; ++round) word = (word ^ (word >> 29)) * 0x9E3779B97F4A7C15;
    return word ^ (word >> 32);
  }

  template <class... T>
  void add_held(const IValue& value) {
    ((value.get_if<T>() != nullptr ? add_bytes(value.get_if<T>(), sizeof(T)) : void()), ...);
  }

  Key state_ = {1, 2};
};

}  // namespace at::inline mini::runtime::detail

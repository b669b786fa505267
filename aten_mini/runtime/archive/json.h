#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

namespace at::inline mini::runtime::detail {

/// A value inside a JsonDocument, which it borrows. Asking for what it is not raises ValueError.
class Json {
 public:
  /// A `LargeInteger` does not fit `int64_t`.
  enum class Kind : uint8_t { Null, Bool, Integer, LargeInteger, Real, Text, Array, Object };

  class Iterator {
   public:
    explicit Iterator(const Json* value) : value_(value) {}
    const Json& operator*() const { return *value_; }
    void operator++() { value_ += value_->span_; }
    bool operator==(const Iterator&) const = default;

   private:
    const Json* value_;
  };

  Kind kind() const { return kind_; }
  /// Its name in the object that holds it; for an item of an array, the array's.
  std::string_view key() const { return {key_, key_size_}; }

  bool boolean() const;
  int64_t integer() const;
  /// The decimal digits of a `LargeInteger`, after a minus sign if it is negative.
  std::string_view digits() const;
  /// Also takes any integer, and the strings that stand for infinities and NaN.
  double real() const;
  std::string_view text() const;

  /// The items of an array or the members of an object.
  Iterator begin() const;
  Iterator end() const { return Iterator(this + span_); }
  size_t size() const;

  /// These take time in proportion to the object's size. A member that is null counts as absent,
  /// and of two with one name the last counts, as in Python.
  const Json* find(std::string_view key) const;
  const Json& operator[](std::string_view key) const;
  /// The one member of an object that stands for a tagged union.
  const Json& choice() const;

 private:
  friend class JsonBuilder;

  void expect(bool is_right, const char* wanted) const;

  const char* key_ = "";
  union {
    int64_t integer_ = 0;
    double real_;
    const char* text_;
  };
  uint32_t key_size_ = 0;
  /// Of a text or a container.
  uint32_t size_ = 0;
  /// Values lie in the order of the text, so this many of them are this one and all inside it.
  uint32_t span_ = 1;
  Kind kind_ = Kind::Null;
};

/// Parsed JSON as Python writes it, within the limits of limits.h. The "metadata" of nodes is left
/// out: it holds stack traces, which are most of a file.
class JsonDocument {
 public:
  /// `name` is for messages.
  JsonDocument(std::string_view text, std::string_view name);

  /// Nothing if `text` is no JSON.
  static std::optional<JsonDocument> try_parse(std::string_view text);

  const Json& root() const { return values_.front(); }

 private:
  JsonDocument() = default;

  /// Returns the position of the first error, if there is one.
  std::optional<size_t> parse(std::string_view text);

  std::vector<Json> values_;
  std::unique_ptr<char[]> strings_;
};

}  // namespace at::inline mini::runtime::detail

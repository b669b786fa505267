#include <charconv>
#include <limits>

#include <aten_mini/runtime/archive/json.h>
#include <aten_mini/runtime/archive/limits.h>
#include <aten_mini/runtime/archive/printable.h>

namespace at::inline mini::runtime::detail {

void Json::expect(bool is_right, const char* wanted) const {
  static constexpr const char* kNames[] = {
      "null",          "a bool",   "an integer", "a larger integer",
      "a real number", "a string", "a list",     "an object"};
  if (is_right) return;
  fail_damaged("expected ", wanted, " for \"", printable(key()), "\", got ",
               kNames[static_cast<int>(kind_)]);
}

bool Json::boolean() const {
  expect(kind_ == Kind::Bool, "a bool");
  return integer_ != 0;
}

int64_t Json::integer() const {
  expect(kind_ == Kind::Integer, "a 64-bit integer");
  return integer_;
}

std::string_view Json::digits() const {
  expect(kind_ == Kind::LargeInteger, "a large integer");
  return {text_, size_};
}

double Json::real() const {
  using Limits = std::numeric_limits<double>;
  if (kind_ == Kind::Integer) return static_cast<double>(integer_);
  if (kind_ == Kind::LargeInteger) {
    double value = 0;
    std::from_chars(text_, text_ + size_, value);
    return value;
  }
  if (kind_ == Kind::Text) {
    if (text() == "Infinity") return Limits::infinity();
    if (text() == "-Infinity") return -Limits::infinity();
    if (text() == "NaN") return Limits::quiet_NaN();
  }
  expect(kind_ == Kind::Real, "a number");
  return real_;
}

std::string_view Json::text() const {
  expect(kind_ == Kind::Text, "a string");
  return {text_, size_};
}

Json::Iterator Json::begin() const {
  expect(kind_ >= Kind::Array, "a list or an object");
  return Iterator(this + 1);
}

size_t Json::size() const {
  expect(kind_ >= Kind::Array, "a list or an object");
  return size_;
}

const Json* Json::find(std::string_view key) const {
  expect(kind_ == Kind::Object, "an object");
  const Json* found = nullptr;
  for (const Json& member : *this) {
    if (member.key() == key) found = &member;
  }
  return found != nullptr && found->kind_ != Kind::Null ? found : nullptr;
}

const Json& Json::operator[](std::string_view key) const {
  const Json* member = find(key);
  if (member == nullptr) {
    fail_damaged("\"", printable(key), "\" is missing from \"", printable(this->key()), "\"");
  }
  return *member;
}

const Json& Json::choice() const {
  expect(kind_ == Kind::Object && size_ == 1, "an object with one member");
  return *begin();
}

}  // namespace at::inline mini::runtime::detail

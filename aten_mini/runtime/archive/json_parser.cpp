// The only file that includes nlohmann/json, which is slow to compile.

#define JSON_NO_IO
#include <nlohmann/json.hpp>

#include <cstring>

#include <aten_mini/runtime/archive/json.h>
#include <aten_mini/runtime/archive/json_dialect.h>
#include <aten_mini/runtime/archive/limits.h>
#include <aten_mini/runtime/archive/printable.h>

namespace at::inline mini::runtime::detail {

/// Takes the parser's events.
class JsonBuilder {
 public:
  /// `words` are `StandardJson::numbers`.
  JsonBuilder(std::vector<Json>& values, char* strings,
              const std::unordered_map<size_t, double>& words)
      : values_(values), strings_(strings), words_(words) {}

  std::optional<size_t> error_position() const { return error_position_; }

  bool null() {
    add(Json::Kind::Null);
    return true;
  }
  bool boolean(bool value) {
    add(Json::Kind::Bool).integer_ = value ? 1 : 0;
    return true;
  }
  bool number_integer(int64_t value) {
    ++numbers_;
    add(Json::Kind::Integer).integer_ = value;
    return true;
  }
  bool number_unsigned(uint64_t value) {
    return value <= INT64_MAX ? number_integer(static_cast<int64_t>(value))
                              : number_float(0, std::to_string(value));
  }
  /// The parser gives an integer that no 64 bits hold as a real number.
  bool number_float(double value, const std::string& text) {
    const auto word = words_.find(numbers_++);
    if (text.find_first_not_of("-0123456789") == std::string::npos) {
      return add_text(Json::Kind::LargeInteger, text);
    }
    add(Json::Kind::Real).real_ = word != words_.end() ? word->second : value;
    return true;
  }
  bool string(const std::string& text) { return add_text(Json::Kind::Text, text); }
  bool binary(const nlohmann::json::binary_t& /*bytes*/) { return false; }

  bool start_array(size_t /*size*/) { return open(Json::Kind::Array); }
  bool end_array() { return close(); }
  bool start_object(size_t /*size*/) { return open(Json::Kind::Object); }
  bool end_object() { return close(); }
  bool key(const std::string& text) {
    if (skipped_depth_ == 0) key_ = keep(text);
    return true;
  }

  bool parse_error(size_t position, const std::string& /*token*/, const std::exception& /*why*/) {
    error_position_ = position;
    return false;
  }

 private:
  /// No string is longer than it was in the text, so there is room.
  std::string_view keep(const std::string& text) {
    std::memcpy(strings_, text.data(), text.size());
    return {std::exchange(strings_, strings_ + text.size()), text.size()};
  }

  bool add_text(Json::Kind kind, const std::string& text) {
    Json& value = add(kind);
    value.text_ = &value == &left_out_ ? "" : keep(text).data();
    value.size_ = static_cast<uint32_t>(text.size());
    return true;
  }

  Json& add(Json::Kind kind) {
    check_limit(++count_, kMaxJsonValues, "JSON values");
    if (skipped_depth_ > 0) return left_out_;
    if (!open_.empty()) {
      Json& parent = values_[open_.back()];
      ++parent.size_;
      if (parent.kind_ == Json::Kind::Array) key_ = parent.key();
    }
    Json& value = values_.emplace_back();
    value.kind_ = kind;
    value.key_ = key_.data();
    value.key_size_ = static_cast<uint32_t>(key_.size());
    return value;
  }

  bool open(Json::Kind kind) {
    check_limit(open_.size() + skipped_depth_ + 1, kMaxJsonDepth, "levels of JSON nesting");
    if (skipped_depth_ > 0 || is_metadata(kind)) {
      ++skipped_depth_;
    } else {
      add(kind);
      open_.push_back(values_.size() - 1);
    }
    return true;
  }

  /// A tensor or a weight may have this name too, so the object's own name is asked as well.
  bool is_metadata(Json::Kind kind) const {
    if (kind != Json::Kind::Object || key_ != "metadata" || open_.empty()) return false;
    // An item of an array has no name: `key_` is then the last one that was seen before it.
    const Json& owner = values_[open_.back()];
    return owner.kind_ == Json::Kind::Object &&
           (owner.key() == "nodes" || owner.key() == "graph_module");
  }

  bool close() {
    if (skipped_depth_ > 0) {
      --skipped_depth_;
    } else {
      values_[open_.back()].span_ = static_cast<uint32_t>(values_.size() - open_.back());
      open_.pop_back();
    }
    return true;
  }

  std::vector<Json>& values_;
  char* strings_;
  const std::unordered_map<size_t, double>& words_;
  std::optional<size_t> error_position_;
  std::string_view key_ = "";
  std::vector<size_t> open_;
  size_t count_ = 0;
  size_t numbers_ = 0;
  size_t skipped_depth_ = 0;
  Json left_out_;
};

JsonDocument::JsonDocument(std::string_view text, std::string_view name) {
  if (const std::optional<size_t> position = parse(text)) {
    fail_damaged(printable(name), " is not valid JSON at byte ", *position);
  }
}

std::optional<JsonDocument> JsonDocument::try_parse(std::string_view text) {
  JsonDocument document;
  if (document.parse(text)) return std::nullopt;
  return document;
}

std::optional<size_t> JsonDocument::parse(std::string_view text) {
  check_limit(text.size(), kMaxJsonBytes, "bytes of JSON");
  strings_ = std::make_unique_for_overwrite<char[]>(text.size());
  values_.reserve(text.size() / 16);
  const auto attempt = [&](std::string_view json, const std::unordered_map<size_t, double>& words) {
    values_.clear();
    JsonBuilder builder(values_, strings_.get(), words);
    nlohmann::json::sax_parse(json.begin(), json.end(), &builder);
    return builder.error_position();
  };
  if (!attempt(text, {})) return std::nullopt;
  const StandardJson standard = standardize(text);
  return attempt(standard.text, standard.numbers);
}

}  // namespace at::inline mini::runtime::detail

#include <bit>
#include <charconv>
#include <memory>

#include <aten_mini/runtime/archive/limits.h>
#include <aten_mini/runtime/graph/literal.h>

namespace at::inline mini::runtime::detail {
namespace {

std::string of_text(std::string_view text) { return str("'", text.size(), ":").append(text); }
std::string of_real(double value) { return str("~", std::bit_cast<int64_t>(value)); }
/// `member` is such as "Color.RED".
std::string of_member(std::string_view member) { return "<" + of_text(member); }

const std::string* find_text(const Literal& object, std::string_view name) {
  for (size_t i = 0; i < object.items.size(); i += 2) {
    if (*object.items[i].text() == name) return object.items[i + 1].text();
  }
  return nullptr;
}

void append_utf8(std::string& text, uint32_t code) {
  const unsigned tail = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  constexpr uint32_t kLeads[] = {0, 0xc0, 0xe0, 0xf0};
  text += static_cast<char>(kLeads[tail] | code >> (6 * tail));
  for (unsigned i = tail; i-- > 0;) text += static_cast<char>(0x80U | (code >> (6 * i) & 0x3fU));
}

/// Turns a key's `repr` into its fingerprint. What it cannot read gives one that no key has.
class ReprReader {
 public:
  ReprReader(std::string_view text, bool takes_enum_values)
      : rest_(text), takes_enum_values_(takes_enum_values) {}

  std::string read() {
    std::string result = key(0);
    return rest_.empty() ? result : "?";
  }

 private:
  bool accept(std::string_view token) {
    if (!rest_.starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }
  std::string_view take(size_t count) {
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  std::string key(size_t depth) {
    if (depth > kMaxExpressionDepth) return "?";
    if (rest_.starts_with('\'') || rest_.starts_with('"')) return of_text(string());
    if (accept("<")) {
      const std::string_view member = take(rest_.find(':'));
      const std::string value = accept(": ") ? key(depth + 1) : "?";
      return !accept(">") ? "?" : takes_enum_values_ ? value : of_member(member);
    }
    if (!accept("(")) return word(take(rest_.find_first_of(",)>")));
    std::string items = "(";
    while (!accept(")")) {
      items += key(depth + 1) + ",";
      if (!accept(", ") && !accept(",") && !rest_.starts_with(')')) return "?";
    }
    return items + ")";
  }

  static std::string word(std::string_view text) {
    const bool is_integer = text.find_first_not_of("-0123456789") == std::string_view::npos;
    if (is_integer || text == "None" || text == "True" || text == "False") return std::string(text);
    double value = 0;
    const char* end = std::to_address(text.end());
    return std::from_chars(std::to_address(text.begin()), end, value).ptr == end ? of_real(value)
                                                                                 : "?";
  }

  std::string string() {
    const std::string_view quote = take(1);
    std::string text;
    while (!rest_.empty() && !accept(quote)) {
      if (!accept("\\")) {
        text += take(1);
      } else if (const size_t length = accept("x") ? 2 : accept("u") ? 4 : accept("U") ? 8 : 0) {
        const std::string_view digits = take(length);
        uint32_t code = 0;
        std::from_chars(std::to_address(digits.begin()), std::to_address(digits.end()), code, 16);
        append_utf8(text, code);
      } else {
        text += accept("n") ? "\n" : accept("r") ? "\r" : accept("t") ? "\t" : take(1);
      }
    }
    return text;
  }

  std::string_view rest_;
  bool takes_enum_values_;
};

}  // namespace

Literal read_literal(const Json& json) {
  using Kind = Literal::Kind;
  switch (json.kind()) {
    case Json::Kind::Null: return {};
    case Json::Kind::Bool: return {Kind::Plain, json.boolean(), {}};
    case Json::Kind::Integer: return {Kind::Plain, json.integer(), {}};
    case Json::Kind::LargeInteger: return {Kind::LargeInteger, json.digits(), {}};
    case Json::Kind::Real: return {Kind::Plain, json.real(), {}};
    case Json::Kind::Text: return {Kind::Plain, json.text(), {}};
    default: break;
  }
  Literal literal{json.kind() == Json::Kind::Array ? Kind::Sequence : Kind::Object, {}, {}};
  for (const Json& item : json) {
    if (literal.kind == Kind::Object) literal.items.push_back({Kind::Plain, item.key(), {}});
    literal.items.push_back(read_literal(item));
  }
  return literal;
}

std::string fingerprint(const Literal& key) {
  if (const std::string* text = key.value.get_if<std::string>()) {
    return key.kind == Literal::Kind::Plain ? of_text(*text) : *text;
  }
  if (key.value.isBool()) return key.value.toBool() ? "True" : "False";
  if (key.value.isInt()) return str(key.value.toInt());
  if (key.value.isDouble()) return of_real(key.value.toDouble());
  if (key.kind == Literal::Kind::Plain) return "None";
  if (key.kind == Literal::Kind::Object) {
    const std::string* type = find_text(key, "fqn");
    const std::string* name = find_text(key, "name");
    if (type != nullptr && name != nullptr) {
      return of_member(type->substr(type->find_last_of(":.") + 1) + "." + *name);
    }
  }
  std::string items = "(";
  for (const Literal& item : key.items) items += fingerprint(item) + ",";
  return items + ")";
}

std::vector<std::string> fingerprints_of_repr(std::string_view text) {
  return {ReprReader(text, false).read(), ReprReader(text, true).read()};
}

size_t subscript_length(std::string_view text) {
  size_t depth = 0;
  char quote = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (quote != 0) {
      if (c == '\\') ++i;
      if (c == quote) quote = 0;
    } else if (c == '\'' || c == '"') {
      quote = c;
    } else if (c == '[') {
      ++depth;
    } else if (c == ']' && --depth == 0) {
      return i + 1;
    }
  }
  return 0;
}

}  // namespace at::inline mini::runtime::detail

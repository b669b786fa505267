#include <charconv>
#include <limits>

#include <aten_mini/runtime/archive/json_dialect.h>

namespace at::inline mini::runtime::detail {
namespace {

/// The code of the escape `\uXXXX` at `position`, or 0 if there is none.
unsigned escaped_code(std::string_view text, size_t position) {
  if (position + 6 > text.size() || text.substr(position, 2) != "\\u") return 0;
  unsigned code = 0;
  std::from_chars(&text[position + 2], &text[position + 5] + 1, code, 16);
  return code;
}

/// Returns the position after the string that starts at `start`.
size_t mend_string(std::string& text, size_t start) {
  size_t i = start + 1;
  while (i < text.size() && text[i] != '"') {
    const unsigned half = escaped_code(text, i) & 0xfc00U;
    if (half == 0xd800 && (escaped_code(text, i + 6) & 0xfc00U) == 0xdc00) {
      i += 12;
      continue;
    }
    if (half == 0xd800 || half == 0xdc00) text.replace(i + 2, 4, "fffd");
    i += text[i] == '\\' ? 2 : 1;
  }
  return i + 1;
}

}  // namespace

StandardJson standardize(std::string_view text) {
  using Limits = std::numeric_limits<double>;
  constexpr std::pair<std::string_view, double> kWords[] = {{"NaN", Limits::quiet_NaN()},
                                                            {"Infinity", Limits::infinity()},
                                                            {"-Infinity", -Limits::infinity()}};
  constexpr std::string_view kSeparators = "[]{},: \t\r\n\"";
  StandardJson result{std::string(text), {}};
  size_t count = 0;
  for (size_t i = 0; i < text.size();) {
    if (kSeparators.find(text[i]) != std::string_view::npos) {
      i = text[i] == '"' ? mend_string(result.text, i) : i + 1;
      continue;
    }
    const std::string_view token = text.substr(i, text.find_first_of(kSeparators, i) - i);
    for (const auto& [word, value] : kWords) {
      if (token != word) continue;
      result.numbers.emplace(count, value);
      result.text.replace(i, word.size(), std::string_view("0.0      ").substr(0, word.size()));
    }
    if (token != "null" && token != "true" && token != "false") ++count;
    i += token.size();
  }
  return result;
}

}  // namespace at::inline mini::runtime::detail

#include <cstdint>

#include <aten_mini/runtime/archive/printable.h>

namespace at::inline mini::runtime::detail {
namespace {

/// The bytes of the first character of `text`, or 0 if it must not be shown.
size_t visible_length(std::string_view text) {
  const auto lead = static_cast<uint8_t>(text[0]);
  if (lead < 0x80) return lead >= 0x20 && lead != 0x7f ? 1 : 0;
  const size_t length = lead >= 0xf0 ? 4 : lead >= 0xe0 ? 3 : 2;
  if (lead < 0xc0 || lead > 0xf4 || text.size() < length) return 0;
  uint32_t code = lead & (0x7fU >> length);
  for (size_t i = 1; i < length; ++i) {
    const auto byte = static_cast<uint8_t>(text[i]);
    if ((byte & 0xc0U) != 0x80) return 0;
    code = code << 6U | (byte & 0x3fU);
  }
  const uint32_t lowest = length == 2 ? 0xa0 : length == 3 ? 0x800 : 0x10000;
  const bool is_character =
      code <= 0x10ffff && (code < 0xd800 || code > 0xdfff) && (code & 0xfffeU) != 0xfffe;
  const bool reorders = (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
  return code >= lowest && is_character && !reorders ? length : 0;
}

}  // namespace

std::string printable(std::string_view text) {
  constexpr size_t kLongest = 500;
  std::string result;
  while (!text.empty() && result.size() < kLongest) {
    if (const size_t length = visible_length(text)) {
      result += text.substr(0, length);
      text.remove_prefix(length);
    } else {
      const auto byte = static_cast<uint8_t>(text[0]);
      result += {'\\', 'x', "0123456789abcdef"[byte >> 4U], "0123456789abcdef"[byte & 15U]};
      text.remove_prefix(1);
    }
  }
  if (!text.empty()) result += "...";
  return result;
}

}  // namespace at::inline mini::runtime::detail

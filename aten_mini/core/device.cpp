#include <charconv>

#include <aten_mini/core/check.h>
#include <aten_mini/core/device.h>

namespace at::inline mini {
namespace {

DeviceType parse_type(std::string_view name, std::string_view text) {
  for (const DeviceType type : {kCPU, kCUDA, kMeta, kPrivateUse1}) {
    if (name == toString(type)) return type;
  }
  fail("a device is cpu, cuda, meta or privateuseone, with an optional ':index', got '", text, "'");
}

}  // namespace

const char* toString(DeviceType type) {
  switch (type) {
    case kCPU: return "cpu";
    case kCUDA: return "cuda";
    case kPrivateUse1: return "privateuseone";
    case kMeta: return "meta";
    default: return "undefined";
  }
}

Device::Device(std::string_view text) : Device(parse_type(text.substr(0, text.find(':')), text)) {
  const size_t colon = text.find(':');
  if (colon == std::string_view::npos) return;
  const char* last = text.data() + text.size();
  const auto [end, error] = std::from_chars(text.data() + colon + 1, last, index_);
  check(error == std::errc() && end == last && index_ >= 0,
        "a device's index must be from 0 to 127, got '", text, "'");
}

}  // namespace at::inline mini

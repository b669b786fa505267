#include <aten_mini/core/error.h>
#include <aten_mini/dispatch/selection.h>

namespace at::inline mini::detail {

const char* left_out_names() { return kLeftOut; }

bool is_left_out(std::string_view name) {
  constexpr std::string_view kPrefix = "aten::";
  if (!name.starts_with(kPrefix)) return false;
  name.remove_prefix(kPrefix.size());
  name = name.substr(0, name.find('.'));
  return !name.empty() && name.find(' ') == std::string_view::npos &&
         std::string_view(kLeftOut).find(str(" ", name, " ")) != std::string_view::npos;
}

void fail_left_out(const char* name) {
  fail<NotImplementedError>("this build leaves out ", name,
                            "; add it to the CMake option ATEN_MINI_OPERATORS and build again");
}

void fail_left_out(OpId id) {
  std::string_view names = kLeftOut;
  for (size_t i = 0; i < static_cast<size_t>(id); ++i) names.remove_prefix(names.find(' ') + 1);
  fail_left_out(str("aten::", names.substr(0, names.find(' '))).c_str());
}

}  // namespace at::inline mini::detail

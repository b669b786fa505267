#include <aten_mini/core/error.h>
#include <aten_mini/dispatch/selection.h>

namespace at::inline mini::detail {

const char* left_out_names() { return kLeftOut; }

bool is_left_out(std::string_view name) {
  const size_t colons = name.find("::");
  if (colons == std::string_view::npos) return false;
  const std::string_view name_space = name.substr(0, colons);
  name = name.substr(colons + 2, name.find('.') - colons - 2);
  const std::string word = name_space == "aten" ? str(name) : str(name_space, "_", name);
  return !word.empty() && word.find(' ') == std::string::npos &&
         std::string_view(kLeftOut).find(str(" ", word, " ")) != std::string_view::npos;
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

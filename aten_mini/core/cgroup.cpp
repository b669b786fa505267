#include <algorithm>
#include <cstdio>

#include <aten_mini/core/cgroup.h>

namespace at::inline mini::detail {
namespace {

std::string read_text(const std::string& path) {
  std::FILE* file = std::fopen(path.c_str(), "re");
  if (file == nullptr) return {};
  char text[4096];
  const size_t length = std::fread(text, 1, sizeof text, file);
  std::fclose(file);
  return {text, length};
}

/// Removes from `text` and returns what comes before the first `separator`.
std::string_view take_field(std::string_view& text, char separator) {
  const std::string_view field = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(text.size(), field.size() + 1));
  return field;
}

void visit_up_to_root(const std::string& root, std::string_view group, bool is_version_2,
                      FunctionRef<void(const Cgroup&)> visit) {
  if (group.ends_with('/')) group.remove_suffix(1);
  while (true) {
    visit({root + std::string(group), is_version_2});
    const size_t slash = group.rfind('/');
    if (slash == std::string_view::npos) return;
    group = group.substr(0, slash);
  }
}

}  // namespace

std::string Cgroup::read(const char* name) const { return read_text(folder + '/' + name); }

void for_each_cgroup(std::string_view controller, FunctionRef<void(const Cgroup&)> visit,
                     const CgroupPaths& paths) {
  const std::string membership = read_text(paths.membership_file);
  const std::string root = paths.mount_point;
  for (std::string_view lines = membership; !lines.empty();) {
    std::string_view line = take_field(lines, '\n');  // ID:CONTROLLERS:GROUP
    take_field(line, ':');
    std::string_view controllers = take_field(line, ':');
    if (controllers.empty()) visit_up_to_root(root, line, true, visit);
    while (!controllers.empty()) {
      if (take_field(controllers, ',') != controller) continue;
      visit_up_to_root(root + '/' + std::string(controller), line, false, visit);
    }
  }
}

}  // namespace at::inline mini::detail

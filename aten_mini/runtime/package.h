#pragma once

#include <aten_mini/runtime/program.h>

namespace at::inline mini::runtime {

/// Several programs that belong together, such as an encoder and a decoder. Equal weights are held
/// once, and buffers of one name are one buffer: see `Session(program, partner)`.
class AT_API Package {
 public:
  /// Reads an archive of several programs, or a folder of .pt2 files. In a folder, a file with one
  /// program gives it its own name without the suffix.
  static Package load(const std::string& path, const Options& options = {});

  /// The same for the bytes of an archive, of which it keeps a copy.
  static Package load_bytes(ArrayRef<char> bytes, const Options& options = {});
  /// One archive, or the named files of a folder. `title` is for messages.
  static Package unsafe_load(const std::string& title, ArrayRef<detail::Source> sources,
                             const Options& options);

  /// Sorted.
  ArrayRef<std::string> names() const { return names_; }
  /// Raises for an unknown name.
  const Program& operator[](std::string_view name) const;

 private:
  Package() = default;

  std::vector<std::string> names_;
  std::vector<Program> programs_;
};

}  // namespace at::inline mini::runtime

#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <aten_mini/runtime/graph/port.h>
#include <aten_mini/runtime/plan/options.h>
#include <aten_mini/runtime/plan/report.h>

namespace at::inline mini::runtime {

namespace detail {
class ProgramImpl;
struct Source;
}  // namespace detail

using ExtraFiles = std::map<std::string, std::string, std::less<>>;

/// The optimisations, in the order in which they run.
AT_API std::vector<std::string> pass_names();

/// A loaded `torch.export` file. It is immutable: copies share it, and any thread may use it.
class AT_API Program {
 public:
  /// Reads the file, and checks it against its checksums.
  static Program load(const std::string& path, const Options& options = {});

  /// The same for the bytes of such a file, of which it keeps a copy.
  static Program load_bytes(ArrayRef<char> bytes, const Options& options = {});

  /// Those that `torch.export.save` was given; in a Package, those of all its files.
  const ExtraFiles& extra_files() const;

  ArrayRef<Port> inputs() const;
  ArrayRef<Port> outputs() const;

  /// What a run on inputs like these would do. They may be Meta tensors. No weight of floats is
  /// read. The kernels' scratch is an estimate: a Session learns it in its first run.
  Report describe(TensorList inputs) const;

  static Program unsafe_load(const detail::Source& source, const Options& options);
  const detail::ProgramImpl& unsafe_impl() const { return *impl_; }

 private:
  friend class Package;

  explicit Program(std::shared_ptr<const detail::ProgramImpl> impl) : impl_(std::move(impl)) {}

  std::shared_ptr<const detail::ProgramImpl> impl_;
};

}  // namespace at::inline mini::runtime

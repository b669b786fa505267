#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <aten_mini/runtime/report.h>

namespace at::inline mini::runtime {

namespace detail {
class ProgramImpl;
}

/// An input or output of a model, after nested and keyword arguments are flattened.
struct Port {
  /// A number that varies from run to run, such as a dynamic `int` input, travels as a 0-dim
  /// tensor.
  enum class Kind : uint8_t { Tensor, Number };

  struct Size {
    /// As the file gives it, such as "3", "s0" or "2*s0 + 1".
    std::string text;
    /// The exported range, both ends included. They are equal for a fixed size.
    int64_t min = 0;
    int64_t max = 0;
  };

  std::string name;
  Kind kind = Kind::Tensor;
  ScalarType dtype = ScalarType::Undefined;
  std::vector<Size> sizes;
};

struct Options {
  /// How many plans, one for each set of input shapes, the Program and each Session keep.
  size_t max_plans = 16;
  /// Names from `pass_names()`, or "all".
  std::vector<std::string> disabled_passes = {};
  /// Whether to map the weights, which are then read when a run needs them, and never checked. The
  /// file must not be written to while the Program lives.
  bool mmap = false;
};

/// The optimisations, in the order in which they run.
AT_API std::vector<std::string> pass_names();

/// A loaded `torch.export` file. It is immutable: copies share it, and any thread may use it.
class AT_API Program {
 public:
  /// Reads the file, and checks it against its checksums.
  static Program load(const std::string& path, const Options& options = {});

  ArrayRef<Port> inputs() const;
  ArrayRef<Port> outputs() const;

  /// What a run on inputs like these would do. They may be Meta tensors. No weight is read.
  /// The kernels' scratch is not in it: a Session learns that in its first run, and reports it.
  Report describe(TensorList inputs) const;

  const detail::ProgramImpl& unsafe_impl() const { return *impl_; }

 private:
  explicit Program(std::shared_ptr<const detail::ProgramImpl> impl) : impl_(std::move(impl)) {}

  std::shared_ptr<const detail::ProgramImpl> impl_;
};

}  // namespace at::inline mini::runtime

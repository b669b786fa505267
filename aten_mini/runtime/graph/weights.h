#pragma once

#include <aten_mini/runtime/archive/archive.h>
#include <aten_mini/runtime/graph/decode.h>

namespace at::inline mini::runtime::detail {

/// Finds the parameters, buffers and constants of an archive by name.
class WeightReader {
 public:
  explicit WeightReader(Archive& archive);

  /// Each may be read once.
  Tensor read(std::string_view name);

 private:
  struct Table {
    Table(const Archive& archive, const char* folder);

    const char* folder;
    JsonDocument document;
    JsonIndex entries;
  };

  Archive& archive_;
  Table tables_[2];
};

}  // namespace at::inline mini::runtime::detail

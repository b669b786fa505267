#pragma once

#include <string>

#include <aten_mini/core/storage.h>
#include <aten_mini/runtime/graph/graph.h>
#include <aten_mini/runtime/plan/digest.h>

// Note [The cache on disk]
// With `cache_dir`, each large value of the weight store is a file, which all processes map. Its
// name covers the contents of the weights that it comes from, the steps that made it, the
// instruction set, the kernels' sources and the format's version. After its bytes come that name,
// their number and a checksum.
//
// One more entry has the hashes of a model's weights, so that a later load need not read them. It
// is named for the very file: its inode, the time of its last change, and its own checksums.
//
// A file is written under another name and then renamed, and is never changed. One that does not
// pass its checks is as good as absent, and is replaced. No failure here is an error.

namespace at::inline mini::runtime::detail {

class DiskCache {
 public:
  /// Smaller values would waste much of their last page.
  static constexpr size_t kLeastBytes = 8 << 10;

  explicit DiskCache(std::string folder);

  /// What stands for these weights in these files. There is none for bytes in memory, or for a file
  /// so new that another change could have the same time.
  static std::optional<Digest::Key> key_of_files(ArrayRef<std::shared_ptr<const File>> files,
                                                 ArrayRef<const Weight*> weights);

  /// A read-only mapping, or no storage.
  Storage find(Digest::Key key, size_t nbytes) const;
  /// Stores a value, and gives what `find` then does.
  Storage add(Digest::Key key, const Storage& value) const;

 private:
  struct Trailer;

  Digest::Key name_of(Digest::Key key) const;
  std::string path_of(Digest::Key name) const;

  std::string folder_;
  Digest salt_;
};

}  // namespace at::inline mini::runtime::detail

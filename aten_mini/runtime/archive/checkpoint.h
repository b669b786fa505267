#pragma once

#include <unordered_map>

#include <aten_mini/core/storage.h>
#include <aten_mini/core/tensor_base.h>
#include <aten_mini/runtime/archive/pickle.h>
#include <aten_mini/runtime/archive/zip.h>

namespace at::inline mini::runtime::detail {

/// What a file says of a tensor. Whether it fits its storage is not checked yet.
struct StoredTensor {
  ScalarType dtype = ScalarType::Undefined;
  std::vector<int64_t> sizes;
  std::vector<int64_t> strides;
  int64_t offset = 0;
  /// Of the whole storage.
  FileRange range;
  /// Where it was saved from, such as "cuda:0".
  std::string_view location = {};
  bool is_conjugated = false;
  bool is_negated = false;
};

/// A file from `torch.save`: a zip archive, or the plain sequence that came before that.
class AT_API Checkpoint {
 public:
  using Members = std::unordered_map<std::string_view, Pickle::Id>;

  /// Reads the pickle, and none of the tensors' bytes. The file must outlive it.
  explicit Checkpoint(const File& file);

  const Pickle& pickle() const { return pickle_; }

  /// Nothing unless the value is a dense tensor or a parameter.
  std::optional<StoredTensor> tensor(Pickle::Id id) const;
  /// The items of the whole, which must be a dict with strings for keys.
  Members members() const { return members(pickle_.root); }
  /// The attributes of a tensor subclass that only wraps other tensors; else nothing.
  std::optional<Members> attributes(Pickle::Id id) const;
  /// Such as "a value of argparse.Namespace".
  std::string describe(Pickle::Id id) const;

  /// Reads a tensor's storage, and checks it if the file has checksums.
  Storage read(const FileRange& range) const;

 private:
  struct Reference {
    ScalarType dtype;
    std::string_view key;
    std::string_view location;
    uint64_t nbytes;
  };

  Members members(Pickle::Id id) const;
  void read_archive();
  void read_sequence();
  const Pickle::Value& expect(Pickle::Id id, Pickle::Kind kind) const;
  std::vector<int64_t> integers(Pickle::Id id) const;
  Reference reference(Pickle::Id id) const;

  const File& file_;
  Pickle pickle_;
  bool has_checksums_ = false;
  /// By their keys.
  std::map<std::string, FileRange, std::less<>> storages_;
};

}  // namespace at::inline mini::runtime::detail

#pragma once

#include <map>
#include <memory>

#include <aten_mini/runtime/graph/graph.h>
#include <aten_mini/runtime/plan/disk_cache.h>
#include <aten_mini/runtime/plan/options.h>

// Note [The weight store]
// The store of a Program, or of a Package, owns its weights in the forms that runs use: as the file
// has them, and as folding has worked them out, such as packed. Plans, Sessions and copies of a
// model refer to them.
//
// A weight that only serves to work out other values is let go of once those are there, so that it
// is not held twice. Rarely, a plan for other shapes needs it after all. It is then read again, and
// its checksum tells whether the file still holds it.

namespace at::inline mini::runtime::detail {

/// Keeps some bytes of the store in memory.
using StoredValue = std::shared_ptr<const Storage>;

/// See Note [The weight store]. Any thread may use it, in any process.
class WeightStore {
 public:
  /// Names a value by how it is worked out.
  using Key = std::pair<uint64_t, uint64_t>;
  static Key key_of(const Weight& weight) {
    return {1, weight.range.offset ^ uint64_t{weight.file} << 44U};
  }

  /// Checks all weights, unless it is to map them, and keeps those that a graph reads. With a
  /// precision or a cache, the large ones are instead read again when they are first needed. So
  /// each can be converted and let go of before the next, or need not be read at all.
  WeightStore(ArrayRef<Graph> graphs, std::vector<std::shared_ptr<const File>> files,
              const Options& options);

  /// What the values that come from a weight are named after: with a cache, its contents.
  Key name_of(const Weight& weight) const;
  /// Of all values that are alive, but for the zeros that a state starts as.
  int64_t held_bytes() const;

  ArrayRef<std::shared_ptr<const File>> files() const { return files_; }

  /// The read-only storage behind a weight.
  StoredValue plain(const Weight& weight);
  /// The same for one that runs read, which the cache has too.
  StoredValue shared(const Weight& weight);
  /// From now on, the weight stays only while others hold it.
  void let_go(const Weight& weight);

  /// The least and the greatest byte of its storage and 0, as int8. It is worked out once.
  std::pair<int, int> range_of_bytes(const Weight& weight);

  /// Where runs take place.
  Device device() const { return device_; }
  /// For a device other than the CPU: its copy of the value of `key`, or null if it has none yet.
  StoredValue find_uploaded(Key key) const { return find(uploaded(key)); }
  StoredValue upload(Key key, const Storage& value, bool lasting);
  /// The storage behind a weight, where runs take place.
  StoredValue for_runs(const Weight& weight);

  /// Null if there is no such value.
  StoredValue find(Key key) const;
  /// Returns the value of `key`, which is `value` unless another thread was quicker. Unless it is
  /// `lasting`, it stays only while others hold it.
  StoredValue add(Key key, const StoredValue& value, bool lasting);

  /// These do nothing without a cache. See Note [The cache on disk]. The first gives null if the
  /// value is not there, and else adds it; the second gives `value` if it could not be stored.
  StoredValue find_on_disk(Key key, size_t nbytes, bool lasting);
  StoredValue move_to_disk(Key key, StoredValue value) const;

 private:
  struct Entry {
    std::weak_ptr<const Storage> known;
    /// The same, or null.
    StoredValue kept;
    /// For a weight that has only been checked.
    bool is_awaited = false;
    bool takes_memory = true;
  };

  static Key uploaded(Key key) { return {~key.first, key.second}; }
  void read_all(ArrayRef<Graph> graphs, bool keeps_large_ones);
  void check_awaited(ArrayRef<const Weight*> weights);
  StoredValue read(const Weight& weight, const Storage& memory, bool is_first,
                   ContentHash* hash = nullptr) const;
  StoredValue map(const Weight& weight) const;

  Device device_;
  std::vector<std::shared_ptr<const File>> files_;
  /// One for each file, if the weights are mapped.
  std::vector<std::shared_ptr<char>> mappings_;
  std::optional<DiskCache> cache_;
  /// With that: by `key_of`.
  std::map<Key, Key> contents_;
  /// Under the ProcessLock.
  std::map<Key, Entry> entries_;
  size_t entries_at_next_sweep_ = 0;
};

/// Uninitialised storages. All but tiny ones lie in one mapping, in huge pages where the system has
/// them. A large one gives its pages back when it goes, and a small one with a few neighbours.
std::vector<Storage> allocate_in_a_row(ArrayRef<size_t> sizes);

}  // namespace at::inline mini::runtime::detail

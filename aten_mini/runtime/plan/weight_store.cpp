#include <algorithm>
#include <set>

#include <aten_mini/core/geometry.h>
#include <aten_mini/core/host_blocks.h>
#include <aten_mini/core/process_lock.h>
#include <aten_mini/cuda/context.h>
#include <aten_mini/cuda/run_queue.h>
#include <aten_mini/runtime/archive/limits.h>
#include <aten_mini/runtime/graph/transfer.h>
#include <aten_mini/runtime/plan/arena.h>
#include <aten_mini/runtime/plan/weight_store.h>

namespace at::inline mini::runtime::detail {
namespace {

using at::detail::ProcessLock;

/// Smaller storages are mostly vectors that stay, and come from the heap.
constexpr size_t kLeastPagedBytes = 4 << 10;
/// Those below this size share pages, up to about as many bytes, or their last would be wasted.
constexpr size_t kSharedBytes = 64 << 10;

/// A storage that keeps `owner` alive.
template <class Owner>
Storage lend(void* data, size_t nbytes, bool read_only, Owner owner, Device device = kCPU) {
  const auto release = [](void* context) { delete static_cast<Owner*>(context); };
  return Storage::borrow(data, nbytes, device, release, new Owner(std::move(owner)), read_only);
}

/// A cache that starts as zeros is kept only to reset it, and fresh pages read as zeros too.
bool is_cleared_state(const Weight& weight, const Storage& memory) {
  const std::string_view bytes(static_cast<const char*>(memory.data()), memory.nbytes());
  return weight.is_mutated && memory.is_borrowed() && !bytes.empty() && bytes[0] == 0 &&
         bytes.starts_with(bytes.substr(1));
}

/// Owns whole pages of a mapping.
class Pages {
 public:
  Pages(void* data, size_t nbytes) : data_(static_cast<char*>(data)), nbytes_(nbytes) {}
  Pages(Pages&& other) noexcept : data_(other.data_), nbytes_(std::exchange(other.nbytes_, 0)) {}
  ~Pages() {
    if (nbytes_ > 0) at::detail::unmap_pages(data_, nbytes_);
  }

  Storage take_front(size_t nbytes) {
    const size_t taken = at::detail::whole_pages(nbytes);
    nbytes_ -= taken;
    char* front = std::exchange(data_, data_ + taken);
    return lend(front, nbytes, false, Pages(front, taken));
  }

 private:
  char* data_;
  size_t nbytes_;
};

}  // namespace

std::vector<Storage> allocate_in_a_row(ArrayRef<size_t> sizes) {
  struct Place {
    size_t piece;
    size_t offset;
  };
  std::vector<std::optional<Place>> places(sizes.size());
  std::vector<size_t> piece_bytes;
  std::optional<size_t> shared;
  for (size_t i = 0; at::detail::kPoolsHostMemory && i < sizes.size(); ++i) {
    if (sizes[i] < kLeastPagedBytes) continue;
    check<OutOfMemoryError>(sizes[i] < size_t{1} << 62U, "cannot allocate ", sizes[i], " bytes");
    const bool is_small = sizes[i] < kSharedBytes;
    const bool joins = is_small && shared && piece_bytes[*shared] < kSharedBytes;
    const size_t piece = joins ? *shared : piece_bytes.size();
    if (!joins) piece_bytes.push_back(0);
    if (is_small) shared = piece;
    places[i] = {piece, piece_bytes[piece]};
    piece_bytes[piece] += aligned_size(sizes[i]);
  }
  int64_t total = 0;
  for (const size_t nbytes : piece_bytes) {
    total = checked_add(total, static_cast<int64_t>(at::detail::whole_pages(nbytes)));
  }
  Pages pages(total > 0 ? at::detail::allocate_for_filling(total, at::detail::map_pages) : nullptr,
              total);
  std::vector<Storage> pieces;
  pieces.reserve(piece_bytes.size());
  for (const size_t nbytes : piece_bytes) pieces.push_back(pages.take_front(nbytes));
  std::vector<Storage> storages;
  storages.reserve(sizes.size());
  for (size_t i = 0; i < sizes.size(); ++i) {
    const std::optional<Place>& place = places[i];
    storages.push_back(place ? lend(static_cast<char*>(pieces[place->piece].data()) + place->offset,
                                    sizes[i], false, pieces[place->piece])
                             : Storage(sizes[i], kCPU));
  }
  return storages;
}

WeightStore::WeightStore(ArrayRef<Graph> graphs, std::vector<std::shared_ptr<const File>> files,
                         const Options& options)
    : device_(options.device), files_(std::move(files)) {
  if (!options.cache_dir.empty() && !options.only_describes) cache_.emplace(options.cache_dir);
  // Bytes in memory are ours already, and the weights are parts of them.
  const auto is_mapped = [&](const auto& file) {
    return file->owned() || (options.mmap && !cache_);
  };
  for (const auto& file : files_) mappings_.push_back(is_mapped(file) ? file->map() : nullptr);
  if (!options.mmap || cache_) read_all(graphs, options.precision.empty() && !cache_);
}

WeightStore::Key WeightStore::name_of(const Weight& weight) const {
  return cache_ ? contents_.at(key_of(weight)) : key_of(weight);
}

int64_t WeightStore::held_bytes() const {
  std::vector<StoredValue> alive;  // so that none goes under the lock
  const ProcessLock lock;
  int64_t total = 0;
  for (const auto& [key, entry] : entries_) {
    const StoredValue& value = alive.emplace_back(entry.known.lock());
    if (value != nullptr && entry.takes_memory && value->device() == device_)
      total += static_cast<int64_t>(value->nbytes());
  }
  return total;
}

void WeightStore::read_all(ArrayRef<Graph> graphs, bool keeps_large_ones) {
  std::vector<const Weight*> owners;
  std::vector<const Weight*> awaited;
  std::vector<size_t> sizes;
  // PT2E leaves the float weights in a file, beside the quantised ones.
  std::set<Key> used;
  for (const Graph& graph : graphs) {
    for (const Weight& weight : graph.weights) {
      if (weight.is_mutated || (keeps_large_ones && weight.readers_end > 0))
        used.insert(key_of(weight));
    }
  }
  for (const Graph& graph : graphs) {
    for (const Weight& weight : graph.weights) {
      const auto [entry, is_new] = entries_.try_emplace(key_of(weight));
      if (!is_new) continue;
      if (!weight.has_data()) continue;
      const bool is_large = weight.range.size >= (cache_ ? DiskCache::kLeastBytes : kSharedBytes);
      const bool waits =
          !used.contains(key_of(weight)) || (mappings_[weight.file] && !weight.is_mutated);
      if (is_large && waits) {
        awaited.push_back(&weight);
        entry->second.is_awaited = true;
        continue;
      }
      owners.push_back(&weight);
      sizes.push_back(weight.range.size);
    }
  }
  check_awaited(awaited);
  const std::vector<Storage> storages = allocate_in_a_row(sizes);
  for (size_t i = 0; i < owners.size(); ++i) {
    Entry& entry = entries_[key_of(*owners[i])];
    ContentHash hash;
    entry.known = entry.kept = read(*owners[i], storages[i], true, cache_ ? &hash : nullptr);
    entry.takes_memory = !is_cleared_state(*owners[i], storages[i]);
    if (cache_) contents_[key_of(*owners[i])] = hash.value();
  }
}

void WeightStore::check_awaited(ArrayRef<const Weight*> weights) {
  if (weights.empty()) return;
  const std::optional<Key> key = cache_ ? DiskCache::key_of_files(files_, weights) : std::nullopt;
  Storage hashes = key ? cache_->find(*key, weights.size() * sizeof(Key)) : Storage();
  if (!hashes) {
    hashes = Storage(weights.size() * sizeof(Key), kCPU);
    for (size_t i = 0; i < weights.size(); ++i) {
      const Weight& weight = *weights[i];
      ContentHash hash;
      check_intact(
          files_[weight.file]->read_checked(nullptr, weight.range, cache_ ? &hash : nullptr),
          "the weight ", weight.name, " does not match its checksum");
      static_cast<Key*>(hashes.data())[i] = hash.value();
    }
    if (key) cache_->add(*key, hashes);
  }
  for (size_t i = 0; cache_ && i < weights.size(); ++i)
    contents_[key_of(*weights[i])] = static_cast<const Key*>(hashes.data())[i];
}

StoredValue WeightStore::read(const Weight& weight, const Storage& memory, bool is_first,
                              ContentHash* hash) const {
  const bool is_intact = files_[weight.file]->read_checked(memory.data(), weight.range, hash);
  check_intact(is_intact || !is_first, "the weight ", weight.name, " does not match its checksum");
  check(is_intact, "these inputs need the weight ", weight.name,
        " from the model's file, which has changed since it was loaded. Load the model again");
  if (is_cleared_state(weight, memory)) {
    at::detail::discard_pages(memory.data(), memory.nbytes());
  }
  return std::make_shared<const Storage>(lend(memory.data(), memory.nbytes(), true, memory));
}

StoredValue WeightStore::map(const Weight& weight) const {
  const FileRange& range = weight.range;
  char* data = mappings_[weight.file].get() + range.offset;
  const auto forget = [mapping = mappings_[weight.file], range,
                       is_file = !files_[weight.file]->owned()](char* start) {
    if (is_file) at::detail::discard_pages(start, range.size);
  };
  return std::make_shared<const Storage>(
      lend(data, range.size, true, std::unique_ptr<char, decltype(forget)>(data, forget)));
}

StoredValue WeightStore::shared(const Weight& weight) {
  if (!cache_ || weight.range.size < DiskCache::kLeastBytes) return plain(weight);
  const Key key = name_of(weight);
  if (StoredValue known = find(key)) return known;
  if (StoredValue stored = find_on_disk(key, weight.range.size, true)) return stored;
  const StoredValue value = move_to_disk(key, plain(weight));
  let_go(weight);
  return add(key, value, true);
}

StoredValue WeightStore::upload(Key key, const Storage& value, bool lasting) {
  const Storage copy = at::detail::gpu::lasting_storage(value.nbytes(), device_);
  transfer(bytes_of(copy), bytes_of(value));
  // Any stream may read it next, and the copy of a single byte does not wait.
  cuda::current_stream(device_).synchronize();
  const Storage read_only = lend(copy.data(), copy.nbytes(), true, copy, device_);
  return add(uploaded(key), std::make_shared<const Storage>(read_only), lasting);
}

StoredValue WeightStore::for_runs(const Weight& weight) {
  if (device_.is_cpu()) return plain(weight);
  const StoredValue known = find_uploaded(name_of(weight));
  return known != nullptr ? known : upload(name_of(weight), *plain(weight), true);
}

StoredValue WeightStore::find_on_disk(Key key, size_t nbytes, bool lasting) {
  Storage mapped =
      cache_ && nbytes >= DiskCache::kLeastBytes ? cache_->find(key, nbytes) : Storage();
  return mapped ? add(key, std::make_shared<const Storage>(std::move(mapped)), lasting) : nullptr;
}

StoredValue WeightStore::move_to_disk(Key key, StoredValue value) const {
  Storage mapped =
      cache_ && value->nbytes() >= DiskCache::kLeastBytes ? cache_->add(key, *value) : Storage();
  return mapped ? std::make_shared<const Storage>(std::move(mapped)) : std::move(value);
}

StoredValue WeightStore::plain(const Weight& weight) {
  check<ValueError>(weight.has_data(), "the values of the weight ", weight.name,
                    " are needed, and the file lacks them");
  bool is_first = false;
  bool lasts = false;
  {
    const ProcessLock lock;
    const auto found = entries_.find(key_of(weight));
    is_first = found == entries_.end();
    if (StoredValue known = is_first ? nullptr : found->second.known.lock()) return known;
    lasts = is_first || std::exchange(found->second.is_awaited, false);
  }
  const bool is_mapped =
      mappings_[weight.file] != nullptr && weight.range.offset % sizeof(double) == 0;
  return add(
      key_of(weight),
      is_mapped ? map(weight) : read(weight, allocate_in_a_row(weight.range.size)[0], is_first),
      lasts);
}

std::pair<int, int> WeightStore::range_of_bytes(const Weight& weight) {
  if (!weight.has_data()) return {-128, 127};
  const Key key = {2, key_of(weight).second};
  StoredValue range = find(key);
  if (range == nullptr) {
    const StoredValue storage = plain(weight);
    const auto* bytes = static_cast<const int8_t*>(storage->data());
    int8_t ends[] = {0, 0};
    for (size_t i = 0; i < storage->nbytes(); ++i) {
      ends[0] = std::min(ends[0], bytes[i]);
      ends[1] = std::max(ends[1], bytes[i]);
    }
    range = std::make_shared<const Storage>(sizeof ends, kCPU);
    std::ranges::copy(ends, static_cast<int8_t*>(range->data()));
    range = add(key, range, true);
  }
  const auto* ends = static_cast<const int8_t*>(range->data());
  return {ends[0], ends[1]};
}

void WeightStore::let_go(const Weight& weight) {
  StoredValue leaving;
  const ProcessLock lock;
  if (const auto found = entries_.find(key_of(weight)); found != entries_.end()) {
    leaving = std::move(found->second.kept);
  }
}

StoredValue WeightStore::find(Key key) const {
  const ProcessLock lock;
  const auto found = entries_.find(key);
  return found != entries_.end() ? found->second.known.lock() : nullptr;
}

StoredValue WeightStore::add(Key key, const StoredValue& value, bool lasting) {
  StoredValue known;
  const ProcessLock lock;
  if (entries_.size() >= entries_at_next_sweep_) {
    // The entry of a weight stays, to tell that it has been read.
    std::erase_if(entries_, [](const auto& entry) {
      return entry.first.first != 1 && entry.second.known.expired();
    });
    entries_at_next_sweep_ = 2 * entries_.size();
  }
  Entry& entry = entries_[key];
  known = entry.known.lock();
  if (known == nullptr) entry.known = known = value;
  if (lasting) entry.kept = known;
  return known;
}

}  // namespace at::inline mini::runtime::detail

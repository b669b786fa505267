#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <chrono>
#include <cinttypes>
#include <cstdio>
#include <filesystem>

#include <aten_mini/core/error.h>
#include <aten_mini/core/parallel.h>
#include <aten_mini/core/version.h>
#include <aten_mini/cpu/target.h>
#include <aten_mini/runtime/archive/crc32.h>
#include <aten_mini/runtime/plan/disk_cache.h>

namespace at::inline mini::runtime::detail {
namespace {

/// It grows with each change to the entries or their names.
constexpr uint64_t kCacheVersion = 1;

bool write_all(int descriptor, const void* data, size_t nbytes) {
  for (size_t done = 0; done < nbytes;) {
    const ssize_t count = write(descriptor, static_cast<const char*>(data) + done, nbytes - done);
    if (count <= 0 && errno != EINTR) return false;
    done += count > 0 ? static_cast<size_t>(count) : 0;
  }
  return true;
}

/// Of pieces that threads share, since bringing a mapping's pages in takes as long as reading them.
uint64_t checksum(std::string_view bytes) {
  constexpr size_t kPieceBytes = 256 << 10;
  std::atomic<uint64_t> total = 0;
  const auto count = static_cast<int64_t>((bytes.size() + kPieceBytes - 1) / kPieceBytes);
  parallel_for(0, count, 1, [&](int64_t begin, int64_t end) {
    for (int64_t index = begin; index < end; ++index) {
      Digest digest;
      digest.add(index);
      digest.add(crc32(bytes.substr(index * kPieceBytes, kPieceBytes)));
      total += digest.key().first;
    }
  });
  return total;
}

/// Times of files go by the kernel's ticks, or on some file systems by whole seconds.
bool has_settled(timespec changed) {
  using namespace std::chrono;
  const auto age = system_clock::now().time_since_epoch() - seconds(changed.tv_sec) -
                   nanoseconds(changed.tv_nsec);
  return age > milliseconds(changed.tv_nsec == 0 ? 3000 : 30);
}

}  // namespace

/// Its size lets kernels read on past the bytes, as they may in any storage.
struct DiskCache::Trailer {
  Trailer(Digest::Key name, const void* data, size_t nbytes)
      : words{kCacheVersion, name.first, name.second, nbytes,
              checksum({static_cast<const char*>(data), nbytes})} {}

  uint64_t words[8];
};

DiskCache::DiskCache(std::string folder) : folder_(std::move(folder)) {
  using at::detail::Extension;
  std::error_code error;  // a folder that cannot be made only stays empty
  const std::filesystem::path absolute = std::filesystem::absolute(folder_, error);
  if (!error) folder_ = absolute;
  std::filesystem::create_directories(folder_, error);
  salt_.add(kCacheVersion);
  salt_.add_list(std::string_view(at::detail::kernels_digest()));
  salt_.add_list(std::string_view(get_cpu_capability()));
#ifdef __aarch64__
  salt_.add(64);
#endif
  for (const Extension extension :
       {Extension::MixedBytes, Extension::SignedBytes, Extension::BFloat16})
    salt_.add(at::detail::has_extension(extension) ? 1 : 0);
}

std::optional<Digest::Key> DiskCache::key_of_files(ArrayRef<std::shared_ptr<const File>> files,
                                                   ArrayRef<const Weight*> weights) {
  Digest digest;
  for (const auto& file : files) {
    struct stat status{};
    if (fstat(file->descriptor(), &status) != 0 || !has_settled(status.st_ctim)) return {};
    digest.add(status.st_dev);
    digest.add(status.st_ino);
    for (const timespec& time : {status.st_ctim, status.st_mtim})
      digest.add_bytes(&time, sizeof time);
  }
  for (const Weight* weight : weights) {
    const FileRange& range = weight->range;
    for (const uint64_t word :
         {uint64_t{weight->file}, range.offset, range.size, uint64_t{range.crc}})
      digest.add(word);
  }
  return digest.key();
}

Digest::Key DiskCache::name_of(Digest::Key key) const {
  Digest digest = salt_;
  digest.add(key.first);
  digest.add(key.second);
  return digest.key();
}

std::string DiskCache::path_of(Digest::Key name) const {
  char digits[33];
  std::snprintf(digits, sizeof digits, "%016" PRIx64 "%016" PRIx64, name.first, name.second);
  return str(folder_, "/", static_cast<const char*>(digits), ".weight");
}

Storage DiskCache::find(Digest::Key key, size_t nbytes) const {
  const Digest::Key name = name_of(key);
  const int descriptor = open(path_of(name).c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (descriptor < 0) return {};
  const size_t size = nbytes + sizeof(Trailer);
  struct stat status{};
  const bool fits = fstat(descriptor, &status) == 0 && static_cast<size_t>(status.st_size) == size;
  void* data = fits ? mmap(nullptr, size, PROT_READ, MAP_SHARED, descriptor, 0) : MAP_FAILED;
  close(descriptor);
  if (data == MAP_FAILED) return {};
  using Mapping = std::pair<void*, size_t>;
  const auto unmap = [](void* context) {
    const std::unique_ptr<Mapping> mapping(static_cast<Mapping*>(context));
    munmap(mapping->first, mapping->second);
  };
  const Storage storage = Storage::borrow(data, nbytes, kCPU, unmap, new Mapping(data, size), true);
  const Trailer expected(name, data, nbytes);
  return std::memcmp(static_cast<char*>(data) + nbytes, &expected, sizeof expected) == 0
             ? storage
             : Storage();
}

Storage DiskCache::add(Digest::Key key, const Storage& value) const {
  // Passing this limit would end the process.
  rlimit limit{};
  if (getrlimit(RLIMIT_FSIZE, &limit) != 0 || value.nbytes() + sizeof(Trailer) > limit.rlim_cur)
    return {};
  const Digest::Key name = name_of(key);
  const std::string path = path_of(name);
  std::string draft = path + ".XXXXXX";
  const int descriptor = mkostemp(draft.data(), O_CLOEXEC);
  if (descriptor < 0) return {};
  // Whoever may read the folder may read its entries.
  struct stat folder{};
  const mode_t mode = stat(folder_.c_str(), &folder) == 0 ? folder.st_mode & 0444U : 0400U;
  const Trailer trailer(name, value.data(), value.nbytes());
  const bool is_written = write_all(descriptor, value.data(), value.nbytes()) &&
                          write_all(descriptor, &trailer, sizeof trailer) &&
                          fchmod(descriptor, mode) == 0;
  if (close(descriptor) != 0 || !is_written || rename(draft.c_str(), path.c_str()) != 0) {
    unlink(draft.c_str());
    return {};
  }
  return find(key, value.nbytes());
}

}  // namespace at::inline mini::runtime::detail

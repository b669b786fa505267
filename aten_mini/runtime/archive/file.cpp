#include <dirent.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <system_error>

#include <aten_mini/core/interrupter.h>
#include <aten_mini/runtime/archive/crc32.h>
#include <aten_mini/runtime/archive/file.h>
#include <aten_mini/runtime/archive/limits.h>

namespace at::inline mini::runtime::detail {
namespace {

constinit std::atomic<uint64_t> checked_bytes = 0;

[[noreturn]] void fail_to(const char* action) {
  const int code = errno;
  fail("cannot ", action, " the file: ", std::generic_category().message(code));
}

}  // namespace

uint64_t bytes_checked_so_far() { return checked_bytes.load(std::memory_order_relaxed); }

void check_not_unpacked(const std::string& folder) {
  const auto is_top = [](const std::string& path) {
    return access((path + "/archive_format").c_str(), F_OK) == 0;
  };
  bool is_unpacked = is_top(folder);
  // Some tools put the archive's top folder into another.
  if (DIR* listing = opendir(folder.c_str())) {
    while (const dirent* entry = readdir(listing))
      is_unpacked |= entry->d_name[0] != '.' && is_top(folder + "/" + entry->d_name);
    closedir(listing);
  }
  check<ValueError>(!is_unpacked,
                    "expected a file from torch.export.save, got a folder into which one was "
                    "unpacked. Use the .pt2 file as it was saved");
}

// Without O_NONBLOCK, opening a named pipe would wait for a writer.
File::File(const std::string& path)
    : path_(path),
      descriptor_(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)),
      owns_descriptor_(true) {
  if (descriptor_ < 0) fail_to("open");
  struct stat status{};
  if (fstat(descriptor_, &status) != 0 || !S_ISREG(status.st_mode)) {
    close(descriptor_);
    check_not_unpacked(path);
    fail<ValueError>("expected a regular file, got ",
                     S_ISDIR(status.st_mode) ? "a folder" : "a pipe or a device");
  }
  size_ = static_cast<uint64_t>(status.st_size);
}

File::File(const File& outer, const FileRange& range)
    : descriptor_(outer.descriptor_),
      memory_(outer.memory_),
      start_(outer.start_ + range.offset),
      size_(range.size) {}

File::~File() {
  if (owns_descriptor_) close(descriptor_);
}

void File::check_inside(uint64_t offset, uint64_t count) const {
  check_intact(offset <= size_ && count <= size_ - offset,
               "its directory points past its end, so it may be truncated");
}

bool File::read_into(char* to, uint64_t offset, uint64_t count) const {
  offset += start_;
  if (descriptor_ < 0) {
    std::copy_n(memory_ + offset, count, to);
    return true;
  }
  for (uint64_t done = 0; done < count;) {
    const ssize_t got =
        pread(descriptor_, to + done, count - done, static_cast<off_t>(offset + done));
    if (got < 0 && errno == EINTR) continue;
    if (got < 0) fail_to("read");
    if (got == 0) return false;
    done += static_cast<uint64_t>(got);
  }
  return true;
}

std::string File::read(uint64_t offset, uint64_t count) const {
  check_inside(offset, count);
  std::string bytes(count, '\0');
  check(read_into(bytes.data(), offset, count), "the file shrank while it was read");
  return bytes;
}

std::optional<uint32_t> File::read_summed(void* to, const FileRange& range,
                                          ContentHash* hash) const {
  // A piece is still in the cache when its checksum is taken.
  constexpr uint64_t kPieceBytes = 128 << 10;
  uint32_t crc = 0;
  std::string room(to == nullptr ? kPieceBytes : 0, '\0');
  for (uint64_t done = 0; done < range.size; done += kPieceBytes) {
    at::detail::poll_interrupter();
    char* piece = to == nullptr ? room.data() : static_cast<char*>(to) + done;
    const uint64_t count = std::min(kPieceBytes, range.size - done);
    if (!read_into(piece, range.offset + done, count)) return std::nullopt;
    crc = crc32({piece, count}, crc);
    checked_bytes.fetch_add(count, std::memory_order_relaxed);
    if (hash != nullptr) hash->add({piece, count});
  }
  return crc;
}

std::shared_ptr<const File> open_source(const Source& source) {
  if (!source.bytes) return std::make_shared<const File>(source.path);
  Storage copy(source.bytes->size(), kCPU);
  std::ranges::copy(*source.bytes, static_cast<char*>(copy.data()));
  return std::make_shared<const File>(std::move(copy), source.path);
}

std::shared_ptr<char> File::map() const {
  if (owned_) return {static_cast<char*>(owned_.data()), [kept = owned_](char* /*data*/) {}};
  void* start = mmap(nullptr, size_, PROT_READ, MAP_PRIVATE, descriptor_, 0);
  if (start == MAP_FAILED) fail_to("map");
  return {static_cast<char*>(start), [size = size_](char* data) { munmap(data, size); }};
}

}  // namespace at::inline mini::runtime::detail

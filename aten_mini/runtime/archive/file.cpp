#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include <aten_mini/runtime/archive/file.h>
#include <aten_mini/runtime/archive/limits.h>

namespace at::inline mini::runtime::detail {
namespace {

[[noreturn]] void fail_to(const char* action) {
  const int code = errno;
  fail("cannot ", action, " the file: ", std::generic_category().message(code));
}

/// A storage that keeps `owner` alive.
template <class Owner>
Storage lend(void* data, size_t count, Owner owner) {
  const auto release = [](void* context) { delete static_cast<Owner*>(context); };
  return Storage::borrow(data, count, kCPU, release, new Owner(std::move(owner)),
                         /*read_only=*/true);
}

}  // namespace

// Without O_NONBLOCK, opening a named pipe would wait for a writer.
File::File(const std::string& path)
    : descriptor_(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)) {
  if (descriptor_ < 0) fail_to("open");
  struct stat status{};
  if (fstat(descriptor_, &status) != 0 || !S_ISREG(status.st_mode)) {
    close(descriptor_);
    fail<ValueError>("expected a regular file, which can be mapped, got ",
                     S_ISDIR(status.st_mode) ? "a folder" : "a pipe or a device");
  }
  size_ = static_cast<uint64_t>(status.st_size);
}

File::~File() { close(descriptor_); }

void File::check_inside(uint64_t offset, uint64_t count) const {
  check_intact(offset <= size_ && count <= size_ - offset,
               "its directory points past its end, so it may be truncated");
}

void File::read_into(char* to, uint64_t offset, uint64_t count) const {
  for (uint64_t done = 0; done < count;) {
    const ssize_t got =
        pread(descriptor_, to + done, count - done, static_cast<off_t>(offset + done));
    if (got < 0 && errno == EINTR) continue;
    if (got < 0) fail_to("read");
    check(got > 0, "the file shrank while it was read");
    done += static_cast<uint64_t>(got);
  }
}

std::string File::read(uint64_t offset, uint64_t count) const {
  check_inside(offset, count);
  std::string bytes(count, '\0');
  read_into(bytes.data(), offset, count);
  return bytes;
}

Storage File::storage(uint64_t offset, uint64_t count, size_t alignment) {
  check_inside(offset, count);
  if (offset % alignment != 0) {
    copied_bytes_ += count;
    check_intact(copied_bytes_ <= size_, "its records overlap");
    const Storage copy(count, kCPU);
    read_into(static_cast<char*>(copy.data()), offset, count);
    return lend(copy.data(), count, copy);
  }
  if (!mapping_) {
    void* start = mmap(nullptr, size_, PROT_READ, MAP_PRIVATE, descriptor_, 0);
    if (start == MAP_FAILED) fail_to("map");
    mapping_.reset(static_cast<char*>(start), [size = size_](char* data) { munmap(data, size); });
  }
  return lend(mapping_.get() + offset, count, mapping_);
}

}  // namespace at::inline mini::runtime::detail

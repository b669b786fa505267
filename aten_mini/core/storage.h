#pragma once

#include <utility>

#include <aten_mini/core/allocator.h>
#include <aten_mini/core/ref_count.h>

namespace at::inline mini {

/// A shared handle to the bytes behind tensors. On Meta it has a size and no data.
class AT_API Storage {
 public:
  using Deleter = void (*)(void* context);

  constexpr Storage() = default;
  /// Allocates `nbytes` uninitialised bytes.
  Storage(size_t nbytes, Device device);

  /// Wraps memory that someone else allocated. `deleter(context)`, if given, runs once, when the
  /// last handle goes or if this call fails. Such a storage cannot grow.
  static Storage borrow(void* data, size_t nbytes, Device device, Deleter deleter = nullptr,
                        void* context = nullptr, bool read_only = false);

  Storage(const Storage& other) : block_(other.block_) {
    if (block_ != nullptr) block_->owners.retain();
  }
  Storage(Storage&& other) noexcept : block_(std::exchange(other.block_, nullptr)) {}
  Storage& operator=(Storage other) noexcept {
    std::swap(block_, other.block_);
    return *this;
  }
  constexpr ~Storage() {
    if (block_ != nullptr && block_->owners.release()) destroy(block_);
  }

  explicit operator bool() const { return block_ != nullptr; }
  void* data() const { return block_->data; }
  size_t nbytes() const { return block_->nbytes; }
  Device device() const { return block_->device; }
  bool is_read_only() const { return block_->read_only; }
  bool is_borrowed() const { return block_->allocator == nullptr; }
  /// Whether kStoragePadding bytes past the end may be read.
  bool is_padded() const { return !is_borrowed() && block_->device.is_cpu(); }
  bool is_alias_of(const Storage& other) const { return block_ == other.block_; }
  size_t use_count() const { return block_->owners.count(); }
  /// The same for all handles of one storage, for as long as one of them lives.
  const void* identity() const { return block_; }

  /// Moves a borrowed storage without a deleter, and so all its tensors, to other memory. Not part
  /// of the stable interface.
  void unsafe_set_data(void* data) const { block_->data = data; }
  void unsafe_set_nbytes(size_t nbytes) const { block_->nbytes = nbytes; }

  /// While a storage is pinned its data stays where it is: growing it is an error. Whoever hands
  /// the address to other code pins it for that long, and keeps a handle.
  void pin() const { block_->pins.enter(); }
  void unpin() const { block_->pins.leave(); }

  /// Raises if `reserve(nbytes)` would be refused.
  void check_can_reserve(size_t nbytes) const;
  /// Grows to at least `nbytes` and keeps the contents, for every tensor that shares the storage.
  void reserve(size_t nbytes) const;

 private:
  struct Block {
    detail::RefCount owners;
    detail::UseCount pins;
    void* data = nullptr;
    size_t nbytes = 0;
    Allocator* allocator = nullptr;  // null for borrowed memory
    Deleter deleter = nullptr;
    void* context = nullptr;
    Device device = kCPU;
    bool read_only = false;
  };

  static void destroy(Block* block) noexcept;

  Block* block_ = nullptr;
};

}  // namespace at::inline mini

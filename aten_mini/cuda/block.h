#pragma once

#include <aten_mini/cuda/launch.h>

// The threads of a block, for a body in which they work together. See Note [Kernel bodies]. On the
// host they take turns, and in every other block backwards, so that a missing step shows.

namespace at::inline mini::detail::gpu {

/// 32 neighbouring threads read memory together.
inline constexpr int kWarpShift = 5;
inline constexpr int kWarpThreads = 1 << kWarpShift;

/// A variable of which each thread has one, and keeps it from step to step. It is uninitialised.
template <class T>
class Own {
 public:
#ifdef __CUDACC__
  AT_HOST_DEVICE T& operator[](const Thread& /*thread*/) { return value_; }

 private:
  T value_;
#else
  Own() { __builtin_memset(static_cast<void*>(values_), 0x7b, sizeof values_); }
  T& operator[](const Thread& thread) { return values_[thread.index]; }

 private:
  T values_[kBlockThreads];
#endif
};

class Block {
 public:
  AT_HOST_DEVICE explicit Block(const Thread& thread) : thread_(thread) {}

  /// Its place in the grid.
  AT_HOST_DEVICE int64_t index() const { return thread_.block; }

  /// One step: calls `work(thread)` in each thread. All end it before any goes on.
  template <class Work>
  AT_HOST_DEVICE void each(const Work& work) const {
    apart(work);
#ifdef __CUDA_ARCH__
    __syncthreads();
#endif
  }

  /// The same without waiting, for work that shares no memory with the next step of other threads.
  template <class Work>
  AT_HOST_DEVICE void apart(const Work& work) const {
#ifdef __CUDACC__
    work(thread_);
#else
    for (uint32_t i = 0; i < kBlockThreads; ++i)
      work(Thread{thread_.block, thread_.block % 2 == 0 ? i : kBlockThreads - 1 - i,
                  thread_.faults});
#endif
  }

  /// The only way to read shared memory between steps.
  template <class T>
  AT_HOST_DEVICE T read(const T& shared) const {
    const T value = shared;
    each([](const Thread& /*thread*/) {});
    return value;
  }

  /// A step that tells whether `test(thread)` holds in some thread.
  template <class Test>
  AT_HOST_DEVICE bool any(const Test& test) const {
    bool holds = false;
    apart([&](const Thread& thread) { holds |= test(thread); });
#ifdef __CUDA_ARCH__
    holds = __syncthreads_or(holds) != 0;
#endif
    return holds;
  }

  /// Gives each thread the value of the one whose index differs in the bits of `mask`.
  template <class T>
  AT_HOST_DEVICE void exchange(Own<T>& values, Own<T>& others, int mask) const {
    static_assert(sizeof(T) % sizeof(uint32_t) == 0);
#ifdef __CUDA_ARCH__
    if (mask < kWarpThreads) {
      uint32_t words[sizeof(T) / sizeof(uint32_t)];
      memcpy(words, &values[thread_], sizeof words);
      AT_UNROLL
      for (uint32_t& word : words) word = __shfl_xor_sync(~0U, word, mask);
      memcpy(&others[thread_], words, sizeof words);
      return;
    }
    __shared__
#endif
        T passed[kBlockThreads];
    each([&](const Thread& thread) { passed[thread.index] = values[thread]; });
    each([&](const Thread& thread) { others[thread] = passed[thread.index ^ mask]; });
  }

  /// Cuts the block into teams of `width` neighbours, a power of two, and gives each thread the
  /// total of its team's values. `join(earlier, later)` need not commute.
  template <class T, class Join>
  AT_HOST_DEVICE void combine(Own<T>& values, int width, const Join& join) const {
    Own<T> others;
    for (int mask = 1; mask < width; mask *= 2) {
      exchange(values, others, mask);
      apart([&](const Thread& thread) {
        const bool is_later = (thread.index & mask) != 0;
        values[thread] = join(is_later ? others[thread] : values[thread],
                              is_later ? values[thread] : others[thread]);
      });
    }
  }

 private:
  Thread thread_;
};

}  // namespace at::inline mini::detail::gpu

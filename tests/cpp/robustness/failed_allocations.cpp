// Makes each allocation of some work fail in turn. It replaces the allocation functions, and so is
// a program of its own.

#include <malloc.h>

#include <cerrno>
#include <cstdlib>
#include <new>

#include <aten_mini/runtime/session.h>

#include "helpers.h"

namespace {

/// How many allocations of this thread succeed before all fail; negative for no limit.
thread_local int64_t allowance = -1;
thread_local bool fails_once = false;
thread_local bool has_failed = false;
thread_local int64_t live_objects = 0;

bool must_fail() {
  if (allowance > 0) {
    --allowance;
    return false;
  }
  if (allowance < 0) return false;
  if (fails_once) allowance = -1;
  return has_failed = true;
}

}  // namespace

void* operator new(size_t nbytes, const std::nothrow_t& /*tag*/) noexcept {
  if (must_fail()) return nullptr;
  ++live_objects;
  return std::malloc(nbytes);
}

void* operator new(size_t nbytes) {
  if (void* block = operator new(nbytes, std::nothrow)) return block;
  throw std::bad_alloc();
}

void operator delete(void* block) noexcept {
  if (block != nullptr) --live_objects;
  std::free(block);
}

void operator delete(void* block, size_t /*nbytes*/) noexcept { operator delete(block); }

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
extern "C" [[gnu::visibility("default")]] int posix_memalign(void** block, size_t alignment,
                                                             size_t nbytes) noexcept {
  *block = must_fail() ? nullptr : memalign(alignment, nbytes);
  return *block != nullptr ? 0 : ENOMEM;
}

namespace {

using at::runtime::Program;
using at::runtime::Session;
using helpers::counting;
using helpers::values;

constexpr const char* kCircle = ATEN_MINI_SOURCE_DIR "/examples/circle.pt2";

/// `prepare` gives the work, which returns a tensor. After a failure, the same work must give the
/// right result and leave nothing behind.
template <class F>
void fail_each_allocation(const F& prepare) {
  at::set_num_threads(1);
  const helpers::Values expected = values(prepare()());
  for (const bool once : {true, false}) {
    int64_t point = 0;
    for (has_failed = true; has_failed; ++point) {
      const int64_t objects_before = live_objects;
      {
        auto work = prepare();
        at::Tensor result;
        fails_once = once;
        has_failed = false;
        allowance = point;
        try {
          result = work();
        } catch (const std::bad_alloc&) {        // NOLINT(bugprone-empty-catch): it is tried again
        } catch (const at::OutOfMemoryError&) {  // NOLINT(bugprone-empty-catch)
        }
        allowance = -1;
        ASSERT_EQ(values(result.defined() ? result : work()), expected) << "at " << point;
      }
      ASSERT_EQ(live_objects, objects_before) << "a leak at " << point;
    }
    EXPECT_GT(point, 1) << "nothing was allocated";
  }
}

TEST(FailedAllocation, InCalls) {
  const at::Tensor x = counting({2, 3, 40, 40}) / 1000;
  const at::Tensor index = at::arange(2);
  fail_each_allocation([&] {
    return [&] {
      at::Tensor y = at::conv2d(x, x.narrow(2, 0, 3).narrow(3, 0, 3)).softmax(1);
      y = at::cat(at::split(y, 7, 2), 2).index_select(1, index).to(at::kHalf);
      y = at::einsum("abij,abkj->aik", {y, y}).to(at::kFloat);
      at::Tensor out = at::empty({0});
      at::add_out(out, std::get<0>(at::sort(y, 1)), at::layer_norm(y, {38}));
      return out.transpose(0, 2).reshape({-1}).cumsum(0);
    };
  });
}

TEST(FailedAllocation, InALoad) {
  const at::Tensor input = counting({3, 2});
  fail_each_allocation([&] {
    return [&] {
      const Program program = Program::load(kCircle);
      allowance = -1;
      return Session(program).run(input)[0];
    };
  });
}

TEST(FailedAllocation, InTheFirstRunAtAShape) {
  const at::Tensor input = counting({2, 300}).t();
  fail_each_allocation([&] {
    return [&, session = Session(Program::load(kCircle))]() mutable {
      at::Tensor out = at::empty({300, 2}).select(1, 0);
      session.run(input, out);
      return out;
    };
  });
}

}  // namespace

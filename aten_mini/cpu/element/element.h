#pragma once

#include <aten_mini/core/function_ref.h>
#include <aten_mini/ops/element.h>

// The CPU's driver of element formulas. See Note [Element formulas].

namespace at::inline mini {
namespace detail {

[[noreturn]] AT_API void fail_bad_index(int64_t index, int64_t size);

/// The coordinates of an element, `step` places after the first of its row.
struct RowPlace {
  int64_t operator[](int64_t d) const { return first[d] + offset(d); }
  /// Every CPU converts vectors of int32, and few those of int64.
  double real(int64_t d) const { return static_cast<double>(first[d]) + offset(d); }
  static bool check_index(int64_t index, int64_t size) {
    if (index < 0 || index >= size) fail_bad_index(index, size);
    return true;
  }

  int32_t offset(int64_t d) const { return d == along ? step : 0; }

  const int64_t* first;
  int64_t along;
  int32_t step;
};

/// Calls `write` on rows that cover the dense `out`, from any thread.
AT_API void for_each_row(const TensorBase& out,
                         FunctionRef<void(char* to, RowPlace at, int32_t count)> write);

AT_API void rearrange(const TensorBase& out, const formula::Rearrangement& source,
                      FunctionRef<formula::Piece(int64_t d, int64_t i)> piece);

template <class T, class Formula>
[[gnu::noinline]] void write_row(T* __restrict to, const Formula& formula, RowPlace at,
                                 int32_t count) {
  for (at.step = 0; at.step < count; ++at.step) to[at.step] = formula(at);
}

}  // namespace detail

namespace cpu {

template <template <class> class Formula, Dtypes Set>
void run_element(const TensorBase& out, const auto&... arguments) {
  visit_dtype<Set>(out.dtype(), [&]<class T>() {
    const Formula<T> formula{arguments...};
    detail::for_each_row(out, [&](char* to, detail::RowPlace at, int32_t count) {
      detail::write_row(reinterpret_cast<T*>(to), formula, at, count);
    });
  });
}

template <class Rule, Dtypes Set>
void run_element(const TensorBase& out, const auto&... arguments) {
  const Rule rule(arguments...);
  detail::rearrange(out, rule, [&](int64_t d, int64_t i) { return rule.piece(d, i); });
}

}  // namespace cpu
}  // namespace at::inline mini

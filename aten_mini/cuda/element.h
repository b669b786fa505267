#pragma once

#include <aten_mini/cuda/indexer.h>
#include <aten_mini/cuda/kernel.h>
#include <aten_mini/ops/element.h>

// For .cu files only: the kernel of element formulas. See Note [Element formulas].

namespace at::inline mini {
namespace detail::gpu {

/// Finds the coordinates of a dense tensor's elements from their places in memory.
class DenseShape {
 public:
  explicit DenseShape(const TensorBase& tensor) {
    for (int64_t d = 0; d < tensor.dim(); ++d) {
      sizes_[d] = tensor.sizes()[d];
      by_size_.set(d, sizes_[d]);
      by_stride_.set(d, sizes_[d] == 1 ? 1 : tensor.strides()[d]);
    }
  }

  AT_HOST_DEVICE int64_t coordinate(int64_t position, int64_t d) const {
    const int64_t count = by_stride_.divide(position, d);
    return count - by_size_.divide(count, d) * sizes_[d];
  }

 private:
  Divisors<kMaxDims> by_stride_;
  Divisors<kMaxDims> by_size_;
  int64_t sizes_[kMaxDims];
};

struct ThreadPlace {
  AT_HOST_DEVICE int64_t operator[](int64_t d) const {
    return shape.coordinate(thread.position(), d);
  }
  AT_HOST_DEVICE double real(int64_t d) const { return static_cast<double>((*this)[d]); }
  AT_HOST_DEVICE bool check_index(int64_t index, int64_t size) const {
    if (index >= 0 && index < size) return true;
    thread.report(kBadIndex);
    return false;
  }

  const DenseShape& shape;
  const Thread& thread;
};

template <class Formula, class T>
struct ElementBody {
  struct Plan {
    Formula formula;
    DenseShape shape;
    T* data;
    int64_t numel;
  };

  static AT_HOST_DEVICE void run(const Plan& plan, const Thread& thread) {
    const int64_t i = thread.position();
    if (i < plan.numel) plan.data[i] = plan.formula(ThreadPlace{plan.shape, thread});
  }
};

template <class T, class Formula>
void launch_elements(const TensorBase& out, const Formula& formula) {
  if (out.numel() == 0) return;
  launch<ElementBody<Formula, T>>(
      {formula, DenseShape(out), reinterpret_cast<T*>(out.raw_data()), out.numel()}, out.numel(),
      out.device().index());
}

}  // namespace detail::gpu

namespace cuda {

template <template <class> class Formula, Dtypes Set>
void run_element(const TensorBase& out, const auto&... arguments) {
  visit_dtype<Set>(out.dtype(), [&]<class T>() {
    detail::gpu::launch_elements<T>(out, Formula<T>{arguments...});
  });
}

template <class Rule, Dtypes Set>
void run_element(const TensorBase& out, const auto&... arguments) {
  detail::visit_bits(out.element_size(), [&]<class T>() {
    detail::gpu::launch_elements<T>(out, formula::Rearranged<Rule, T>{Rule(arguments...)});
  });
}

}  // namespace cuda
}  // namespace at::inline mini

#pragma once

#include <aten_mini/ops/element.h>
#include <aten_mini/ops/upsample/source_index.h>

namespace at::inline mini::formula {

template <class T>
class Nearest {
 public:
  Nearest(const TensorBase& self, IntArrayRef /*output_size*/, double step)
      : self_(self), index_(step, self.size(2), self.dtype()) {}

  AT_HOST_DEVICE T operator()(const auto& at) const { return self_.along(2, index_(at[2]), at); }

 private:
  Input<T, 3> self_;
  detail::NearestIndex index_;
};

/// Each input position gathers from its readers, so nothing is atomic.
template <class T>
class NearestBackward {
 public:
  NearestBackward(const TensorBase& grad_output, IntArrayRef /*output_size*/,
                  IntArrayRef input_size, double step)
      : grad_(grad_output), index_(step, input_size[2], grad_output.dtype()) {}

  AT_HOST_DEVICE T operator()(const auto& at) const {
    const int64_t row[] = {at[0], at[1], 0};
    const int64_t end = index_.first_reader(at[2] + 1, grad_.size(2));
    double total = 0;
    for (int64_t reader = index_.first_reader(at[2], grad_.size(2)); reader < end;) {
      const int64_t stop = end - reader < kShortRun ? end : reader + kShortRun;
      Total run = 0;
      for (; reader < stop; ++reader) run += convert<Total>(grad_.along(2, reader, row));
      total += run;
    }
    return convert<T>(total);
  }

 private:
  using Total = detail::ElementType<compute_dtype(dtype_of<T>)>;
  /// Runs of this length are summed as the CPU's own loop sums them, and their totals in double.
  static constexpr int64_t kShortRun = 32;

  Input<T, 3> grad_;
  detail::NearestIndex index_;
};

}  // namespace at::inline mini::formula

#include <algorithm>

#include <aten_mini/core/parallel.h>
#include <aten_mini/native/arange.h>
#include <aten_mini/native/linspace.h>
#include <aten_mini/ops/sequence_elements.h>

namespace at::inline mini::native {
namespace {

constexpr int64_t kGrain = 32768;

template <template <class> class Sequence, class... Arguments>
void write_sequence(const TensorBase& out, const Arguments&... arguments) {
  visit_dtype(out.dtype(), [&]<class T>() {
    const Sequence<T> element(arguments...);
    auto* data = reinterpret_cast<T*>(out.raw_data());
    parallel_for(0, out.numel(), kGrain, [element, data](int64_t begin, int64_t end) {
      const Sequence<T> local = element;  // which no store can alias
      if constexpr (std::is_integral_v<T>) {
        for (int64_t i = begin; i < end; ++i) data[i] = local(i);
      } else {
        // Every CPU converts vectors of int32, and few those of int64.
        for (int64_t first = begin; first < end; first += kGrain) {
          const auto count = static_cast<int32_t>(std::min(kGrain, end - first));
          for (int32_t i = 0; i < count; ++i)
            data[first + i] = local(static_cast<double>(first) + i);
        }
      }
    });
  });
}

}  // namespace

void arange_cpu::impl(const Scalar& start, const Scalar& /*end*/, const Scalar& step,
                      const TensorBase& out) const {
  write_sequence<formula::Arange>(out, start, step);
}

void linspace_cpu::impl(const Scalar& start, const Scalar& end, int64_t steps,
                        const TensorBase& out) const {
  write_sequence<formula::Linspace>(out, start, end, steps);
}

}  // namespace at::inline mini::native

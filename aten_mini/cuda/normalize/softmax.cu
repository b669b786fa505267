#include <aten_mini/cuda/normalize/rows.h>
#include <aten_mini/native/_log_softmax.h>
#include <aten_mini/native/_softmax.h>
#include <aten_mini/ops/elementary.h>

namespace at::inline mini {
namespace detail::gpu {

template <class T>
struct SoftmaxRule {
  /// With a `total` of 0, there is nothing but -inf yet.
  struct Summary {
    T largest;
    T total;
  };

  static AT_HOST_DEVICE Summary summarize(const T (&values)[kRowBatch], int count) {
    T largest = -formula::infinity<T>();
    AT_UNROLL
    for (int i = 0; i < kRowBatch; ++i)
      largest = i < count && values[i] > largest ? values[i] : largest;
    const T shift = largest == -formula::infinity<T>() ? 0 : largest;
    T total = 0;
    AT_UNROLL
    for (int i = 0; i < kRowBatch; ++i) total += i < count ? formula::exp(values[i] - shift) : 0;
    return {largest, total};
  }

  static AT_HOST_DEVICE Summary join(Summary a, Summary b) {
    if (a.total == 0 || b.total == 0) return a.total == 0 ? b : a;
    const Summary high = a.largest < b.largest ? b : a;
    const Summary low = a.largest < b.largest ? a : b;
    return {high.largest, high.total + low.total * formula::exp(low.largest - high.largest)};
  }

  AT_HOST_DEVICE Summary finish(Summary all, const int64_t (& /*offsets*/)[2],
                                bool /*is_first*/) const {
    if (all.total == 0) return {-formula::infinity<T>(), 0};
    return {all.largest, takes_log ? formula::log(all.total) : 1 / all.total};
  }

  AT_HOST_DEVICE T rewrite(T value, Summary row, int64_t /*column*/) const {
    return takes_log ? value - row.largest - row.total
                     : formula::exp(value - row.largest) * row.total;
  }

  bool takes_log;
};

static void run_softmax(bool takes_log, const TensorBase& self, int64_t dim,
                        const TensorBase& out) {
  if (out.numel() == 0) return;
  visit_stored(self.dtype(), [&]<class Stored>() {
    launch_rows<Stored>(SoftmaxRule<Real<Stored>>{takes_log}, {&self, &out},
                        wrap_dim(dim, self.dim()));
  });
}

}  // namespace detail::gpu

void native::softmax_cuda::impl(const TensorBase& self, int64_t dim, bool /*half_to_float*/,
                                const TensorBase& out) const {
  detail::gpu::run_softmax(false, self, dim, out);
}

void native::log_softmax_cuda::impl(const TensorBase& self, int64_t dim, bool /*half_to_float*/,
                                    const TensorBase& out) const {
  detail::gpu::run_softmax(true, self, dim, out);
}

}  // namespace at::inline mini

#include <cmath>

#include <aten_mini/cuda/kernel.h>
#include <aten_mini/cuda/lines.h>
#include <aten_mini/native/frexp.h>
#include <aten_mini/ops/elementary.h>
#include <aten_mini/structured/output_policy.h>

namespace at::inline mini::native {
namespace {

using namespace detail;
using namespace detail::gpu;

template <class T>
struct SplitFloat {
  AT_HOST_DEVICE void operator()(int64_t i, const Thread& /*thread*/) const {
    T value = load<T>(self, i * element_size);
    int exponent = 0;
    if (formula::abs(value) < formula::infinity<T>()) value = std::frexp(value, &exponent);
    store(mantissas, i * element_size, value);
    exponents[i] = exponent;
  }

  Operand self;
  Operand mantissas;
  int32_t* exponents;
  int64_t element_size;
};

}  // namespace

/// Both results have the same dense strides, so the work goes along their memory.
void frexp_cuda::impl(const TensorBase& self, const TensorBase& mantissa,
                      const TensorBase& exponent) const {
  const bool is_staged = self.strides() != mantissa.strides();
  if (is_staged) copy_elements(mantissa, self);
  visit_dtype<kFloatOrDouble>(compute_dtype(self.dtype()), [&]<class T>() {
    launch_each(SplitFloat<T>{operand_of(is_staged ? mantissa : self, dtype_of<T>),
                              operand_of(mantissa, dtype_of<T>),
                              reinterpret_cast<int32_t*>(exponent.raw_data()), self.element_size()},
                self.numel(), self.device());
  });
}

}  // namespace at::inline mini::native

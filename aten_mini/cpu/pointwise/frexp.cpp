#include <cmath>
#include <limits>

#include <aten_mini/core/parallel.h>
#include <aten_mini/cpu/scratch.h>
#include <aten_mini/cpu/tile/grid.h>
#include <aten_mini/native/frexp.h>

namespace at::inline mini::native {
namespace {

using namespace detail;

template <class T, class Bits>
void split(const T* x, T* mantissas, int32_t* exponents, int64_t begin, int64_t end) {
  constexpr int kShift = std::numeric_limits<T>::digits - 1;
  constexpr int kBias = std::numeric_limits<T>::max_exponent - 2;
  constexpr Bits kField = 2 * kBias + 3;
  for (int64_t i = begin; i < end; ++i) {
    const auto bits = __builtin_bit_cast(Bits, x[i]);
    const Bits field = bits >> kShift & kField;
    if (field == 0 || field == kField) [[unlikely]] {
      mantissas[i] = std::frexp(x[i], exponents + i);
    } else {
      mantissas[i] = __builtin_bit_cast(T, static_cast<Bits>(bits ^ (field ^ kBias) << kShift));
      exponents[i] = static_cast<int32_t>(field) - kBias;
    }
  }
}

}  // namespace

/// Both results have the same dense strides, so the work goes along their memory.
void frexp_cpu::impl(const TensorBase& self, const TensorBase& mantissa,
                     const TensorBase& exponent) const {
  visit_real(self.dtype(), [&]<class T>() {
    const bool is_wide = self.dtype() == dtype_of<T>;
    const TensorBase wide =
        is_wide ? mantissa : scratch_tensor(self.sizes(), dtype_of<T>, mantissa.strides());
    const bool is_staged = !is_wide || self.strides() != wide.strides();
    if (is_staged) cpu::copy(wide, self);
    using Bits = std::conditional_t<sizeof(T) == 4, uint32_t, uint64_t>;
    parallel_for(0, self.numel(), kGrainElements, [&](int64_t begin, int64_t end) {
      split<T, Bits>(elements_of<T>(is_staged ? wide : self), elements_of<T>(wide),
                     elements_of<int32_t>(exponent), begin, end);
    });
    copy_unless_same(mantissa, wide);
  });
}

}  // namespace at::inline mini::native

#include <aten_mini/core/make_tensor.h>
#include <aten_mini/core/parallel.h>
#include <aten_mini/cpu/complex/complex.h>
#include <aten_mini/cpu/product/product.h>
#include <aten_mini/cpu/scratch.h>
#include <aten_mini/cpu/tile/grid.h>
#include <aten_mini/native/_conj_physical.h>
#include <aten_mini/native/complex.h>
#include <aten_mini/native/polar.h>
#include <aten_mini/ops/complex/parts.h>

namespace at::inline mini {

namespace formula {
struct Conjugate;
struct FromParts;
struct FromPolar;
}  // namespace formula

namespace detail {
namespace {

/// Contiguous complex matrices as real ones of twice the width.
Matrix real_matrix(const TensorBase& tensor, int64_t index) {
  const int64_t row_bytes = tensor.size(-1) * tensor.element_size();
  return {{tensor.raw_data() + index * tensor.size(-2) * row_bytes, tensor.element_size() / 2,
           row_bytes},
          toRealValueType(tensor.dtype())};
}

/// One real product does it all: under each row of `b` goes that row times i, to meet the
/// imaginary parts of `a`.
template <class T>
void multiply_as_reals(const TensorBase& a, const TensorBase& b, Complex<T> alpha, bool adds,
                       const TensorBase& out) {
  const int64_t width = b.size(-1);
  const int64_t count = out.dim() == 3 ? out.size(0) : 1;
  const TensorBase doubled = scratch_tensor({count, 2 * b.size(-2), width}, b.dtype());
  const Complex<T>* from = elements_of<Complex<T>>(b);
  Complex<T>* to = elements_of<Complex<T>>(doubled);
  const bool scales = alpha != Complex<T>(1, 0);
  for (int64_t row = 0; row < count * b.size(-2); ++row, from += width, to += 2 * width) {
    for (int64_t i = 0; i < width; ++i) {
      const Complex<T> z = scales ? times(from[i], alpha) : from[i];
      to[i] = z;
      to[width + i] = {-z.im, z.re};
    }
  }
  multiply({out.size(-2), 2 * width, 2 * a.size(-1)}, count, [&](int64_t i) -> Product {
    return {real_matrix(out, i), real_matrix(a, i), real_matrix(doubled, i),
            adds ? real_matrix(out, i) : Matrix()};
  });
}

TensorBase laid_out_as(const TensorBase& model, const TensorBase& part) {
  if (part.sizes() == model.sizes() && part.strides() == model.strides()) return part;
  TensorBase copy = scratch_tensor(model.sizes(), part.dtype(), model.strides());
  cpu::copy(copy, part);
  return copy;
}

template <class T>
AT_INLINE void join(T* __restrict pairs, const T* __restrict re, const T* __restrict im,
                    int64_t count) {
  for (int64_t i = 0; i < count; ++i) {
    pairs[2 * i] = re[i];
    pairs[2 * i + 1] = im[i];
  }
}

/// All three are dense, in one order.
void interleave(const TensorBase& real, const TensorBase& imag, const TensorBase& out) {
  constexpr int64_t kBlock = 64;
  parallel_for(0, out.numel(), kGrainElements, [&](int64_t begin, int64_t end) {
    visit_real(real.dtype(), [&]<class T>() {
      const T* re = elements_of<T>(real);
      const T* im = elements_of<T>(imag);
      T* pairs = elements_of<T>(out);
      // A loop of a fixed length is vectorised without a check for overlap or a tail.
      for (; begin + kBlock <= end; begin += kBlock)
        join(pairs + 2 * begin, re + begin, im + begin, kBlock);
      join(pairs + 2 * begin, re + begin, im + begin, end - begin);
    });
  });
}

}  // namespace

void reduce_parts(const TensorIteratorBase& iter, const ReductionLoops* const* by_target) {
  const TensorBase& given = iter.operand(1);
  const TensorBase input = given.is_complex() ? given : dense_as(given, iter.common_dtype());
  for (const Part part : {Part::Real, Part::Imaginary}) {
    const TensorBase from = part_of(input, part);
    const TensorBase to = part_of(iter.output(), part);
    TensorIteratorBase half;
    half.bind_reduction_like(iter, to, from);
    run_reduction(half, by_target);
  }
}

void multiply_complex(const TensorBase& addend, const TensorBase& a, const TensorBase& b,
                      const Scalar& beta, const Scalar& alpha, const TensorBase& out) {
  if (out.numel() == 0) return;
  const TensorBase sums = out.is_contiguous() ? out : scratch_tensor(out.sizes(), out.dtype());
  const bool adds = addend.defined() && beta.toBool();
  if (adds) cpu::copy(sums, addend);
  visit_real(toRealValueType(out.dtype()), [&]<class T>() {
    if (const auto factor = beta.cast<Complex<T>>(); adds && factor != Complex<T>(1, 0)) {
      Complex<T>* terms = elements_of<Complex<T>>(sums);
      for (int64_t i = 0; i < sums.numel(); ++i) terms[i] = times(terms[i], factor);
    }
    multiply_as_reals(dense_as(a, a.dtype()), dense_as(b, b.dtype()), alpha.cast<Complex<T>>(),
                      adds, sums);
  });
  cpu::copy(out, sums);
}

}  // namespace detail

void native::complex_cpu::impl(const TensorBase& real, const TensorBase& imag,
                               const TensorBase& out) const {
  if (out.dtype() != op.result_dtype() || !out.is_non_overlapping_and_dense())
    return cpu::run_complex_pointwise<formula::FromParts>(op);
  detail::interleave(detail::laid_out_as(out, real), detail::laid_out_as(out, imag), out);
}

void native::polar_cpu::impl(const TensorBase& /*abs*/, const TensorBase& /*angle*/,
                             const TensorBase& /*out*/) const {
  cpu::run_complex_pointwise<formula::FromPolar>(op);
}

void native::conj_physical_cpu::impl(const TensorBase& self, const TensorBase& /*out*/) const {
  self.is_complex() ? cpu::run_complex_pointwise<formula::Conjugate>(op) : cpu::copy(op);
}

}  // namespace at::inline mini

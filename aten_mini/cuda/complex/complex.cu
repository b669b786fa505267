// The operators that make each complex number from two real ones.

#include <aten_mini/cuda/kernel.h>
#include <aten_mini/cuda/lines.h>
#include <aten_mini/cuda/shared_impls.h>
#include <aten_mini/native/_conj_physical.h>
#include <aten_mini/native/complex.h>
#include <aten_mini/native/polar.h>
#include <aten_mini/ops/complex/parts.h>
#include <aten_mini/ops/elementary.h>

namespace at::inline mini::native {
namespace {

using namespace detail;
using namespace detail::gpu;

enum class Reading : uint8_t { Cartesian, Polar, Conjugate };

template <class T>
struct MakeComplex {
  AT_HOST_DEVICE void operator()(int64_t i, const Thread& /*thread*/) const {
    int64_t offsets[3];
    indexer.locate(i, offsets);
    const T a = load<T>(first, offsets[1]);
    const T b = load<T>(second, offsets[2]);
    const bool is_polar = reading == Reading::Polar;
    write(out + offsets[0], is_polar ? a * formula::cos(b) : a);
    write(out + offsets[0] + sizeof(T), is_polar                        ? a * formula::sin(b)
                                        : reading == Reading::Conjugate ? -b
                                                                        : b);
  }

  Indexer<3> indexer;
  char* out;
  Operand first;
  Operand second;
  Reading reading;
};

/// For a conjugate, `first` and `second` are the parts of the iterator's one input.
void make_complex(const TensorIteratorBase& op, Reading reading, const TensorBase& first,
                  const TensorBase& second) {
  const LoopNest& nest = op.loops();
  if (nest.numel == 0) return;
  const TensorBase& out = op.output();
  const ScalarType real = first.dtype();
  const auto operand = [real](const TensorBase& tensor) {
    return tensor.is_cpu() ? Operand::number(Scalar::load(tensor.raw_data(), real), real, real)
                           : operand_of(tensor, real);
  };
  visit_dtype<kFloatOrDouble>(real, [&]<class T>() {
    MakeComplex<T> work = {{}, out.raw_data(), operand(first), operand(second), reading};
    for (int d = 0; d < nest.depth; ++d) {
      const int64_t* all = nest.loops[d].strides;
      const int64_t strides[] = {all[0], all[1], all[reading == Reading::Conjugate ? 1 : 2]};
      work.indexer.add_loop(nest.loops[d].size, strides);
    }
    launch_each(work, nest.numel, out.device());
  });
}

}  // namespace

void complex_cuda::impl(const TensorBase& real, const TensorBase& imag,
                        const TensorBase& /*out*/) const {
  make_complex(op, Reading::Cartesian, real, imag);
}

void polar_cuda::impl(const TensorBase& abs, const TensorBase& angle,
                      const TensorBase& /*out*/) const {
  make_complex(op, Reading::Polar, abs, angle);
}

void conj_physical_cuda::impl(const TensorBase& self, const TensorBase& /*out*/) const {
  if (!self.is_complex()) return cuda::copy(op);
  make_complex(op, Reading::Conjugate, part_of(self, Part::Real), part_of(self, Part::Imaginary));
}

}  // namespace at::inline mini::native

// Fractional max pooling. Each channel has windows of its own, so none share a vector.

#include <limits>

#include <aten_mini/core/parallel.h>
#include <aten_mini/cpu/scratch.h>
#include <aten_mini/cpu/tile/grid.h>
#include <aten_mini/native/fractional_max_pool2d.h>
#include <aten_mini/native/fractional_max_pool3d.h>
#include <aten_mini/ops/convolution/pooled_inputs.h>

namespace at::inline mini::native {
namespace {

using namespace detail;

struct Axis {
  /// Where each window starts.
  template <class T>
  void place(int64_t* starts, T sample) const {
    for (int64_t i = 0; i < outputs; ++i)
      starts[i] = fractional_inputs(kernel, sample, inputs, outputs, i).begin;
  }

  int64_t inputs = 1;
  int64_t kernel = 1;
  int64_t outputs = 1;
};

/// The first of equal elements wins, and the last NaN.
template <class T>
int64_t find_maximum(const T* volume, int64_t corner, const Axis (&axes)[3]) {
  int64_t found = corner;
  T best = -std::numeric_limits<T>::infinity();
  for (int64_t z = 0; z < axes[0].kernel; ++z) {
    for (int64_t y = 0; y < axes[1].kernel; ++y) {
      const int64_t row = corner + (z * axes[1].inputs + y) * axes[2].inputs;
      for (int64_t i = row; i < row + axes[2].kernel; ++i) {
        const bool wins = volume[i] > best || volume[i] != volume[i];
        found = wins ? i : found;
        best = wins ? volume[i] : best;
      }
    }
  }
  return found;
}

template <class T>
void pool_volume(const T* volume, const Axis (&axes)[3], const int64_t* starts, T* values,
                 int64_t* positions) {
  const int64_t* rows = starts + axes[0].outputs;
  const int64_t* columns = rows + axes[1].outputs;
  for (int64_t z = 0; z < axes[0].outputs; ++z) {
    for (int64_t y = 0; y < axes[1].outputs; ++y) {
      const int64_t row = (starts[z] * axes[1].inputs + rows[y]) * axes[2].inputs;
      for (int64_t x = 0; x < axes[2].outputs; ++x) {
        *positions = find_maximum(volume, row + columns[x], axes);
        *values++ = volume[*positions++];
      }
    }
  }
}

/// `sample_of` says which of a channel's samples each of depth, height and width takes.
void pool(const TensorBase& self, IntArrayRef kernel_size, const TensorBase& random_samples,
          const int (&sample_of)[3], const TensorBase& out, const TensorBase& indices) {
  if (out.numel() == 0) return;
  const auto dims = static_cast<int64_t>(kernel_size.size());
  Axis axes[3];
  for (int64_t d = -dims; d < 0; ++d)
    axes[3 + d] = {self.size(d), kernel_size[dims + d], out.size(d)};
  const int64_t inputs = axes[0].inputs * axes[1].inputs * axes[2].inputs;
  const int64_t outputs = axes[0].outputs * axes[1].outputs * axes[2].outputs;
  const ScalarType dtype = compute_dtype(self.dtype());
  const TensorBase volumes = dense_as(self, dtype);
  const TensorBase samples = dense_as(random_samples, dtype);
  const TensorBase values = out.dtype() == dtype ? out : scratch_tensor(out.sizes(), dtype);
  parallel_for(0, out.numel() / outputs, kGrainElements / inputs, [&](int64_t begin, int64_t end) {
    const Scratch<int64_t> starts(axes[0].outputs + axes[1].outputs + axes[2].outputs);
    visit_real(dtype, [&]<class T>() {
      for (int64_t i = begin; i < end; ++i) {
        int64_t* next = starts.data();
        for (int d = 0; d < 3; next += axes[d++].outputs)
          axes[d].place(next, elements_of<T>(samples)[i * dims + sample_of[d]]);
        pool_volume(elements_of<T>(volumes) + i * inputs, axes, starts.data(),
                    elements_of<T>(values) + i * outputs,
                    elements_of<int64_t>(indices) + i * outputs);
      }
    });
  });
  cpu::copy(out, values);
}

}  // namespace

void fractional_max_pool2d_cpu::impl(const TensorBase& self, IntArrayRef kernel_size,
                                     IntArrayRef /*output_size*/, const TensorBase& random_samples,
                                     const TensorBase& output, const TensorBase& indices) const {
  pool(self, kernel_size, random_samples, {0, 1, 0}, output, indices);
}

void fractional_max_pool3d_cpu::impl(const TensorBase& self, IntArrayRef kernel_size,
                                     IntArrayRef /*output_size*/, const TensorBase& random_samples,
                                     const TensorBase& output, const TensorBase& indices) const {
  pool(self, kernel_size, random_samples, {0, 1, 2}, output, indices);
}

}  // namespace at::inline mini::native

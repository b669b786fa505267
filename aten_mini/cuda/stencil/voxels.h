#pragma once

#include <aten_mini/cuda/kernel.h>
#include <aten_mini/cuda/lines.h>
#include <aten_mini/ops/upsample/points.h>

// For .cu files only. Signals and images are volumes whose missing dimensions have a size of 1, so
// one kernel serves one, two and three dimensions.

namespace at::inline mini::detail::gpu {

struct Voxel {
  int64_t image;
  int64_t channel;
  int64_t z;
  int64_t y;
  int64_t x;
};

/// A tensor as [batch, channel, depth, height, width].
struct VolumeView {
  /// The last `dims` dimensions of `tensor` are spatial, and it may lack the batch. Its elements
  /// are read and written as `compute`.
  VolumeView(const TensorBase& tensor, int64_t dims, ScalarType compute)
      : operand(operand_of(tensor, compute)) {
    if (!tensor.defined()) return;
    const auto take = [&](int64_t Voxel::* axis, int64_t from_end) {
      const int64_t d = tensor.dim() - from_end;
      if (d < 0) return;
      sizes.*axis = tensor.sizes()[d];
      if (sizes.*axis > 1) strides.*axis = tensor.strides()[d] * tensor.element_size();
    };
    take(&Voxel::x, 1);
    if (dims > 1) take(&Voxel::y, 2);
    if (dims > 2) take(&Voxel::z, 3);
    take(&Voxel::channel, dims + 1);
    take(&Voxel::image, dims + 2);
  }

  AT_HOST_DEVICE bool is_defined() const { return operand.data != nullptr; }

  AT_HOST_DEVICE int64_t offset(const Voxel& at) const {
    return at.image * strides.image + at.channel * strides.channel + at.z * strides.z +
           at.y * strides.y + at.x * strides.x;
  }
  AT_HOST_DEVICE char* address(const Voxel& at) const { return operand.data + offset(at); }

  template <class T>
  AT_HOST_DEVICE T get(const Voxel& at) const {
    return load<T>(operand, offset(at));
  }
  template <class T>
  AT_HOST_DEVICE void set(const Voxel& at, T value) const {
    store(operand, offset(at), value);
  }

  /// `total` plus the weighted pixels of the slice of `at`, and of its image and channel.
  template <class T, int N>
  AT_HOST_DEVICE T add_pixels(T total, Voxel at, const AxisTaps<T, N>& rows,
                              const AxisTaps<T, N>& columns, T scale) const {
    AT_NO_UNROLL
    for (int i = 0; i < rows.count; ++i) {
      at.y = rows.positions[i];
      for (int j = 0; j < N && j < columns.count; ++j) {
        at.x = columns.positions[j];
        total += get<T>(at) * (scale * rows.weights[i] * columns.weights[j]);
      }
    }
    return total;
  }

  Operand operand;
  Voxel sizes = {1, 1, 1, 1, 1};
  /// In bytes.
  Voxel strides = {};
};

/// Counts through the voxels of a volume that has some, with the channels innermost if they lie so.
class VoxelOrder {
 public:
  explicit VoxelOrder(const VolumeView& volume)
      : sizes_{volume.sizes.channel, volume.sizes.z, volume.sizes.y, volume.sizes.x},
        count_(volume.sizes.image),
        is_channels_last_(volume.strides.channel < volume.strides.x ||
                          volume.strides.channel < volume.strides.y) {
    for (int d = 0; d < 4; ++d) {
      divisors_.set(d, sizes_[d]);
      count_ *= sizes_[d];
    }
  }

  AT_HOST_DEVICE int64_t count() const { return count_; }

  AT_HOST_DEVICE Voxel operator[](int64_t position) const {
    Voxel at = {};
    if (is_channels_last_) at.channel = split(position, 0);
    at.x = split(position, 3);
    at.y = split(position, 2);
    at.z = split(position, 1);
    if (!is_channels_last_) at.channel = split(position, 0);
    at.image = position;
    return at;
  }

 private:
  AT_HOST_DEVICE int64_t split(int64_t& position, int d) const {
    const int64_t whole = position;
    position = divisors_.divide(whole, d);
    return whole - position * sizes_[d];
  }

  Divisors<4> divisors_;
  int64_t sizes_[4];
  int64_t count_;
  bool is_channels_last_;
};

template <class Work>
struct AtEachVoxel {
  AT_HOST_DEVICE void operator()(int64_t i, const Thread& thread) const { work(order[i], thread); }

  Work work;
  VoxelOrder order;
};

/// Calls `work(voxel, thread)` for each voxel of `work.out`, which must have some.
template <class Work>
void launch_voxels(const Work& work, Device device) {
  const VoxelOrder order(work.out);
  launch_each(AtEachVoxel<Work>{work, order}, order.count(), device);
}

}  // namespace at::inline mini::detail::gpu

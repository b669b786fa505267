// The boxes are put in order, and then taken a block's worth at a time: one block settles those
// among themselves, and all later boxes are compared with the survivors. So memory grows only with
// the number of boxes, and not with that of pairs.

#include <aten_mini/core/make_tensor.h>
#include <aten_mini/cuda/device_guard.h>
#include <aten_mini/cuda/stencil/voxels.h>
#include <aten_mini/native/torchvision_functions.h>
#include <aten_mini/ops/vision/vision.h>
#include <aten_mini/structured/output_policy.h>

namespace at::inline mini::native {
namespace {

using namespace detail;
using namespace detail::gpu;

template <class T>
struct RankedBox {
  AT_HOST_DEVICE T area() const { return (right - left) * (bottom - top); }

  AT_HOST_DEVICE bool suppresses(const RankedBox& later, double threshold) const {
    const T shared = overlap(left, right, later.left, later.right) *
                     overlap(top, bottom, later.top, later.bottom);
    return shared / (area() + later.area() - shared) > threshold;
  }

  static AT_HOST_DEVICE T overlap(T low, T high, T other_low, T other_high) {
    const T length = (high < other_high ? high : other_high) - (low > other_low ? low : other_low);
    return length > 0 ? length : 0;
  }

  T left, top, right, bottom;
  int64_t index;
  bool is_kept;
};

/// A box's place is the number of those that go before it. That costs no more than their overlaps.
template <class T>
struct RankBoxes {
  AT_HOST_DEVICE void operator()(int64_t i, const Thread& /*thread*/) const {
    const T score = scores.get<T>({0, 0, 0, 0, i});
    int64_t place = 0;
    for (int64_t other = 0; other < scores.sizes.x; ++other)
      place += goes_before(scores.get<T>({0, 0, 0, 0, other}), other, score, i) ? 1 : 0;
    const auto side = [&](int64_t column) { return dets.get<T>({0, i, 0, 0, column}); };
    boxes[place] = {side(0), side(1), side(2), side(3), i, true};
  }

  VolumeView dets;
  VolumeView scores;
  RankedBox<T>* boxes;
};

/// Neighbouring boxes that have been compared with all survivors before them.
template <class T>
struct Batch {
  RankedBox<T>* boxes;
  int64_t count;
  double threshold;
};

template <class T>
struct SettleBatch {
  static constexpr int kWords = kBlockThreads / 32;

  struct Plan {
    Batch<T> batch;
    /// The number of boxes that are kept so far, and then their indices.
    int64_t* kept;
    bool is_first;
  };

  struct Shared {
    /// For each box, a bit for each earlier one that would suppress it.
    uint32_t rivals[kBlockThreads][kWords];
  };

  static AT_HOST_DEVICE void run(const Plan& plan, const Block& block, Shared& shared) {
    RankedBox<T>* boxes = plan.batch.boxes;
    block.each([&](const Thread& thread) {
      if (thread.index >= plan.batch.count) return;
      uint32_t* rivals = shared.rivals[thread.index];
      for (int word = 0; word < kWords; ++word) rivals[word] = 0;
      const RankedBox<T> box = boxes[thread.index];
      AT_NO_UNROLL
      for (uint32_t i = 0; i < thread.index && box.is_kept; ++i) {
        if (boxes[i].suppresses(box, plan.batch.threshold)) rivals[i / 32] |= 1U << i % 32;
      }
    });
    block.apart([&](const Thread& thread) {
      if (thread.index == 0) choose(plan, shared);
    });
  }

  static AT_HOST_DEVICE void choose(const Plan& plan, const Shared& shared) {
    uint32_t survivors[kWords] = {};
    int64_t count = plan.is_first ? 0 : plan.kept[0];
    AT_NO_UNROLL
    for (int i = 0; i < plan.batch.count; ++i) {
      RankedBox<T>& box = plan.batch.boxes[i];
      uint32_t beaten = 0;
      for (int word = 0; word < kWords; ++word) beaten |= shared.rivals[i][word] & survivors[word];
      if (beaten != 0) box.is_kept = false;
      if (!box.is_kept) continue;
      survivors[i / 32] |= 1U << i % 32;
      plan.kept[++count] = box.index;
    }
    plan.kept[0] = count;
  }
};

/// A thread takes one of the boxes that follow a settled batch.
template <class T>
struct SuppressLater {
  AT_HOST_DEVICE void operator()(int64_t later, const Thread& /*thread*/) const {
    const RankedBox<T> box = batch.boxes[batch.count + later];
    AT_NO_UNROLL
    for (int64_t i = 0; i < batch.count && box.is_kept; ++i) {
      if (batch.boxes[i].is_kept && batch.boxes[i].suppresses(box, batch.threshold)) {
        batch.boxes[batch.count + later].is_kept = false;
        return;
      }
    }
  }

  Batch<T> batch;
};

template <class T>
void suppress(const TensorBase& dets, const TensorBase& scores, double threshold, int64_t* kept) {
  const Device device = dets.device();
  const int64_t count = dets.size(0);
  const TensorBase memory =
      allocate_contiguous({count, int64_t{sizeof(RankedBox<T>)}}, kByte, device);
  auto* boxes = reinterpret_cast<RankedBox<T>*>(memory.raw_data());
  launch_each(RankBoxes<T>{{dets, 1, dtype_of<T>}, {scores, 1, dtype_of<T>}, boxes}, count, device);
  for (int64_t first = 0; first < count; first += kBlockThreads) {
    const Batch<T> batch = {boxes + first, formula::minimum<int64_t>(count - first, kBlockThreads),
                            threshold};
    launch<SettleBatch<T>>({batch, kept, first == 0}, kBlockThreads, device.index());
    launch_each(SuppressLater<T>{batch}, count - first - batch.count, device);
  }
}

}  // namespace

Tensor nms_cuda(const Tensor& dets, const Tensor& scores, double iou_threshold) {
  check_boxes(dets, scores);
  const Device device = dets.device();
  const cuda::DeviceGuard guard(device);
  if (dets.size(0) == 0) return Tensor(allocate_contiguous(dets.size(0), kLong, device));
  const TensorBase kept = allocate_contiguous(dets.size(0) + 1, kLong, device);
  visit_dtype<kFloatOrDouble>(compute_dtype(dets.dtype()), [&]<class T>() {
    suppress<T>(dets, scores, iou_threshold, reinterpret_cast<int64_t*>(kept.raw_data()));
  });
  const TensorBase count = allocate_contiguous({}, kLong, kCPU);
  copy_elements(count, make_view(kept, {}, {}, 0));
  Tensor result(allocate_contiguous(read<int64_t>(count.raw_data()), kLong, device));
  copy_elements(result, make_view(kept, result.sizes(), result.strides(), 1));
  return result;
}

}  // namespace at::inline mini::native

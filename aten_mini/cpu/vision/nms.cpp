#include <algorithm>
#include <cmath>

#include <aten_mini/core/long_work.h>
#include <aten_mini/core/make_tensor.h>
#include <aten_mini/cpu/scratch.h>
#include <aten_mini/cpu/vec/vec.h>
#include <aten_mini/native/torchvision_functions.h>
#include <aten_mini/ops/vision/vision.h>

namespace at::inline mini::native {
namespace {

using namespace detail;

/// The boxes that are kept so far, by whole vectors of each coordinate and of their areas.
template <class T>
class KeptBoxes {
 public:
  KeptBoxes(int64_t most, double threshold)
      : values_(kFields * (most + kLanes)), threshold_(static_cast<T>(threshold)) {
    // A T is above the double if it is above the largest T that is not.
    if (threshold_ > threshold) threshold_ = std::nextafter(threshold_, -T(INFINITY));
  }

  /// Keeps a box unless one of the others overlaps it too much, and says whether.
  bool offer(const T* box) {
    const T area = (box[2] - box[0]) * (box[3] - box[1]);
    const auto overlap = [](const T* kept, T low, T high) {
      const V lows = V::load(kept);
      const V highs = V::load(kept + 2 * kLanes);
      const V length =
          select(highs < V(high), highs, V(high)) - select(lows > V(low), lows, V(low));
      return select(length > V(0), length, V(0));
    };
    for (int64_t i = 0; i < count_; i += kLanes) {
      const T* kept = values_.data() + i * kFields;
      const V shared = overlap(kept, box[0], box[2]) * overlap(kept + kLanes, box[1], box[3]);
      if (any(shared / (V::load(kept + 4 * kLanes) + V(area) - shared) > V(threshold_)))
        return false;
    }
    const int64_t lane = count_ % kLanes;
    T* place = values_.data() + (count_++ - lane) * kFields;
    // An unused lane overlaps nothing, as its ratio is NaN.
    if (lane == 0) std::fill_n(place, kFields * kLanes, T(NAN));
    for (int field = 0; field < kFields; ++field)
      place[field * kLanes + lane] = field < 4 ? box[field] : area;
    return true;
  }

 private:
  using V = cpu::Vec<T>;
  static constexpr int64_t kLanes = V::kLanes;
  static constexpr int kFields = 5;

  Scratch<T> values_;
  T threshold_;
  int64_t count_ = 0;
};

struct Candidate {
  bool operator<(const Candidate& other) const {
    return goes_before(score, index, other.score, other.index);
  }

  double score;
  int64_t index;
};

}  // namespace

Tensor nms_cpu(const Tensor& dets, const Tensor& scores, double iou_threshold) {
  check_boxes(dets, scores);
  const int64_t count = dets.size(0);
  const LongWorkScope long_work(count * 64);
  const TensorBase boxes = dense_as(dets, compute_dtype(dets.dtype()));
  const TensorBase values = dense_as(scores, kDouble);
  const Scratch<Candidate> order(count);
  for (int64_t i = 0; i < count; ++i) order[i] = {elements_of<double>(values)[i], i};
  std::sort(order.data(), order.data() + count);
  int64_t found = 0;
  visit_real(boxes.dtype(), [&]<class T>() {
    KeptBoxes<T> kept(count, iou_threshold);
    for (int64_t i = 0; i < count; ++i) {
      if (kept.offer(elements_of<T>(boxes) + 4 * order[i].index)) order[found++] = order[i];
    }
  });
  Tensor result(allocate_contiguous(found, kLong, kCPU));
  for (int64_t i = 0; i < found; ++i) elements_of<int64_t>(result)[i] = order[i].index;
  return result;
}

}  // namespace at::inline mini::native

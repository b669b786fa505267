// Meta functions of torchvision's operators.

#include <aten_mini/core/geometry.h>
#include <aten_mini/native/torchvision_deform_conv2d.h>
#include <aten_mini/native/torchvision_functions.h>
#include <aten_mini/native/torchvision_roi_align.h>
#include <aten_mini/native/torchvision_roi_pool.h>
#include <aten_mini/ops/convolution/window.h>
#include <aten_mini/ops/vision/vision.h>

namespace at::inline mini::native {
namespace {

void check_images(const TensorBase& input) {
  check(input.dim() == 4 && input.size(2) > 0 && input.size(3) > 0,
        "input must be a batch of images with a height and a width, got shape ", input.sizes());
  check_dtype(input.dtype(), Dtypes::Floating);
}

void check_like(const TensorBase& tensor, const char* name, IntArrayRef shape,
                const TensorBase& input) {
  check(tensor.sizes() == shape, name, " must have shape ", shape, ", got ", tensor.sizes());
  check(tensor.dtype() == input.dtype(), name, " must have the dtype of input, ", input.dtype(),
        ", got ", tensor.dtype());
}

DimVector shape_of_regions(const TensorBase& input, const TensorBase& rois, int64_t height,
                           int64_t width) {
  check_images(input);
  check(rois.dim() == 2, "rois must have a row (image, x1, y1, x2, y2) for each region, got shape ",
        rois.sizes());
  check_like(rois, "rois", {rois.size(0), 5}, input);
  return {rois.size(0), input.size(1), window_entry(height, 0, 1, 1, "pooled_height"),
          window_entry(width, 0, 1, 1, "pooled_width")};
}

}  // namespace

void check_boxes(const TensorBase& dets, const TensorBase& scores) {
  check(dets.dim() == 2 && dets.size(1) == 4,
        "dets must have a row (x1, y1, x2, y2) for each box, got shape ", dets.sizes());
  check(scores.sizes() == dets.size(0), "scores must have shape [", dets.size(0), "], got ",
        scores.sizes());
  check_dtype(dets.dtype(), Dtypes::Floating);
  check(scores.dtype() == dets.dtype(), "scores must have the dtype of dets, ", dets.dtype(),
        ", got ", scores.dtype());
  check(dets.device() == scores.device(), "dets and scores must be on one device, got ",
        dets.device(), " and ", scores.device());
}

Tensor nms_meta(const Tensor& dets, const Tensor& scores, double /*iou_threshold*/) {
  check_boxes(dets, scores);
  fail<NotImplementedError>("the shape of the result depends on values, which a Meta tensor lacks");
}

void torchvision_roi_align_meta::meta(const TensorBase& input, const TensorBase& rois,
                                      double /*spatial_scale*/, int64_t pooled_height,
                                      int64_t pooled_width, int64_t sampling_ratio,
                                      bool /*aligned*/) {
  constexpr int64_t kMostSamples = 1 << 16;
  check(sampling_ratio <= kMostSamples, "sampling_ratio can be at most ", kMostSamples, ", got ",
        sampling_ratio);
  set_output_contiguous(0, shape_of_regions(input, rois, pooled_height, pooled_width),
                        input.options());
}

void torchvision_roi_pool_meta::meta(const TensorBase& input, const TensorBase& rois,
                                     double /*spatial_scale*/, int64_t pooled_height,
                                     int64_t pooled_width) {
  const DimVector shape = shape_of_regions(input, rois, pooled_height, pooled_width);
  check(checked_numel(input.sizes().slice(2)) <= INT32_MAX,
        "an image can have at most 2^31 - 1 pixels, got shape ", input.sizes());
  set_output_contiguous(0, shape, input.options());
  set_output_contiguous(1, shape, input.options().dtype(kInt));
}

void torchvision_deform_conv2d_meta::meta(const TensorBase& input, const TensorBase& weight,
                                          const TensorBase& offset, const TensorBase& mask,
                                          const TensorBase& bias, int64_t stride_h,
                                          int64_t stride_w, int64_t pad_h, int64_t pad_w,
                                          int64_t dilation_h, int64_t dilation_w, int64_t groups,
                                          int64_t offset_groups, bool use_mask) {
  check_images(input);
  check(weight.dim() == 4, "weight must have 4 dimensions, got shape ", weight.sizes());
  const int64_t channels = input.size(1);
  check(channels > 0 && groups > 0 && offset_groups > 0 && channels % groups == 0 &&
            weight.size(0) % groups == 0 && channels % offset_groups == 0,
        "groups and offset_groups must divide the channels, and groups the filters, got ", groups,
        " and ", offset_groups, " for shapes ", input.sizes(), " and ", weight.sizes());
  check_like(weight, "weight", {weight.size(0), channels / groups, weight.size(2), weight.size(3)},
             input);
  check_like(bias, "bias", weight.size(0), input);
  const Windows windows = convolution_windows(weight.sizes().slice(2), {stride_h, stride_w},
                                              {pad_h, pad_w}, {dilation_h, dilation_w});
  const int64_t height = count_places(input.size(2), windows.y, false);
  const int64_t width = count_places(input.size(3), windows.x, false);
  const int64_t taps = checked_mul(offset_groups, windows.y.size * windows.x.size);
  check_like(offset, "offset", {input.size(0), checked_mul(taps, 2), height, width}, input);
  if (use_mask) check_like(mask, "mask", {input.size(0), taps, height, width}, input);
  set_output_contiguous(0, {input.size(0), weight.size(0), height, width}, input.options());
}

}  // namespace at::inline mini::native

- family: torchvision
  namespace: torchvision

- func: torchvision_nms(Tensor dets, Tensor scores, float iou_threshold) -> Tensor
  dispatch: {CPU: nms_cpu, CUDA: nms_cuda, Meta: nms_meta}
  shape_depends_on_values: True

- func: torchvision_roi_align.out(Tensor input, Tensor rois, float spatial_scale, SymInt pooled_height, SymInt pooled_width, int sampling_ratio, bool aligned, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  dispatch: {CPU: roi_align_cpu, CUDA: roi_align_cuda}
  autogen: [functional]
  can_fail: values

- func: torchvision_roi_pool.out(Tensor input, Tensor rois, float spatial_scale, SymInt pooled_height, SymInt pooled_width, *, Tensor(a!) out, Tensor(b!) argmax) -> (Tensor(a!), Tensor(b!))
  structured: True
  dispatch: {CPU: roi_pool_cpu, CUDA: roi_pool_cuda}
  autogen: [functional]
  can_fail: values

- func: torchvision_deform_conv2d.out(Tensor input, Tensor weight, Tensor offset, Tensor mask, Tensor bias, SymInt stride_h, SymInt stride_w, SymInt pad_h, SymInt pad_w, SymInt dilation_h, SymInt dilation_w, SymInt groups, SymInt offset_groups, bool use_mask, *, Tensor(a!) out) -> Tensor(a!)
  structured: True
  dispatch: {CPU: deform_conv2d_cpu, CUDA: deform_conv2d_cuda}
  autogen: [functional]

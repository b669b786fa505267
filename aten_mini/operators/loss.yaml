- family: loss

- func: mse_loss(Tensor self, Tensor target, int reduction=1) -> Tensor
  autogen: [out]
  casts_output: True
  python_hides: function
  needs: [_huber_terms, mean, sum]

- func: l1_loss(Tensor self, Tensor target, int reduction=1) -> Tensor
  python_hides: function
  needs: [abs, mean, sub, sum]

- func: smooth_l1_loss(Tensor self, Tensor target, int reduction=1, float beta=1.) -> Tensor
  autogen: [out]
  casts_output: True
  python_hides: function
  needs: [_huber_terms, abs, mean, sub, sum]

- func: huber_loss(Tensor self, Tensor target, int reduction=1, float delta=1.) -> Tensor
  autogen: [out]
  casts_output: True
  python_hides: function
  needs: [_huber_terms, mean, sum]

- func: binary_cross_entropy_with_logits(Tensor self, Tensor target, Tensor? weight=None, Tensor? pos_weight=None, int reduction=1) -> Tensor
  autogen: [out]
  needs: [addcmul, log_sigmoid, mean, mul, rsub, sub, sum]

- func: kl_div(Tensor self, Tensor target, int reduction=1, *, bool log_target=False) -> Tensor
  needs: [addcmul, exp, mean, mul, sub, sum, xlogy]

- func: nll_loss(Tensor self, Tensor target, Tensor? weight=None, int reduction=1, SymInt ignore_index=-100) -> Tensor
  autogen: [out]
  python_hides: function
  needs: [_index_dims, add, div, eq, full_like, gather, masked_fill, mean, mul, ones_like, squeeze, sum, take, unsqueeze]

- func: nll_loss_nd(Tensor self, Tensor target, Tensor? weight=None, int reduction=1, SymInt ignore_index=-100) -> Tensor
  python_hides: function
  needs: [_index_dims, add, div, eq, full_like, gather, masked_fill, mean, mul, ones_like, squeeze, sum, take, unsqueeze]

- func: cross_entropy_loss(Tensor self, Tensor target, Tensor? weight=None, int reduction=1, SymInt ignore_index=-100, float label_smoothing=0.) -> Tensor
  python_hides: function
  needs: [_index_dims, add, div, eq, full_like, gather, log_softmax, masked_fill, mean, mul, ones_like, squeeze, sum, take, unsqueeze]

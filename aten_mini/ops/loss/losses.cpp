// Losses, for models that report one and for evaluation. All work in float32 or float64.

#include <aten_mini/native/loss_functions.h>
#include <aten_mini/ops/composite.h>
#include <aten_mini/structured/type_promotion.h>

namespace at::inline mini::native {
namespace {

using MaybeTensor = const std::optional<Tensor>&;

enum Reduction : uint8_t { kNone, kMean, kSum };

Tensor reduced(Backend backend, const Tensor& losses, int64_t reduction, ScalarType dtype) {
  check(reduction >= kNone && reduction <= kSum,
        "reduction must be 0 (none), 1 (mean) or 2 (sum), got ", reduction);
  if (reduction == kNone) return via::to(backend, losses, dtype);
  return via::to(
      backend, reduction == kMean ? via::mean(backend, losses) : via::sum(backend, losses), dtype);
}

Tensor errors_of(Backend backend, const Tensor& self, const Tensor& target) {
  return via::sub(backend, widened(backend, self), widened(backend, target));
}

Tensor huber_losses(Backend backend, const Tensor& self, const Tensor& target, int64_t reduction,
                    double limit, double scale) {
  const ScalarType dtype = result_type(self, target);
  check_dtype(dtype, Dtypes::Floating);
  const Tensor terms =
      via::_huber_terms(backend, widened(backend, self), widened(backend, target), limit, scale);
  return reduced(backend, terms, reduction, dtype);
}

int64_t class_dim(const Tensor& self, MaybeTensor weight) {
  check<ValueError>(self.dim() > 0, "self must have at least one dimension");
  check_dtype(self.dtype(), Dtypes::Floating);
  const int64_t dim = self.dim() == 1 ? 0 : 1;
  check(!is_given(weight) ||
            (weight->sizes() == IntArrayRef(self.size(dim)) && weight->dtype() == self.dtype()),
        "weight must have dtype ", self.dtype(), " and an element for each of the ", self.size(dim),
        " classes");
  return dim;
}

/// `scores` times the weights of their classes.
Tensor by_class(Backend backend, const Tensor& scores, MaybeTensor weight, int64_t dim) {
  if (!is_given(weight)) return scores;
  DimVector shape(static_cast<size_t>(scores.dim() - dim), 1);
  shape[0] = weight->numel();
  return via::mul(backend, scores, via::view(backend, *weight, shape));
}

/// The loss of each sample's class, and `smoothing` of the mean of all classes in its place.
Tensor loss_of_classes(Backend backend, const Tensor& scores, const Tensor& target,
                       MaybeTensor weight, int64_t reduction, int64_t ignore_index,
                       double smoothing, ScalarType dtype) {
  const int64_t dim = scores.dim() == 1 ? 0 : 1;
  check(target.dtype() == kLong || target.dtype() == kByte, "target must have dtype int64, got ",
        target.dtype());
  DimVector shape(scores.sizes());
  shape.erase(static_cast<size_t>(dim));
  check<ValueError>(dim == 0 ? target.dim() <= 1 && target.numel() == 1
                             : target.dim() == 0 || target.size(0) == shape[0],
                    "target must have shape ", shape, ", got ", target.sizes());
  check(dim == 0 || target.sizes() == shape, "target must have shape ", shape, ", got ",
        target.sizes());
  const Tensor given = via::to(backend, via::view(backend, target, shape), kLong);
  const Tensor is_ignored = via::eq(backend, given, ignore_index);
  const Tensor classes = via::masked_fill(backend, given, is_ignored, 0);
  Tensor losses = widened(
      backend,
      via::squeeze(backend,
                   via::gather(backend, scores, dim, via::unsqueeze(backend, classes, dim)), dim));
  Tensor weights = is_given(weight) ? widened(backend, via::take(backend, *weight, classes))
                                    : via::ones_like(backend, losses);
  via::mul_(backend, via::mul_(backend, losses, weights), smoothing - 1);
  if (smoothing > 0) {
    via::add_(backend, losses, via::mean(backend, by_class(backend, scores, weight, dim), dim),
              -smoothing);
  }
  via::masked_fill_(backend, losses, is_ignored, 0);
  if (reduction != kMean) return reduced(backend, losses, reduction, dtype);
  const Tensor total = via::sum(backend, via::masked_fill_(backend, weights, is_ignored, 0));
  return via::to(backend, via::div(backend, via::sum(backend, losses), total), dtype);
}

}  // namespace

Tensor mse_loss(Backend backend, const Tensor& self, const Tensor& target, int64_t reduction) {
  return huber_losses(backend, self, target, reduction, __builtin_huge_val(), 2);
}

Tensor l1_loss(Backend backend, const Tensor& self, const Tensor& target, int64_t reduction) {
  const ScalarType dtype = result_type(self, target);
  Tensor errors = errors_of(backend, self, target);
  return reduced(backend, via::abs_(backend, errors), reduction,
                 reduction == kSum && !isFloatingType(dtype) ? kLong : dtype);
}

Tensor smooth_l1_loss(Backend backend, const Tensor& self, const Tensor& target, int64_t reduction,
                      double beta) {
  check(beta >= 0, "beta cannot be negative, got ", beta);
  if (beta == 0) return l1_loss(backend, self, target, reduction);
  return huber_losses(backend, self, target, reduction, beta, 1 / beta);
}

Tensor huber_loss(Backend backend, const Tensor& self, const Tensor& target, int64_t reduction,
                  double delta) {
  check(delta > 0, "delta must be positive, got ", delta);
  return huber_losses(backend, self, target, reduction, delta, 1);
}

Tensor binary_cross_entropy_with_logits(Backend backend, const Tensor& self, const Tensor& target,
                                        MaybeTensor weight, MaybeTensor pos_weight,
                                        int64_t reduction) {
  check_dtype(target.dtype(), Dtypes::Floating);
  const Tensor logits = widened(backend, self);
  const Tensor chances = widened(backend, target);
  Tensor of_positives = via::log_sigmoid(backend, logits);
  if (is_given(pos_weight)) {
    const Tensor extra = via::sub(backend, widened(backend, *pos_weight), 1);
    via::addcmul_(backend, of_positives, via::mul(backend, of_positives, extra), chances);
  }
  Tensor losses = via::rsub(backend, chances, 1);
  via::sub_(backend, via::mul_(backend, losses, logits), of_positives);
  if (is_given(weight)) via::mul_(backend, losses, *weight);
  return reduced(backend, losses, reduction, target.dtype());
}

Tensor kl_div(Backend backend, const Tensor& self, const Tensor& target, int64_t reduction,
              bool log_target) {
  check(self.is_floating_point() && target.is_floating_point(),
        "self and target must be floating, got ", self.dtype(), " and ", target.dtype());
  const Tensor wide = widened(backend, target);
  const Tensor losses =
      log_target ? via::mul(backend, via::exp(backend, wide), errors_of(backend, target, self))
                 : via::addcmul(backend, via::xlogy(backend, wide, wide), wide,
                                widened(backend, self), -1);
  return reduced(backend, losses, reduction, result_type(self, target));
}

Tensor nll_loss_nd(Backend backend, const Tensor& self, const Tensor& target, MaybeTensor weight,
                   int64_t reduction, int64_t ignore_index) {
  class_dim(self, weight);
  return loss_of_classes(backend, self, target, weight, reduction, ignore_index, 0, self.dtype());
}

Tensor nll_loss(Backend backend, const Tensor& self, const Tensor& target, MaybeTensor weight,
                int64_t reduction, int64_t ignore_index) {
  check(self.dim() == 1 || self.dim() == 2, "self must have 1 or 2 dimensions, got shape ",
        self.sizes());
  return nll_loss_nd(backend, self, target, weight, reduction, ignore_index);
}

Tensor cross_entropy_loss(Backend backend, const Tensor& self, const Tensor& target,
                          MaybeTensor weight, int64_t reduction, int64_t ignore_index,
                          double label_smoothing) {
  check(label_smoothing <= 1, "label_smoothing must be from 0 to 1, got ", label_smoothing);
  const double smoothing = label_smoothing > 0 ? label_smoothing : 0;
  const int64_t dim = class_dim(self, weight);
  const Tensor scores = via::log_softmax(backend, widened(backend, self), dim);
  if (self.sizes() != target.sizes()) {
    return loss_of_classes(backend, scores, target, weight, reduction, ignore_index, smoothing,
                           self.dtype());
  }
  check(target.is_floating_point(), "a target with the shape of self must be floating, got ",
        target.dtype());
  check(ignore_index < 0, "a target of probabilities takes no ignore_index");
  Tensor chances = via::mul(backend, widened(backend, target), smoothing - 1);
  if (smoothing > 0) via::add_(backend, chances, -smoothing / static_cast<double>(self.size(dim)));
  const Tensor losses =
      via::sum(backend, by_class(backend, via::mul(backend, scores, chances), weight, dim), dim);
  return reduced(backend, losses, reduction, result_type(self, target));
}

}  // namespace at::inline mini::native

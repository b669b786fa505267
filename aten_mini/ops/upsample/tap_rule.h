#pragma once

#include <aten_mini/ops/upsample/cubic.h>
#include <aten_mini/ops/upsample/points.h>
#include <aten_mini/ops/upsample/source_index.h>

namespace at::inline mini::detail {

enum class Filter : uint8_t { Linear, Cubic, AntialiasedLinear, AntialiasedCubic };

/// The inputs and weights of each output position of an interpolation along one dimension, on every
/// backend. Positions are rounded as in PyTorch, where they have the compute dtype.
class TapRule {
 public:
  TapRule(Filter filter, int64_t inputs, int64_t outputs, bool align_corners,
          std::optional<double> scale, ScalarType dtype)
      : inputs_(inputs),
        outputs_(outputs),
        is_cubic_(filter == Filter::Cubic || filter == Filter::AntialiasedCubic),
        is_antialiased_(filter >= Filter::AntialiasedLinear),
        is_identity_(inputs == outputs && (filter != Filter::Cubic || dtype == kByte)),
        aligns_corners_(align_corners),
        in_double_(dtype == kDouble || dtype == kByte) {
    const ScalarType real = in_double_ ? kDouble : kFloat;
    step_ = !align_corners ? upsample_step(inputs, outputs, scale, real)
            : outputs > 1  ? upsample_step(inputs - 1, outputs - 1, std::nullopt, real)
                           : 0;
  }

  int64_t outputs() const { return outputs_; }

  /// Whether each output is the input at its own position.
  bool is_identity() const { return is_identity_; }

  /// A bound on the taps of one output.
  int64_t most_each() const {
    if (is_identity_) return 1;
    if (!is_antialiased_) return is_cubic_ ? 4 : 2;
    // The centre's rounding moves both ends alike, but theirs do not.
    return clipped(2 * radius(step_) + 3 + static_cast<double>(inputs_) * 0x1p-22);
  }

  /// Calls `use(input, weight)` in the order of the inputs. One at an edge may come several times.
  template <class Use>
  AT_HOST_DEVICE void for_each_tap(int64_t output, const Use& use) const {
    if (is_identity_) return use(output, 1.0);
    if (is_antialiased_) {
      return in_double_ ? filter<double>(output, use) : filter<float>(output, use);
    }
    double position = in_double_ ? source<double>(output) : source<float>(output);
    if (!is_cubic_ && position < 0) position = 0;
    const int64_t last = inputs_ - 1;
    const double whole = formula::minimum(formula::floor(position), static_cast<double>(last));
    const double fraction = formula::minimum(position - whole, 1.0);
    for (int i = is_cubic_ ? -1 : 0; i <= (is_cubic_ ? 2 : 1); ++i) {
      use(formula::clamp<int64_t>(static_cast<int64_t>(whole) + i, 0, last),
          is_cubic_ ? cubic_weight(formula::abs(fraction - i))
          : i == 0  ? 1 - fraction
                    : fraction);
    }
  }

 private:
  template <class T>
  AT_HOST_DEVICE T source(int64_t output) const {
    const T half = aligns_corners_ ? 0 : 0.5;
    return static_cast<T>(step_) * (static_cast<T>(output) + half) - half;
  }

  AT_HOST_DEVICE double radius(double step) const {
    return (is_cubic_ ? 2 : 1) * formula::maximum(step, 1.0);
  }

  AT_HOST_DEVICE int64_t clipped(double position) const {
    return position < static_cast<double>(inputs_)
               ? static_cast<int64_t>(formula::maximum(position, 0.0))
               : inputs_;
  }

  /// Where the image shrinks, the filter is widened by as much, so that every input counts.
  template <class T, class Use>
  AT_HOST_DEVICE void filter(int64_t output, const Use& use) const {
    const double step = static_cast<T>(step_);
    const auto centre = static_cast<T>(step * (static_cast<double>(output) + 0.5));
    const auto reach = static_cast<T>(radius(step));
    const int64_t first = clipped(centre - reach + 0.5);
    const int64_t end = clipped(centre + reach + 0.5);
    const auto weight = [&](int64_t input) {
      const double x =
          formula::abs(static_cast<T>(input) - centre + 0.5) / formula::maximum(step, 1.0);
      if (!is_cubic_) return formula::maximum(1 - x, 0.0);
      return x < 2 ? cubic_weight(x, -0.5) : 0;
    };
    double total = 0;
    for (int64_t input = first; input < end; ++input) total += weight(input);
    for (int64_t input = first; input < end; ++input)
      use(input, total == 0 ? 0 : weight(input) / total);
  }

  int64_t inputs_;
  int64_t outputs_;
  double step_;
  bool is_cubic_;
  bool is_antialiased_;
  bool is_identity_;
  bool aligns_corners_;
  bool in_double_;
};

/// PyTorch resamples uint8 in fixed point: the taps of one input are merged, and the weights
/// rounded to as many bits as leave the largest along the dimension inside an int16.
class FixedPointWeights {
 public:
  AT_HOST_DEVICE explicit FixedPointWeights(double largest) {
    while (unit_ < 0x1p22 && round_away(largest * 2 * unit_) <= INT16_MAX) unit_ *= 2;
  }

  AT_HOST_DEVICE double rounded(double weight) const { return round_away(weight * unit_) / unit_; }

  /// Calls `use(input, weight)` once for each input of these taps.
  template <class Tap, class Use>
  static AT_HOST_DEVICE void merge(const Tap* begin, const Tap* end, const Use& use) {
    double weight = 0;
    for (const Tap* tap = begin; tap != end; ++tap) {
      weight += tap->weight;
      if (tap + 1 != end && tap[1].input == tap->input) continue;
      use(tap->input, weight);
      weight = 0;
    }
  }

 private:
  double unit_ = 1;
};

}  // namespace at::inline mini::detail

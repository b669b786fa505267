#pragma once

#include <optional>

#include <aten_mini/ops/packed/narrow.h>
#include <aten_mini/runtime/plan/trace.h>

namespace at::inline mini::runtime::detail {

/// A step whose weight is the same constant in every plan, and can be packed.
struct Layer {
  /// Dimension 1 of the output of the first two is their channels.
  enum class Kind : uint8_t { Product, Convolution, Experts, Recurrence };

  /// Nothing for any other step.
  static std::optional<Layer> of(Trace& trace, const Step& step);

  bool is_convolution() const { return kind == Kind::Convolution; }

  Kind kind = Kind::Product;
  Tensor input;
  /// With the channels first, or after the experts.
  Tensor weight;
  /// Undefined, or one for each channel. It may vary from run to run.
  Tensor bias;
  /// Undefined, or a term of the output's shape.
  Tensor residual;
};

/// Whether a convolution's groups have too few filters for the panels of a narrow format.
inline bool has_thin_groups(int64_t filters, int64_t groups) {
  return groups > 1 && filters / groups <= 8;
}

/// The height's and the width's entry of a convolution's list. A sequence gets `neutral` first.
std::vector<int64_t> as_pair(const Step& step, std::string_view name, int64_t neutral);

/// Appends the step that packs a weight in a format without scales of its own.
Tensor pack_narrow(Trace& trace, const Tensor& weight, Format format, int64_t groups, size_t node);

/// What does the work of `step` with a packed weight, which is narrow if it has a format.
Step packed_step(Trace& trace, const Step& step, const Layer& layer, const Tensor& packed,
                 std::optional<Format> format);

/// The same for an `index_select` of a table's rows.
Step packed_rows(const Step& step, const Tensor& packed, IntArrayRef shape,
                 std::optional<Format> format);

/// Of the linear layers and convolutions.
bool is_narrow_layer(const Step& step);

/// Whether it is a packed operator without an activation, which comes last.
bool has_open_epilogue(const Step& step);

/// `vector`, or a float32 copy without gaps that is kept only for this plan.
Tensor dense_vector(Trace& trace, const Tensor& vector, size_t node);

/// Of all the weights that runs do not write to.
double weight_bytes(const Trace& trace);

/// Whether the build has all these operators. A pass leaves alone what it lacks the means for.
bool has_operators(std::initializer_list<OpId> ids);

}  // namespace at::inline mini::runtime::detail

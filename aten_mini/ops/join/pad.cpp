#include <algorithm>

#include <aten_mini/core/make_tensor.h>
#include <aten_mini/native/constant_pad_nd.h>
#include <aten_mini/native/pad.h>
#include <aten_mini/ops/rearrange_formulas.h>

namespace at::inline mini {
namespace {

using formula::Pad;

/// What negative amounts leave of a dimension.
int64_t cropped(int64_t size, int64_t before, int64_t after) {
  return checked_add(size + std::min<int64_t>(before, 0), std::min<int64_t>(after, 0));
}

void check_border(const TensorBase& self, IntArrayRef pad, size_t index, Pad::Mode mode) {
  const int64_t dim = self.dim() - 1 - static_cast<int64_t>(index / 2);
  const int64_t size = self.sizes()[dim];
  const int64_t kept = cropped(size, pad[index], pad[index + 1]);
  if (mode == Pad::kConstant) {
    return check(kept >= 0, "pad ", pad, " crops more than there is of shape ", self.sizes());
  }
  check(size > 0 && checked_add(checked_add(size, pad[index]), pad[index + 1]) > 0, "pad ", pad,
        " leaves no elements of shape ", self.sizes());
  const int64_t widest = std::max(pad[index], pad[index + 1]);
  check(mode != Pad::kReflect || widest < size, "a reflection of ", widest,
        " needs more elements than that in dimension ", dim, ", got shape ", self.sizes());
  check(mode != Pad::kCircular || widest <= kept, "a padding of ", widest,
        " would wrap around dimension ", dim, " of shape ", self.sizes(), " more than once");
}

void declare_padded(ElementMetaBase& op, const TensorBase& self, IntArrayRef pad,
                    const Scalar& value, Pad::Mode mode) {
  check(pad.size() % 2 == 0 && pad.size() <= 2 * self.sizes().size(),
        "pad must hold two numbers for each of the last dimensions of shape ", self.sizes(),
        ", got ", pad);
  const auto padded = static_cast<int64_t>(pad.size() / 2);
  check<NotImplementedError>(
      mode == Pad::kConstant ||
          (padded >= 1 && padded <= 3 && (self.dim() == padded + 1 || self.dim() == padded + 2)),
      "this mode pads the last 1 to 3 dimensions after a channel and an optional batch, got pad ",
      pad, " for shape ", self.sizes());
  DimVector shape(self.sizes());
  for (size_t i = 0; i < pad.size(); i += 2) {
    check_border(self, pad, i, mode);
    int64_t& size = shape[shape.size() - 1 - i / 2];
    size = checked_add(checked_add(size, pad[i]), pad[i + 1]);
  }
  if (mode == Pad::kConstant && std::ranges::all_of(pad, [](int64_t n) { return n <= 0; })) {
    const TensorBase kept = detail::make_view(self, shape, self.strides(), self.storage_offset());
    return op.set_output_strided(0, shape, strides_like(kept), self.options());
  }
  value.check_fits(self.dtype(), "value");
  op.set_output_strided(0, shape, strides_for(shape, self.suggest_memory_format()), self.options());
}

}  // namespace

Pad::Mode Pad::mode_named(std::string_view name) {
  constexpr std::string_view kNames[] = {"constant", "reflect", "replicate", "circular"};
  const auto* found = std::ranges::find(kNames, name);
  check<NotImplementedError>(found != std::end(kNames),
                             "mode must be 'constant', 'reflect', 'replicate' or 'circular', got '",
                             name, "'");
  return static_cast<Mode>(found - kNames);
}

Pad::Pad(const TensorBase& self, IntArrayRef pad, const Scalar& value, Mode mode)
    : Rearrangement(self), mode_(mode) {
  value.store(filler, self.dtype());
  std::fill_n(before_, dim, 0);
  for (size_t i = 0; i < pad.size(); i += 2) {
    const int64_t d = dim - 1 - static_cast<int64_t>(i / 2);
    before_[d] = pad[i];
    if (mode != kCircular) continue;
    // A circle is made of what cropping leaves; the other modes crop last.
    data -= std::min<int64_t>(pad[i], 0) * strides[d];
    sizes[d] = cropped(sizes[d], pad[i], pad[i + 1]);
    before_[d] = std::max<int64_t>(pad[i], 0);
  }
}

void native::constant_pad_nd_meta::meta(const TensorBase& self, IntArrayRef pad,
                                        const Scalar& value) {
  declare_padded(*this, self, pad, value, Pad::kConstant);
}

void native::pad_meta::meta(const TensorBase& self, IntArrayRef pad, std::string_view mode,
                            std::optional<double> value) {
  const Pad::Mode known = Pad::mode_named(mode);
  check(known == Pad::kConstant || value.value_or(0) == 0,
        "only the mode 'constant' takes a value");
  declare_padded(*this, self, pad, value.value_or(0), known);
}

}  // namespace at::inline mini

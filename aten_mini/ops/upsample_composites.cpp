#include <aten_mini/ViaFunctions.h>
#include <aten_mini/native/upsample_functions.h>

namespace at::inline mini::native {

Tensor upsample_nearest1d(Backend backend, const Tensor& input, OptionalIntArrayRef output_size,
                          OptionalArrayRef<double> scale_factors) {
  check(output_size.has_value() != scale_factors.has_value(),
        "exactly one of output_size and scale_factors must be given, got ",
        output_size.has_value() ? "both" : "neither");
  if (output_size.has_value()) {
    return via::upsample_nearest1d(backend, input, *output_size, std::nullopt);
  }
  check(input.dim() == 3, "input must have 3 dimensions (batch, channel, width), got shape ",
        input.sizes());
  check(scale_factors->size() == 1, "scale_factors must have 1 entry (width), got ",
        scale_factors->size());
  const double scale = scale_factors->front();
  const double width = static_cast<double>(input.size(2)) * scale;
  check(width >= 1 && width < 0x1p63, "scale_factors must give a width from 1 to 2^63 - 1, got ",
        scale, " for a width of ", input.size(2));
  return via::upsample_nearest1d(backend, input, IntArrayRef(static_cast<int64_t>(width)), scale);
}

}  // namespace at::inline mini::native

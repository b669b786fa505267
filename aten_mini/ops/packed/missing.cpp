#include <aten_mini/native/packed_functions.h>
#include <aten_mini/ops/composite.h>

namespace at::inline mini::native {

std::vector<Tensor> missing_cpu(TensorList /*inputs*/, std::string_view name,
                                const std::optional<Generator>& /*generator*/) {
  fail<NotImplementedError>("aten_mini lacks ", name);
}

std::vector<Tensor> missing_meta(TensorList /*inputs*/, std::string_view /*name*/,
                                 const std::optional<Generator>& /*generator*/) {
  fail_without_values();
}

}  // namespace at::inline mini::native

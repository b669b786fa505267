#include <aten_mini/runtime/archive/printable.h>
#include <aten_mini/runtime/passes/precision.h>

namespace at::inline mini::runtime::detail {
namespace {

/// A smaller weight would gain nothing for the accuracy that it loses.
constexpr int64_t kLeastConvertedElements = 1 << 14;

}  // namespace

std::optional<Format> format_named(std::string_view precision) {
  if (precision.empty()) return {};
  if (precision == "bfloat16") return Format::BFloat16;
  if (precision == "int8") return Format::Int8Blocks;
  check<ValueError>(precision == "int4", "precision must be bfloat16, int8 or int4, got '",
                    printable(precision), "'");
  return Format::Int4Blocks;
}

std::optional<Format> choose_format(const Tensor& weight, int64_t groups, bool is_table,
                                    std::optional<Format> asked) {
  if (groups > 0 && has_thin_groups(weight.size(0), groups)) return {};
  std::optional<Format> own;
  if (weight.dtype() != kFloat) own = weight.dtype() == kHalf ? Format::Float16 : Format::BFloat16;
  if (!asked || weight.numel() < kLeastConvertedElements) return own;
  // Each row of a table reaches the model alone, so its errors do not average out.
  if (is_table && asked == Format::Int4Blocks) asked = Format::Int8Blocks;
  // Blocks and panels that are mostly padding take more time and room than they save.
  const NarrowShape shape(weight.sizes(), std::max<int64_t>(groups, 1));
  const auto is_worth = [&](Format format) {
    return 2 * shape.nbytes(format) < 3 * (weight.numel() / 8) * (sizes_of(format).bits + 1);
  };
  if (asked != Format::BFloat16 && is_worth(*asked)) return asked;
  return own || !is_worth(Format::BFloat16) ? own : Format::BFloat16;
}

}  // namespace at::inline mini::runtime::detail

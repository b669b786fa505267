#pragma once

#include <optional>
#include <string_view>

#include <aten_mini/ops/packed/narrow.h>
#include <aten_mini/runtime/passes/layer.h>

namespace at::inline mini::runtime::detail {

/// The format that a value of `Options::precision` asks for. It raises for an unknown one.
std::optional<Format> format_named(std::string_view precision);

/// That in which a weight is packed, or nothing for float32. `groups` is 0 unless it is a
/// convolution's. A table is read row by row, by an embedding.
std::optional<Format> choose_format(const Tensor& weight, int64_t groups, bool is_table,
                                    std::optional<Format> asked);

}  // namespace at::inline mini::runtime::detail

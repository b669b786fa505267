#include <aten_mini/core/error.h>
#include <aten_mini/runtime/graph/result_checker.h>

namespace at::inline mini::runtime::detail {

void ResultChecker::expect_inputs(const Graph& graph, TensorList inputs) {
  const Symbols symbols = check_inputs(graph, inputs);
  sizes_.clear();
  has_small_size_ = false;
  for (const Expression& formula : graph.formulas) {
    std::optional<int64_t>& size = sizes_.emplace_back();
    try {
      const std::optional<Scalar> value =
          formula.evaluate_partly([&](size_t symbol) { return symbols[symbol]; });
      if (value) size = value->toLong();
    } catch (const Error&) {
      // The node that computes this size raises the same error, with its name.
      size.reset();
    }
    has_small_size_ |= size && *size < 2;
  }
}

std::optional<int64_t> ResultChecker::expected_size(const Recorded& declared, size_t dim) const {
  const std::optional<uint32_t> formula =
      declared.is_dynamic ? declared.formulas[dim] : std::nullopt;
  return formula ? sizes_[*formula] : declared.sizes[dim];
}

void ResultChecker::check_result(const Recorded& declared, const Tensor& result) {
  check<NotImplementedError>(declared.dtype != ScalarType::Undefined,
                             "the file declares a result of a dtype that aten_mini lacks");
  check(result.dtype() == declared.dtype, "the file declares a result of dtype ", declared.dtype,
        ", but the operator gives ", result.dtype());
  if (has_small_size_) return;
  const IntArrayRef sizes = result.sizes();
  check(sizes.size() == declared.sizes.size(), "the file declares a result of ",
        declared.sizes.size(), " dimensions, but the operator gives shape ", sizes);
  for (size_t d = 0; d < sizes.size(); ++d) {
    const std::optional<int64_t> expected = expected_size(declared, d);
    has_small_size_ |= !expected && sizes[d] < 2;
    check(expected.value_or(sizes[d]) == sizes[d], "the file declares a result of size ",
          expected.value_or(0), " in dimension ", d, ", but the operator gives shape ", sizes);
  }
}

}  // namespace at::inline mini::runtime::detail

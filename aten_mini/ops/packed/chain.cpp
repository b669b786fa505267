#include <aten_mini/core/geometry.h>
#include <aten_mini/native/_chain.h>
#include <aten_mini/ops/packed/chain.h>

namespace at::inline mini::native {

void _chain_meta::meta(TensorBaseList inputs, ArrayRef<double> numbers, IntArrayRef links,
                       std::optional<int64_t> dim, std::optional<ScalarType> dtype) {
  check(!inputs.empty() && inputs.size() <= kMostChainInputs, "there must be from 1 to ",
        kMostChainInputs, " inputs, got ", inputs.size());
  const size_t count = links.size() / Link::kSize;
  check(count > 0 && count <= kMostChainLinks && links.size() % Link::kSize == 0,
        "links must be from 1 to ", kMostChainLinks, " times ", Link::kSize, " integers, got ",
        links.size());
  check(numbers.size() <= kMostChainLinks * Link::kMostOperands, "there are too many numbers");
  check_dtype(dtype.value_or(kFloat), Dtypes::All);
  DimVector shape;
  for (const TensorBase& input : inputs) shape = broadcast_shapes(shape, input.sizes());
  check(!dim || (*dim >= 0 && *dim < std::ssize(shape)), "dim must be one of the shape ", shape);

  const auto first_number = std::ssize(inputs);
  const auto first_result = first_number + std::ssize(numbers);
  for (size_t index = 0; index < count; ++index) {
    const Link link = Link::at(links, index);
    bool is_valid = link.kind >= Link::Round && link.operands[0] != Link::kNone &&
                    (!link.needs_lines() || dim) && !(link.reduces() && index + 1 == count);
    for (const int64_t operand : link.operands) {
      is_valid &= operand >= Link::kNone && operand < first_result + static_cast<int64_t>(index);
    }
    if (link.kind == Link::Round) {
      is_valid &= link.formula >= 0 && link.formula < kNumScalarTypes &&
                  !isComplexType(static_cast<ScalarType>(link.formula));
    } else if (link.kind <= Link::LayerNorm) {
      is_valid &= link.operands[3] >= first_number && link.operands[3] < first_result;
    }
    check(is_valid, "link ", index, " is malformed");
  }
  set_output_raw_strided(0, shape, {}, inputs[0].options().dtype(dtype.value_or(kFloat)));
  declare(kElementwise);
}

}  // namespace at::inline mini::native

#include <ostream>

#include <aten_mini/Functions.h>
#include <aten_mini/core/error.h>
#include <aten_mini/ops/print.h>

namespace at::inline mini {
namespace {

constexpr int64_t kMostElementsInFull = 1000;
constexpr int64_t kEdgeItems = 3;

void print_elements(std::ostream& stream, const Tensor& tensor, size_t indent, bool summarises) {
  if (tensor.dim() == 0) {
    stream << tensor.item();
    return;
  }
  const int64_t size = tensor.size(0);
  const std::string separator = tensor.dim() == 1 ? ", " : ",\n" + std::string(indent + 1, ' ');
  stream << '[';
  for (int64_t i = 0; i < size; ++i) {
    if (i > 0) stream << separator;
    if (summarises && i == kEdgeItems && size > 2 * kEdgeItems) {
      stream << "..." << separator;
      i = size - kEdgeItems;
    }
    print_elements(stream, at::select(tensor, 0, i), indent + 1, summarises);
  }
  stream << ']';
}

}  // namespace

std::ostream& operator<<(std::ostream& stream, const Tensor& tensor) {
  if (!tensor.defined()) return stream << "(undefined tensor)";
  if (!tensor.is_meta() && tensor.numel() > 0) {
    print_elements(stream, tensor, 0, tensor.numel() > kMostElementsInFull);
    stream << ' ';
  }
  return stream << str("(shape ", tensor.sizes(), ", ", tensor.dtype(), ", ", tensor.device(), ")");
}

std::ostream& operator<<(std::ostream& stream, const Scalar& value) {
  if (value.isBoolean()) return stream << (value.toBool() ? "true" : "false");
  if (value.isComplex()) return stream << str(value);
  return value.isFloatingPoint() ? stream << value.toDouble() : stream << value.toLong();
}

std::ostream& operator<<(std::ostream& stream, IntArrayRef values) { return stream << str(values); }
std::ostream& operator<<(std::ostream& stream, ScalarType dtype) { return stream << str(dtype); }
std::ostream& operator<<(std::ostream& stream, Device device) { return stream << str(device); }

}  // namespace at::inline mini

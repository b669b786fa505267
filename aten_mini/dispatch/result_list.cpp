#include <aten_mini/dispatch/result_list.h>

namespace at::inline mini::detail {
namespace {

std::vector<Tensor>& spare_list() {
  thread_local std::vector<Tensor> list;
  return list;
}

}  // namespace

std::vector<Tensor> result_list(int64_t count) {
  check<OutOfMemoryError>(count <= int64_t{1} << 28, "the result would be ", count, " tensors");
  std::vector<Tensor> list = std::exchange(spare_list(), {});
  list.reserve(static_cast<size_t>(count));
  return list;
}

void recycle(std::vector<Tensor> list) {
  list.clear();
  if (list.capacity() > spare_list().capacity()) spare_list() = std::move(list);
}

}  // namespace at::inline mini::detail

#include <aten_mini/core/geometry.h>
#include <aten_mini/cuda/kernel.h>
#include <aten_mini/cuda/order/keys.h>
#include <aten_mini/cuda/order/runs.h>
#include <aten_mini/cuda/order/sorter.h>
#include <aten_mini/cuda/temporaries.h>

namespace at::inline mini::detail::gpu {
namespace {

struct Order {
  explicit Order(const TensorBase& tensor)
      : data(tensor.defined() ? data_of<int64_t>(tensor) : nullptr) {}
  AT_HOST_DEVICE int64_t operator[](int64_t i) const { return data != nullptr ? data[i] : i; }

  const int64_t* data;
};

/// An element's rank is the number of smaller ones in its column. Two ranks are a number's digits.
struct PairRanks {
  AT_HOST_DEVICE int64_t rank(int64_t row, int64_t column) const {
    if (column == width) return 0;
    const int64_t key = keys[row * width + column];
    return count_while(count, [&](int64_t k) { return sorted[k * width + column] < key; });
  }
  AT_HOST_DEVICE void operator()(int64_t i, const Thread& /*thread*/) const {
    const int64_t half = divide_up(width, 2);
    const int64_t row = i / half;
    const int64_t column = 2 * (i - row * half);
    pairs[i] = rank(row, column) * count + rank(row, column + 1);
  }

  Keys keys;
  Keys sorted;
  int64_t count;
  int64_t width;
  int64_t* pairs;
};

/// A thread for each element. All that find a difference in one row write the same mark.
struct MarkStarts {
  AT_HOST_DEVICE void operator()(int64_t i, const Thread& /*thread*/) const {
    const int64_t row = i / width;
    const int64_t column = i - row * width;
    const int64_t key = keys[order[row] * width + column];
    if (row == 0 || keys.is_nan(key) || key != keys[order[row - 1] * width + column])
      marks[row] = true;
  }

  Keys keys;
  Order order;
  int64_t width;
  bool* marks;
};

struct RunNumbers {
  AT_HOST_DEVICE void operator()(int64_t i, const Thread& /*thread*/) const {
    inverse[order[i]] = sums[i] - 1;
  }

  const int64_t* sums;
  Order order;
  int64_t* inverse;
};

struct RunLengths {
  AT_HOST_DEVICE void operator()(int64_t i, const Thread& /*thread*/) const {
    lengths[i] = starts[i + 1] - starts[i];
  }

  const int64_t* starts;
  int64_t* lengths;
};

}  // namespace

TensorBase pair_columns(const TensorBase& rows) {
  const Device device = rows.device();
  const int64_t count = rows.size(0);
  checked_mul(count, count);
  const TensorBase sorted = allocate_contiguous(rows.sizes(), rows.dtype(), device);
  sort_lines(rows, 0, false, sorted, allocate_contiguous(rows.sizes(), kLong, device));
  TensorBase pairs = allocate_contiguous({count, divide_up(rows.size(1), 2)}, kLong, device);
  launch_each(PairRanks{Keys(rows), Keys(sorted), count, rows.size(1), data_of<int64_t>(pairs)},
              pairs.numel(), device);
  return pairs;
}

TensorBase mark_run_starts(const TensorBase& rows, const TensorBase& order) {
  TensorBase marks = filled(rows.size(0), false, kBool, rows.device());
  launch_each(MarkStarts{Keys(rows), Order(order), rows.size(1), data_of<bool>(marks)},
              rows.numel(), rows.device());
  return marks;
}

void write_run_numbers(const TensorBase& sums, const TensorBase& order, const TensorBase& inverse) {
  launch_each(RunNumbers{data_of<int64_t>(sums), Order(order), data_of<int64_t>(inverse)},
              inverse.numel(), inverse.device());
}

void write_run_lengths(const TensorBase& starts, const TensorBase& lengths) {
  launch_each(RunLengths{data_of<int64_t>(starts), data_of<int64_t>(lengths)}, lengths.numel(),
              lengths.device());
}

}  // namespace at::inline mini::detail::gpu

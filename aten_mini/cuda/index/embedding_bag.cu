// Each column of the bags is a scan along the indices, which starts anew with each bag. So threads
// share the work evenly, whatever the bags' sizes.

#include <aten_mini/cuda/order/keys.h>
#include <aten_mini/cuda/scan/scan_lines.h>
#include <aten_mini/native/_embedding_bag.h>
#include <aten_mini/native/_embedding_bag_forward_only.h>
#include <aten_mini/ops/index/index.h>

namespace at::inline mini::native {
namespace {

using namespace detail::gpu;

/// Thread i checks the ith offset, and finds the bag of the ith index.
struct FindOwners {
  AT_HOST_DEVICE void operator()(int64_t i, const Thread& thread) const {
    if (i < offset_count) {
      const bool is_valid =
          i == 0 ? offsets[0] == 0 : offsets[i] >= offsets[i - 1] && offsets[i] <= index_count;
      if (!is_valid) thread.report(kBadIndex);
    }
    if (i < index_count)
      owners[i] = count_while(bags - 1, [&](int64_t bag) { return offsets[bag + 1] <= i; });
  }

  Keys offsets;
  int64_t offset_count;
  int64_t bags;
  int64_t index_count;
  int64_t* owners;
};

/// The lines are the columns of the weight.
struct FillBags {
  struct Total {
    /// The sum, or the largest number.
    double value;
    /// The rows of that number and of the first element.
    int64_t winner;
    int64_t first;
    int64_t count;
    bool restarts;
  };

  AT_HOST_DEVICE Total none() const { return {0, 0, 0, 0, false}; }
  AT_HOST_DEVICE Total join(Total a, Total b) const {
    if (b.restarts) return b;
    const bool takes_later =
        b.count > 0 && (a.count == 0 || b.value > a.value || formula::is_nan(a.value));
    return {mode != kBagMax ? a.value + b.value
            : takes_later   ? b.value
                            : a.value,
            takes_later ? b.winner : a.winner, a.count > 0 ? a.first : b.first, a.count + b.count,
            a.restarts};
  }

  AT_HOST_DEVICE double element(const Spot<1>& spot, int64_t row) const {
    return width > 0 ? load<double>(weight, spot.starts[0] + row * row_stride) : 0;
  }

  AT_HOST_DEVICE Total read(const Spot<1>& spot, const Thread& thread) const {
    const int64_t k = spot.k;
    const int64_t row = indices[k];
    const bool restarts = k == 0 || owners[k] != owners[k - 1];
    const bool is_in_a_bag = end < 0 || k < offsets[end];
    const bool is_valid = row >= 0 && row < rows;
    if (is_in_a_bag && !is_valid) thread.report(kBadIndex);
    if (!is_in_a_bag || !is_valid || row == padding) return {0, 0, 0, 0, restarts};
    return {element(spot, row) * load<double>(factors, k * element_size), row, row, 1, restarts};
  }

  AT_HOST_DEVICE void write(const Spot<1>& spot, Total total) const {
    const int64_t bag = owners[spot.k];
    if (total.count == 0 || (spot.k + 1 < length && owners[spot.k + 1] == bag)) return;
    if (spot.line == 0 && mode != kBagSum) set(sizes, bag, total.count);
    if (spot.line == 0 && mode == kBagMean) set(winners, bag, total.count);
    if (width == 0) return;
    const int64_t place = bag * width + spot.line;
    if (mode == kBagMean) total.value /= static_cast<double>(total.count);
    if (mode == kBagMax) {
      // As on the CPU, NaN wins only as a bag's first element.
      const double first = element(spot, total.first);
      if (formula::is_nan(first)) total.value = first;
      set(winners, place, formula::is_nan(first) ? total.first : total.winner);
    }
    store(out, place * element_size, total.value);
  }

  AT_HOST_DEVICE void set(char* integers, int64_t i, int64_t value) const {
    write_bits(integers + i * integer_size, value, integer_size);
  }

  Operand weight;
  Operand factors;
  Operand out;
  int64_t element_size;
  int64_t rows;
  int64_t width;
  int64_t row_stride;
  Keys indices;
  Keys offsets;
  /// Which offset ends the last bag, or -1.
  int64_t end;
  const int64_t* owners;
  int64_t length;
  int64_t mode;
  int64_t padding;
  char* sizes;
  char* winners;
  int64_t integer_size;
};

/// The results are the bags, the bag of each index, the bags' sizes, and the winners.
void write_bags(const TensorBase& weight, const TensorBase& indices, const TensorBase& offsets,
                int64_t mode, const TensorBase& factors, int64_t padding_idx,
                const TensorBase* const (&results)[4]) {
  const TensorBase& out = *results[0];
  const Device device = out.device();
  const int64_t bags = out.size(0);
  const int64_t length = indices.numel();
  for (const TensorBase* result : results) fill_dense(*result, 0);
  if (bags == 0) return;
  const TensorBase picks = contiguous_on(device, indices, indices.dtype());
  const TensorBase starts = contiguous_on(device, offsets, offsets.dtype());
  const TensorBase owners = detail::allocate_contiguous(length, kLong, device);
  launch_each(FindOwners{Keys(starts), starts.numel(), bags, length, data_of<int64_t>(owners)},
              std::max(length, starts.numel()), device);
  overwrite(*results[1], owners);

  const TensorBase scales =
      factors.defined() ? contiguous_on(device, factors, factors.dtype()) : factors;
  // A weight without columns still has one line, to count the bags' sizes.
  const TensorBase columns = without_dims(weight, weight.size(1) > 0 ? 1 : 3);
  Lines<1> lines({&columns}, -1);
  lines.length = length;
  lines.steps[0] = weight.stride(0) * weight.element_size();
  scan_lines(FillBags{.weight = numbers_of<double>(weight),
                      .factors = scales.defined() ? numbers_of<double>(scales)
                                                  : Operand::number(1, kDouble, kDouble),
                      .out = numbers_of<double>(out),
                      .element_size = out.element_size(),
                      .rows = weight.size(0),
                      .width = weight.size(1),
                      .row_stride = lines.steps[0],
                      .indices = Keys(picks),
                      .offsets = Keys(starts),
                      .end = starts.numel() > bags ? bags : -1,
                      .owners = data_of<int64_t>(owners),
                      .length = length,
                      .mode = mode,
                      .padding = padding_idx,
                      .sizes = results[2]->raw_data(),
                      .winners = results[3]->raw_data(),
                      .integer_size = results[2]->element_size()},
             lines, device);
}

}  // namespace

void embedding_bag_cuda::impl(const TensorBase& weight, const TensorBase& indices,
                              const TensorBase& offsets, bool /*scale_grad_by_freq*/, int64_t mode,
                              bool /*sparse*/, const TensorBase& per_sample_weights,
                              bool /*include_last_offset*/, int64_t padding_idx,
                              const TensorBase& out0, const TensorBase& out1,
                              const TensorBase& out2, const TensorBase& out3) const {
  write_bags(weight, indices, offsets, mode, per_sample_weights, padding_idx,
             {&out0, &out1, &out2, &out3});
}

void embedding_bag_forward_only_cuda::impl(const TensorBase& weight, const TensorBase& indices,
                                           const TensorBase& offsets, bool /*scale_grad_by_freq*/,
                                           int64_t mode, bool /*sparse*/,
                                           const TensorBase& per_sample_weights,
                                           bool /*include_last_offset*/, int64_t padding_idx,
                                           const TensorBase& out0, const TensorBase& out1,
                                           const TensorBase& out2, const TensorBase& out3) const {
  write_bags(weight, indices, offsets, mode, per_sample_weights, padding_idx,
             {&out0, &out1, &out2, &out3});
}

}  // namespace at::inline mini::native

#include <algorithm>
#include <cfloat>

#include <aten_mini/core/make_tensor.h>
#include <aten_mini/cpu/lines/line_kernels.h>
#include <aten_mini/cpu/lines/lines.h>
#include <aten_mini/cpu/lines/pixel_rows.h>
#include <aten_mini/cpu/scratch.h>
#include <aten_mini/native/_native_batch_norm_legit.h>
#include <aten_mini/native/_native_batch_norm_legit_no_training.h>
#include <aten_mini/native/native_group_norm.h>
#include <aten_mini/native/native_layer_norm.h>
#include <aten_mini/native/rms_norm.h>
#include <aten_mini/ops/reduction/reduce.h>

namespace at::inline mini::native {
namespace {

using namespace detail;

uint64_t dims_from(size_t first) { return first < 64 ? kAllDims << first : 0; }

/// A parameter's elements as dense Ts.
template <class T>
class Parameter {
 public:
  explicit Parameter(const TensorBase& tensor)
      : dense_(dense_as(tensor, dtype_of<T>)), data_(elements_of<T>(dense_)) {}

  /// Null if it was not given.
  const T* data() const { return data_; }
  T get(int64_t i, T absent = 0) const { return data_ != nullptr ? data_[i] : absent; }

 private:
  TensorBase dense_;
  const T* data_;
};

template <class T>
T inverse_deviation(T squares, int64_t count, double eps) {
  return static_cast<T>(1 / __builtin_sqrt(squares / static_cast<double>(count) + eps));
}

/// The mean and the inverse deviation of line 0, which also go to lines 1 and 2.
template <class T>
std::pair<T, T> write_statistics(const Lines& lines, int64_t count, double eps) {
  const Moments<T> moments(lines.get<T>(0), count);
  return {*lines.get<T>(1) = count > 0 ? moments.mean : 0,
          *lines.get<T>(2) = inverse_deviation(moments.squares, count, eps)};
}

/// Normalises each channel by its `mean` and by the inverse deviation that `inverse(channel)`
/// gives.
template <class T, class F>
void normalize_channels(const TensorBase& input, const T* mean, F inverse, const TensorBase& weight,
                        const TensorBase& bias, const TensorBase& out) {
  const int64_t channels = input.size(1);
  DimVector shape(input.sizes().size(), 1);
  shape[1] = channels;
  const TensorBase scales = scratch_tensor(shape, dtype_of<T>);
  const TensorBase shifts = scratch_tensor(shape, dtype_of<T>);
  T* scale = elements_of<T>(scales);
  T* shift = elements_of<T>(shifts);
  const Parameter<T> weights(weight);
  const Parameter<T> biases(bias);
  for (int64_t c = 0; c < channels; ++c) {
    scale[c] = inverse(c) * weights.get(c, 1);
    shift[c] = biases.get(c) - mean[c] * scale[c];
  }
  // Lines run along whichever is dense: the channels, or each channel's plane.
  const LineLoops<T>& loops = line_loops<T>();
  const int64_t plane = reduced_count(input, dims_from(2));
  const bool is_across = channels > 1 && (plane == 1 || input.stride(1) == 1);
  for_each_line(is_across ? one_dim(input, 1) : dims_from(2),
                {reading(input, dtype_of<T>), writing(out, dtype_of<T>),
                 reading(scales, dtype_of<T>), reading(shifts, dtype_of<T>)},
                [&](const Lines& lines) {
                  if (is_across) {
                    loops.weighted(lines.get<T>(1), lines.get<T>(0), channels, 0, 1, scale, shift);
                  } else {
                    loops.affine(lines.get<T>(1), lines.get<T>(0), plane, 0, *lines.get<T>(2),
                                 *lines.get<T>(3));
                  }
                });
}

/// `tensor` with dimension `dim` split in two, of which the first has size `groups`.
TensorBase in_groups(const TensorBase& tensor, size_t dim, int64_t groups) {
  DimVector sizes(tensor.sizes());
  DimVector strides(tensor.strides());
  sizes[dim] = tensor.sizes()[dim] / groups;
  strides.insert(dim, sizes[dim] * tensor.strides()[dim]);
  sizes.insert(dim, groups);
  return make_view(tensor, sizes, strides, tensor.storage_offset());
}

/// Without tensors for the statistics, it is an RMS norm.
void normalize_lines(const TensorBase& input, IntArrayRef shape, const TensorBase& weight,
                     const TensorBase& bias, double eps, const TensorBase& out,
                     const TensorBase& means, const TensorBase& inverses) {
  const int64_t n = checked_numel(shape);
  visit_real(input.dtype(), [&]<class T>() {
    constexpr ScalarType kT = dtype_of<T>;
    constexpr int64_t kRows = 64;
    const Parameter<T> weights(weight);
    const Parameter<T> biases(bias);
    const auto kernel = [&](const Tile* tiles, int64_t count) {
      const auto at = [&](int i, int64_t row) { return reinterpret_cast<T*>(tiles[i].at(0, row)); };
      const auto stride = [&](int i) { return tiles[i].row_stride / int64_t{sizeof(T)}; };
      for (int64_t first = 0; first < count; first += kRows) {
        const int64_t height = std::min(kRows, count - first);
        T found[2][kRows];
        line_loops<T>().normalize_rows(
            {at(3, first), stride(3), at(0, first), stride(0), n, height},
            {weights.data(), biases.data(), eps, means.defined(), found[0], found[1]});
        for (int64_t row = 0; means.defined() && row < height; ++row) {
          *at(1, first + row) = found[0][row];
          *at(2, first + row) = found[1][row];
        }
      }
    };
    for_blocks_of_lines(
        dims_from(input.sizes().size() - shape.size()),
        {reading(input, kT), writing(means, kT), writing(inverses, kT), writing(out, kT)}, kernel);
  });
}

/// Group norm on floats whose pixels are dense rows of channels.
void normalize_groups_across(const PixelRows& input, const float* weight, const float* bias,
                             int64_t groups, double eps, const PixelRows& out,
                             const TensorBase& means, const TensorBase& inverses) {
  const int64_t channels = input.channels;
  const int64_t width = channels / groups;
  // For each image: the centre, the scale and the shift of each channel.
  const Scratch<float> affine(input.images * 3 * channels);
  const ColumnMoments moments(input);
  for (int64_t image = 0; image < input.images; ++image) {
    float* own = affine.data() + image * 3 * channels;
    for (int64_t group = 0; group < groups; ++group) {
      const auto [mean, squares] = moments.of(image, group * width, width);
      const auto inverse =
          static_cast<float>(inverse_deviation(squares, width * input.pixels, eps));
      for (const auto& [tensor, value] : {std::pair(&means, mean), {&inverses, inverse}}) {
        elements_of<float>(*tensor)[image * tensor->stride(0) + group * tensor->stride(1)] =
            static_cast<float>(value);
      }
      for (int64_t c = group * width; c < (group + 1) * width; ++c) {
        own[c] = static_cast<float>(mean);
        own[channels + c] = weight != nullptr ? inverse * weight[c] : inverse;
        own[2 * channels + c] = bias != nullptr ? bias[c] : 0;
      }
    }
  }
  input.for_each_block([&](int64_t image, int64_t /*block*/, int64_t first, int64_t count) {
    const float* own = affine.data() + image * 3 * channels;
    line_loops<float>().affine_columns(
        {out.at(image, first), out.stride, input.at(image, first), input.stride, channels, count},
        own, own + channels, own + 2 * channels);
  });
}

}  // namespace

void layer_norm_cpu::impl(const TensorBase& input, IntArrayRef normalized_shape,
                          const TensorBase& weight, const TensorBase& bias, double eps,
                          const TensorBase& out0, const TensorBase& out1,
                          const TensorBase& out2) const {
  normalize_lines(input, normalized_shape, weight, bias, eps, out0, out1, out2);
}

void rms_norm_cpu::impl(const TensorBase& input, IntArrayRef normalized_shape,
                        const TensorBase& weight, std::optional<double> eps,
                        const TensorBase& out) const {
  const double floor = eps.value_or(input.dtype() == kDouble ? DBL_EPSILON : FLT_EPSILON);
  normalize_lines(input, normalized_shape, weight, {}, floor, out, {}, {});
}

void batch_norm_cpu::impl(const TensorBase& input, const TensorBase& weight, const TensorBase& bias,
                          const TensorBase& running_mean, const TensorBase& running_var,
                          double /*momentum*/, double eps, const TensorBase& out0,
                          const TensorBase& /*out1*/, const TensorBase& /*out2*/) const {
  visit_real(input.dtype(), [&]<class T>() {
    const Parameter<T> variance(running_var);
    const auto inverse = [&](int64_t c) { return inverse_deviation(variance.get(c), 1, eps); };
    normalize_channels(input, Parameter<T>(running_mean).data(), inverse, weight, bias, out0);
  });
}

void batch_norm_by_batch_cpu::impl(const TensorBase& input, const TensorBase& weight,
                                   const TensorBase& bias, bool /*training*/, double /*momentum*/,
                                   double eps, const TensorBase& out, const TensorBase& save_mean,
                                   const TensorBase& save_invstd) const {
  const uint64_t dims = ~one_dim(input, 1);
  const int64_t n = reduced_count(input, dims);
  visit_real(input.dtype(), [&]<class T>() {
    constexpr ScalarType kT = dtype_of<T>;
    // The outputs may have only 16 bits, too few to normalise by.
    const TensorBase means = scratch_tensor(save_mean.sizes(), kT);
    const TensorBase inverses = scratch_tensor(save_mean.sizes(), kT);
    for_each_line(dims,
                  {reading(input, kT), writing(save_mean, kT), writing(save_invstd, kT),
                   writing(means, kT), writing(inverses, kT)},
                  [&](const Lines& lines) {
                    const auto [mean, inverse] = write_statistics<T>(lines, n, eps);
                    *lines.get<T>(3) = mean;
                    *lines.get<T>(4) = inverse;
                  });
    const auto inverse = [&](int64_t c) { return elements_of<T>(inverses)[c]; };
    normalize_channels(input, elements_of<T>(means), inverse, weight, bias, out);
  });
}

void group_norm_cpu::impl(const TensorBase& input, const TensorBase& weight, const TensorBase& bias,
                          int64_t /*N*/, int64_t C, int64_t HxW, int64_t group, double eps,
                          const TensorBase& out0, const TensorBase& out1,
                          const TensorBase& out2) const {
  const std::optional<PixelRows> pixels = PixelRows::of(input);
  if (const std::optional<PixelRows> results = PixelRows::of(out0); pixels && results) {
    return normalize_groups_across(*pixels, Parameter<float>(weight).data(),
                                   Parameter<float>(bias).data(), group, eps, *results, out1, out2);
  }
  const int64_t width = C / group;
  const TensorBase first_channels = scratch_tensor({1, group}, kLong);
  for (int64_t g = 0; g < group; ++g) elements_of<int64_t>(first_channels)[g] = g * width;
  visit_real(input.dtype(), [&]<class T>() {
    const Parameter<T> weights(weight);
    const Parameter<T> biases(bias);
    constexpr ScalarType kT = dtype_of<T>;
    for_each_line(dims_from(2),
                  {reading(in_groups(input, 1, group), kT), writing(out1, kT), writing(out2, kT),
                   writing(in_groups(out0, 1, group), kT), reading(first_channels, kLong)},
                  [&](const Lines& lines) {
                    const auto [mean, inverse] = write_statistics<T>(lines, width * HxW, eps);
                    for (int64_t i = 0, c = *lines.get<int64_t>(4); i < width; ++i, ++c) {
                      line_loops<T>().affine(lines.get<T>(3) + i * HxW, lines.get<T>(0) + i * HxW,
                                             HxW, mean, inverse * weights.get(c, 1), biases.get(c));
                    }
                  });
  });
}

}  // namespace at::inline mini::native

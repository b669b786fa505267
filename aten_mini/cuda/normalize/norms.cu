// Layer and RMS norms are one kernel over rows. The others take the moments of each plane with that
// kernel, join those of a group or a channel, and then go over the elements.

#include <cfloat>

#include <aten_mini/cuda/lines.h>
#include <aten_mini/cuda/normalize/moments.h>
#include <aten_mini/cuda/normalize/rows.h>
#include <aten_mini/cuda/temporaries.h>
#include <aten_mini/native/_native_batch_norm_legit.h>
#include <aten_mini/native/_native_batch_norm_legit_no_training.h>
#include <aten_mini/native/native_group_norm.h>
#include <aten_mini/native/native_layer_norm.h>
#include <aten_mini/native/rms_norm.h>

namespace at::inline mini {
namespace detail::gpu {

template <class Stored>
struct NormRule {
  using T = Real<Stored>;
  using Summary = Moments<T>;

  static AT_HOST_DEVICE Summary summarize(const T (&values)[kRowBatch], int count) {
    T sum = 0;
    AT_UNROLL
    for (const T value : values) sum += value;
    const T mean = sum / static_cast<T>(count);
    T squares = 0;
    AT_UNROLL
    for (int i = 0; i < kRowBatch; ++i)
      squares += i < count ? (values[i] - mean) * (values[i] - mean) : 0;
    return {static_cast<T>(count), mean, squares};
  }

  static AT_HOST_DEVICE Summary join(Summary a, Summary b) { return Summary::join(a, b); }

  /// Leaves the inverse deviation in `squares`.
  AT_HOST_DEVICE Summary finish(Summary all, const int64_t (&offsets)[4], bool is_first) const {
    const T inverse = all.inverse_deviation(eps);
    if (is_first && means.data != nullptr) {
      store(means, offsets[2], all.mean);
      store(spreads, offsets[3], gives_squares ? all.squares : inverse);
    }
    return {all.count, all.mean, inverse};
  }

  AT_HOST_DEVICE T rewrite(T value, Summary row, int64_t column) const {
    const int64_t offset = column * parameter_size;
    return (value - row.mean) * row.squares * weight.parameter(offset, 1) +
           bias.parameter(offset, 0);
  }

  Reals<Stored> weight;
  Reals<Stored> bias;
  int64_t parameter_size;
  Operand means;
  /// The inverse deviations, unless it `gives_squares`.
  Operand spreads;
  bool gives_squares;
  T eps;
};

template <class Stored>
struct RmsRule {
  using T = Real<Stored>;
  using Summary = T;

  static AT_HOST_DEVICE T summarize(const T (&values)[kRowBatch], int /*count*/) {
    T squares = 0;
    AT_UNROLL
    for (const T value : values) squares += value * value;
    return squares;
  }
  static AT_HOST_DEVICE T join(T a, T b) { return a + b; }
  AT_HOST_DEVICE T finish(T squares, const int64_t (& /*offsets*/)[2], bool /*is_first*/) const {
    return 1 / formula::sqrt(squares / length + eps);
  }
  AT_HOST_DEVICE T rewrite(T value, T inverse, int64_t column) const {
    return value * inverse * weight.parameter(column * parameter_size, 1);
  }

  Reals<Stored> weight;
  int64_t parameter_size;
  T length;
  T eps;
};

/// Joins the moments of `count` planes for each result.
template <class T>
struct JoinPlanes {
  AT_HOST_DEVICE void operator()(int64_t i, const Thread& /*thread*/) const {
    Moments<T> all = {};
    for (int64_t at = i * first_step, end = at + count * step; at < end; at += step)
      all = Moments<T>::join(all, {plane, planes[at], planes[plane_count + at]});
    results[i] = all.mean;
    results[result_count + i] = all.inverse_deviation(eps);
    store(means, i * static_cast<int64_t>(elementSize(means.dtype)), results[i]);
    store(inverses, i * static_cast<int64_t>(elementSize(means.dtype)), results[result_count + i]);
  }

  /// Each has the means first.
  const T* planes;
  int64_t plane_count;
  T* results;
  int64_t result_count;
  Operand means;
  Operand inverses;
  int64_t first_step;
  int64_t step;
  int64_t count;
  T plane;
  T eps;
};

template <class Stored>
struct Normalize {
  using T = Real<Stored>;

  AT_HOST_DEVICE void operator()(int64_t i, const Thread& /*thread*/) const {
    int64_t at[6];
    walk.indexer.locate(i, at);
    const T spread = spreads.parameter(at[3], 0);
    const T inverse = are_variances ? 1 / formula::sqrt(spread + eps) : spread;
    out.set(at[0],
            (input[at[1]] - means.parameter(at[2], 0)) * (inverse * weight.parameter(at[4], 1)) +
                bias.parameter(at[5], 0));
  }

  Walk<6> walk;
  Reals<Stored> out;
  Reals<Stored> input;
  Reals<Stored> means;
  Reals<Stored> spreads;
  Reals<Stored> weight;
  Reals<Stored> bias;
  bool are_variances;
  T eps;
};

namespace {

/// All broadcast to `out`. With `eps`, the `spreads` are variances, and else inverse deviations.
void normalize(const TensorBase& out, const TensorBase& input, const TensorBase& means,
               const TensorBase& spreads, const TensorBase& weight, const TensorBase& bias,
               std::optional<double> eps) {
  const Walk<6> walk({&out, &input, &means, &spreads, &weight, &bias}, kNoRow);
  visit_stored(out.dtype(), [&]<class Stored>() {
    launch_each(Normalize<Stored>{walk, out, input, means, spreads, weight, bias, eps.has_value(),
                                  static_cast<Real<Stored>>(eps.value_or(0))},
                walk.count, out.device());
  });
}

TensorBase flattened_from(const TensorBase& tensor, int64_t first) {
  return as_rows(tensor, ~uint64_t{0} << first);
}

/// Gives `run` the input and the output with their last `count` dimensions as one.
template <class Run>
void on_rows(const TensorBase& input, size_t count, const TensorBase& out, const Run& run) {
  const int64_t first = input.dim() - static_cast<int64_t>(count);
  const TensorBase target =
      stride_from(out, first) ? out : allocate_contiguous(out.sizes(), out.dtype(), out.device());
  run(flattened_from(input, first), flattened_from(target, first), first);
  if (!target.is_same(out)) copy_elements(out, target);
}

/// A vector as it broadcasts along the channels of a tensor of this rank.
TensorBase along_channels(const TensorBase& vector, int64_t rank) {
  if (!vector.defined()) return {};
  DimVector sizes(rank - 1, 1);
  sizes[0] = vector.numel();
  return view_of(vector, sizes, DimVector(rank - 1, vector.stride(0)));
}

/// Fills the two dense outputs with the statistics of runs of planes: result i has `count` planes,
/// `step` apart, from plane i * `first_step` on. Returns both in the compute dtype, as two rows.
TensorBase join_planes(const TensorBase& input, int64_t first_step, int64_t step, int64_t count,
                       double eps, const TensorBase& means, const TensorBase& inverses) {
  const ScalarType wide = compute_dtype(input.dtype());
  const TensorBase rows = flattened_from(input, 2);
  const int64_t plane_count = rows.size(0) * rows.size(1);
  const TensorBase planes = allocate_contiguous({2, plane_count}, wide, input.device());
  TensorBase results = allocate_contiguous({2, means.numel()}, wide, input.device());
  const auto half = [&](int64_t index) {
    return view_of(planes, {rows.size(0), rows.size(1), 1}, {rows.size(1), 1, 1},
                   index * plane_count);
  };
  const TensorBase none;
  const TensorBase halves[] = {half(0), half(1)};
  visit_stored(input.dtype(), [&]<class Stored>() {
    using T = Real<Stored>;
    launch_rows<Stored>(NormRule<Stored>{none, none, 0, operand_of(halves[0], wide),
                                         operand_of(halves[1], wide), true, 0},
                        {&rows, &none, &halves[0], &halves[1]}, 2);
    launch_each(JoinPlanes<T>{reinterpret_cast<T*>(planes.raw_data()), plane_count,
                              reinterpret_cast<T*>(results.raw_data()), means.numel(),
                              operand_of(means, wide), operand_of(inverses, wide), first_step, step,
                              count, static_cast<T>(rows.size(2)), static_cast<T>(eps)},
                means.numel(), input.device());
  });
  return results;
}

}  // namespace
}  // namespace detail::gpu

namespace native {

using namespace detail::gpu;

void layer_norm_cuda::impl(const TensorBase& input, IntArrayRef normalized_shape,
                           const TensorBase& weight, const TensorBase& bias, double eps,
                           const TensorBase& out0, const TensorBase& out1,
                           const TensorBase& out2) const {
  const ScalarType wide = compute_dtype(input.dtype());
  const TensorBase weights = dense_as(weight, out1.dtype());
  const TensorBase biases = dense_as(bias, out1.dtype());
  on_rows(
      input, normalized_shape.size(), out0,
      [&](const TensorBase& from, const TensorBase& to, int64_t dim) {
        const TensorBase means = flattened_from(out1, dim);
        const TensorBase inverses = flattened_from(out2, dim);
        visit_stored(input.dtype(), [&]<class Stored>() {
          launch_rows<Stored>(
              NormRule<Stored>{weights, biases, out1.element_size(), operand_of(means, wide),
                               operand_of(inverses, wide), false, static_cast<Real<Stored>>(eps)},
              {&from, &to, &means, &inverses}, dim);
        });
      });
}

void rms_norm_cuda::impl(const TensorBase& input, IntArrayRef normalized_shape,
                         const TensorBase& weight, std::optional<double> eps,
                         const TensorBase& out) const {
  const double floor = eps.value_or(input.dtype() == kDouble ? DBL_EPSILON : FLT_EPSILON);
  const bool is_alike = weight.defined() && weight.dtype() == input.dtype();
  const TensorBase weights =
      dense_as(weight, is_alike ? input.dtype() : compute_dtype(input.dtype()));
  on_rows(input, normalized_shape.size(), out,
          [&](const TensorBase& from, const TensorBase& to, int64_t dim) {
            visit_stored(input.dtype(), [&]<class Stored>() {
              using T = Real<Stored>;
              launch_rows<Stored>(
                  RmsRule<Stored>{weights, weights.defined() ? weights.element_size() : 0,
                                  static_cast<T>(from.size(dim)), static_cast<T>(floor)},
                  {&from, &to}, dim);
            });
          });
}

void batch_norm_cuda::impl(const TensorBase& input, const TensorBase& weight,
                           const TensorBase& bias, const TensorBase& running_mean,
                           const TensorBase& running_var, double /*momentum*/, double eps,
                           const TensorBase& out0, const TensorBase& /*out1*/,
                           const TensorBase& /*out2*/) const {
  const int64_t rank = input.dim();
  normalize(out0, input, along_channels(running_mean, rank), along_channels(running_var, rank),
            along_channels(weight, rank), along_channels(bias, rank), eps);
}

void batch_norm_by_batch_cuda::impl(const TensorBase& input, const TensorBase& weight,
                                    const TensorBase& bias, bool /*training*/, double /*momentum*/,
                                    double eps, const TensorBase& out, const TensorBase& save_mean,
                                    const TensorBase& save_invstd) const {
  const int64_t channels = input.size(1);
  const int64_t rank = input.dim();
  const TensorBase both =
      join_planes(input, 1, channels, input.size(0), eps, save_mean, save_invstd);
  normalize(out, input, along_channels(view_of(both, {channels}, {1}), rank),
            along_channels(view_of(both, {channels}, {1}, channels), rank),
            along_channels(weight, rank), along_channels(bias, rank), std::nullopt);
}

void group_norm_cuda::impl(const TensorBase& input, const TensorBase& weight,
                           const TensorBase& bias, int64_t N, int64_t C, int64_t /*HxW*/,
                           int64_t group, double eps, const TensorBase& out0,
                           const TensorBase& out1, const TensorBase& out2) const {
  const int64_t width = C / group;
  const int64_t rank = input.dim();
  const TensorBase both = join_planes(input, width, 1, width, eps, out1, out2);
  const auto in_groups = [&](const TensorBase& tensor, size_t dim) -> TensorBase {
    if (!tensor.defined()) return {};
    DimVector sizes(tensor.sizes());
    DimVector strides(tensor.strides());
    sizes[dim] = width;
    sizes.insert(dim, group);
    strides.insert(dim, width * tensor.strides()[dim]);
    return view_of(tensor, sizes, strides);
  };
  DimVector sizes = {N, group};
  DimVector strides = {group};
  sizes.resize(rank + 1, 1);
  strides.resize(rank + 1, 1);
  normalize(in_groups(out0, 1), in_groups(input, 1), view_of(both, sizes, strides),
            view_of(both, sizes, strides, N * group), in_groups(along_channels(weight, rank), 0),
            in_groups(along_channels(bias, rank), 0), std::nullopt);
}

}  // namespace native
}  // namespace at::inline mini

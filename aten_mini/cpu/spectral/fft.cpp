// The driver of transforms that fit the cache. See Note [Transforms across lanes].

#include <algorithm>
#include <cstring>

#include <aten_mini/core/make_tensor.h>
#include <aten_mini/core/parallel.h>
#include <aten_mini/cpu/byte_stride.h>
#include <aten_mini/cpu/spectral/fft.h>
#include <aten_mini/cpu/spectral/fft_loops.h>
#include <aten_mini/cpu/tile/grid.h>

namespace at::inline mini::detail {
namespace {

/// Whole quarter turns are taken out exactly.
Complex<double> exact_root(int64_t k, int64_t count) {
  const int64_t quarters = (4 * k + count / 2) / count;
  const double angle = static_cast<double>(4 * k - quarters * count) / static_cast<double>(count) *
                       1.57079632679489661923;
  const double c = __builtin_cos(angle);
  const double s = __builtin_sin(angle);
  const Complex<double> turned[] = {{c, -s}, {-s, -c}, {-c, s}, {s, c}};
  return turned[quarters % 4];
}

/// The lines of one tensor.
struct Side {
  char* data;
  /// In bytes, along a line.
  int64_t step;
  /// How many elements of each line are used.
  int64_t count;
  bool is_complex;
};

template <class T>
class LaneTransform {
 public:
  explicit LaneTransform(const LineTransform& transform)
      : sides_{
            side_of(transform.to, transform.dim, transform.to.size(transform.dim)),
            side_of(transform.from, transform.dim,
                    transform.to.is_complex() ? transform.length() : transform.length() / 2 + 1)},
        root_count_(transform.length()),
        length_(sides_[0].is_complex && sides_[1].is_complex ? root_count_ : root_count_ / 2),
        roots_(root_count_),
        places_(length_),
        scale_(static_cast<T>(transform.scale)) {
    const Roots roots(root_count_);
    for (int64_t k = 0; k < root_count_; ++k) roots_[k] = convert<Complex<T>>(roots[k]);
    choose_radices();
    // The inverse transform is the forward one with the frequencies negated.
    if (transform.is_inverse) std::reverse(places_.data() + 1, places_.data() + length_);
    const TensorBase starts[] = {line_starts(transform.to, transform.dim),
                                 line_starts(transform.from, transform.dim)};
    nest_.build_pointwise({starts, starts + 1});
  }

  void run() const {
    const int64_t lanes = loops_.lanes;
    const FftPlan<T> plan = {length_,        radices_, &roots_[0].re, root_count_ / length_,
                             places_.data(), scale_};
    parallel_for(
        0, divide_up(nest_.numel, lanes), kGrainElements / lanes / root_count_,
        [&](int64_t begin, int64_t end) {
          const int64_t size = 2 * lanes * (length_ + 1);
          const Scratch<T> work(
              size + 2 * lanes * std::max(length_, sides_[0].is_complex ? sides_[0].count : 0));
          T* const sorted = work.data() + size;
          for (int64_t line = begin * lanes; line < end * lanes; line += lanes) {
            const int64_t count = std::min(lanes, nest_.numel - line);
            if (count < lanes) std::memset(work.data(), 0, size * sizeof(T));
            move(kInput, work.data(), line, count);
            if (!sides_[kOutput].is_complex) loops_.prepare_real(work.data(), plan);
            loops_.transform(work.data(), plan);
            if (sides_[kInput].is_complex) {
              loops_.sort(sorted, work.data(), plan);
            } else {
              loops_.sort_real(sorted, work.data(), plan, sides_[kOutput].count);
            }
            move(kOutput, sorted, line, count);
          }
        });
  }

 private:
  static constexpr int kOutput = 0;
  static constexpr int kInput = 1;
  static constexpr int64_t kSize = sizeof(T);

  static Side side_of(const TensorBase& tensor, int64_t dim, int64_t count) {
    return {tensor.raw_data(), byte_stride(tensor, dim), count, tensor.is_complex()};
  }

  static TensorBase line_starts(const TensorBase& tensor, int64_t dim) {
    DimVector sizes(tensor.sizes());
    sizes[dim] = 1;
    return make_view(tensor, sizes, tensor.strides(), tensor.storage_offset());
  }

  /// The last stage multiplies by no roots, which saves the most where its radix is large.
  void choose_radices() {
    int* next = radices_;
    int64_t span = length_;
    int64_t placed = 1;
    places_[0] = 0;
    for (int radix = __builtin_ctzll(span) % 2 == 1 ? 2 : 4; span > 1;) {
      if (span % radix != 0) {
        radix = radix == 4 ? 3 : radix + 2;
        continue;
      }
      *next++ = radix;
      span /= radix;
      for (int64_t k = placed; k < placed * radix; ++k)
        places_[k] = static_cast<int32_t>(places_[k - placed] + span);
      placed *= radix;
      if (radix == 2) radix = 4;
    }
  }

  /// Between `buffer` and `count` lines from `first` on, which may span several runs of the nest.
  void move(int operand, T* buffer, int64_t first, int64_t count) const {
    const Side& side = sides_[operand];
    const int64_t run = nest_.loops[0].size;
    const int64_t stride = nest_.loops[0].strides[operand];
    const int64_t vector = loops_.lanes * kSize;
    for (int64_t lane = 0; lane < count;) {
      char* data = side.data;
      int64_t rest = first + lane;
      const int64_t lines = std::min(count - lane, run - rest % run);
      for (int i = 0; rest > 0; rest /= nest_.loops[i++].size)
        data += rest % nest_.loops[i].size * nest_.loops[i].strides[operand];
      const auto copy = [&](int64_t part, int64_t staged_step, int64_t step, int64_t height) {
        const Tile staged = {reinterpret_cast<char*>(buffer + lane) + part * vector, kSize,
                             staged_step};
        const Tile given = {data + part * kSize, stride, step};
        copy_tile(operand == kInput ? staged : given, operand == kInput ? given : staged,
                  {lines, height}, kSize);
      };
      if (!side.is_complex) {
        copy(0, vector, side.step, side.count);
      } else if (side.step == 2 * kSize) {
        copy(0, vector, kSize, 2 * side.count);
      } else if (stride == 2 * kSize && lines == loops_.lanes) {
        (operand == kInput ? loops_.load_neighbours : loops_.store_neighbours)(
            buffer, data, side.step, side.count);
      } else {
        for (const int64_t part : {0, 1}) copy(part, 2 * vector, side.step, side.count);
      }
      lane += lines;
    }
  }

  const FftLoops<T>& loops_ = active_loops(kLoopsByTarget<FftKernels<T>::template For>);
  Side sides_[2];
  int64_t root_count_;
  int64_t length_;
  Scratch<Complex<T>> roots_;
  Scratch<int32_t> places_;
  T scale_;
  int radices_[16];
  LoopNest nest_;
};

}  // namespace

Roots::Roots(int64_t count)
    : shift_((64 - __builtin_clzll(count)) / 2),
      table_((int64_t{1} << shift_) + (count >> shift_) + 1) {
  const int64_t low = int64_t{1} << shift_;
  for (int64_t k = 0; k < low; ++k) table_[k] = exact_root(k, count);
  for (int64_t k = 0; k * low < count; ++k) table_[low + k] = exact_root(k * low, count);
}

bool is_smooth(int64_t length) {
  length >>= __builtin_ctzll(length);
  for (int factor = 3; factor <= kLargestRadix && length > 1; factor += 2) {
    while (length % factor == 0) length /= factor;
  }
  return length == 1;
}

void transform_lines(const LineTransform& transform) {
  const int64_t length = transform.length();
  const int64_t packing = transform.to.is_complex() && transform.from.is_complex() ? 1 : 2;
  if (length % packing != 0 || length > packing * kLongestLine || !is_smooth(length))
    return transform_long_lines(transform);
  visit_real(toRealValueType(transform.to.dtype()),
             [&]<class T>() { LaneTransform<T>(transform).run(); });
}

}  // namespace at::inline mini::detail

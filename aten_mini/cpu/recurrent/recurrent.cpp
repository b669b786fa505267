// See Note [Recurrence].

#include <algorithm>
#include <cstring>
#include <optional>

#include <aten_mini/core/interrupter.h>
#include <aten_mini/core/parallel.h>
#include <aten_mini/cpu/product/product.h>
#include <aten_mini/cpu/recurrent/gate_loops.h>
#include <aten_mini/cpu/scratch.h>
#include <aten_mini/cpu/tile/grid.h>
#include <aten_mini/native/_recur.h>

namespace at::inline mini::native {
namespace {

using namespace detail;

/// From so many steps on, it pays to pack a weight for one call.
constexpr int64_t kStepsWorthPacking = 6;
/// A weight of more bytes does not stay in the second-level cache, and is read in parts of this.
constexpr int64_t kPartBytes = 64 << 10;

/// rows -> rows * weight^T + bias, for one weight and many calls.
template <class T>
class StepProduct {
 public:
  StepProduct(const TensorBase& weight, const T* bias, int64_t columns, int64_t depth,
              int64_t steps)
      : matrix_(Matrix::of(weight).transposed()), bias_(bias), columns_(columns), depth_(depth) {
    if (weight.dim() == 1) {
      packed_ = weight.raw_data();
    } else if (steps >= kStepsWorthPacking) {
      packed_ = reinterpret_cast<char*>(own_.emplace(columns * depth + kPackedSlack).data());
      pack_matrix(format_, packed_, matrix_, depth, columns);
    }
  }

  /// Both are dense rows. `step` counts the calls.
  void apply(T* out, T* rows, int64_t count, int64_t step) const {
    const auto dense = [](const T* data, int64_t width) {
      return Matrix{Tile::packed(reinterpret_cast<char*>(const_cast<T*>(data)), width, sizeof(T)),
                    dtype_of<T>};
    };
    Product product = {dense(out, columns_), dense(rows, depth_), matrix_};
    const Epilogue epilogue = {.bias = reinterpret_cast<const char*>(bias_)};
    ProductShape shape = {count, columns_, depth_};
    if (packed_ == nullptr) {
      if (bias_ != nullptr) product.addend = dense(bias_, 0);
    } else if (count == 1 && columns_ * depth_ * int64_t{sizeof(T)} > kPartBytes) {
      return apply_to_row(out, rows, step % 2 != 0);
    } else {
      shape.packed = &format_;
      shape.epilogue = &epilogue;
      product.right = {{packed_, 0, 0}};
    }
    multiply(shape, 1, [&](int64_t) { return product; });
  }

 private:
  /// One row reads each weight once, at the speed of the cache that holds it. Every other step goes
  /// backwards, and so starts on what the last one left in the nearer caches.
  void apply_to_row(T* out, const T* row, bool backwards) const {
    const ProductLoops& loops = format_.loops();
    const Panels panels = loops.cut(columns_);
    const int64_t each = divide_up(kPartBytes / 4, panels.width(0) * depth_ * int64_t{sizeof(T)});
    const int64_t parts = divide_up(panels.count, each);
    const int64_t shares = columns_ * depth_ > kProductGrain ? get_num_threads() : 1;
    const Epilogue epilogue = {.out = reinterpret_cast<char*>(out),
                               .bias = reinterpret_cast<const char*>(bias_)};
    parallel_for(0, shares, 1, [&](int64_t first_share, int64_t end_share) {
      const Range own = {parts * first_share / shares, parts * end_share / shares};
      for (int64_t i = 0; i < own.size(); ++i) {
        const int64_t first = (backwards ? own.end - 1 - i : own.begin + i) * each;
        const int64_t offset = panels.start(first) * int64_t{sizeof(T)};
        loops.multiply_row(reinterpret_cast<const char*>(row),
                           {packed_ + offset * depth_,
                            panels.part(first, std::min(first + each, panels.count)), depth_},
                           epilogue.from(0, offset));
      }
    });
  }

  const WeightFormat& format_ = WeightFormat::of(dtype_of<T>);
  Matrix matrix_;
  const T* bias_;
  int64_t columns_;
  int64_t depth_;
  std::optional<Scratch<T>> own_;
  char* packed_ = nullptr;
};

void check_batch_sizes(ArrayRef<int64_t> sizes, int64_t batch, int64_t rows) {
  int64_t total = 0;
  int64_t most = batch;
  for (const int64_t size : sizes) {
    check(size > 0 && size <= most && (total > 0 || size == batch),
          "batch_sizes is out of range: it must fall from ", batch, " to no less than 1, got ",
          sizes);
    total += most = size;
  }
  check(total == rows, "batch_sizes is out of range: it must add up to ", rows, ", got ", total);
}

template <class T>
struct Recurrent {
  /// Takes some of the sequences through all steps.
  void run(Range sequences) const {
    const GateLoops& loops = active_loops(kLoopsByTarget<GateKernel>);
    const int64_t count = units * gate_count(kind);
    const Scratch<T> of_hidden(sequences.size() * count);
    const Scratch<T> unprojected(projection != nullptr ? sequences.size() * units : 0);
    T* const state = hidden + sequences.begin * width;
    int64_t first_row = reverse ? rows : 0;
    for (int64_t turn = 0; turn < steps; ++turn) {
      poll_interrupter();
      const int64_t step = reverse ? steps - 1 - turn : turn;
      const int64_t present = batch_sizes != nullptr ? batch_sizes[step] : batch;
      if (reverse) first_row -= present;
      const int64_t active = std::min(present, sequences.end) - sequences.begin;
      const T* of_input =
          gates + (batch_sizes != nullptr ? first_row * row_stride : step * step_stride);
      product.apply(of_hidden.data(), state, active, turn);
      for (int64_t i = 0; i < active; ++i) {
        const int64_t sequence = sequences.begin + i;
        const GateRow<T> row = {kind,
                                units,
                                of_input + sequence * row_stride,
                                &of_hidden[i * count],
                                projection != nullptr ? &unprojected[i * units] : state + i * width,
                                kind == Recurrence::Lstm ? cell + sequence * units : nullptr};
        if constexpr (std::is_same_v<T, float>) {
          loops.floats(row);
        } else {
          loops.doubles(row);
        }
      }
      if (projection != nullptr) projection->apply(state, unprojected.data(), active, turn);
      std::memcpy(out + (first_row + sequences.begin) * width, state, active * width * sizeof(T));
      if (!reverse) first_row += present;
    }
  }

  Recurrence kind;
  bool reverse;
  int64_t steps;
  int64_t batch;
  /// Of all steps together.
  int64_t rows;
  int64_t units;
  /// Of the hidden state.
  int64_t width;
  const int64_t* batch_sizes;
  const T* gates;
  int64_t step_stride;
  int64_t row_stride;
  const StepProduct<T>& product;
  const StepProduct<T>* projection;
  T* out;
  T* hidden;
  T* cell;
};

}  // namespace

void recur_cpu::impl(const TensorBase& gates, const TensorBase& batch_sizes,
                     const TensorBase& hidden, const TensorBase& cell, const TensorBase& weight,
                     const TensorBase& bias, const TensorBase& projection, int64_t kind,
                     bool reverse, const TensorBase& out, const TensorBase& last_hidden,
                     const TensorBase& last_cell) const {
  const ScalarType dtype = gates.dtype();
  const TensorBase sizes = dense_as(batch_sizes, kLong);
  const int64_t batch = hidden.size(0);
  const int64_t steps = sizes.defined() ? sizes.numel() : gates.size(0);
  const int64_t rows = sizes.defined() ? gates.size(0) : steps * batch;
  if (sizes.defined()) check_batch_sizes({elements_of<int64_t>(sizes), size_t(steps)}, batch, rows);
  if (batch == 0) return;
  const TensorBase of_input = gates.stride(-1) == 1 ? gates : dense_as(gates, dtype);
  const TensorBase dense_bias = dense_as(bias, dtype);
  cpu::copy(last_hidden, hidden);
  if (cell.defined()) cpu::copy(last_cell, cell);
  visit_real(dtype, [&]<class T>() {
    const auto recurrence = static_cast<Recurrence>(kind);
    const int64_t width = hidden.size(1);
    const int64_t units = gates.size(-1) / gate_count(recurrence);
    const StepProduct<T> product(weight, elements_of<T>(dense_bias), gates.size(-1), width, steps);
    std::optional<StepProduct<T>> projector;
    if (projection.defined()) projector.emplace(projection, nullptr, width, units, steps);
    const Recurrent<T> layer = {recurrence,
                                reverse,
                                steps,
                                batch,
                                rows,
                                units,
                                width,
                                elements_of<int64_t>(sizes),
                                elements_of<T>(of_input),
                                of_input.stride(0),
                                of_input.stride(-2),
                                product,
                                projector ? &*projector : nullptr,
                                elements_of<T>(out),
                                elements_of<T>(last_hidden),
                                elements_of<T>(last_cell)};
    // Threads that each have their own sequences never wait for one another. A row's sums are the
    // same in any part of a packed product that has a whole tile.
    const bool can_split = !sizes.defined() && steps >= kStepsWorthPacking;
    const int64_t parts =
        can_split ? std::clamp<int64_t>(batch / (kTileRows - 2), 1, get_num_threads()) : 1;
    if (parts == 1) return layer.run({0, batch});
    parallel_for(0, parts, 1, [&](int64_t first, int64_t end) {
      layer.run({batch * first / parts, batch * end / parts});
    });
  });
}

}  // namespace at::inline mini::native

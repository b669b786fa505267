// Each step is a product and one kernel for the gates. See Note [Recurrence].

#include <aten_mini/cuda/kernel.h>
#include <aten_mini/cuda/product/product.h>
#include <aten_mini/cuda/temporaries.h>
#include <aten_mini/native/_recur.h>
#include <aten_mini/ops/activation_formulas.h>
#include <aten_mini/ops/recurrent/recurrence.h>

namespace at::inline mini {
namespace detail::gpu {

/// Sums `batch_sizes` into the first row of each step. Bad ones leave every step without rows.
struct FindFirstRows {
  AT_HOST_DEVICE void operator()(int64_t /*i*/, const Thread& thread) const {
    bool is_valid = steps > 0 && sizes[0] == batch;
    first_rows[0] = 0;
    for (int64_t step = 0; is_valid && step < steps; ++step) {
      is_valid = sizes[step] > 0 && sizes[step] <= (step > 0 ? sizes[step - 1] : batch);
      if (is_valid) first_rows[step + 1] = first_rows[step] + sizes[step];
    }
    if (is_valid && first_rows[steps] == rows) return;
    thread.report(kBadValue);
    for (int64_t step = 0; step < steps; ++step) first_rows[step + 1] = 0;
  }

  const int64_t* sizes;
  int64_t* first_rows;
  int64_t steps;
  int64_t batch;
  int64_t rows;
};

/// One step of all sequences.
struct StepRows {
  /// The row of the gates and of the output, or -1 if the sequence has no such step.
  AT_HOST_DEVICE int64_t of(int64_t sequence) const {
    if (first_rows == nullptr) return step * batch + sequence;
    const int64_t row = first_rows[step] + sequence;
    return row < first_rows[step + 1] ? row : -1;
  }

  const int64_t* first_rows;
  int64_t batch;
  int64_t step;
};

template <class T>
struct UpdateUnit {
  AT_HOST_DEVICE void operator()(int64_t i, const Thread& /*thread*/) const {
    const int64_t sequence = i / units;
    const int64_t unit = i - sequence * units;
    const int64_t row = rows.of(sequence);
    if (row < 0) return;
    const T* x = of_input + row * gates * units + unit;
    const T* h = of_hidden + sequence * gates * units + unit;
    const auto sum = [&](int gate) { return x[gate * units] + h[gate * units]; };
    const formula::Sigmoid sigmoid;
    T result = sum(0);
    if (kind == Recurrence::Lstm) {
      cell[i] = sigmoid(sum(1)) * cell[i] + sigmoid(result) * formula::tanh(sum(2));
      result = sigmoid(sum(3)) * formula::tanh(cell[i]);
    } else if (kind == Recurrence::Gru) {
      const T candidate = formula::tanh(x[2 * units] + sigmoid(result) * h[2 * units]);
      result = (hidden[i] - candidate) * sigmoid(sum(1)) + candidate;
    } else {
      result = kind == Recurrence::Tanh ? formula::tanh(result) : result < 0 ? 0 : result;
    }
    hidden[i] = result;
    if (out != nullptr) out[row * units + unit] = result;
  }

  StepRows rows;
  Recurrence kind;
  int64_t gates;
  int64_t units;
  const T* of_input;
  const T* of_hidden;
  T* hidden;
  T* cell;
  /// Null if a projection follows.
  T* out;
};

template <class T>
struct KeepProjected {
  AT_HOST_DEVICE void operator()(int64_t i, const Thread& /*thread*/) const {
    const int64_t row = rows.of(i / width);
    if (row >= 0) out[row * width + i % width] = hidden[i] = projected[i];
  }

  StepRows rows;
  int64_t width;
  const T* projected;
  T* hidden;
  T* out;
};

}  // namespace detail::gpu

void native::recur_cuda::impl(const TensorBase& gates, const TensorBase& batch_sizes,
                              const TensorBase& hidden, const TensorBase& cell,
                              const TensorBase& weight, const TensorBase& bias,
                              const TensorBase& projection, int64_t kind, bool reverse,
                              const TensorBase& out, const TensorBase& last_hidden,
                              const TensorBase& last_cell) const {
  using namespace detail::gpu;
  using detail::copy_elements;
  check(weight.dim() == 2, "a packed weight serves only the CPU");
  const Device device = out.device();
  const auto recurrence = static_cast<Recurrence>(kind);
  const int64_t batch = hidden.size(0);
  const int64_t width = hidden.size(1);
  const int64_t units = gates.size(-1) / gate_count(recurrence);
  const int64_t steps = batch_sizes.defined() ? batch_sizes.numel() : gates.size(0);
  const TensorBase first_rows =
      detail::allocate_contiguous({batch_sizes.defined() ? steps + 1 : 0}, kLong, device);
  auto* starts =
      batch_sizes.defined() ? reinterpret_cast<int64_t*>(first_rows.raw_data()) : nullptr;
  if (batch_sizes.defined()) {
    const TensorBase sizes = dense_as(batch_sizes, kLong);
    launch_each(FindFirstRows{reinterpret_cast<int64_t*>(sizes.raw_data()), starts, steps, batch,
                              gates.size(0)},
                1, device);
  }
  copy_elements(last_hidden, hidden);
  if (cell.defined()) copy_elements(last_cell, cell);

  const auto rows_of = [&](int64_t size) {
    return detail::allocate_contiguous({batch, size}, gates.dtype(), device);
  };
  const auto turned = [](const TensorBase& m) {
    return view_of(m, {m.size(1), m.size(0)}, {m.stride(1), m.stride(0)});
  };
  const bool projects = projection.defined();
  const TensorBase of_input = dense_as(gates, gates.dtype());
  const TensorBase of_hidden = rows_of(gates.size(-1));
  const TensorBase unprojected = projects ? rows_of(units) : last_hidden;
  const TensorBase projected = rows_of(projects ? width : 0);
  const auto run = [&]<class T>() {
    const auto data = [](const TensorBase& tensor) {
      return reinterpret_cast<T*>(tensor.raw_data());
    };
    for (int64_t turn = 0; turn < steps; ++turn) {
      const StepRows rows = {starts, batch, reverse ? steps - 1 - turn : turn};
      multiply(bias, last_hidden, turned(weight), 1, 1, of_hidden);
      launch_each(UpdateUnit<T>{rows, recurrence, gate_count(recurrence), units, data(of_input),
                                data(of_hidden), data(unprojected), data(last_cell),
                                projects ? nullptr : data(out)},
                  batch * units, device);
      if (!projects) continue;
      multiply({}, unprojected, turned(projection), 0, 1, projected);
      launch_each(KeepProjected<T>{rows, width, data(projected), data(last_hidden), data(out)},
                  batch * width, device);
    }
  };
  gates.dtype() == kDouble ? run.operator()<double>() : run.operator()<float>();
}

}  // namespace at::inline mini

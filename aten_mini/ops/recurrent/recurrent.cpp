#include <aten_mini/ViaFunctions.h>
#include <aten_mini/core/geometry.h>
#include <aten_mini/core/pooled_vector.h>
#include <aten_mini/native/_recur.h>
#include <aten_mini/native/recurrent_functions.h>
#include <aten_mini/ops/fused/widened.h>
#include <aten_mini/ops/packed/packed.h>
#include <aten_mini/ops/recurrent/recurrence.h>

namespace at::inline mini::native {
namespace {

using OptionalTensor = std::optional<Tensor>;
using Three = std::tuple<Tensor, Tensor, Tensor>;

struct Network {
  Recurrence kind;
  TensorList params;
  bool has_biases;
  int64_t layers;
  double dropout;
  bool train;
  bool bidirectional;
};

/// `states` are the hidden ones and, for an LSTM, the cell states.
Three run_network(Backend backend, const Network& network, Tensor input,
                  const OptionalTensor& batch_sizes, TensorList states, bool batch_first) {
  const bool is_lstm = network.kind == Recurrence::Lstm;
  check<NotImplementedError>(!network.train || network.dropout == 0,
                             "dropout in training mode is not supported");
  check(network.layers > 0, "num_layers must be at least 1, got ", network.layers);
  check(input.dim() == (batch_sizes ? 2 : 3), "the input must have ", batch_sizes ? 2 : 3,
        " dimensions, got shape ", input.sizes());
  check(states.size() == (is_lstm ? 2 : 1), "hx must be the hidden and the cell states");
  const int64_t directions = network.bidirectional ? 2 : 1;
  const int64_t count = checked_mul(network.layers, directions);
  for (const Tensor& state : states) {
    check(state.dim() == 3 && state.size(0) == count, "hx must have shape (", count,
          ", batch, features), got ", state.sizes());
  }
  const bool projects = is_lstm && states[0].size(2) != states[1].size(2);
  const int64_t each = 2 + (network.has_biases ? 2 : 0) + (projects ? 1 : 0);
  check(std::ssize(network.params) == checked_mul(count, each), "params must be ", count * each,
        " tensors, got ", network.params.size());

  const Widened wide(backend, input);
  input = wide(input);
  // PyTorch keeps these on the CPU.
  OptionalTensor sizes = batch_sizes;
  if (sizes && input.is_cuda()) sizes = via::to(backend, *sizes, input.device(), sizes->dtype());
  detail::PooledVector<Tensor> hiddens;
  detail::PooledVector<Tensor> cells;
  for (int64_t layer = 0; layer < network.layers; ++layer) {
    detail::PooledVector<Tensor> outputs;
    for (int64_t index = layer * directions; index < (layer + 1) * directions; ++index) {
      const auto param = [&](bool is_there, int64_t position) {
        return is_there ? OptionalTensor(wide(network.params[index * each + position]))
                        : std::nullopt;
      };
      Tensor gates = via::linear(backend, input, *param(true, 0), param(network.has_biases, 2));
      if (batch_first && layer == 0) gates = via::transpose(backend, gates, 0, 1);
      auto [output, hidden, cell] = via::_recur(
          backend, gates, sizes, wide(via::select(backend, states[0], 0, index)),
          is_lstm ? OptionalTensor(wide(via::select(backend, states[1], 0, index))) : std::nullopt,
          *param(true, 1), param(network.has_biases, 3), param(projects, each - 1),
          static_cast<int64_t>(network.kind), index % directions == 1);
      outputs.push_back(std::move(output));
      hiddens.push_back(std::move(hidden));
      cells.push_back(std::move(cell));
    }
    input = directions == 1 ? outputs[0] : via::cat(backend, outputs, -1);
  }
  return {wide.rounded(batch_first ? via::transpose(backend, input, 0, 1) : input),
          wide.rounded(via::stack(backend, hiddens)),
          wide.rounded(is_lstm ? via::stack(backend, cells) : Tensor())};
}

std::tuple<Tensor, Tensor> without_cells(const Three& results) {
  return {std::get<0>(results), std::get<1>(results)};
}

std::tuple<Tensor, Tensor> run_cell(Backend backend, Recurrence kind, const Tensor& input,
                                    const Tensor& hidden, const OptionalTensor& cell,
                                    const Tensor& w_ih, const Tensor& w_hh,
                                    const OptionalTensor& b_ih, const OptionalTensor& b_hh) {
  check(input.dim() == 2 && w_hh.dim() == 2, "input and w_hh must be matrices, got shapes ",
        input.sizes(), " and ", w_hh.sizes());
  const Widened wide(backend, input);
  const Tensor gates = via::linear(backend, wide(input), wide(w_ih), wide(b_ih));
  const auto [_, last_hidden, last_cell] = via::_recur(
      backend, via::unsqueeze(backend, gates, 0), std::nullopt, wide(hidden), wide(cell),
      wide(w_hh), wide(b_hh), std::nullopt, static_cast<int64_t>(kind), false);
  return {wide.rounded(last_hidden), wide.rounded(last_cell)};
}

}  // namespace

void _recur_meta::meta(const TensorBase& gates, const TensorBase& batch_sizes,
                       const TensorBase& hidden, const TensorBase& cell, const TensorBase& weight,
                       const TensorBase& bias, const TensorBase& projection, int64_t kind,
                       bool /*reverse*/) {
  check(kind >= 0 && kind <= static_cast<int64_t>(Recurrence::Relu), "there is no kind ", kind);
  check(gates.dtype() == kFloat || gates.dtype() == kDouble,
        "gates must be float32 or float64, got ", gates.dtype());
  const auto require = [&](const TensorBase& tensor, IntArrayRef shape, const char* name) {
    if (!tensor.defined()) return;
    check(tensor.sizes() == shape, name, " must have shape ", shape, ", got ", tensor.sizes());
    check(tensor.dtype() == gates.dtype(), name, " must have the input's dtype, ", gates.dtype(),
          ", got ", tensor.dtype());
  };
  check(gates.dim() == (batch_sizes.defined() ? 2 : 3) && hidden.dim() == 2,
        "the input and the hidden state cannot have shapes ", gates.sizes(), " and ",
        hidden.sizes());
  check(gates.size(0) > 0, "a sequence must have at least one step");
  check(!batch_sizes.defined() || (batch_sizes.dim() == 1 && batch_sizes.dtype() == kLong),
        "batch_sizes must be a vector of int64");
  const auto recurrence = static_cast<Recurrence>(kind);
  check(cell.defined() == (recurrence == Recurrence::Lstm) &&
            (cell.defined() || !projection.defined()),
        "an LSTM, and no other kind, has a cell state and may have a projection");
  const int64_t count = gates.size(-1);
  const int64_t units = count / gate_count(recurrence);
  check(count % gate_count(recurrence) == 0, "the input's weight must have a multiple of ",
        gate_count(recurrence), " rows, got ", count);
  const int64_t batch = batch_sizes.defined() ? hidden.size(0) : gates.size(1);
  const int64_t width = projection.defined() ? hidden.size(1) : units;
  require(hidden, {batch, width}, "the hidden state");
  require(cell, {batch, units}, "the cell state");
  require(bias, {count}, "the hidden state's bias");
  require(projection, {width, units}, "the projection");
  if (weight.dim() == 1 && weight.dtype() == kFloat && weight.is_contiguous()) {
    require(weight, {checked_add(checked_mul(count, width), kPackedSlack)}, "a packed weight");
  } else {
    require(weight, {count, width}, "the hidden state's weight");
  }
  DimVector shape(gates.sizes());
  shape[shape.size() - 1] = width;
  set_output_contiguous(0, shape, gates.options());
  set_output_contiguous(1, hidden.sizes(), gates.options());
  set_output_contiguous(2, {batch, cell.defined() ? units : 0}, gates.options());
}

Three lstm_input(Backend backend, const Tensor& input, TensorList hx, TensorList params,
                 bool has_biases, int64_t num_layers, double dropout, bool train,
                 bool bidirectional, bool batch_first) {
  return run_network(
      backend, {Recurrence::Lstm, params, has_biases, num_layers, dropout, train, bidirectional},
      input, {}, hx, batch_first);
}

Three lstm_data(Backend backend, const Tensor& data, const Tensor& batch_sizes, TensorList hx,
                TensorList params, bool has_biases, int64_t num_layers, double dropout, bool train,
                bool bidirectional) {
  return run_network(
      backend, {Recurrence::Lstm, params, has_biases, num_layers, dropout, train, bidirectional},
      data, batch_sizes, hx, false);
}

std::tuple<Tensor, Tensor> lstm_cell(Backend backend, const Tensor& input, TensorList hx,
                                     const Tensor& w_ih, const Tensor& w_hh,
                                     const OptionalTensor& b_ih, const OptionalTensor& b_hh) {
  check(hx.size() == 2, "hx must be the hidden and the cell state");
  return run_cell(backend, Recurrence::Lstm, input, hx[0], hx[1], w_ih, w_hh, b_ih, b_hh);
}

// The kinds without a cell state differ only in their names.
#define AT_DEFINE_RECURRENCE(name, kind)                                                           \
  std::tuple<Tensor, Tensor> name##_input(                                                         \
      Backend backend, const Tensor& input, const Tensor& hx, TensorList params, bool has_biases,  \
      int64_t num_layers, double dropout, bool train, bool bidirectional, bool batch_first) {      \
    const Network network = {kind, params, has_biases, num_layers, dropout, train, bidirectional}; \
    return without_cells(run_network(backend, network, input, {}, hx, batch_first));               \
  }                                                                                                \
  std::tuple<Tensor, Tensor> name##_data(Backend backend, const Tensor& data,                      \
                                         const Tensor& batch_sizes, const Tensor& hx,              \
                                         TensorList params, bool has_biases, int64_t num_layers,   \
                                         double dropout, bool train, bool bidirectional) {         \
    const Network network = {kind, params, has_biases, num_layers, dropout, train, bidirectional}; \
    return without_cells(run_network(backend, network, data, batch_sizes, hx, false));             \
  }                                                                                                \
  Tensor name##_cell(Backend backend, const Tensor& input, const Tensor& hx, const Tensor& w_ih,   \
                     const Tensor& w_hh, const OptionalTensor& b_ih, const OptionalTensor& b_hh) { \
    return std::get<0>(run_cell(backend, kind, input, hx, {}, w_ih, w_hh, b_ih, b_hh));            \
  }

AT_DEFINE_RECURRENCE(gru, Recurrence::Gru)
AT_DEFINE_RECURRENCE(rnn_tanh, Recurrence::Tanh)
AT_DEFINE_RECURRENCE(rnn_relu, Recurrence::Relu)

}  // namespace at::inline mini::native

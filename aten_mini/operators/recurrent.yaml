- family: recurrent

# See Note [Recurrence].
- func: _recur.out(Tensor gates, Tensor? batch_sizes, Tensor hidden, Tensor? cell, Tensor weight, Tensor? bias, Tensor? projection, int kind, bool reverse, *, Tensor(a!) out, Tensor(b!) last_hidden, Tensor(c!) last_cell) -> (Tensor(a!), Tensor(b!), Tensor(c!))
  structured: True
  dispatch: {CPU: recur_cpu, CUDA: recur_cuda}
  autogen: [functional]
  can_fail: values
  needs: [_pack_linear]

- func: lstm.input(Tensor input, Tensor[] hx, Tensor[] params, bool has_biases, int num_layers, float dropout, bool train, bool bidirectional, bool batch_first) -> (Tensor, Tensor, Tensor)
  dispatch: {Composite: lstm_input}
  training_if: [dropout, train]
  needs: [_recur, cat, linear, stack]

- func: lstm.data(Tensor data, Tensor batch_sizes, Tensor[] hx, Tensor[] params, bool has_biases, int num_layers, float dropout, bool train, bool bidirectional) -> (Tensor, Tensor, Tensor)
  dispatch: {Composite: lstm_data}
  training_if: [dropout, train]
  needs: [_recur, cat, linear, stack]

- func: lstm_cell(Tensor input, Tensor[] hx, Tensor w_ih, Tensor w_hh, Tensor? b_ih=None, Tensor? b_hh=None) -> (Tensor, Tensor)
  needs: [_recur, linear, unsqueeze]

- func: gru.input(Tensor input, Tensor hx, Tensor[] params, bool has_biases, int num_layers, float dropout, bool train, bool bidirectional, bool batch_first) -> (Tensor, Tensor)
  dispatch: {Composite: gru_input}
  training_if: [dropout, train]
  needs: [_recur, cat, linear, stack]

- func: gru.data(Tensor data, Tensor batch_sizes, Tensor hx, Tensor[] params, bool has_biases, int num_layers, float dropout, bool train, bool bidirectional) -> (Tensor, Tensor)
  dispatch: {Composite: gru_data}
  training_if: [dropout, train]
  needs: [_recur, cat, linear, stack]

- func: gru_cell(Tensor input, Tensor hx, Tensor w_ih, Tensor w_hh, Tensor? b_ih=None, Tensor? b_hh=None) -> Tensor
  needs: [_recur, linear, unsqueeze]

- func: rnn_tanh.input(Tensor input, Tensor hx, Tensor[] params, bool has_biases, int num_layers, float dropout, bool train, bool bidirectional, bool batch_first) -> (Tensor, Tensor)
  dispatch: {Composite: rnn_tanh_input}
  training_if: [dropout, train]
  needs: [_recur, cat, linear, stack]

- func: rnn_tanh.data(Tensor data, Tensor batch_sizes, Tensor hx, Tensor[] params, bool has_biases, int num_layers, float dropout, bool train, bool bidirectional) -> (Tensor, Tensor)
  dispatch: {Composite: rnn_tanh_data}
  training_if: [dropout, train]
  needs: [_recur, cat, linear, stack]

- func: rnn_tanh_cell(Tensor input, Tensor hx, Tensor w_ih, Tensor w_hh, Tensor? b_ih=None, Tensor? b_hh=None) -> Tensor
  needs: [_recur, linear, unsqueeze]

- func: rnn_relu.input(Tensor input, Tensor hx, Tensor[] params, bool has_biases, int num_layers, float dropout, bool train, bool bidirectional, bool batch_first) -> (Tensor, Tensor)
  dispatch: {Composite: rnn_relu_input}
  training_if: [dropout, train]
  needs: [_recur, cat, linear, stack]

- func: rnn_relu.data(Tensor data, Tensor batch_sizes, Tensor hx, Tensor[] params, bool has_biases, int num_layers, float dropout, bool train, bool bidirectional) -> (Tensor, Tensor)
  dispatch: {Composite: rnn_relu_data}
  training_if: [dropout, train]
  needs: [_recur, cat, linear, stack]

- func: rnn_relu_cell(Tensor input, Tensor hx, Tensor w_ih, Tensor w_hh, Tensor? b_ih=None, Tensor? b_hh=None) -> Tensor
  needs: [_recur, linear, unsqueeze]

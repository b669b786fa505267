#include <algorithm>
#include <cstring>

#include <aten_mini/core/geometry.h>
#include <aten_mini/core/make_tensor.h>
#include <aten_mini/cpu/copy.h>
#include <aten_mini/runtime/execution.h>
#include <aten_mini/runtime/graph/interpreter.h>
#include <aten_mini/runtime/program_impl.h>
#include <aten_mini/structured/overlap.h>

namespace at::inline mini::runtime {
namespace detail {
namespace {

bool overlap(const Tensor& a, const Tensor& b) {
  return at::detail::may_share_memory(a, b) && a.numel() > 0 &&
         at::detail::overlap_between(a, b) != at::detail::Overlap::None;
}

Tensor allocate_like(const Tensor& model) {
  return Tensor(at::detail::allocate_contiguous(model.sizes(), model.dtype(), kCPU));
}

/// Shows an observer the nodes of a model that has no plan.
class ObservedNodes : public Hooks {
 public:
  explicit ObservedNodes(Observer* observer) : observer_(observer) {}

  void before_node(size_t index) override {
    finish();
    if (observer_ == nullptr) return;
    observer_->before_step(index);
    running_ = index;
  }

  void finish() {
    if (running_) observer_->after_step(*std::exchange(running_, {}));
  }

 private:
  Observer* observer_;
  std::optional<size_t> running_;
};

}  // namespace

class SessionImpl {
 public:
  explicit SessionImpl(Program program)
      : program_(std::move(program)), graph_(program_.unsafe_impl().graph()) {
    std::unordered_map<const void*, Storage> copies;
    for (const Weight& weight : graph_.weights) {
      weights_.push_back(weight.tensor);
      if (!weight.is_mutated) continue;
      Storage& copy = copies[weight.tensor.storage().identity()];
      if (!copy) {
        copy = Storage(weight.tensor.storage().nbytes(), kCPU);
        copy.pin();  // `state` hands it out
        states_.emplace_back(copy, weight.tensor.storage());
      }
      weights_.back() = placed_in(copy, weight.tensor);
    }
    for (size_t i = 0; i < graph_.inputs.size(); ++i) {
      if (graph_.input_details[i].is_mutated) mutated_inputs_.push_back(i);
    }
    reset();
  }

  std::vector<Tensor> run(TensorList inputs) {
    Execution& execution = execution_for(inputs);
    if (!execution.plan().unplanned_because.empty()) return run_unplanned(inputs);
    std::vector<Tensor> outputs;
    outputs.reserve(graph_.outputs.size());
    for (const Tensor& model : execution.plan().outputs) outputs.push_back(allocate_like(model));
    execution.run(inputs, outputs, arena_, observer);
    return outputs;
  }

  void run(TensorList inputs, TensorList outputs) {
    check(outputs.size() == graph_.outputs.size(), "the model has ", graph_.outputs.size(),
          " outputs, got ", outputs.size(), " tensors for them");
    Execution& execution = execution_for(inputs);
    if (!execution.plan().unplanned_because.empty()) {
      const std::vector<Tensor> results = run_unplanned(inputs);
      fit_outputs(inputs, outputs, results);
      for (size_t i = 0; i < outputs.size(); ++i) cpu::copy(outputs[i], results[i]);
      return;
    }
    const std::vector<Tensor>& models = execution.plan().outputs;
    if (fit_outputs(inputs, outputs, models))
      return execution.run(inputs, outputs, arena_, observer);

    staged_.resize(outputs.size());
    for (size_t i = 0; i < outputs.size(); ++i) {
      if (!staged_[i].defined() || staged_[i].dtype() != models[i].dtype() ||
          staged_[i].storage().nbytes() < models[i].nbytes()) {
        staged_[i] = allocate_like(models[i]);
      }
      staged_[i].unsafeGetTensorImpl()->set_geometry(models[i].sizes(), models[i].strides(), 0);
    }
    execution.run(inputs, staged_, arena_, observer);
    for (size_t i = 0; i < outputs.size(); ++i) cpu::copy(outputs[i], staged_[i]);
  }

  void reset() {
    for (const auto& [state, initial] : states_) {
      if (state.nbytes() > 0) std::memcpy(state.data(), initial.data(), state.nbytes());
    }
  }

  std::vector<Tensor> state() const {
    std::vector<Tensor> tensors;
    for (size_t i = 0; i < weights_.size(); ++i) {
      if (graph_.weights[i].is_mutated)
        tensors.push_back(placed_in(weights_[i].storage(), weights_[i]));
    }
    return tensors;
  }

  Report report() const {
    check(!executions_.empty(), "the Session has not run yet");
    return describe(graph_, executions_.front()->plan(), executions_.front()->layout());
  }

  Observer* observer = nullptr;

 private:
  Execution& execution_for(TensorList inputs) {
    if (executions_.empty() || !executions_.front()->plan().signature.matches(inputs))
        [[unlikely]] {
      switch_to(inputs);
    }
    for (const size_t index : mutated_inputs_) check_mutable(inputs, index);
    for (size_t i = 0; !states_.empty() && i < inputs.size(); ++i) {
      check(!is_state(inputs[i]), "input ", graph_.inputs[i].name,
            " shares memory with the Session's state; clone it");
    }
    return *executions_.front();
  }

  bool is_state(const Tensor& tensor) const {
    return std::any_of(states_.begin(), states_.end(), [&](const auto& state) {
      return state.first.identity() == tensor.storage().identity();
    });
  }

  void switch_to(TensorList inputs) {
    const auto found = std::find_if(executions_.begin(), executions_.end(), [&](const auto& known) {
      return known->plan().signature.matches(inputs);
    });
    if (found != executions_.end()) {
      std::rotate(executions_.begin(), found, found + 1);
      return;
    }
    check_inputs(graph_, inputs);
    for (size_t i = 0; i < inputs.size(); ++i) {
      check(inputs[i].is_cpu(), "input ", graph_.inputs[i].name, " must be on the CPU, got ",
            inputs[i].device());
    }
    const ProgramImpl& program = program_.unsafe_impl();
    executions_.insert(executions_.begin(),
                       std::make_unique<Execution>(graph_, program.plan_for(inputs), weights_));
    if (executions_.size() > program.options().max_plans) executions_.pop_back();
  }

  /// The graph was traced on inputs that share no memory.
  void check_mutable(TensorList inputs, size_t index) const {
    const std::string& name = graph_.inputs[index].name;
    check(!inputs[index].storage().is_read_only(), "the model writes to input ", name,
          ", which is read-only");
    for (size_t i = 0; i < inputs.size(); ++i) {
      check(i == index || !overlap(inputs[index], inputs[i]), "the model writes to input ", name,
            ", which shares memory with input ", graph_.inputs[i].name, "; clone one of them");
    }
  }

  /// Checks all outputs, and only then resizes. Returns whether the kernels can write them
  /// directly.
  bool fit_outputs(TensorList inputs, TensorList outputs, TensorList models) const {
    bool is_direct = true;
    bool resizes = false;
    for (size_t i = 0; i < outputs.size(); ++i) {
      const Tensor& out = outputs[i];
      const auto require = [&](bool holds, const auto&... parts) {
        check(holds, "output ", i, " ", parts...);
      };
      require(out.is_cpu(), "must be a CPU tensor, got one on ", out.device());
      require(out.dtype() == models[i].dtype(), "must have dtype ", models[i].dtype(), ", got ",
              out.dtype());
      require(!out.storage().is_read_only(), "is read-only, and cannot be written");
      require(out.is_contiguous() || !at::detail::is_expanded(out),
              "has several indices for one element; clone it before writing to it");
      for (size_t j = 0; j < i; ++j) {
        // Strided outputs may be interleaved.
        const bool are_dense = out.is_contiguous() && outputs[j].is_contiguous();
        require(!out.is_same(outputs[j]) && !(are_dense && overlap(out, outputs[j])),
                "must not share memory with output ", j);
      }
      const bool has_shape = out.sizes() == models[i].sizes();
      for (const Tensor& input : inputs) {
        require(has_shape || !out.is_same(input), "cannot be resized, as it is also an input");
        // Foreign memory may hold an input beyond the elements that the output has so far.
        is_direct &= has_shape ? !overlap(out, input) : !out.storage().is_borrowed();
      }
      if (has_shape) {
        is_direct &= out.is_contiguous() && !is_state(out);
        continue;
      }
      require(out.storage().use_count() == 1, "has shape ", out.sizes(),
              " but the result has shape ", models[i].sizes(),
              ", and it cannot be resized, as another tensor shares its storage");
      at::detail::check_can_resize(out, models[i].sizes(), models[i].strides());
      resizes = true;
    }
    for (size_t i = 0; resizes && i < outputs.size(); ++i) {
      if (outputs[i].sizes() == models[i].sizes()) continue;
      at::detail::resize(outputs[i], models[i].sizes(), models[i].strides());
    }
    return is_direct;
  }

  std::vector<Tensor> run_unplanned(TensorList inputs) {
    const TracerGuard untraced(false);
    ObservedNodes hooks(observer);
    std::vector<Tensor> results = interpret(graph_, inputs, weights_, hooks);
    hooks.finish();
    for (Tensor& result : results) {
      const bool is_own = result.use_count() == 1 && result.storage().use_count() == 1 &&
                          !result.storage().is_borrowed();
      if (is_own && result.is_contiguous()) continue;
      Tensor copy = allocate_like(result);
      cpu::copy(copy, result);
      result = std::move(copy);
    }
    return results;
  }

  Program program_;
  const Graph& graph_;
  std::vector<Tensor> weights_;
  /// This Session's copy of each storage that runs write to, and the file's.
  std::vector<std::pair<Storage, Storage>> states_;
  std::vector<size_t> mutated_inputs_;
  /// The most recently run comes first. All use one arena.
  std::vector<std::unique_ptr<Execution>> executions_;
  Storage arena_{1, kCPU};
  /// Stand in for outputs that are strided, or overlap an input or the state.
  std::vector<Tensor> staged_;
};

}  // namespace detail

Session::Session(Program program)
    : impl_(std::make_unique<detail::SessionImpl>(std::move(program))) {}
Session::Session(Session&& other) noexcept = default;
Session& Session::operator=(Session&& other) noexcept = default;
Session::~Session() = default;

std::vector<Tensor> Session::run(TensorList inputs) { return impl_->run(inputs); }
void Session::run(TensorList inputs, TensorList outputs) { impl_->run(inputs, outputs); }
void Session::reset() { impl_->reset(); }
std::vector<Tensor> Session::state() const { return impl_->state(); }
void Session::set_observer(Observer* observer) { impl_->observer = observer; }
Report Session::report() const { return impl_->report(); }

}  // namespace at::inline mini::runtime

#include <algorithm>

#include <aten_mini/core/error.h>
#include <aten_mini/core/geometry.h>
#include <aten_mini/core/host_blocks.h>
#include <aten_mini/core/make_tensor.h>
#include <aten_mini/runtime/graph/transfer.h>
#include <aten_mini/runtime/passes/pipeline.h>
#include <aten_mini/runtime/plan/describe.h>
#include <aten_mini/runtime/session/binder.h>
#include <aten_mini/runtime/session/capacity.h>
#include <aten_mini/runtime/session/program_impl.h>
#include <aten_mini/runtime/session/regions.h>
#include <aten_mini/runtime/session/workspace.h>
#include <aten_mini/structured/overlap.h>

namespace at::inline mini::runtime {
namespace detail {
namespace {

bool overlap(const Tensor& a, const Tensor& b) {
  return at::detail::may_share_memory(a, b) && a.numel() > 0 &&
         at::detail::overlap_between(a, b) != at::detail::Overlap::None;
}

}  // namespace

class SessionImpl {
 public:
  /// `partner` may be null.
  SessionImpl(Program program, const SessionImpl* partner)
      : state(partner != nullptr ? partner->state
                                 : std::make_shared<State>(program.unsafe_impl().holdings())),
        program_(std::move(program)),
        graph_(program_.unsafe_impl().graph()) {
    check<ValueError>(
        partner == nullptr ||
            &partner->program_.unsafe_impl().holdings() == &program_.unsafe_impl().holdings(),
        "Sessions can share their buffers only if their programs were loaded together");
    for (size_t i = 0; i < graph_.inputs.size(); ++i) {
      if (graph_.input_details[i].is_mutated) mutated_inputs_.push_back(i);
    }
    if (device_.is_cpu()) return;
    workspace_.queue = at::detail::gpu::make_run_queue(device_);
    workspace_.timeline = at::detail::gpu::make_timeline(device_);
  }

  std::vector<Tensor> run(TensorList inputs) {
    if (device_.is_cpu()) return run_here(inputs);
    std::vector<Tensor> outputs;
    run_on_device(inputs, [&](TensorList placed) { outputs = run_here(placed); });
    for (size_t i = 0; i < outputs.size(); ++i) {
      if (graph_.outputs[i].kind == Port::Kind::Number && !outputs[i].is_cpu())
        outputs[i] = copy_on(kCPU, outputs[i]);
    }
    return outputs;
  }

  void run(TensorList inputs, TensorList outputs) {
    if (device_.is_cpu()) return run_here(inputs, outputs);
    run_on_device(inputs, [&](TensorList placed) { run_here(placed, outputs); });
  }

  bool is_brief(TensorList inputs) { return is_bound_to(inputs) && bindings_.front()->is_brief(); }

  size_t held_bytes() const { return workspace_.nbytes(); }

  Report report() const {
    check(!bindings_.empty(), "the Session has not run yet");
    const Binding& last = *bindings_.front();
    Report report = begin_report(graph_, last.plan(), last.outputs());
    last.add_to(report);
    if (!report.cut_because.empty() && regions_ != nullptr) regions_->add_to(report);
    const Holdings& holdings = program_.unsafe_impl().holdings();
    report.held_bytes = holdings.weights.held_bytes();
    report.state_bytes = state_bytes(holdings);
    report.program_bytes = program_bytes(graph_, report.steps.size());
    return report;
  }

  const std::shared_ptr<State> state;
  Observer* observer = nullptr;

 private:
  /// Gives `run` the inputs where the device can read them.
  void run_on_device(TensorList inputs, FunctionRef<void(TensorList)> run) {
    const auto is_uploaded = [&](size_t i) {
      return i < graph_.inputs.size() && graph_.inputs[i].kind == Port::Kind::Tensor &&
             inputs[i].defined() && inputs[i].is_cpu();
    };
    placed_.clear();
    for (size_t i = 0; i < inputs.size(); ++i)
      placed_.push_back(is_uploaded(i) ? copy_on(device_, inputs[i]) : inputs[i]);
    const auto clear = [](std::vector<Tensor>* tensors) { tensors->clear(); };
    const std::unique_ptr<std::vector<Tensor>, decltype(clear)> clearing(&placed_, clear);
    const auto is_written = [&](size_t i) {
      return graph_.input_details[i].is_mutated ||
             std::ranges::count(bindings_.front()->mutated_inputs(), i) > 0;
    };
    binding_for(placed_);
    for (size_t i = 0; i < inputs.size(); ++i) {
      if (is_uploaded(i) && is_written(i)) check_mutable(inputs, i);
    }
    const at::detail::gpu::Timeline::Turn turn(workspace_.timeline.get());
    const at::detail::gpu::Timeline::Turn with_state(has_state_ ? state->timeline() : nullptr);
    run(placed_);
    for (size_t i = 0; i < inputs.size(); ++i) {
      if (is_uploaded(i) && is_written(i)) transfer(inputs[i], placed_[i]);
    }
  }

  Tensor allocate_like(const Tensor& model) const {
    return Tensor(at::detail::allocate_contiguous(model.sizes(), model.dtype(), device_));
  }

  std::vector<Tensor> run_here(TensorList inputs) {
    Binding& binding = binding_for(inputs);
    if (!binding.plan().cut_because.empty()) {
      run_regions(binding, inputs);
      return std::exchange(results_, {});
    }
    std::vector<Tensor> outputs;
    outputs.reserve(graph_.outputs.size());
    for (const Tensor& model : binding.outputs()) outputs.push_back(allocate_like(model));
    run_planned(binding, inputs, outputs);
    return outputs;
  }

  void run_here(TensorList inputs, TensorList outputs) {
    check(outputs.size() == graph_.outputs.size(), "the model has ", graph_.outputs.size(),
          " outputs, got ", outputs.size(), " tensors for them");
    Binding& binding = binding_for(inputs);
    if (!binding.plan().cut_because.empty()) {
      run_regions(binding, inputs);
      fit_outputs(inputs, outputs, results_);
      for (size_t i = 0; i < outputs.size(); ++i) transfer(outputs[i], results_[i]);
      results_.clear();
      return;
    }
    const TensorList models = binding.outputs();
    if (fit_outputs(inputs, outputs, models)) return run_planned(binding, inputs, outputs);
    // These outputs are strided, are on the host, or overlap an input or the state.
    std::vector<Tensor> on_device;
    for (size_t i = 0; device_.is_cuda() && i < models.size(); ++i)
      on_device.push_back(allocate_like(models[i]));
    const TensorList stand_ins =
        device_.is_cuda() ? TensorList(on_device) : workspace_.stand_ins_for(models);
    run_planned(binding, inputs, stand_ins);
    for (size_t i = 0; i < outputs.size(); ++i) transfer(outputs[i], stand_ins[i]);
  }

  Binding& binding_for(TensorList inputs) {
    check(!has_state_ || !state->is_half_written,
          "the last run was interrupted with the model's buffers half written; reset the state or "
          "load one");
    if (!is_bound_to(inputs)) [[unlikely]] {
      bind(inputs);
    }
    for (const size_t index : mutated_inputs_) check_mutable(inputs, index);
    for (const size_t index : bindings_.front()->mutated_inputs()) {
      if (!graph_.input_details[index].is_mutated) check_mutable(inputs, index);
    }
    for (size_t i = 0; has_state_ && i < inputs.size(); ++i) {
      check(!state->holds(inputs[i]), "input ", graph_.inputs[i].name,
            " shares memory with the Session's state; clone it");
    }
    return *bindings_.front();
  }

  bool is_bound_to(TensorList inputs) {
    return bring_to_front(bindings_, [&](const Binding& binding) {
      return binding.inputs().matches(graph_, inputs, device_);
    });
  }

  void bind(TensorList inputs) {
    checker_.expect_inputs(graph_, inputs);
    for (size_t i = 0; i < inputs.size(); ++i) {
      check(graph_.inputs[i].kind == Port::Kind::Number || inputs[i].device() == device_, "input ",
            graph_.inputs[i].name, " must be on ", places(), ", got ", inputs[i].device());
    }
    signature_.assign(graph_, inputs);
    const ProgramImpl& program = program_.unsafe_impl();
    binder_.bind(
        bindings_, PlanCache::kWholeGraph, checker_,
        [this](const Plan&) -> const Signature& { return signature_; },
        [&] { return make_plan(graph_, program.weights(), inputs, program.options()); });
    Binding& binding = *bindings_.front();
    if (!binding.plan().cut_because.empty()) binding.checker = checker_;
    workspace_.note_outputs(binding.outputs());
  }

  std::string places() const { return device_.is_cpu() ? "the CPU" : str(device_, " or the CPU"); }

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
      if (!out.is_cpu() && out.device() != device_)
        require(false, "must be on ", places(), ", got ", out.device());
      is_direct &= out.device() == device_;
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
        is_direct &= out.is_contiguous() && !state->holds(out);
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

  void run_planned(Binding& binding, TensorList inputs, TensorList outputs) {
    for (size_t i = 0; i < inputs.size(); ++i) binding.point_input(i, inputs[i].raw_data());
    for (size_t i = 0; i < outputs.size(); ++i) binding.point_output(i, outputs[i].raw_data());
    if (workspace_.queue != nullptr) return binding.run(*workspace_.queue, observer);
    const Binding::Arena::Use use(workspace_.arena);
    workspace_.note_run(binding.arena_bytes() + binding.output_bytes());
    at::detail::CallContext context(kCPU, threads_);
    binding.run(workspace_.arena, context, observer);
  }

  /// Leaves new, contiguous tensors in `results_`.
  void run_regions(const Binding& binding, TensorList inputs) {
    if (regions_ == nullptr) {
      regions_ = std::make_unique<Regions>(program_.unsafe_impl(), *state, workspace_, binder_);
    }
    const at::detail::CallContext context(kCPU, threads_);
    results_.clear();
    regions_->run(binding.checker, inputs, observer, results_);
    for (Tensor& result : results_) {
      const bool is_own = result.use_count() == 1 && result.storage().use_count() == 1 &&
                          !result.storage().is_borrowed() &&
                          result.storage().nbytes() == result.nbytes();
      if (!is_own || !result.is_contiguous()) result = copy_on(result.device(), result);
    }
  }

  Program program_;
  const Graph& graph_;
  Device device_ = program_.unsafe_impl().device();
  bool has_state_ = has_state(graph_);
  int threads_ = program_.unsafe_impl().options().threads;
  Binder binder_{program_.unsafe_impl(), *state};
  Bindings bindings_;
  /// Of the inputs that were last bound.
  ResultChecker checker_;
  Signature signature_;
  Workspace workspace_;
  /// Those that the exported example wrote to.
  std::vector<size_t> mutated_inputs_;
  /// For a graph that is cut, with the results of its run.
  std::unique_ptr<Regions> regions_;
  std::vector<Tensor> results_;
  /// During a run on CUDA.
  std::vector<Tensor> placed_;
};

}  // namespace detail

Session::Session(Program program)
    : impl_(std::make_unique<detail::SessionImpl>(std::move(program), nullptr)) {}
Session::Session(Program program, const Session& partner)
    : impl_(std::make_unique<detail::SessionImpl>(std::move(program), partner.impl_.get())) {}
Session::Session(Session&& other) noexcept = default;
Session& Session::operator=(Session&& other) noexcept = default;
Session::~Session() = default;

std::vector<Tensor> Session::run(TensorList inputs) { return impl_->run(inputs); }
void Session::run(TensorList inputs, TensorList outputs) { impl_->run(inputs, outputs); }
void Session::reset() { impl_->state->reset(); }
std::vector<Tensor> Session::state() const { return impl_->state->tensors(); }
void Session::load_state(TensorList values) { impl_->state->load(values); }
bool Session::is_state_whole() const { return !impl_->state->is_half_written; }
void Session::set_observer(Observer* observer) { impl_->observer = observer; }
Report Session::report() const { return impl_->report(); }
bool Session::unsafe_is_brief(TensorList inputs) { return impl_->is_brief(inputs); }
size_t Session::unsafe_held_bytes() const { return impl_->held_bytes(); }

}  // namespace at::inline mini::runtime

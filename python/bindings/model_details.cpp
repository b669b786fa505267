// All that Python asks of a model besides running it. Records go there as plain tuples.

#include <aten_mini/runtime/session/program_impl.h>

#include "frame.h"
#include "model_object.h"
#include "module.h"
#include "numbers.h"
#include "options.h"
#include "size.h"
#include "tensor_object.h"

namespace at::inline mini::python {
namespace {

using runtime::Report;

nb::str text_to_python(const std::string& text) {
  const auto size = static_cast<Py_ssize_t>(text.size());
  return nb::steal<nb::str>(checked(PyUnicode_DecodeUTF8(text.data(), size, "replace")));
}

template <class List, class Convert>
nb::object map_to_tuple(const List& list, const Convert& convert) {
  return owned(
      build_tuple(list.size(), [&](size_t i) { return convert(list[i]).release().ptr(); }));
}

nb::object constant_to_python(const runtime::detail::Literal& literal) {
  using Kind = runtime::detail::Literal::Kind;
  if (literal.kind == Kind::Sequence) return map_to_tuple(literal.items, constant_to_python);
  if (literal.kind == Kind::Object) {
    nb::dict members;
    for (size_t i = 0; i < literal.items.size(); i += 2) {
      members[constant_to_python(literal.items[i])] = constant_to_python(literal.items[i + 1]);
    }
    return members;
  }
  const IValue& value = literal.value;
  if (value.isScalar()) return owned(number_to_python(value.toScalar()));
  if (const auto* text = value.get_if<std::string>()) {
    if (literal.kind == Kind::Plain) return text_to_python(*text);
    return owned(checked(PyLong_FromString(text->c_str(), nullptr, 10)));
  }
  if (const auto* dtype = value.get_if<ScalarType>()) return to_python(*dtype);
  return nb::none();
}

nb::object structure_to_python(const runtime::detail::Structure& structure) {
  return nb::make_tuple(
      text_to_python(structure.type),
      structure.keys ? map_to_tuple(*structure.keys, constant_to_python) : nb::none(),
      map_to_tuple(structure.children, structure_to_python),
      structure.port ? nb::cast(*structure.port) : nb::none(),
      constant_to_python(structure.constant),
      map_to_tuple(structure.none_fields, constant_to_python),
      constant_to_python(structure.context));
}

nb::object port_to_python(const runtime::Port& port) {
  const auto size = [](const runtime::Port::Size& size) {
    return nb::make_tuple(text_to_python(size.text), size.min, size.max);
  };
  return nb::make_tuple(text_to_python(port.name), to_python(port.dtype),
                        map_to_tuple(port.sizes, size), port.kind == runtime::Port::Kind::Number);
}

nb::object report_to_python(const Report& report) {
  const auto shape = [](const Report::Shape& shape) {
    return nb::make_tuple(to_python(shape.dtype), owned(make_int_tuple(shape.sizes)));
  };
  const auto step = [&](const Report::Step& step) {
    return nb::make_tuple(text_to_python(step.node), text_to_python(step.op),
                          map_to_tuple(step.outputs, shape), step.flops, step.is_missing);
  };
  const auto block = [](const Report::Block& block) {
    return nb::make_tuple(block.offset, block.nbytes, block.first, block.last, block.is_scratch);
  };
  return nb::make_tuple(map_to_tuple(report.outputs, shape), map_to_tuple(report.steps, step),
                        map_to_tuple(report.blocks, block), report.weight_bytes, report.arena_bytes,
                        report.peak_live_bytes, text_to_python(report.cut_because),
                        report.held_bytes, report.state_bytes, report.scratch_bytes,
                        report.program_bytes);
}

nb::object model_signature(nb::handle model) {
  const runtime::detail::Graph& graph = model_argument(model).graph;
  const auto example = [](const runtime::detail::Input& input) {
    return owned(make_int_tuple(input.example));
  };
  return nb::make_tuple(map_to_tuple(graph.inputs, port_to_python),
                        map_to_tuple(graph.outputs, port_to_python),
                        map_to_tuple(graph.input_details, example),
                        map_to_tuple(graph.argument_names, text_to_python),
                        structure_to_python(graph.arguments), structure_to_python(graph.result));
}

/// The positions of the inputs that a run writes to.
nb::tuple written_inputs(nb::handle model) {
  const auto& inputs = model_argument(model).graph.input_details;
  nb::list positions;
  for (size_t i = 0; i < inputs.size(); ++i) {
    if (inputs[i].is_mutated) positions.append(i);
  }
  return nb::tuple(positions);
}

void read_model_inputs(nb::handle model, const nb::tuple& objects, std::vector<Tensor>& inputs) {
  const size_t count = model_argument(model).graph.inputs.size();
  check<TypeError>(objects.size() == count, "expected a tuple of ", count, " inputs");
  for (size_t i = 0; i < count; ++i) {
    inputs.push_back(read_model_input(model.ptr(), i, objects[i].ptr()));
  }
}

nb::object describe_model(nb::handle model, const nb::tuple& objects) {
  const runtime::Program& program = model_argument(model).program;
  const Frame::Activation no_frame(nullptr);
  std::vector<Tensor> inputs;
  read_model_inputs(model, objects, inputs);
  const PinnedInputs pinned(inputs);
  Report report;
  {
    const Interruptible interruptible;
    report = program.describe(inputs);
  }
  return report_to_python(report);
}

class StepTimer final : public runtime::Observer {
 public:
  struct Span {
    size_t step;
    int64_t start;
    int64_t end;
  };

  explicit StepTimer(runtime::Session& session) : session_(session) { session.set_observer(this); }
  StepTimer(const StepTimer&) = delete;
  StepTimer& operator=(const StepTimer&) = delete;
  ~StepTimer() { session_.set_observer(nullptr); }

  void before_step(size_t step) override {
    spans.push_back({step, 0, 0});
    spans.back().start = nanoseconds();
  }
  void after_step(size_t /*step*/) override { spans.back().end = nanoseconds(); }

  std::vector<Span> spans;

 private:
  static int64_t nanoseconds() {
    return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
  }

  runtime::Session& session_;
};

/// Runs the model once, and gives each step's index, start and end in nanoseconds.
nb::object profile_model(nb::handle model, const nb::tuple& objects) {
  const Frame::Activation no_frame(nullptr);
  const SessionPool::Lease lease(model_argument(model).sessions);
  read_model_inputs(model, objects, lease->inputs);
  const PinnedInputs pinned(lease->inputs);
  StepTimer timer(lease->session);
  {
    const Interruptible interruptible;
    lease->session.run(lease->inputs);
  }
  return map_to_tuple(timer.spans, [](const StepTimer::Span& span) {
    return nb::make_tuple(span.step, span.start, span.end);
  });
}

/// Of the Session that was used last.
nb::object report_last_run(nb::handle model) {
  const SessionPool::Lease lease(model_argument(model).sessions);
  return report_to_python(lease->session.report());
}

/// Copies of the mutable buffers, and whether they are whole.
nb::object get_model_state(nb::handle model) {
  const Frame::Activation no_frame(nullptr);
  const SessionPool::Lease lease(model_argument(model).sessions, true);
  const auto copy = [](const Tensor& tensor) { return owned(wrap(tensor.clone())); };
  const nb::object copies = map_to_tuple(lease->session.state(), copy);
  lease->session.state();  // which on CUDA puts later runs after the copies
  return nb::make_tuple(copies, lease->session.is_state_whole());
}

void set_model_state(nb::handle model, const nb::tuple& objects) {
  const Frame::Activation no_frame(nullptr);
  const SessionPool::Lease lease(model_argument(model).sessions, true);
  std::vector<Tensor> tensors;
  for (const nb::handle object : objects) tensors.push_back(tensor_argument(object));
  lease->session.load_state(tensors);
}

/// False, and nothing is copied, if the buffers of `from` are not whole.
bool copy_model_state(nb::handle from, nb::handle to) {
  const Frame::Activation no_frame(nullptr);
  const SessionPool::Lease source(model_argument(from).sessions, true);
  if (!source->session.is_state_whole()) return false;
  const SessionPool::Lease target(model_argument(to).sessions, true);
  target->session.load_state(source->session.state());
  source->session.state();  // which on CUDA puts its later runs after the copy
  return true;
}

void reset_model(nb::handle object) {
  const Frame::Activation no_frame(nullptr);
  const SessionPool::Lease lease(model_argument(object).sessions, true);
  lease->session.reset();
}

}  // namespace

void bind_model_details(nb::module_& module) {
  module.def("_model_signature", model_signature);
  module.def("_model_operators", [](nb::handle model) {
    return map_to_tuple(operator_names(model_argument(model).graph), text_to_python);
  });
  module.def("_written_inputs", written_inputs);
  module.def("_describe_model", describe_model);
  module.def("_profile_model", profile_model);
  module.def("_report_last_run", report_last_run);
  module.def("_count_plans", [](nb::handle model) {
    return model_argument(model).program.unsafe_impl().plans().count();
  });
  module.def("_model_files", [](nb::handle model) {
    const auto& holdings = model_argument(model).program.unsafe_impl().holdings();
    const auto describe = [](const auto& file) {
      return nb::make_tuple(nb::bytes(file->path().data(), file->path().size()),
                            file->descriptor());
    };
    return nb::make_tuple(map_to_tuple(holdings.weights.files(), describe), holdings.checksum);
  });
  module.def("_model_file_bytes", [](nb::handle model, size_t index) {
    const auto files = model_argument(model).program.unsafe_impl().holdings().weights.files();
    check(index < files.size() && files[index]->owned(), "there is no such file in memory");
    return nb::bytes(files[index]->owned().data(), files[index]->size());
  });
  module.def("_model_extra_files", [](nb::handle model) {
    nb::list pairs;
    for (const auto& [name, bytes] : model_argument(model).program.extra_files())
      pairs.append(nb::make_tuple(text_to_python(name), nb::bytes(bytes.data(), bytes.size())));
    return pairs;
  });
  module.def("_model_device", [](nb::handle model) {
    return text_to_python(str(model_argument(model).program.unsafe_impl().device()));
  });
  module.def("_bytes_checked", runtime::detail::bytes_checked_so_far);
  module.def("_model_state_names", [](nb::handle model) {
    return map_to_tuple(model_argument(model).program.unsafe_impl().holdings().buffers,
                        [](const auto& weight) { return text_to_python(weight.name); });
  });
  module.def("_copy_model_state", copy_model_state);
  module.def("_get_model_state", get_model_state);
  module.def("_set_model_state", set_model_state);
  module.def("_reset_model", reset_model);
  module.def("_pass_names", [] { return map_to_tuple(runtime::pass_names(), text_to_python); });
}

}  // namespace at::inline mini::python

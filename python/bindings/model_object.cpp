// The base class of `aten_mini.runtime.Model`, and its call. Flat positional inputs and flat
// outputs run no Python code; for the rest it calls the subclass's `_flatten`, `_convert` and
// `_unflatten`.

#include "model_object.h"

#include <algorithm>

#include <aten_mini/core/make_tensor.h>
#include <aten_mini/runtime/package.h>
#include <aten_mini/runtime/session/program_impl.h>

#include "buffer.h"
#include "frame.h"
#include "module.h"
#include "numbers.h"
#include "tensor_object.h"

namespace at::inline mini::python {
namespace {

using runtime::Port;
using runtime::detail::Structure;

struct ModelObject {
  PyObject ob_base;
  vectorcallfunc vectorcall;
  LoadedModel* model;
};

PyTypeObject* model_type = nullptr;

LoadedModel& model_of(PyObject* self) { return *reinterpret_cast<ModelObject*>(self)->model; }

bool is_flat(const Structure& structure) {
  return structure.type == "builtins.tuple" &&
         std::all_of(structure.children.begin(), structure.children.end(),
                     [](const Structure& child) { return child.port.has_value(); });
}

Tensor read_number_input(const Port& port, PyObject* object) {
  const std::optional<Scalar> number = read_number(object, Match::Loose);
  if (!number || (number->isFloatingPoint() && port.dtype != kDouble)) {
    fail<TypeError>("input ", port.name, " must be ", port.dtype == kDouble ? "a float" : "an int",
                    ", got ", type_name(object));
  }
  Tensor tensor(at::detail::allocate_contiguous({}, port.dtype, kCPU));
  number->store(tensor.raw_data(), port.dtype);
  return tensor;
}

AT_COLD std::vector<Tensor> run_unlocked(const SessionPool::Lease& lease) {
  const PinnedInputs inputs(lease->inputs);
  const Interruptible interruptible;
  return lease->session.run(lease->inputs);
}

/// `count` must be the number of inputs.
std::vector<Tensor> run_model(PyObject* self, PyObject* const* objects, size_t count) {
  LoadedModel& model = model_of(self);
  // Kernels must not let go of the lock for a call that this one is nested in.
  const Frame::Activation no_frame(nullptr);
  const SessionPool::Lease lease(model.sessions);
  for (size_t i = 0; i < count; ++i) lease->inputs.push_back(read_model_input(self, i, objects[i]));
  // Another thread that takes the lock may keep it for milliseconds, so a brief run holds on to it.
  if (!lease->session.unsafe_is_brief(lease->inputs)) return run_unlocked(lease);
  return lease->session.run(lease->inputs);
}

std::vector<Tensor> run_on_tuple(PyObject* self, PyObject* inputs) {
  const size_t count = model_of(self).graph.inputs.size();
  check<TypeError>(PyTuple_Check(inputs) && static_cast<size_t>(tuple_size(inputs)) == count,
                   "expected a tuple of ", count, " inputs");
  std::vector<PyObject*> objects(count);
  for (size_t i = 0; i < count; ++i) objects[i] = tuple_item(inputs, i);
  return run_model(self, objects.data(), count);
}

AT_COLD std::vector<Tensor> run_nested(PyObject* self, PyObject* const* arguments, size_t count,
                                       PyObject* keywords) {
  const nb::object positional =
      owned(build_tuple(count, [&](size_t i) { return Py_NewRef(arguments[i]); }));
  const nb::dict named;
  for (Py_ssize_t i = 0; keywords != nullptr && i < tuple_size(keywords); ++i) {
    named[nb::handle(tuple_item(keywords, i))] = nb::handle(arguments[count + i]);
  }
  return run_on_tuple(self, nb::handle(self).attr("_flatten")(positional, named).ptr());
}

PyObject* wrap_output(const Port& port, Tensor& output) {
  return port.kind == Port::Kind::Tensor
             ? wrap(std::move(output))
             : number_to_python(Scalar::load(output.raw_data(), output.dtype()));
}

PyObject* wrap_outputs(const LoadedModel& model, std::vector<Tensor>& outputs) {
  return build_tuple(outputs.size(),
                     [&](size_t i) { return wrap_output(model.graph.outputs[i], outputs[i]); });
}

PyObject* call_model(PyObject* self, PyObject* const* arguments, size_t flagged_count,
                     PyObject* keywords) {
  const LoadedModel& model = model_of(self);
  const size_t count = flagged_count & ~PY_VECTORCALL_ARGUMENTS_OFFSET;
  const bool is_plain =
      model.takes_flat_inputs && keywords == nullptr && count == model.graph.inputs.size();
  std::vector<Tensor> outputs =
      is_plain ? run_model(self, arguments, count) : run_nested(self, arguments, count, keywords);
  if (model.result == LoadedModel::Result::Single) {
    return wrap_output(model.graph.outputs[0], outputs[0]);
  }
  nb::object flat = owned(wrap_outputs(model, outputs));
  if (model.result == LoadedModel::Result::Nested) flat = nb::handle(self).attr("_unflatten")(flat);
  return flat.release().ptr();
}

PyObject* run_flat(PyObject* self, PyObject* inputs) {
  std::vector<Tensor> outputs = run_on_tuple(self, inputs);
  return wrap_outputs(model_of(self), outputs);
}

/// Takes the fields of Python's `Options`.
runtime::Options read_options(const nb::tuple& fields) {
  Py_ssize_t max_plans = 0;
  PyObject* passes = nullptr;
  int maps = 0;
  int threads = 0;
  const char* precision = nullptr;
  const char* cache_dir = nullptr;
  const char* device = nullptr;
  int only_describes = 0;
  if (PyArg_ParseTuple(fields.ptr(), "nO!pisysp", &max_plans, &PyTuple_Type, &passes, &maps,
                       &threads, &precision, &cache_dir, &device, &only_describes) == 0) {
    throw_pending();
  }
  check<ValueError>(max_plans > 0, "max_plans must be at least 1, got ", max_plans);
  runtime::Options options = {.max_plans = static_cast<size_t>(max_plans),
                              .mmap = maps != 0,
                              .threads = threads,
                              .precision = precision,
                              .cache_dir = cache_dir,
                              .device = device,
                              .only_describes = only_describes != 0};
  for (const nb::handle name : nb::handle(passes)) {
    options.disabled_passes.emplace_back(nb::str(name).c_str());
  }
  return options;
}

std::string path_from(const nb::bytes& path) { return {path.c_str(), path.size()}; }

/// From a path, and None or the bytes that it names. It views those.
runtime::detail::Source read_source(const nb::tuple& pair) {
  runtime::detail::Source source = {path_from(nb::cast<nb::bytes>(pair[0]))};
  if (!pair[1].is_none()) {
    const auto bytes = nb::cast<nb::bytes>(pair[1]);
    source.bytes.emplace(bytes.c_str(), bytes.size());
  }
  return source;
}

template <class Load>
auto load_unlocked(const Load& load) {
  const Frame::Activation no_frame(nullptr);
  const Interruptible interruptible;
  return load();
}

/// An instance of `model_class` that is not yet initialised.
nb::object make_model(nb::handle model_class, const runtime::Program& program,
                      std::shared_ptr<SharedState> state) {
  auto* type = reinterpret_cast<PyTypeObject*>(model_class.ptr());
  check<TypeError>(PyType_Check(model_class.ptr()) && PyType_IsSubtype(type, model_type) != 0,
                   "expected a class of models");
  auto model = std::make_unique<LoadedModel>(program, std::move(state));
#if PY_VERSION_HEX < 0x030C0000
  // Only later versions let a subclass inherit the flag, without which each call builds a tuple.
  if (type->tp_call == PyVectorcall_Call) type->tp_flags |= Py_TPFLAGS_HAVE_VECTORCALL;
#endif
  auto* self = reinterpret_cast<ModelObject*>(checked(PyType_GenericAlloc(type, 0)));
  self->vectorcall = guarded<call_model>;
  self->model = model.release();
  return owned(&self->ob_base);
}

nb::object load_model(nb::handle model_class, const nb::tuple& file, const nb::tuple& fields) {
  const runtime::Options options = read_options(fields);
  const runtime::detail::Source source = read_source(file);
  return make_model(model_class,
                    load_unlocked([&] { return runtime::Program::unsafe_load(source, options); }),
                    std::make_shared<SharedState>());
}

/// Without `files`, it loads the path. With them, that is only a title, and `names` are theirs in
/// their folder.
nb::dict load_package(nb::handle model_class, const nb::bytes& path, const nb::tuple& files,
                      const nb::tuple& names, const nb::tuple& fields) {
  const runtime::Options options = read_options(fields);
  const std::string title = path_from(path);
  std::vector<runtime::detail::Source> sources;
  for (const nb::handle file : files) sources.push_back(read_source(nb::cast<nb::tuple>(file)));
  for (size_t i = 0; i < names.size(); ++i)
    sources.at(i).name = path_from(nb::cast<nb::bytes>(names[i]));
  const auto package = load_unlocked([&] {
    return sources.empty() ? runtime::Package::load(title, options)
                           : runtime::Package::unsafe_load(title, sources, options);
  });
  const auto state = std::make_shared<SharedState>();
  nb::dict models;
  for (const std::string& name : package.names()) {
    models[name.c_str()] = make_model(model_class, package[name], state);
  }
  return models;
}

/// Models with the weights and plans of these, which share new buffers.
nb::list twin_models(const nb::list& models) {
  const auto state = std::make_shared<SharedState>();
  nb::list twins;
  for (const nb::handle model : models) {
    twins.append(make_model(model.type(), model_argument(model).program, state));
  }
  return twins;
}

void deallocate_model(PyObject* self) {
  PyTypeObject* type = Py_TYPE(self);
  delete &model_of(self);
  reinterpret_cast<freefunc>(PyType_GetSlot(type, Py_tp_free))(self);
  Py_DECREF(reinterpret_cast<PyObject*>(type));
}

}  // namespace

LoadedModel::LoadedModel(const runtime::Program& program, std::shared_ptr<SharedState> state)
    : program(program),
      graph(program.unsafe_impl().graph()),
      sessions(program, std::move(state)),
      takes_flat_inputs(is_flat(graph.arguments.children[0]) &&
                        graph.arguments.children[1].children.empty()),
      result(graph.result.port       ? Result::Single
             : is_flat(graph.result) ? Result::Tuple
                                     : Result::Nested) {}

PinnedInputs::PinnedInputs(std::vector<Tensor>& inputs) : inputs_(inputs) {
  for (Tensor& input : inputs) input = alias_of(input);
  for (const Tensor& input : inputs) input.storage().pin();
}

PinnedInputs::~PinnedInputs() {
  for (const Tensor& input : inputs_) input.storage().unpin();
}

LoadedModel& model_argument(nb::handle object) {
  if (PyObject_TypeCheck(object.ptr(), model_type) == 0) {
    fail<TypeError>("expected a Model, got ", type_name(object.ptr()));
  }
  return model_of(object.ptr());
}

Tensor read_model_input(PyObject* model, size_t index, PyObject* object) {
  const runtime::detail::Graph& graph = model_of(model).graph;
  const Port& port = graph.inputs[index];
  if (port.kind == Port::Kind::Number) return read_number_input(port, object);
  if (is_tensor(object)) return unwrap(object);
  std::unique_ptr<Buffer> buffer = Buffer::of(object);
  if (!buffer)
    return tensor_argument(nb::handle(model).attr("_convert")(index, nb::handle(object)));
  const ForeignArray array = buffer->array(port.name.c_str());
  const std::string obstacle = array.obstacle();
  if (obstacle.empty()) return array.share(std::move(buffer));
  check<ValueError>(!graph.input_details[index].is_mutated, "the model writes to input ", port.name,
                    ", but the array cannot be shared: ", obstacle, ". Pass a copy");
  return array.copy(array.dtype, kCPU);
}

void bind_model(nb::module_& module) {
  static PyMemberDef members[] = {
      {"__vectorcalloffset__", T_PYSSIZET, offsetof(ModelObject, vectorcall), READONLY, nullptr},
      {},
  };
  static PyMethodDef methods[] = {{"_run_flat", guarded<run_flat>, METH_O, nullptr}, {}};
  PyType_Slot slots[] = {
      {Py_tp_dealloc, reinterpret_cast<void*>(deallocate_model)},
      {Py_tp_call, reinterpret_cast<void*>(PyVectorcall_Call)},
      {Py_tp_members, members},
      {Py_tp_methods, methods},
      {},
  };
  const unsigned long flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_HAVE_VECTORCALL |
                              Py_TPFLAGS_IMMUTABLETYPE | Py_TPFLAGS_BASETYPE |
                              Py_TPFLAGS_DISALLOW_INSTANTIATION;
  PyType_Spec spec = {"aten_mini._C._Model", sizeof(ModelObject), 0, static_cast<unsigned>(flags),
                      slots};
  PyObject* type = checked(PyType_FromSpec(&spec));
  model_type = reinterpret_cast<PyTypeObject*>(type);
  module.attr("_Model") = nb::handle(type);
  module.def("_load_model", load_model);
  module.def("_load_package", load_package);
  module.def("_twin_models", twin_models);
}

}  // namespace at::inline mini::python

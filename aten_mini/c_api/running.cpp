// What is done with a model's handle.

#include <algorithm>

#include <aten_mini/c_api/handles.h>
#include <aten_mini/core/geometry.h>
#include <aten_mini/core/make_tensor.h>
#include <aten_mini/cuda/context.h>
#include <aten_mini/runtime/session/program_impl.h>

using namespace at;
using namespace at::c_api;
using runtime::Port;

namespace {

constexpr int32_t kDlCpu = 1;
constexpr int32_t kDlCuda = 2;
constexpr int32_t kDlPinned = 3;

constexpr std::pair<ScalarType, int32_t> kDtypeCodes[] = {{kChar, ATEN_MINI_INT8},
                                                          {kShort, ATEN_MINI_INT16},
                                                          {kInt, ATEN_MINI_INT32},
                                                          {kLong, ATEN_MINI_INT64},
                                                          {kByte, ATEN_MINI_UINT8},
                                                          {kHalf, ATEN_MINI_FLOAT16},
                                                          {kFloat, ATEN_MINI_FLOAT32},
                                                          {kDouble, ATEN_MINI_FLOAT64},
                                                          {kBFloat16, ATEN_MINI_BFLOAT16},
                                                          {kComplexFloat, ATEN_MINI_COMPLEX64},
                                                          {kComplexDouble, ATEN_MINI_COMPLEX128},
                                                          {kBool, ATEN_MINI_BOOL}};
static_assert(std::size(kDtypeCodes) == kNumScalarTypes);

int32_t code_of(ScalarType dtype) {
  return std::ranges::find(kDtypeCodes, dtype, &std::pair<ScalarType, int32_t>::first)->second;
}

ArrayRef<Port> ports_of(const aten_mini_model& model, int32_t list) {
  if (list == ATEN_MINI_STATE) return model.state_ports;
  check<ValueError>(list == ATEN_MINI_INPUT || list == ATEN_MINI_OUTPUT,
                    "list must be ATEN_MINI_INPUT, ATEN_MINI_OUTPUT or ATEN_MINI_STATE, got ",
                    list);
  return list == ATEN_MINI_INPUT ? model.program.inputs() : model.program.outputs();
}

const Port& port_at(const aten_mini_model& model, int32_t list, int32_t index) {
  const ArrayRef<Port> ports = ports_of(model, list);
  return ports[index_below(index, ports.size())];
}

Tensor own_output(const Port& port) {
  return Tensor(at::detail::allocate_contiguous({0}, port.dtype, kCPU));
}

/// Refuses a second thread, which would otherwise ruin the first one's work.
aten_mini_status with_model(aten_mini_model* handle,
                            at::detail::FunctionRef<void(aten_mini_model&)> work) {
  return guarded([&] {
    aten_mini_model& model = handle_of(handle, "model");
    check(!model.in_use->exchange(true, std::memory_order_acquire),
          "another thread is using this model or its package; give each thread a copy");
    const auto release = [](std::atomic<bool>* flag) {
      flag->store(false, std::memory_order_release);
    };
    const std::unique_ptr<std::atomic<bool>, decltype(release)> use(model.in_use.get(), release);
    std::optional<cuda::StreamGuard> stream;
    const Device device = model.program.unsafe_impl().device();
    if (device.is_cuda()) stream.emplace(cuda::Stream(model.stream, device));
    work(model);
  });
}

IntArrayRef shape_of(const Port& port, int32_t rank, const int64_t* shape) {
  check<ValueError>(rank == std::ssize(port.sizes), port.name, " must have ", port.sizes.size(),
                    " dimensions, got ", rank);
  const IntArrayRef sizes =
      rank > 0 ? IntArrayRef(&given(shape, "shape"), port.sizes.size()) : IntArrayRef();
  check<ValueError>(std::ranges::none_of(sizes, [](int64_t size) { return size < 0; }), port.name,
                    " cannot have shape ", sizes);
  return sizes;
}

Tensor borrow(const Port& port, char* data, int32_t dtype, IntArrayRef sizes, IntArrayRef strides,
              Device device = kCPU) {
  check<TypeError>(dtype == code_of(port.dtype), port.name, " must have dtype ", port.dtype);
  check<ValueError>(std::ranges::none_of(strides, [](int64_t stride) { return stride < 0; }),
                    port.name, " cannot have the negative strides ", strides);
  const bool is_empty = checked_numel(sizes) == 0;
  check<ValueError>(is_empty || data != nullptr, "the data of ", port.name, " must not be null");
  check<ValueError>(
      is_empty || reinterpret_cast<uintptr_t>(data) % elementSize(toRealValueType(port.dtype)) == 0,
      "the data of ", port.name, " is not aligned for ", port.dtype);
  const size_t nbytes = storage_bytes(sizes, strides, 0, port.dtype);
  return Tensor(tensor_from_storage(Storage::borrow(is_empty ? nullptr : data, nbytes, device),
                                    port.dtype, sizes, strides));
}

/// An undefined tensor gives an output back to the model.
void set(aten_mini_model& model, int32_t list, size_t index, Tensor tensor) {
  if (list == ATEN_MINI_STATE) {
    const bool was_whole = model.session.is_state_whole();
    check(was_whole, "the state is half written; reset it first");
    const Tensor& own = model.tensors[list][index];
    check<ValueError>(tensor.sizes() == own.sizes(), model.state_ports[index].name,
                      " must have shape ", own.sizes(), ", got ", tensor.sizes());
    model.session.state()[index].copy_(tensor);
    model.session.state();  // which puts later runs after the copy
    return;
  }
  if (list == ATEN_MINI_OUTPUT) {
    const bool is_callers = tensor.defined();
    if (!is_callers) tensor = own_output(model.program.outputs()[index]);
    model.output_memory[index] = is_callers ? tensor.storage() : Storage();
    model.has_results = false;
  }
  model.tensors[list][index] = std::move(tensor);
}

TensorList inputs_of(const aten_mini_model& model) {
  const std::vector<Tensor>& inputs = model.tensors[ATEN_MINI_INPUT];
  for (size_t i = 0; i < inputs.size(); ++i)
    check<ValueError>(inputs[i].defined(), "input ", model.program.inputs()[i].name,
                      " has not been set");
  return inputs;
}

}  // namespace

aten_mini_model::aten_mini_model(const runtime::Program& own, runtime::Session runner, InUse flag)
    : program(own),
      session(std::move(runner)),
      in_use(std::move(flag)),
      output_memory(own.outputs().size()) {
  tensors[ATEN_MINI_INPUT].resize(own.inputs().size());
  for (const Port& port : own.outputs()) tensors[ATEN_MINI_OUTPUT].push_back(own_output(port));
  tensors[ATEN_MINI_STATE] = session.state();
  for (const auto& buffer : own.unsafe_impl().holdings().buffers) {
    Port& port =
        state_ports.emplace_back(Port{buffer.name, Port::Kind::Tensor, buffer.tensor.dtype(), {}});
    for (const int64_t size : buffer.tensor.sizes()) port.sizes.push_back({str(size), size, size});
  }
}

aten_mini_status aten_mini_count(const aten_mini_model* model, int32_t list, int32_t* count) {
  return guarded([&] {
    given(count, "count") = static_cast<int32_t>(ports_of(handle_of(model, "model"), list).size());
  });
}

aten_mini_status aten_mini_port(const aten_mini_model* model, int32_t list, int32_t index,
                                const char** name, int32_t* dtype, int32_t* rank) {
  return guarded([&] {
    const Port& port = port_at(handle_of(model, "model"), list, index);
    std::tie(given(name, "name"), given(dtype, "dtype"), given(rank, "rank")) =
        std::tuple(port.name.c_str(), code_of(port.dtype), static_cast<int32_t>(port.sizes.size()));
  });
}

aten_mini_status aten_mini_port_size(const aten_mini_model* model, int32_t list, int32_t index,
                                     int32_t dim, int64_t* least, int64_t* most) {
  return guarded([&] {
    const Port& port = port_at(handle_of(model, "model"), list, index);
    const Port::Size& size = port.sizes[index_below(dim, port.sizes.size())];
    std::tie(given(least, "least"), given(most, "most")) = std::tuple(size.min, size.max);
  });
}

aten_mini_status aten_mini_extra_file(const aten_mini_model* model, const char* name,
                                      const char** bytes, size_t* nbytes) {
  return guarded([&] {
    const runtime::ExtraFiles& files = handle_of(model, "model").program.extra_files();
    const auto file = files.find(text_of(name, "name"));
    check<ValueError>(file != files.end(), "the model has no extra file '", name, "'");
    std::tie(given(bytes, "bytes"), given(nbytes, "nbytes")) =
        std::tuple(file->second.c_str(), file->second.size());
  });
}

aten_mini_status aten_mini_set(aten_mini_model* model, int32_t list, int32_t index,
                               const aten_mini_tensor* tensor) {
  return with_model(model, [&](aten_mini_model& own) {
    const Port& port = port_at(own, list, index);
    if (tensor == nullptr && list == ATEN_MINI_OUTPUT) return set(own, list, index, {});
    const aten_mini_tensor& array = given(tensor, "tensor");
    const Device device = own.program.unsafe_impl().device();
    const bool is_on_host = array.device_type == kDlCpu || array.device_type == kDlPinned;
    check<ValueError>(is_on_host || (array.device_type == kDlCuda && device.is_cuda() &&
                                     array.device_id == device.index()),
                      port.name, " must be in the memory of the CPU, or of the model's device");
    const IntArrayRef sizes = shape_of(port, array.rank, array.shape);
    const DimVector strides = array.strides != nullptr
                                  ? DimVector(IntArrayRef(array.strides, sizes.size()))
                                  : contiguous_strides(sizes);
    char* data =
        array.data != nullptr ? static_cast<char*>(array.data) + array.byte_offset : nullptr;
    const int32_t dtype = array.dtype_lanes == 1 ? array.dtype_code + 256 * array.dtype_bits : -1;
    set(own, list, index,
        borrow(port, data, dtype, sizes, strides, is_on_host ? Device(kCPU) : device));
  });
}

aten_mini_status aten_mini_set_array(aten_mini_model* model, int32_t list, int32_t index,
                                     void* data, int32_t dtype, int32_t rank, const int64_t* shape,
                                     int32_t order) {
  return with_model(model, [&](aten_mini_model& own) {
    const Port& port = port_at(own, list, index);
    check<ValueError>(order == ATEN_MINI_ROW_MAJOR || order == ATEN_MINI_COLUMN_MAJOR,
                      "order must be ATEN_MINI_ROW_MAJOR or ATEN_MINI_COLUMN_MAJOR, got ", order);
    const IntArrayRef sizes = shape_of(port, rank, shape);
    DimVector outermost_first(sizes);
    if (order == ATEN_MINI_COLUMN_MAJOR) std::ranges::reverse(outermost_first);
    DimVector strides = contiguous_strides(outermost_first);
    if (order == ATEN_MINI_COLUMN_MAJOR) std::ranges::reverse(strides);
    set(own, list, index, borrow(port, static_cast<char*>(data), dtype, sizes, strides));
  });
}

aten_mini_status aten_mini_run(aten_mini_model* model) {
  return with_model(model, [](aten_mini_model& own) {
    own.has_results = false;
    own.session.run(inputs_of(own), own.tensors[ATEN_MINI_OUTPUT]);
    own.has_results = true;
  });
}

aten_mini_status aten_mini_set_stream(aten_mini_model* model, void* stream) {
  return with_model(model, [&](aten_mini_model& own) { own.stream = stream; });
}

aten_mini_status aten_mini_get(aten_mini_model* model, int32_t list, int32_t index,
                               aten_mini_tensor* tensor) {
  return with_model(model, [&](aten_mini_model& own) {
    const Port& port = port_at(own, list, index);
    if (list == ATEN_MINI_STATE) own.session.state();  // which puts the stream after the last run
    const Tensor& held = own.tensors[list][index];
    check<ValueError>(
        held.defined() && (list != ATEN_MINI_OUTPUT || own.has_results), port.name,
        list == ATEN_MINI_OUTPUT ? " has no result; run the model first" : " has not been set");
    const int32_t dtype = code_of(held.dtype());
    given(tensor, "tensor") = {held.raw_data(),
                               held.is_cuda() ? kDlCuda : kDlCpu,
                               held.is_cuda() ? held.device().index() : 0,
                               static_cast<int32_t>(held.dim()),
                               static_cast<uint8_t>(dtype % 256),
                               static_cast<uint8_t>(dtype / 256),
                               1,
                               held.sizes().data(),
                               held.strides().data(),
                               0};
  });
}

aten_mini_status aten_mini_reset(aten_mini_model* model) {
  return with_model(model, [](aten_mini_model& own) { own.session.reset(); });
}

aten_mini_status aten_mini_output_shape(aten_mini_model* model, int32_t index, int64_t* shape) {
  return with_model(model, [&](aten_mini_model& own) {
    port_at(own, ATEN_MINI_OUTPUT, index);
    const runtime::Report report = own.program.describe(inputs_of(own));
    check<NotImplementedError>(report.cut_because.empty(), "only a run tells the shape, as ",
                               report.cut_because);
    std::ranges::copy(report.outputs[index].sizes, &given(shape, "shape"));
  });
}

aten_mini_status aten_mini_describe(aten_mini_model* model, const char* what, int64_t* value) {
  return with_model(model, [&](aten_mini_model& own) {
    const runtime::Report report = own.program.describe(inputs_of(own));
    int64_t flops = 0;
    for (const runtime::Report::Step& step : report.steps) flops = checked_add(flops, step.flops);
    const std::pair<std::string_view, int64_t> totals[] = {{"flops", flops},
                                                           {"held_bytes", report.held_bytes},
                                                           {"state_bytes", report.state_bytes},
                                                           {"arena_bytes", report.arena_bytes}};
    for (const auto& [name, total] : totals) {
      if (name != text_of(what, "what")) continue;
      given(value, "value") = total;
      return;
    }
    fail<ValueError>("what must be flops, held_bytes, state_bytes or arena_bytes, got '", what,
                     "'");
  });
}

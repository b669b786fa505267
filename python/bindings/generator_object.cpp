#include "generator_object.h"

#include "module.h"
#include "options.h"
#include "tensor_object.h"

namespace at::inline mini::python {
namespace {

using namespace nb::literals;

constexpr int kPickleVersion = 1;

/// As in PyTorch, a negative seed stands for its two's complement.
uint64_t seed_argument(nb::handle object) {
  const nb::object seed = owned(PyNumber_Index(object.ptr()));
  check<ValueError>(seed >= nb::int_(INT64_MIN) && seed <= nb::int_(UINT64_MAX),
                    "manual_seed: seed must be from -2^63 to 2^64 - 1");
  return PyLong_AsUnsignedLongLongMask(seed.ptr());
}

nb::tuple pickle_generator(const GeneratorObject& self) {
  const std::vector<uint8_t> state = self.generator.impl().get_state();
  return nb::make_tuple(kPickleVersion, str(self.device).c_str(),
                        nb::bytes(state.data(), state.size()));
}

void unpickle_generator(GeneratorObject* self, const nb::tuple& pickled) {
  check<ValueError>(pickled.size() == 3 && nb::int_(kPickleVersion).equal(pickled[0]) &&
                        nb::isinstance<nb::bytes>(pickled[2]),
                    "this is no pickled Generator of version ", kPickleVersion);
  const auto state = nb::borrow<nb::bytes>(pickled[2]);
  const Generator generator = make_generator();
  generator.impl().set_state({static_cast<const uint8_t*>(state.data()), state.size()});
  new (self) GeneratorObject{generator, device_argument(pickled[1])};
}

}  // namespace

void bind_generator_class(nb::module_& module) {
  using Self = GeneratorObject;
  nb::class_<Self>(module, "Generator", "A thread-safe stream of random numbers, for any device.",
                   nb::is_final())
      .def(
          "__init__",
          [](Self* self, nb::handle device) {
            new (self) Self{make_generator(), device_argument(device)};
          },
          "device"_a = "cpu")
      .def_prop_ro("device", [](const Self& self) { return self.device; })
      .def(
          "manual_seed",
          [](Self& self, nb::handle seed) {
            self.generator.set_current_seed(seed_argument(seed));
            return nb::find(self);
          },
          "seed"_a, "Restarts the stream from `seed`, and returns the generator.")
      .def(
          "seed", [](const Self& self) { return self.generator.seed(); },
          "Restarts the stream from a seed that the operating system picks, and returns that.")
      .def(
          "initial_seed", [](const Self& self) { return self.generator.current_seed(); },
          "The seed from which the stream started.")
      .def(
          "get_state", [](const Self& self) { return nb::steal(wrap(self.generator.get_state())); },
          "The seed and the position in the stream, as a uint8 tensor.")
      .def(
          "set_state",
          [](Self& self, nb::handle new_state) {
            self.generator.set_state(tensor_argument(new_state));
            return nb::find(self);
          },
          "new_state"_a, "Continues from a result of get_state, and returns the generator.")
      // The default refuses the protocols before 2, though they can hold what it gives for that
      // one.
      .def("__reduce_ex__",
           [](nb::handle self, int /*protocol*/) {
             return nb::handle(&PyBaseObject_Type).attr("__reduce_ex__")(self, 2);
           })
      .def("__getstate__", pickle_generator)
      .def("__setstate__", unpickle_generator)
      .attr("__module__") = "aten_mini";
  module.attr("default_generator") = Self{default_generator(), kCPU};
}

}  // namespace at::inline mini::python

#include "options.h"

#include <limits>

#include "default_device.h"
#include "module.h"
#include "numbers.h"

namespace at::inline mini::python {
namespace {

using namespace nb::literals;

/// An enumeration whose values are `Count` objects in Python, told apart by identity.
template <class Enum, int Count>
struct Constant {
  static inline PyObject* objects[Count];

  static std::optional<Enum> read(PyObject* object) {
    for (int i = 0; i < Count; ++i) {
      if (objects[i] == object) return static_cast<Enum>(i);
    }
    return std::nullopt;
  }

  static nb::object object_of(Enum value) { return nb::borrow(objects[static_cast<int>(value)]); }

  /// Defines the class, and each value under the name that `name_of` gives it.
  static nb::class_<Constant> bind(nb::module_& module, const char* class_name, const char* doc,
                                   const char* (*name_of)(Enum)) {
    nb::class_<Constant> type(module, class_name, doc, nb::is_final());
    type.attr("__module__") = "aten_mini";
    type.def("__repr__",
             [](const Constant& self) { return nb::str("aten_mini.") + nb::str(self.name); });
    // A string makes pickle and copy refer to the global of that name.
    type.def("__reduce__", [](const Constant& self) { return self.name; });
    for (int i = 0; i < Count; ++i) {
      const auto value = static_cast<Enum>(i);
      objects[i] = nb::cast(Constant{value, name_of(value)}).release().ptr();
      module.attr(name_of(value)) = object_of(value);
    }
    return type;
  }

  Enum value;
  const char* name;
};

using DtypeConstant = Constant<ScalarType, kNumScalarTypes>;
using LayoutConstant = Constant<Layout, 1>;
using FormatConstant = Constant<MemoryFormat, static_cast<int>(MemoryFormat::ChannelsLast3d) + 1>;

DeviceIndex device_index(int64_t index) {
  constexpr int kHighest = std::numeric_limits<DeviceIndex>::max();
  check(index >= 0 && index <= kHighest, "a device index must be from 0 to ", kHighest, ", got ",
        index);
  return static_cast<DeviceIndex>(index);
}

nb::object index_of(Device device) {
  return device.has_index() ? nb::object(nb::int_(int{device.index()})) : nb::none();
}

void construct_device(Device* self, nb::handle type, nb::handle index) {
  Device device = device_argument(type);
  if (!index.is_none()) {
    const auto value = read_integer(index.ptr(), Match::Loose);
    check<TypeError>(value.has_value(), "device: index must be an integer or None");
    check(!device.has_index(), "device: ", device, " has an index already");
    device = Device(device.type(), device_index(*value));
  }
  new (self) Device(device);
}

void bind_device(nb::module_& module) {
  nb::class_<Device>(module, "device", "Where a tensor lives.", nb::is_final())
      .def("__init__", construct_device, "type"_a, "index"_a = nb::none())
      .def_prop_ro("type", [](Device self) { return toString(self.type()); })
      .def_prop_ro("index", index_of)
      .def("__str__", [](Device self) { return nb::str(str(self).c_str()); })
      .def("__repr__",
           [](Device self) {
             const std::string index = self.has_index() ? str(", index=", self.index()) : "";
             return nb::str(str("device(type='", self.type(), "'", index, ")").c_str());
           })
      .def(
          "__eq__", [](Device self, Device other) { return self == other; }, nb::is_operator())
      .def("__enter__",
           [](nb::handle self) {
             enter_device_block(device_argument(self));
             return nb::borrow(self);
           })
      .def("__exit__", [](Device, const nb::args&) { leave_device_block(); })
      .def("__hash__",
           [](Device self) { return static_cast<int>(self.type()) * 256 + self.index() + 1; })
      .def("__reduce__",
           [](Device self) {
             return nb::make_tuple(nb::type<Device>(),
                                   nb::make_tuple(toString(self.type()), index_of(self)));
           })
      .attr("__module__") = "aten_mini";
}

}  // namespace

std::optional<ScalarType> read_dtype(PyObject* object) {
  if (const auto dtype = DtypeConstant::read(object)) return dtype;
  if (object == reinterpret_cast<PyObject*>(&PyFloat_Type)) return kDouble;
  if (object == reinterpret_cast<PyObject*>(&PyLong_Type)) return kLong;
  if (object == reinterpret_cast<PyObject*>(&PyBool_Type)) return kBool;
  return std::nullopt;
}

std::optional<Device> read_device(PyObject* object) {
  if (PyUnicode_Check(object)) {
    Py_ssize_t size = 0;
    const char* text = PyUnicode_AsUTF8AndSize(object, &size);
    if (text == nullptr) throw_pending();
    return Device(std::string_view(text, static_cast<size_t>(size)));
  }
  if (nb::isinstance<Device>(object) && nb::inst_ready(object)) {
    return *nb::inst_ptr<Device>(object);
  }
  if (const auto index = read_integer(object, Match::Exact)) {
    return Device(kCUDA, device_index(*index));
  }
  return std::nullopt;
}

std::optional<Layout> read_layout(PyObject* object) { return LayoutConstant::read(object); }

std::optional<MemoryFormat> read_memory_format(PyObject* object) {
  return FormatConstant::read(object);
}

ScalarType dtype_argument(nb::handle object) {
  if (const auto dtype = read_dtype(object.ptr())) return *dtype;
  fail<TypeError>("expected an aten_mini.dtype, got ", type_name(object.ptr()));
}

Device device_argument(nb::handle object) {
  if (const auto device = read_device(object.ptr())) return *device;
  fail<TypeError>("expected an aten_mini.device or its name, got ", type_name(object.ptr()));
}

void check_no_gradient(PyObject* requires_grad) {
  check<TypeError>(PyBool_Check(requires_grad), "requires_grad must be a bool");
  check<NotImplementedError>(requires_grad == Py_False,
                             "requires_grad must be False: aten_mini has no autograd");
}

nb::object to_python(ScalarType dtype) { return DtypeConstant::object_of(dtype); }
nb::object to_python(Device device) { return nb::cast(device); }
nb::object to_python(Layout layout) { return LayoutConstant::object_of(layout); }

void bind_options(nb::module_& module) {
  DtypeConstant::bind(module, "dtype", "The type of a tensor's elements.", toString)
      .def_prop_ro("itemsize", [](const DtypeConstant& self) { return elementSize(self.value); })
      .def_prop_ro("is_floating_point",
                   [](const DtypeConstant& self) { return isFloatingType(self.value); })
      .def_prop_ro("is_complex",
                   [](const DtypeConstant& self) { return isComplexType(self.value); })
      .def(
          "to_real",
          [](const DtypeConstant& self) { return to_python(toRealValueType(self.value)); },
          "The dtype of the parts of a complex dtype, or else itself.")
      .def(
          "to_complex",
          [](const DtypeConstant& self) { return to_python(toComplexType(self.value)); },
          "complex128 for itself and float64, and else complex64.")
      .def_prop_ro("is_signed",
                   [](const DtypeConstant& self) {
                     return at::detail::row_of(self.value).kind >= at::detail::DtypeKind::Signed;
                   })
      .def_prop_ro("_precision", [](const DtypeConstant& self) {
        return at::detail::row_of(self.value).precision;
      });
  LayoutConstant::bind(module, "layout", "How a tensor is stored: always strided.",
                       [](Layout) { return "strided"; });
  FormatConstant::bind(module, "memory_format", "An order of the dimensions in memory.", toString);
  bind_device(module);
}

}  // namespace at::inline mini::python

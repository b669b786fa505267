#include <algorithm>

#include <aten_mini/core/dim_vector.h>
#include <aten_mini/core/make_tensor.h>

#include "advanced_index.h"
#include "arguments.h"
#include "named_operator.h"

// Indexing. However many basic indices there are, their view is made in one step.

namespace at::inline mini::python {
namespace {

struct Index {
  enum class Kind : uint8_t { Integer, Slice, NewAxis, Ellipsis };

  Kind kind;
  /// The integer; the start of a slice; the size of a new axis, which is 0 for False.
  Py_ssize_t start;
  Py_ssize_t stop;
  Py_ssize_t step;
};

/// Enough to drop every dimension and add as many, with an ellipsis between.
constexpr size_t kMaxIndices = 2 * kMaxDims + 1;

AT_COLD int64_t read_other_integer_index(PyObject* object) {
  if (const auto integer = read_integer(object, Match::Loose)) return *integer;
  fail<IndexError>(
      "an index must be an integer, a slice, None, an ellipsis, a list or a tensor, got ",
      type_name(object));
}

/// Returns false if the entry is no basic index. `has_bool` says whether an earlier one was a bool.
AT_INLINE bool read_index(PyObject* object, Index& index, bool& has_bool) {
  if (PySlice_Check(object)) {
    index.kind = Index::Kind::Slice;
    index.step = 1;
    if (read_simple_slice(object, index.start, index.stop)) return true;
    if (PySlice_Unpack(object, &index.start, &index.stop, &index.step) != 0) throw_pending();
    check<ValueError>(index.step > 0, "the step of a slice must be positive, got ", index.step);
  } else if (PyLong_CheckExact(object)) {
    int overflow = 0;
    index = {Index::Kind::Integer, PyLong_AsLongLongAndOverflow(object, &overflow), 0, 0};
    check<IndexError>(overflow == 0, "an index does not fit in 64 bits");
  } else if (object == Py_Ellipsis) {
    index.kind = Index::Kind::Ellipsis;
  } else if (object == Py_None || PyBool_Check(object)) {
    // Several bools broadcast to one dimension, as index tensors do.
    if (object != Py_None && std::exchange(has_bool, true)) return false;
    index = {Index::Kind::NewAxis, object == Py_False ? 0 : 1, 0, 0};
  } else {
    if (is_advanced_entry(object)) return false;
    index = {Index::Kind::Integer, read_other_integer_index(object), 0, 0};
  }
  return true;
}

/// `sum + a * b`. Only a tensor without elements can have strides that make this overflow.
int64_t multiply_add(int64_t a, int64_t b, int64_t sum = 0) {
  int64_t result = 0;
  check(!__builtin_mul_overflow(a, b, &result) && !__builtin_add_overflow(result, sum, &result),
        "indexing overflows the offset or a stride of the view");
  return result;
}

int64_t clamp_bound(int64_t bound, int64_t size) {
  return bound < 0 ? std::max<int64_t>(bound + size, 0) : std::min(bound, size);
}

AT_INLINE TensorBase view_of(const Tensor& tensor, ArrayRef<Index> indices) {
  const IntArrayRef old_sizes = tensor.sizes();
  const IntArrayRef old_strides = tensor.strides();
  size_t consumed = 0;
  for (const Index& index : indices) {
    consumed += index.kind == Index::Kind::Integer || index.kind == Index::Kind::Slice ? 1 : 0;
  }
  check<IndexError>(consumed <= old_sizes.size(), "got ", consumed,
                    " indices for a tensor of shape ", old_sizes);

  DimVector sizes;
  DimVector strides;
  int64_t offset = tensor.storage_offset();
  size_t dim = 0;
  size_t unindexed = old_sizes.size() - consumed;
  const auto keep_unindexed = [&] {
    for (; unindexed > 0; --unindexed, ++dim) {
      sizes.push_back(old_sizes[dim]);
      strides.push_back(old_strides[dim]);
    }
  };
  for (const Index& index : indices) {
    switch (index.kind) {
      case Index::Kind::Integer: {
        const int64_t size = old_sizes[dim];
        check<IndexError>(index.start >= -size && index.start < size, "index ", index.start,
                          " is out of range for dimension ", dim, ", which has size ", size);
        const int64_t position = index.start < 0 ? index.start + size : index.start;
        offset = multiply_add(position, old_strides[dim++], offset);
        break;
      }
      case Index::Kind::Slice: {
        const int64_t start = clamp_bound(index.start, old_sizes[dim]);
        const int64_t span = std::max<int64_t>(clamp_bound(index.stop, old_sizes[dim]) - start, 0);
        sizes.push_back(index.step == 1 || span == 0 ? span : (span - 1) / index.step + 1);
        // A step that overflows the stride is never taken.
        int64_t stride = 0;
        const bool overflows = __builtin_mul_overflow(old_strides[dim], index.step, &stride);
        strides.push_back(overflows ? old_strides[dim] : stride);
        offset = multiply_add(start, old_strides[dim++], offset);
        break;
      }
      case Index::Kind::NewAxis:
        sizes.push_back(index.start);
        strides.push_back(dim < old_sizes.size() ? multiply_add(old_sizes[dim], old_strides[dim])
                                                 : 1);
        break;
      case Index::Kind::Ellipsis: keep_unindexed(); break;
    }
  }
  keep_unindexed();
  return at::detail::make_view(tensor, sizes, strides, offset);
}

/// Returns null if the key is an advanced one.
AT_INLINE PyObject* try_basic_subscript(PyObject* self, PyObject* key) {
  // Reading an index can run Python code, so all are read before the tensor is looked at.
  Index indices[kMaxIndices];
  size_t count = 1;
  bool has_bool = false;
  if (PyTuple_Check(key)) {
    count = static_cast<size_t>(tuple_size(key));
    check<IndexError>(count <= kMaxIndices, "got ", count, " indices, more than any tensor takes");
    for (size_t i = 0; i < count; ++i) {
      PyObject* entry = tuple_item(key, static_cast<Py_ssize_t>(i));
      if (!read_index(entry, indices[i], has_bool)) return nullptr;
    }
  } else if (!read_index(key, indices[0], has_bool)) {
    return nullptr;
  }
  return wrap(view_of(unwrap(self), {indices, count}));
}

/// The view from which the tensors of `index` pick.
__attribute__((noinline)) nb::object view_for(PyObject* self, const AdvancedIndex& index) {
  PyObject* view = try_basic_subscript(self, index.basic_key.ptr());
  check<IndexError>(view != nullptr, "an index tensor changed while the key was being read");
  return nb::steal(view);
}

__attribute__((noinline)) PyObject* advanced_subscript(PyObject* self, PyObject* key) {
  static constinit NamedOperator pick(OpId::index_Tensor);
  const AdvancedIndex index(key, unwrap(self).dim());
  nb::object view = view_for(self, index);
  if (index.indices.empty()) return view.release().ptr();
  return pick.try_call({view.ptr(), index.indices.ptr()});
}

PyObject* subscript(PyObject* self, PyObject* key) {
  PyObject* view = try_basic_subscript(self, key);
  return view != nullptr ? view : advanced_subscript(self, key);
}

/// As in NumPy, a value may have more dimensions than its target if their size is 1.
nb::object without_leading_ones(PyObject* value, int64_t rank) {
  const Tensor& tensor = unwrap(value);
  int64_t dropped = 0;
  while (tensor.dim() - dropped > rank && tensor.size(dropped) == 1) ++dropped;
  if (dropped == 0) return nb::borrow(value);
  const auto first = static_cast<size_t>(dropped);
  return nb::steal(
      wrap(at::detail::make_view(tensor, tensor.sizes().slice(first), tensor.strides().slice(first),
                                 tensor.storage_offset())));
}

/// This and the next return null if the value is neither a tensor nor a number.
PyObject* assign_to_view(PyObject* view, PyObject* value) {
  static constinit NamedOperator copy(OpId::copy_);
  static constinit NamedOperator fill(OpId::fill__Tensor);
  if (!is_tensor(value)) return fill.try_call({view, value});
  return copy.try_call({view, without_leading_ones(value, unwrap(view).dim()).ptr()});
}

PyObject* assign_advanced(PyObject* self, PyObject* key, PyObject* value) {
  static constinit NamedOperator new_full(OpId::new_full);
  static constinit NamedOperator put(OpId::index_put_);
  const AdvancedIndex index(key, unwrap(self).dim());
  const nb::object view = view_for(self, index);
  if (index.indices.empty()) return assign_to_view(view.ptr(), value);
  const nb::object source = is_tensor(value)
                                ? without_leading_ones(value, 0)
                                : nb::steal(new_full.try_call({self, nb::tuple().ptr(), value}));
  if (!source.is_valid()) return nullptr;
  return put.try_call({view.ptr(), index.indices.ptr(), source.ptr()});
}

int assign(PyObject* self, PyObject* key, PyObject* value) {
  check<TypeError>(value != nullptr, "the elements of a tensor cannot be deleted");
  const nb::object view = nb::steal(try_basic_subscript(self, key));
  PyObject* result =
      view.is_valid() ? assign_to_view(view.ptr(), value) : assign_advanced(self, key, value);
  if (result == nullptr) {
    fail<TypeError>("only a Tensor or a number can be assigned, got ", type_name(value));
  }
  Py_DECREF(result);
  return 0;
}

Py_ssize_t length(PyObject* self) {
  check<TypeError>(unwrap(self).dim() > 0, "a 0-dim tensor has no length");
  return unwrap(self).sizes()[0];
}

/// The sequence protocol has already added the length to a negative position.
PyObject* row_at(PyObject* self, Py_ssize_t position) {
  check<IndexError>(position >= 0, "the index is out of range for dimension 0");
  return wrap(view_of(unwrap(self), Index{Index::Kind::Integer, position, 0, 0}));
}

PyObject* iterate(PyObject* self) {
  check<TypeError>(unwrap(self).dim() > 0, "a 0-dim tensor cannot be iterated over");
  return PySeqIter_New(self);
}

}  // namespace

void add_indexing_slots(TypeSlots& slots) {
  slots.insert(slots.end(), {slot<subscript>(Py_mp_subscript), slot<assign>(Py_mp_ass_subscript),
                             slot<length>(Py_mp_length), slot<length>(Py_sq_length),
                             slot<row_at>(Py_sq_item), slot<iterate>(Py_tp_iter)});
}

}  // namespace at::inline mini::python

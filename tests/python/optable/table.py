"""Pairs each schema of the library with its samples."""

import contextlib
import functools
import importlib
import os
import pkgutil
from dataclasses import dataclass

import pytest
import torch

import aten_mini

from . import families
from .declarations import SYNONYMS
from .samples import ALL_DTYPES, DEVICE, DTYPE, Call, T
from .tensors import LAYOUTS, Operand, ours

_FAMILIES = {
    module.name: importlib.import_module(f"{families.__name__}.{module.name}").OPERATORS
    for module in pkgutil.iter_modules(families.__path__)
}
OPERATORS = {name: op for family in _FAMILIES.values() for name, op in family.items()}

torch.set_num_threads(1)  # the idle threads of the reference would spin beside ours

_EXHAUSTIVE = bool(os.environ.get("ATEN_MINI_TEST_EXHAUSTIVE"))
_OPTIONS = ("dtype", "layout", "device", "pin_memory")


def _has_type(value, type_):
    kind = type_.kind()
    if kind == "OptionalType":
        return value is None or _has_type(value, type_.getElementType())
    if kind == "ListType":
        element = type_.getElementType()
        return isinstance(value, tuple | list) and all(_has_type(v, element) for v in value)
    if value is DTYPE or value is DEVICE:
        return kind == ("ScalarTypeType" if value is DTYPE else "DeviceObjType")
    classes = {
        "TensorType": [T],
        "NumberType": [bool, int, float, complex],
        "IntType": [int],
        "SymIntType": [int],
        "FloatType": [float],
        "BoolType": [bool],
        "StringType": [str],
        "ScalarTypeType": [torch.dtype],
        "MemoryFormatType": [torch.memory_format],
    }
    return type(value) in classes.get(kind, [])


def _pytorchs(name, overload):
    return getattr(getattr(torch.ops.aten, name, None), overload, None)


def _functional_name(name):
    return f"__{name[3:]}" if name.startswith("__") else name.removesuffix("_")


class Overload:
    """One schema, in both libraries. `theirs` is None for an out= form that PyTorch lacks."""

    def __init__(self, name, overload):
        self.name = name
        self.overload = overload
        self.ours = getattr(getattr(aten_mini.ops.aten, name), overload)
        self.theirs = _pytorchs(name, overload)
        self.schema = torch._C.parse_schema(self.ours.__doc__)
        self.tags = self.theirs.tags if self.theirs else ()
        self.inputs = [a for a in self.schema.arguments if not a.is_out]
        self.outs = [a for a in self.schema.arguments if a.is_out]
        self.is_inplace = not self.outs and self.inputs[0].is_write
        self.is_view = bool(self.theirs and self.theirs.is_view) and name not in ("conj", "_conj")
        self.changes_geometry = torch.Tag.inplace_view in self.tags
        base = _functional_name(name) if self.is_inplace else name
        self.op = OPERATORS.get(base) or OPERATORS.get(base.removesuffix("_copy"))
        self.family = next((key for key, family in _FAMILIES.items() if base in family), None)
        self.bind = functools.cache(self._bind)
        self.out_names = [a.name for a in self.outs]
        self.has_list_output = any(a.type.kind() == "ListType" for a in self.outs)

    def __repr__(self):
        return f"{self.name}.{self.overload}"

    def _bind(self, call):
        """The call's values by the names of the arguments, or None if it is not for this schema."""
        names = [a.name for a in self.inputs if not a.kwarg_only]
        if len(call.args) > len(names) or call.kwargs.keys() & set(names[: len(call.args)]):
            return None
        bound = dict(zip(names, call.args, strict=False)) | call.kwargs
        types = {a.name: a.real_type for a in self.inputs}
        if self.outs:  # the output stands for the options of a factory
            bound = {k: v for k, v in bound.items() if k in types or k not in _OPTIONS}
        fits = all(name in types and _has_type(v, types[name]) for name, v in bound.items())
        complete = all(a.name in bound or a.has_default_value() for a in self.inputs)
        return bound if fits and complete else None

    def name_outputs(self, tensors):
        """The keyword arguments that make `tensors` the outputs."""
        values = [list(tensors)] if self.has_list_output else tensors
        return dict(zip(self.out_names, values, strict=True))

    def samples(self, large=False):
        calls = [] if self.op is None else self.op.large if large else self.op.samples
        calls = [call for call in calls if self.bind(call) is not None]
        forms = self.functional_forms or [self]
        return [call for call in calls if any(form.bind(call) is not None for form in forms)]

    def cases(self, dtypes=ALL_DTYPES, layouts=LAYOUTS, large=False):
        """Every sample in every dtype and layout that makes a difference to it.

        The first dtype meets every layout. Each other meets the first layout, and one more that
        changes from sample to sample; or all, if ATEN_MINI_TEST_EXHAUSTIVE is set.
        """
        for number, call in enumerate(self.samples(large)):
            values = [*call.args, *call.kwargs.values()]
            tensors = [value for value in values if isinstance(value, T)]
            has_dtype = any(v is DTYPE for v in values) or any(not t.dtype for t in tensors)
            has_layout = self.outs or any(not t.layout for t in tensors)
            for i, dtype in enumerate(dtypes if has_dtype else dtypes[:1]):
                for j, layout in enumerate(layouts if has_layout else layouts[:1]):
                    has_turn = i == 0 or j == 0 or (number + i + j) % (len(layouts) - 1) == 0
                    if has_turn or _EXHAUSTIVE:
                        yield Case(self, call, dtype, layout)

    @functools.cached_property
    def functional_forms(self):
        """For an out= form: the overloads with the same inputs that return new tensors."""

        def names(overload):
            given = [a.name for a in overload.inputs]
            return [name for name in given if name not in _OPTIONS or "pin_memory" not in given]

        siblings = [o for o in OVERLOADS if o.name == self.name and self.outs and not o.outs]
        return [o for o in siblings if names(o) == names(self)]


@dataclass(frozen=True)
class Case:
    overload: Overload
    call: Call
    dtype: torch.dtype
    layout: str

    def __repr__(self):
        return f"{self.overload}{self.call} in {self.dtype}, {self.layout}"

    def arguments(self, device):
        """The keyword arguments and the operands, for our `device` or, if None, for PyTorch."""
        operands = {}

        def make(name, value):
            if isinstance(value, T):
                dtype, layout = value.dtype or self.dtype, value.layout or self.layout
                operand = Operand(value.shape, dtype, layout, device, value.values, len(operands))
                operands[name] = operand
                return operand.tensor
            if isinstance(value, tuple | list):
                return [make(f"{name}[{i}]", item) for i, item in enumerate(value)]
            if value is DEVICE:
                return device or torch.device("cpu")
            value = self.dtype if value is DTYPE else value
            is_constant = isinstance(value, torch.dtype | torch.memory_format)
            return ours(value) if is_constant and device is not None else value

        bound = self.overload.bind(self.call)
        return {name: make(name, value) for name, value in bound.items()}, operands

    def functional(self):
        """The same call of the form that returns new tensors, if the library has one."""
        forms = self.overload.functional_forms
        form = next((o for o in forms if o.bind(self.call) is not None), self.overload)
        return Case(form, self.call, self.dtype, self.layout)

    @contextlib.contextmanager
    def named_on_failure(self):
        try:
            yield
        except (Exception, pytest.fail.Exception) as error:
            raise AssertionError(f"{self}: {error}") from error


OVERLOADS = [
    Overload(name, overload)
    for name, operator in vars(aten_mini.ops.aten).items()
    # Our own private operators are reached through the public ones.
    if callable(operator) and (not name.startswith("_") or hasattr(torch.ops.aten, name))
    if name not in SYNONYMS  # test_synonyms.py has those
    for overload in vars(operator)
]


def for_overloads(condition=lambda overload: True):
    """Runs a test for each overload that has samples and meets the condition."""

    def has_own_loops(overload):
        return overload.op.large and not overload.is_inplace

    chosen = [o for o in OVERLOADS if o.op is not None and condition(o)]
    marked = [
        pytest.param(o, marks=[pytest.mark.kernel] if has_own_loops(o) else [], id=repr(o))
        for o in chosen
    ]
    return pytest.mark.parametrize("overload", marked)

"""The validated model of one structured operator: its meta function, impls and formulas."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from .backends import Backend
from .errors import require
from .schema import Argument, Form, Schema

ITERATOR = "TensorIteratorBase"
ELEMENT_BASE = "ElementMetaBase"
NO_IMPL = "none"

# What `structured_inherits` may name, and its header.
BASE_CLASSES = {
    "MetaBase": "aten_mini/structured/meta_base.h",
    ITERATOR: "aten_mini/structured/tensor_iterator.h",
    "ViewIteratorBase": "aten_mini/ops/view_iterator.h",
    "RandomOperatorBase": "aten_mini/ops/random_operator.h",
    ELEMENT_BASE: "aten_mini/structured/element_meta.h",
}

# The limits of aten_mini/structured/.
MAX_ITERATOR_INPUTS = 4
MAX_CONSTANTS = 3


@dataclass(frozen=True)
class Formula:
    name: str
    dtypes: str
    """The name of a set in `at::Dtypes`."""


@dataclass(frozen=True)
class Loops:
    """The formulas from which each backend builds an operator's impl."""

    kind: str
    """`pointwise` or `reduction`."""

    formulas: tuple[Formula, ...]
    has_generated_meta: bool = False
    has_shortcut: bool = False
    """Whether plain calls may skip the meta function. See Note [The pointwise shortcut]."""

    promotion: str = "Common"
    is_predicate: bool = False
    casts_output: bool = True


@dataclass(frozen=True)
class Element:
    """See Note [Element formulas]."""

    formula: Formula
    has_generated_meta: bool
    keys: frozenset[str]
    """The backends whose impl is made of it: all that have no hand-written one."""


@dataclass(frozen=True)
class ComplexSupport:
    """See Note [Complex tensors]."""

    formulas: tuple[str, ...]
    """Those of the operator's loops that have a complex counterpart."""

    is_result_real: bool = False


@dataclass(frozen=True)
class Precomputed:
    """Values that meta hands to impl, in the place of the argument `replaces` or after all."""

    replaces: str | None
    values: tuple[Argument, ...]


@dataclass(frozen=True, eq=False)
class Structured:
    """A meta function and its impls. It is the body of every form of its operator."""

    out: Schema
    base_class: str
    precomputed: tuple[Precomputed, ...]
    impls: Mapping[str, str]
    """The impl class of each key. It takes the place of `loops` or `shared_impl`."""

    loops: Loops | None
    element: Element | None
    shared_impl: str | None
    """A function that every backend has and that needs only the meta object, or NO_IMPL."""

    complex_support: ComplexSupport | None = None

    def __post_init__(self) -> None:
        require(self.out.form is Form.OUT, "'structured: True' belongs on the out= form")
        require(
            not any(a.type.is_list for a in self.out.outs),
            "an operator with a list output cannot be structured: its number of outputs varies",
        )
        require(
            self.impls or self.loops or self.shared_impl,
            "a structured operator needs 'dispatch', 'pointwise', 'reduction', 'element' or "
            "'shared_impl'",
        )
        if self.base_class != "MetaBase":
            require(len(self.out.outs) == 1, f"{self.base_class} has exactly one output")
        names = [a.name for a in self.out.inputs]
        for item in self.precomputed:
            require(
                item.replaces is None or item.replaces in names,
                f"'precomputed' replaces '{item.replaces}', which is no argument",
            )
            if item.replaces:
                names.remove(item.replaces)
            for value in item.values:
                require(
                    not (value.type.is_tensor or value.type.is_list or value.default),
                    f"the precomputed '{value}' must be a single value without a default",
                )
        impl_names = [a.name for a in (*self.impl_inputs, *self.out.outs)]
        require(len(set(impl_names)) == len(impl_names), "'precomputed' repeats a name")
        if self.loops and self.loops.has_generated_meta:
            self._check_generated_meta()
        require(
            not (self.element and self.element.has_generated_meta and self.precomputed),
            "an element formula's own meta function precomputes nothing; say 'meta: manual'",
        )

    @property
    def formulas(self) -> tuple[Formula, ...]:
        if self.element:
            return (self.element.formula,)
        return self.loops.formulas if self.loops else ()

    @property
    def name(self) -> str:
        return class_prefix(self.out)

    @property
    def precomputed_values(self) -> tuple[Argument, ...]:
        return tuple(value for item in self.precomputed for value in item.values)

    @property
    def impl_inputs(self) -> tuple[Argument, ...]:
        replacements = {item.replaces: item.values for item in self.precomputed}
        kept = [b for a in self.out.inputs for b in replacements.get(a.name, (a,))]
        added = [v for item in self.precomputed if item.replaces is None for v in item.values]
        return (*kept, *added)

    def has_impl(self, backend: Backend) -> bool:
        is_generic = self.loops is not None or self.shared_impl not in (None, NO_IMPL)
        return backend.has_impls and (is_generic or backend.key in self.impls)

    def runs_on(self, backend: Backend) -> bool:
        return self.has_impl(backend) or not backend.has_impls or self.shared_impl == NO_IMPL

    def check_form(self, schema: Schema) -> None:
        """Refuses a functional or in-place schema that disagrees with the out= one."""
        require(schema.form is not Form.OUT, "an out= form cannot delegate to another")
        ours = [_essence(a) for a in self.out.inputs]
        theirs = [_essence(a) for a in schema.arguments if a not in schema.options]
        require(
            ours == theirs,
            f"its arguments ({', '.join(theirs)}) differ from those of "
            f"{self.out.full_name} ({', '.join(ours)})",
        )
        count = len(self.out.outs)
        require(
            len(schema.results) == count
            and all(r.type.is_tensor and not r.type.is_list for r in schema.results)
            and not schema.is_view,
            f"it must return {count} Tensor{'s' * (count > 1)}, as {self.out.full_name} does",
        )

    def _check_generated_meta(self) -> None:
        types = [str(a.type) for a in self.out.inputs]
        tensors, constants = types.count("Tensor"), len(types) - types.count("Tensor")
        require(
            all(t in ("Tensor", "Scalar", "float", "int") for t in types)
            and 1 <= tensors <= MAX_ITERATOR_INPUTS
            and constants <= MAX_CONSTANTS
            and not self.precomputed,
            f"a generated meta function takes 1 to {MAX_ITERATOR_INPUTS} Tensors and at most "
            f"{MAX_CONSTANTS} numbers, and precomputes nothing; say 'meta: manual' and write one",
        )


def class_prefix(out: Schema) -> str:
    """The operator's name and what its overload says beside `out`: `div_mode`."""
    noise = {"out", *(a.name for a in out.outs)}
    words = [] if out.overload in noise else out.overload.split("_")
    return "_".join([out.name, *(w for w in words if w and w not in noise)])


def _essence(argument: Argument) -> str:
    """What must agree between the forms of an operator."""
    plain = replace(argument, type=replace(argument.type, alias=None), default=None)
    return "*" * argument.is_keyword_only + str(plain)

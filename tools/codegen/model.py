"""The validated model of a library of operators, which is what the emitters print."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from .backends import Backend
from .errors import InputError, Location, require
from .schema import Argument, Form, Literal, Result, Schema
from .structured import NO_IMPL, Structured


@dataclass(frozen=True)
class Family:
    """Operators that share generated source files, and the header of their formulas."""

    name: str
    formulas_header: str | None = None
    namespace: str | None = None
    """If not the library's. Its operator `NAMESPACE_NAME` is registered there as `NAME`."""


PREFIXED_MODULES = ("fft", "linalg", "special")
"""Python has an operator `linalg_NAME` as `linalg.NAME`."""

COMPOSITE = "Composite"
ANY_DEVICE = "Any"


@dataclass(frozen=True)
class HandWritten:
    """Functions in `native::`, by backend key, or one under COMPOSITE or ANY_DEVICE."""

    functions: Mapping[str, str]

    def __post_init__(self) -> None:
        for key in (COMPOSITE, ANY_DEVICE):
            require(
                key not in self.functions or len(self.functions) == 1,
                f"'{key}' serves every backend, so it stands alone in 'dispatch'",
            )


@dataclass(frozen=True)
class Forward:
    """A call of another operator. Each of its arguments gets an argument of ours, or a literal."""

    target: Schema
    sources: tuple[Argument | Literal, ...]
    casts_output: bool = True


@dataclass(frozen=True)
class CopyOfResults:
    """A call of `source`, whose results are copied: to new contiguous tensors, or to `out=`."""

    source: Schema
    casts_output: bool = False


@dataclass(frozen=True)
class InplaceView:
    """Gives the first argument the geometry of `view`'s result."""

    view: Schema


Body = Structured | HandWritten | Forward | CopyOfResults | InplaceView


@dataclass(frozen=True)
class Traits:
    """See aten_mini/dispatch/traits.h."""

    formulas: tuple[str, ...] = ()
    """Those of a pointwise operator."""

    can_fail: str = "Never"
    is_random: bool = False
    shape_depends_on_values: bool = False


@dataclass(frozen=True)
class Function:
    """One overload of an operator."""

    schema: Schema
    body: Body
    family: Family
    location: Location
    traits: Traits
    is_function: bool = True
    """Whether it is a free function in C++ and in Python."""

    is_method: bool = False
    python_module: str | None = None
    """Where Python has the free function, if not at the top: `nn` stands for `nn.functional`."""

    python_hides: frozenset[str] = frozenset()
    """The variants that only C++ has. Python still reaches the overload through `ops`."""

    manual_cpp_binding: bool = False
    cpp_no_default_args: frozenset[str] = frozenset()
    may_alias: str | None = None
    """The argument of which the results are views in some calls, and not in others."""

    training_if: frozenset[str] = frozenset()
    """The arguments that, all set, put a call in training mode."""

    needs: frozenset[str] = frozenset()
    """The base names that a build with this one must have too. See Note [Selective builds]."""

    def __post_init__(self) -> None:
        if self.may_alias:
            require(
                self.schema.form is Form.FUNCTIONAL
                and any(r.type.is_tensor for r in self.schema.results)
                and not isinstance(self.body, Structured),
                "'may_alias' is for a functional operator that returns a Tensor, and is not "
                "structured",
            )
        if self.is_method:
            require(
                any(
                    a.name == "self" and a.type.is_tensor and not a.type.is_list
                    for a in self.schema.arguments
                ),
                "a method needs an argument 'Tensor self'",
            )

    def aliased_argument(self, result: Result) -> Argument | None:
        """The argument, not written, whose memory `result` may share."""
        if self.may_alias and result.type.is_tensor:
            return next(a for a in self.schema.arguments if a.name == self.may_alias)
        if result.type.alias is None or result.type.is_written:
            return None
        name = result.type.alias.name
        return next(a for a in self.schema.arguments if a.type.alias and a.type.alias.name == name)

    @property
    def is_composite(self) -> bool:
        if isinstance(self.body, HandWritten):
            return COMPOSITE in self.body.functions
        return isinstance(self.body, Forward | CopyOfResults)

    @property
    def serves_any_device(self) -> bool:
        if isinstance(self.body, Structured):
            return self.body.shared_impl == NO_IMPL
        if isinstance(self.body, HandWritten):
            return bool({COMPOSITE, ANY_DEVICE} & self.body.functions.keys())
        return True

    def has_kernel(self, backend: Backend) -> bool:
        if isinstance(self.body, Structured):
            return self.body.runs_on(backend)
        if isinstance(self.body, HandWritten):
            return self.serves_any_device or backend.key in self.body.functions
        return True


@dataclass(frozen=True)
class Synonym:
    """An overload under another name. It has no kernel or table: callers get those of `target`."""

    function: Function
    target: Function


def identifier(schema: Schema) -> str:
    """The C++ name of an overload's kernel and table: `add_Tensor`."""
    return f"{schema.name}_{schema.overload}" if schema.overload else schema.name


@dataclass(frozen=True)
class Library:
    namespace: str
    """`aten` for the built-in operators."""

    origin: str
    """The name of the YAML file."""

    functions: tuple[Function, ...]
    """In the order of the YAML, each entry before what it generates."""

    backends: tuple[Backend, ...]
    """Those that this build has."""

    synonyms: tuple[Synonym, ...] = ()
    always_needed: frozenset[str] = frozenset()
    """The base names that every build has."""

    left_out: frozenset[str] = frozenset()
    """The base names that are declared but not built. See Note [Selective builds]."""

    def __post_init__(self) -> None:
        owners: dict[str, Function] = {}
        for function in self.functions:
            names = [identifier(function.schema)]
            if isinstance(function.body, Structured) and function.schema == function.body.out:
                names.append(f"{function.body.name}_meta")
            for name in names:
                first = owners.setdefault(name, function)
                if first is not function:
                    raise InputError(
                        f"{function.schema.full_name} clashes with {first.schema.full_name} of "
                        f"line {first.location.line}: both are '{name}' in C++",
                        function.location,
                    )

    @property
    def is_builtin(self) -> bool:
        return self.namespace == "aten"

    @property
    def cpp_namespace(self) -> str:
        return "at::inline mini" if self.is_builtin else self.namespace

    @property
    def cpp_qualifier(self) -> str:
        return "at" if self.is_builtin else self.namespace

    @property
    def include_folder(self) -> str:
        return "aten_mini" if self.is_builtin else self.namespace

    def registered(self, function: Function) -> tuple[str, Schema]:
        """The namespace and the schema under which files and Python find an overload."""
        namespace = function.family.namespace
        if namespace is None:
            return self.namespace, function.schema
        name = function.schema.name.removeprefix(f"{namespace}_")
        return namespace, replace(function.schema, name=name)

    def builds(self, function: Function) -> bool:
        return function.schema.base_name not in self.left_out

    @cached_property
    def built(self) -> "Library":
        """The library without what is left out."""
        functions = tuple(filter(self.builds, self.functions))
        synonyms = tuple(s for s in self.synonyms if self.builds(s.target))
        return replace(self, functions=functions, synonyms=synonyms, left_out=frozenset())

    @cached_property
    def synonym_names(self) -> dict[str, str]:
        """Such as `clamp_` for `clip_`."""
        return {s.function.schema.name: s.target.schema.name for s in self.synonyms}

    @cached_property
    def families(self) -> dict[Family, list[Function]]:
        families: dict[Family, list[Function]] = {}
        for function in self.functions:
            families.setdefault(function.family, []).append(function)
        return families


def structured_in(functions: Iterable[Function]) -> list[Structured]:
    """The structured operators whose out= form is among `functions`."""
    return [f.body for f in functions if isinstance(f.body, Structured) and f.schema == f.body.out]

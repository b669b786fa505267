"""Prints the public names of the operators, of C++ and of the importable Python package."""

import importlib
import re
from collections.abc import Iterator
from pathlib import Path

from codegen.loader import load_library
from codegen.selection.cpp_index import Definition, Index, qualified_name

ROOT = Path(__file__).resolve().parents[1]

# With all that they include.
HEADERS = (
    "ATen.h",
    "cuda/context.h",
    "cuda/device_guard.h",
    "dispatch/registration.h",
    "dispatch/registry.h",
    "ops/custom_generator.h",
    "ops/elementary.h",
    "ops/formula.h",
    "ops/random_operator.h",
    "ops/view_iterator.h",
    "runtime/session.h",
)
# What those headers show only because templates, generated code or the bindings need it. A class
# stands for its members too.
PLUMBING = (
    r".*::unsafe\w+",
    r".*::bind_outputs",
    r"ActivityScope::note_allocation",
    r"Backend::(casts_outputs|dispatches|key_for|reus\w+|without_output_cast)",
    r"Error::set_operator",
    r"LoopNest::build_\w+",
    r"Operator::(Invoker|Preparer|call_untyped|preparer|select)",
    r"OperatorLibrary",
    r"Registration::Clear",
    r"SchemaArgument::(Flag|flags)",
    r"Storage::(check_can_reserve|identity|is_padded|pin|unpin)",
    r"TensorIteratorBase::(is_trivial|skips_common_dtype)",
    r"TypedOperator::call_slowly",
    r"UntypedResults",
    r"cpu::Target",
    r"distribution::\w+::(from_words|kWords|below|standard_pair|trial)",
    r"distribution::(Drawable|draw_words|join|largest_below|unit_interval)",
    r"formula::(arity|compute_dtype_for)",
    r"k(DefaultSeed|NumDispatchKeys|NumScalarTypes|StoragePadding)",
)
MODULES = ("", ".cuda", ".linalg", ".nn", ".nn.functional", ".ops", ".return_types", ".runtime")


def operator_names() -> Iterator[str]:
    """A schema stands for all of its generated C++ forms."""
    for function in load_library(ROOT / "aten_mini/native_functions.yaml").functions:
        if not function.schema.name.startswith("_pack"):
            variants = ["function"] * function.is_function + ["method"] * function.is_method
            yield f"operator {function.schema}  [{', '.join(variants)}]"


def cpp_names() -> Iterator[str]:
    names = set(_declared_names())
    for pattern in PLUMBING:
        plumbing = {name for name in names if re.fullmatch(f"at::(?:{pattern})(::.*)?", name)}
        if not plumbing:
            raise SystemExit(f"PLUMBING has {pattern}, which matches no name")
        names -= plumbing
    return (f"c++ {name}" for name in names)


def _declared_names() -> Iterator[str]:
    elementary = (ROOT / "aten_mini/ops/elementary.h").read_text(encoding="utf-8")
    for name in re.findall(r"^AT_UNARY\((\w+)\)", elementary, re.MULTILINE):
        yield f"at::formula::{name}"
    paths = ROOT.glob("aten_mini/**/*.h")
    index = Index({p.relative_to(ROOT).as_posix(): p.read_text(encoding="utf-8") for p in paths})
    for file in {file for header in HEADERS for file in index.seen_from(f"aten_mini/{header}")}:
        for definition in index.definitions.get(file, ()):
            if "detail" not in definition.scope and _is_name(definition.name):
                name = "::".join(["at", *definition.scope, definition.name])
                yield name
                yield from (f"{name}::{m}" for m in _members(definition) if _is_name(m))


def _is_name(word: str) -> bool:
    is_macro = word.startswith("AT_")
    return (
        word.isidentifier()
        and not is_macro
        and word not in ("operator", "requires", "static_assert")
    )


def _members(definition: Definition) -> Iterator[str]:
    """Enumerators, and what is public or protected in a class."""
    tokens = definition.tokens
    if "{" not in tokens:
        return
    head = tokens[: tokens.index("{")]
    position = head.index(definition.name) if definition.name in head else 0
    kinds = {"class", "struct", "enum"} & set(head[max(position - 3, 0) : position])
    if not kinds or head[position + 1 : position + 2] == ("(",):
        return
    is_visible = kinds != {"class"}
    ends = (",", "}") if "enum" in kinds else (";", "}")
    statement: list[str] = []
    depth = 0
    for token in tokens[len(head) + 1 :]:
        statement.append(token)
        depth += (token in ("{", "(")) - (token in ("}", ")"))
        if statement in (["public", ":"], ["protected", ":"], ["private", ":"]):
            is_visible, statement = statement[0] != "private", []
        elif depth <= 0 and token in ends:
            name = qualified_name([*statement[:-1], ";"])[-1]
            is_own = "friend" not in statement and name != definition.name and statement[0] != ","
            if is_visible and is_own and not name.endswith("_"):
                yield name
            statement = []


def python_names() -> Iterator[str]:
    for module in (importlib.import_module(f"aten_mini{suffix}") for suffix in MODULES):
        for name in dir(module):
            value = getattr(module, name)
            if name.startswith("_") or name == "annotations":
                continue
            yield f"python {module.__name__}.{name}"
            for base in value.__mro__ if isinstance(value, type) else ():
                if base.__module__.startswith("aten_mini"):
                    members = (member for member in vars(base) if not member.startswith("_"))
                    yield from (f"python {module.__name__}.{name}.{member}" for member in members)


if __name__ == "__main__":
    print(*sorted({*operator_names(), *cpp_names(), *python_names()}), sep="\n")

"""Prints the names that the manual, the examples and the operator reference show.

Of all that the C++ headers and the importable Python package define, a name counts if it is a word
of the code there, and a member if its class is one too.
"""

import importlib
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from codegen.loader import load_library
from cpp_index import Definition, Index, qualified_name

ROOT = Path(__file__).resolve().parents[1]

# With all that they include.
HEADERS = (
    "ATen.h",
    "cuda/context.h",
    "cuda/device_guard.h",
    "dispatch/registration.h",
    "dispatch/registry.h",
    "ops/custom_generator.h",
    "ops/element.h",
    "ops/elementary.h",
    "ops/formula.h",
    "ops/random_operator.h",
    "ops/view_iterator.h",
    "runtime/package.h",
    "runtime/session.h",
)
# For those who work on the library.
INNER_PAGES = ("architecture.md", "performance.md", "stability.md", "testing.md")
# The manual shows members of these, which a program gets without spelling the class.
UNSPELLED = {
    "Model",
    "OperatorTime",
    "Port",
    "Report",
    "Shape",
    "Size",
    "Step",
    "TensorBase",
    "return_types",
}
# The manual has these words in another sense.
HOMONYMS = re.compile(r".*(Error::Error|::impl|Operator::select|Scalar::load)")
FENCE = re.compile(r"^```(\w*)\n(.*?)^```", re.DOTALL | re.MULTILINE)
MODULES = (
    "",
    ".cuda",
    ".fft",
    ".integrations.transformers",
    ".linalg",
    ".nn",
    ".nn.functional",
    ".ops",
    ".return_types",
    ".runtime",
    ".safetensors",
    ".special",
    ".testing",
)


def shown_words(language: str, *suffixes: str) -> set[str]:
    """The words of the examples and blocks in one language, and of all code within sentences."""
    pages = [ROOT / "README.md", *(p for p in ROOT.glob("docs/*.md") if p.name not in INNER_PAGES)]
    examples = [path for path in ROOT.glob("examples/**/*") if path.suffix in suffixes]
    code = [path.read_text(encoding="utf-8") for path in examples]
    for text in (page.read_text(encoding="utf-8") for page in pages):
        code += [block for kind, block in FENCE.findall(text) if kind == language]
        code += re.findall(r"`([^`]+)`", FENCE.sub("", text))
    return set(re.findall(r"\w+", re.sub(r"(//|# ).*", "", "\n".join(code))))


def only_shown(names: Iterable[str], separator: str, words: set[str]) -> Iterator[str]:
    for name in names:
        _, *owners, last = name.split(separator)
        if last in words and all(owner in words or owner in UNSPELLED for owner in owners):
            yield name


def public_names() -> Iterator[str]:
    python_words = shown_words("python", ".py")
    # A schema of the operator reference stands for all of its generated C++ forms.
    library = load_library(ROOT / "aten_mini/operators")
    for function in (*library.functions, *(synonym.function for synonym in library.synonyms)):
        if not function.schema.name.startswith(("_pack", "_missing")):
            variants = ["function"] * function.is_function + ["method"] * function.is_method
            python_words.add(function.schema.name.removeprefix(f"{function.python_module}_"))
            yield f"operator {function.schema}  [{', '.join(variants)}]"
    for name in only_shown(cpp_names(), "::", shown_words("cpp", ".cpp", ".h")):
        if not HOMONYMS.fullmatch(name):
            yield f"c++ {name}"
    for name in only_shown(python_names(), ".", python_words):
        yield f"python {name}"


def cpp_names() -> Iterator[str]:
    elementary = (ROOT / "aten_mini/ops/elementary.h").read_text(encoding="utf-8")
    for name in re.findall(r"^AT_UNARY\((\w+)\)", elementary, re.MULTILINE):
        yield f"at::formula::{name}"
    dtypes = (ROOT / "aten_mini/core/dtype_table.h").read_text(encoding="utf-8")
    for name in re.findall(r"^  ROW\((\w+),", dtypes, re.MULTILINE):
        yield from (f"at::k{name}", f"at::ScalarType::{name}")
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
            yield f"{module.__name__}.{name}"
            for base in value.__mro__ if isinstance(value, type) else ():
                if base.__module__.startswith("aten_mini"):
                    members = (member for member in vars(base) if not member.startswith("_"))
                    yield from (f"{module.__name__}.{name}.{member}" for member in members)


if __name__ == "__main__":
    print(*sorted(set(public_names())), sep="\n")

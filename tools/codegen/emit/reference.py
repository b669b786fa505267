"""The operator reference: every schema, with its dtypes and backends."""

from ..backends import BACKENDS
from ..model import CopyOfResults, Forward, Function, Library
from ..structured import Structured

_INTRODUCTION = """\
# Operators

Generated from the operator YAML. Every schema has a typed, a direct and a boxed call in C++, and is
in `aten_mini.ops` in Python. The dtypes are those in which a formula computes, after promotion;
where none are given, they are PyTorch's. A composite runs wherever the operators that it calls do.
"""


def emit(library: Library) -> dict[str, str]:
    by_name = {f.schema.full_name: f for f in library.functions}
    sections = [_INTRODUCTION]
    for family, functions in library.built.families.items():
        prefix = f"{family.namespace}::" if family.namespace else ""
        rows = [
            f"| `{prefix}{_cell(str(library.registered(f)[1]))}` "
            f"| {f.schema.form.value} | {_describe(f, by_name)} |\n"
            for f in sorted(functions, key=lambda f: f.schema.base_name.strip("_"))
        ]
        head = "| Schema | Form | Dtypes | Backends |\n|---|---|---|---|\n"
        sections.append(f"## {family.name}\n\n{head}{''.join(rows)}")
    on_cpu = {
        f.schema.base_name for f in library.built.functions if not f.has_kernel(BACKENDS["CUDA"])
    }
    if on_cpu:
        names = ", ".join(f"`{name}`" for name in sorted(on_cpu))
        sections.append(
            f"## Without a kernel for CUDA\n\nThese, and the composites that call them: {names}.\n"
        )
    if synonyms := library.built.synonym_names:
        rows = [f"| `{name}` | `{target}` |\n" for name, target in sorted(synonyms.items())]
        sections.append(f"## Synonyms\n\n| Name | Stands for |\n|---|---|\n{''.join(rows)}")
    return {"operators.md": "\n".join(sections)}


def _cell(text: str) -> str:
    return text.replace("|", "\\|").replace("`", "'")


def _describe(function: Function, by_name: dict[str, Function]) -> str:
    body = function.body
    if isinstance(body, Forward | CopyOfResults):
        target = body.target if isinstance(body, Forward) else body.source
        return _describe(by_name[target.full_name], by_name)
    formulas = body.formulas if isinstance(body, Structured) else ()
    if isinstance(body, Structured) and body.element and not body.element.has_generated_meta:
        formulas = ()  # its meta function may take fewer
    dtypes = ", ".join(dict.fromkeys(formula.dtypes.lower() for formula in formulas))
    backends = ", ".join(key for key, backend in BACKENDS.items() if function.has_kernel(backend))
    return f"{dtypes} | {'composite' if function.is_composite else backends}"

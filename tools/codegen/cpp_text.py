"""Lays out generated C++ as a person would."""

from collections.abc import Iterable, Sequence

from .cpp_signatures import Signature

WIDTH = 100
NOTICE = "Generated from the operator YAML. Do not edit."


def wrap(head: str, items: Sequence[str], tail: str, indent: int = 0) -> str:
    """`head`, the items with commas and `tail`, on one line or else packed into hanging ones."""
    margin = " " * indent
    line = f"{margin}{head}{', '.join(items)}{tail}"
    if len(line) <= WIDTH or not items:
        return line
    lines = [margin + head, margin + "   "]
    for word in [*(f"{item}," for item in items[:-1]), items[-1] + tail]:
        if len(lines[-1]) + 1 + len(word) > WIDTH and lines[-1].strip():
            lines.append(margin + "   ")
        lines[-1] += f" {word}"
    return "\n".join(lines)


def call(head: str, arguments: Sequence[str], indent: int = 2) -> str:
    """A statement that ends in a call, such as `return f(a, b);`."""
    return wrap(f"{head}(", arguments, ");", indent)


def declaration(signature: Signature, prefix: str = "", suffix: str = "", indent: int = 0) -> str:
    head = f"{prefix}{signature.returns} {signature.name}("
    return wrap(head, signature.parameter_list(defaults=True), f"){suffix};", indent)


def definition(
    signature: Signature, body: Iterable[str], prefix: str = "", suffix: str = ""
) -> str:
    """Only an inline definition, which is also the declaration, states defaults."""
    head = f"{prefix}{signature.returns} {signature.name}("
    parameters = signature.parameter_list(defaults="inline" in prefix)
    return "\n".join([wrap(head, parameters, f"){suffix} {{"), *body, "}"])


def namespace(name: str, blocks: Iterable[str]) -> str:
    """The blocks with blank lines between them, or nothing if there are none."""
    body = "\n\n".join(filter(None, blocks))
    label = f"namespace {name}".rstrip()
    return f"{label} {{\n\n{body}\n\n}}  // {label}" if body else ""


def source(includes: Iterable[str], *blocks: str, preamble: str = f"// {NOTICE}") -> str:
    lines = "\n".join(f"#include <{path}>" for path in sorted(set(includes)))
    return "\n\n".join(filter(None, [preamble, lines, *blocks])) + "\n"


def header(includes: Iterable[str], *blocks: str) -> str:
    return source(includes, *blocks, preamble=f"// {NOTICE}\n#pragma once")

"""A source file for each family, with its kernels, tables and dispatching functions."""

from .. import cpp_text
from ..model import Library
from . import functions, kernels, tables


def emit(library: Library) -> dict[str, str]:
    files = {}
    library = library.built
    for family in library.families:
        includes = [
            *kernels.includes(library, family),
            tables.header(library),
            tables.IDENTIFIERS_HEADER,
            functions.header(library),
        ]
        blocks = [
            *kernels.definitions(library, family),
            tables.definitions(library, family),
            *functions.definitions(library, family),
        ]
        body = cpp_text.namespace(library.cpp_namespace, blocks)
        files[f"sources/{family.name}_operators.cpp"] = cpp_text.source(includes, body)
    return files

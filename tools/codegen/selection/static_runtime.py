"""The operators that the static runtime looks up by name, and when it does."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

from .cpp_index import Definition, Index

PASSES = "aten_mini/runtime/passes/"

_BATCH_NORM = "_native_batch_norm_legit_no_training"

# A build that has the first operator gets the others. The passes do without theirs, so this only
# keeps a model as fast as in a full build. A test sees to it that none of theirs is missing.
COMPANIONS = {
    "mm": ("addmm",),
    "addmm": ("_pack_linear", "_packed_linear"),
    "convolution": ("_pack_convolution", "_pack_winograd", "_packed_convolution"),
    "index_select": ("_packed_rows",),
    _BATCH_NORM: ("add", "mul", "neg", "rsqrt"),
    # The reader puts the first in the place of the second, and `inspect` lists what it put.
    "reshape": ("view",),
    "reshape_as": ("view_as",),
}

# The reader's tables: rows of a target and its rule, and rows of two spellings.
_RULE_TABLES = ("kLowerings", "kRewrites")
_SYNONYM_TABLE = "kSynonyms"


def names_in(definitions: Iterable[Definition]) -> set[str]:
    """The operators in strings such as "aten::add.out". One after `==` is only recognised."""
    return {
        token[1:-1].removeprefix("aten::").partition(".")[0]
        for definition in definitions
        for last, token in pairwise(definition.tokens)
        if token.startswith('"aten::') and token != '"aten::"' and last != "=="
    }


class StaticRuntime:
    def __init__(self, index: Index) -> None:
        files = [f for f in index.definitions if f.startswith("aten_mini/runtime/")]
        code = [d for file in files if not file.startswith(PASSES) for d in index.definitions[file]]
        tables = {d.name: d for d in code if d.name in (*_RULE_TABLES, _SYNONYM_TABLE)}

        self.lowerings: dict[str, set[str]] = {}
        """What the reader calls for each of PyTorch's operators that it rewrites."""

        of_rules: set[Definition] = set(tables.values())
        for table in (tables[name] for name in _RULE_TABLES):
            for target, rule in _rules(table):
                helpers = index.reach(index.resolve(table.file, rule))
                own = {d for d in helpers if d.file == table.file and d.is_private}
                of_rules |= own
                self.lowerings[target] = names_in(own)

        spellings = tables[_SYNONYM_TABLE].strings()
        self.synonyms = dict(zip(spellings[::2], spellings[1::2], strict=True))

        self.always = names_in(d for d in code if d not in of_rules)
        """What reading, planning and running any model may call."""


def _rules(table: Definition) -> Iterator[tuple[str, str]]:
    for position, token in enumerate(table.tokens):
        if token.startswith('"aten::'):
            yield token[1:-1].removeprefix("aten::"), table.tokens[position + 2]

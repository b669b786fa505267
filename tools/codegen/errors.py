"""Mistakes in the generator's input, as its user is told of them."""

import difflib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass


@dataclass(frozen=True)
class Location:
    """A place in a YAML file, and the operator declared there if that is known."""

    file: str
    line: int
    operator: str = ""

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"


class InputError(Exception):
    """A mistake in the input. Code that does not know where it is leaves that to `located`."""

    def __init__(self, cause: str, location: Location | None = None) -> None:
        super().__init__(cause)
        self.cause = cause
        self.location = location

    def __str__(self) -> str:
        if self.location is None:
            return f"error: {self.cause}"
        operator = f"{self.location.operator}: " if self.location.operator else ""
        return f"{self.location}: error: {operator}{self.cause}"


@contextmanager
def located(location: Location) -> Iterator[None]:
    """Completes the errors raised inside with what they lack of `location`."""
    try:
        yield
    except InputError as error:
        inner = error.location or location
        error.location = Location(inner.file, inner.line, inner.operator or location.operator)
        raise


def require(condition: object, cause: str) -> None:
    if not condition:
        raise InputError(cause)


def unknown(what: str, name: str, valid: Iterable[str]) -> str:
    """Says that `name` is no valid `what`, and offers the nearest one."""
    by_folded = {choice.casefold(): choice for choice in valid}
    nearest = difflib.get_close_matches(name.casefold(), by_folded, n=1, cutoff=0.5)
    if nearest:
        return f"unknown {what} '{name}'; did you mean '{by_folded[nearest[0]]}'?"
    if 0 < len(by_folded) <= 20:
        return f"unknown {what} '{name}'; expected one of {', '.join(by_folded.values())}"
    return f"unknown {what} '{name}'"

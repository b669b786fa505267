"""Gives the generator's parser damaged schemas. What it accepts must print back as itself."""

from functools import partial

from codegen.errors import InputError
from codegen.schema_parser import parse_schema

from .calls import OPERATORS
from .mutation import splice
from .supervisor import Finding

SEEDS = [operator.__doc__.removeprefix("aten::") for operator in OPERATORS.values()]
PIECES = (
    *"()[]?!*,.=-'\"\\ \n\0é0",
    "->",
    "Tensor",
    "int",
    "None",
    "1e999",
    "9" * 5000,
    "[" * 2000,
)
MAX_BYTES = 1000


def trial(text):
    try:
        schema = parse_schema(text)
    except InputError:
        return "refused"
    except Exception as error:
        raise Finding(f"a {type(error).__name__} in place of a message") from error
    if parse_schema(str(schema)) != schema:
        raise Finding(f"it prints as {schema}")
    return "accepted"


def trials(random, episode):
    while True:
        text = splice(random, random.choice(SEEDS), PIECES)
        yield repr(text), partial(trial, text)


def seeds(random):
    return (text.encode() for text in SEEDS)


def fuzz(data):
    trial(data.decode(errors="replace"))

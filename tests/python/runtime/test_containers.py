"""Every leaf, key and constant of a call's arguments and results is checked or kept."""

import collections
import dataclasses
import enum
import json
import math
import pickle

import pytest
import torch
from exporting import PROGRAM, Function, export, rewrite, save
from torch.utils import _pytree as pytree

from aten_mini import runtime

X = torch.ones(1)


@dataclasses.dataclass
class Sample:
    values: torch.Tensor
    mask: torch.Tensor | None = None
    keys: torch.Tensor | None = None


class Tagged:
    def __init__(self, items, tag):
        self.items, self.tag = items, tag


class Noted(Tagged):
    """Its context is no JSON."""


class Side(enum.Enum):
    LEFT = 0
    RIGHT = 1


Span = collections.namedtuple("Span", "start end")
torch.export.register_dataclass(Sample, serialized_type_name="tests.Sample")
pytree._register_namedtuple(Span, serialized_type_name="tests.Span")
pytree.register_pytree_node(
    Tagged, lambda t: (t.items, t.tag), Tagged, serialized_type_name="tests.Tagged"
)
pytree.register_pytree_node(
    Noted,
    lambda t: (t.items, t.tag),
    Noted,
    serialized_type_name="tests.Noted",
    to_dumpable_context=str,
    from_dumpable_context=str,
)


def test_a_field_that_was_none_must_stay_none_and_is_returned(path):
    def forward(self, sample):
        return Sample(sample.values + 1, keys=sample.values + 2)

    model = runtime.load(export(path, forward, (Sample(X),)))
    for given in (Sample(X), {"values": X}, {"values": X, "mask": None}):
        for result in (model(given), pickle.loads(pickle.dumps(model(given)))):
            assert (result.values.item(), result.mask, result.keys.item()) == (2, None, 3)
            assert result[1] is result["keys"]
    for given in (Sample(X, mask=X), {"values": X, "mask": X}, Sample(X, 0)):
        with pytest.raises(ValueError, match=r"sample\.mask must be None, as it was at export"):
            model(given)
    with pytest.raises(TypeError, match="must have the keys"):
        model({"values": X, "other": None})


@pytest.mark.parametrize(
    ("kind", "tag", "context"),
    [
        (Tagged, [2, 2], (2, 2)),
        (Tagged, [1, 0], (1, 0)),
        (Tagged, ["a", "a"], ("a", "a")),
        (Tagged, [1, True], (1, True)),
        (Tagged, [[1, 2], [3]], ((1, 2), (3,))),
        (Tagged, {"limit": math.inf}, {"limit": math.inf}),
        (Noted, "[1, 2) open", "[1, 2) open"),
    ],
)
def test_a_context_that_names_no_items_is_kept_beside_them(path, kind, tag, context):
    model = runtime.load(export(path, lambda self, x: kind([x + 1, x + 2], tag), (X,)))
    for result in (model(X), pickle.loads(pickle.dumps(model(X)))):
        assert ([item.item() for item in result], result.context) == ([2, 3], context)


KEYS = [Side.LEFT, Side.RIGHT, (1, 2), (3, Side.LEFT), 2**70, 2**70 + 1, -math.inf, None, "1", 1]


@pytest.mark.parametrize("keys", [KEYS, KEYS[2:4]], ids=["many", "like a dataclass"])
@pytest.mark.parametrize("kind", [dict, collections.OrderedDict, collections.defaultdict])
def test_keys_of_every_kind(path, kind, keys):
    def make(items):
        return kind(list, items) if kind is collections.defaultdict else kind(items)

    given = make({key: X * i for i, key in enumerate(keys)})
    export(path, lambda self, d: make({key: item + 1 for key, item in d.items()}), (given,))
    model = runtime.load(path)
    result = model(given)
    assert type(result) is kind and getattr(result, "default_factory", list) is list
    assert [(type(key), key) for key in result] == [(type(key), key) for key in keys]
    assert [item.item() for item in result.values()] == list(range(1, len(keys) + 1))
    with pytest.raises(TypeError, match="must have the keys"):
        model(dict(zip([*keys[1:], "LEFT"], given.values(), strict=True)))


def test_an_enum_need_not_be_importable(path):
    local = enum.Enum("Local", "A B")
    given = {local.A: X, local.B: X * 3}
    module = Function(lambda self, d: {local.B: d[local.B] - d[local.A]})
    program = torch.export.export(module, (given,))
    program.example_inputs = None  # which would be pickled
    model = runtime.load(save(program, path))
    assert model(given)[local.B].item() == 2
    with pytest.raises(TypeError, match=r"must have the keys \[Local.A, Local.B\]"):
        model(dict(zip(enum.Enum("Other", "A B"), given.values(), strict=True)))


def test_the_order_of_items_is_checked_where_it_has_a_meaning(path):
    def forward(self, span, ordered):
        return span.end - span.start, torch.cat(list(ordered.values()))

    ordered = collections.OrderedDict(a=X, b=X * 2)
    model = runtime.load(export(path, forward, (Span(X, X * 5), ordered)))
    backwards = collections.namedtuple("Backwards", "end start")(X * 5, X)
    assert model(backwards, ordered)[0].item() == 4
    with pytest.raises(TypeError, match=r"span must have the keys \['start', 'end'\]"):
        model(collections.namedtuple("Other", "start length")(X, X), ordered)
    with pytest.raises(TypeError, match=r"keys in the order \['a', 'b'\]"):
        model(backwards, collections.OrderedDict(b=X, a=X))


def test_an_empty_dict_is_no_wildcard(path):
    model = runtime.load(export(path, lambda self, x, options: x + 1, (X, {})))
    assert model(X, {}).item() == 2
    for other in (None, X, {"a": 1}):
        with pytest.raises(TypeError, match="options must"):
            model(X, other)


@pytest.mark.parametrize(
    ("constant", "others"),
    [
        (2, [2.0, 3, "2"]),
        (1, [True]),
        (True, [1, False]),
        (0.0, [-0.0, 0, None]),
        (math.inf, [math.nan]),
        (None, [0, X]),
        (2**70, [2**70 + 1, 2.0**70]),
        (-(2**63) - 1, [-(2**63)]),
        ("a\0é", ["a"]),
    ],
    ids=ascii,
)
def test_a_constant_is_matched_and_returned_exactly(path, constant, others):
    model = runtime.load(export(path, lambda self, x, c: (x + 1, [c, x, x]), (X, constant)))
    returned, first, second = model(X, constant)[1]
    assert repr(returned) == repr(constant) and first.item() == second.item() == 1
    for other in others:
        with pytest.raises(ValueError, match="which export made a constant"):
            model(X, other)


def test_a_deque_keeps_its_length_limit(path):
    model = runtime.load(export(path, lambda self, x: collections.deque([x + 1], 3), (X,)))
    assert model(X).maxlen == 3


@pytest.mark.parametrize("keys", [["a", "a"], [1, 1.0], ["a"], [{}, "b"]], ids=str)
def test_keys_that_would_lose_an_output_are_damage(path, keys):
    def change(records):
        signature = records[PROGRAM]["graph_module"]["module_call_graph"][0]["signature"]
        version, tree = json.loads(signature["out_spec"])
        signature["out_spec"] = json.dumps([version, tree | {"context": json.dumps(keys)}])

    export(path, lambda self, x: {"a": x + 1, "b": x + 2}, (X,))
    with pytest.raises(ValueError, match=r"damaged.* key"):
        runtime.load(rewrite(path, path.with_name("changed.pt2"), change))

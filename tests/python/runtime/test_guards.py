"""The conditions that a file puts on its inputs' sizes: ranges, equalities and guards."""

import collections
import dataclasses
import enum
import json
import math

import pytest
import torch
from exporting import PROGRAM, both_forms, check_runs, export, graph_of, rewrite, save
from torch import nn
from torch.export import Dim
from torch.utils import _pytree as pytree

import aten_mini
from aten_mini import runtime


def test_inputs_are_checked_against_ranges_equalities_and_derived_sizes(path):
    def forward(self, a, b, c):
        return a + b, c[1:]

    n, m = Dim("n", min=3, max=9), Dim("m", min=1, max=20)
    example = (torch.ones(4, 2), torch.ones(4, 2), torch.ones(7))
    model = runtime.load(export(path, forward, example, None, [{0: n}, {0: n}, {0: 3 * m + 1}]))
    assert [(size.min, size.max) for size in model.inputs[0].sizes] == [(3, 9), (2, 2)]
    assert model.inputs[2].sizes[0].text.startswith("3*s")

    def call(a=(4, 2), b=(4, 2), c=(7,), dtype=aten_mini.float32):
        return model(aten_mini.ones(a, dtype=dtype), aten_mini.ones(b), aten_mini.ones(c))

    assert [result.shape for result in call((9, 2), (9, 2), (61,))] == [(9, 2), (60,)]
    for sizes, message in [
        ({"a": (2, 2), "b": (2, 2)}, "dimension 0 of input a must be at least 3, got 2"),
        ({"a": (10, 2), "b": (10, 2)}, "dimension 0 of input a must be at most 9, got 10"),
        ({"b": (5, 2)}, r"of input b must be s\d+ = 4, since dimension 0 of input a .* got 5"),
        ({"b": (4, 1)}, "dimension 1 of input b must be 2, got 1.*dynamic_shapes"),
        ({"a": (4,)}, r"input a must have shape \[s\d+, 2\], got \[4\]"),
        ({"c": (8,)}, r"input c must be of the form 3\*s\d+ \+ 1, got 8"),
        ({"c": (64,)}, "input c must be .* at most 20, got 64"),
    ]:
        with pytest.raises(ValueError, match=message):
            call(**sizes)
    with pytest.raises(TypeError, match="input a must have dtype float32, got float64"):
        call(dtype=aten_mini.float64)


def test_a_branch_on_a_size_is_guarded(path):
    def forward(self, pair):
        x = pair["x"][1]
        return x + 1 if x.shape[0] % 3 == 1 else x - 1

    def make(size):
        return ({"x": [torch.ones(1), torch.ones(size)]},)

    export(path, forward, make(4), None, [{"x": [None, {0: Dim.AUTO}]}])
    check_runs(path, forward, make(7))
    with pytest.raises(ValueError, match=r"exported for inputs with .* % 3"):
        runtime.load(path)(*make(6))


def export_with_free_size(path, forward, x, args, kwargs=None, strict=False):
    shapes = torch.export.ShapesCollection()
    shapes[x] = {0: Dim.AUTO}
    module = type("Module", (nn.Module,), {"forward": forward})()
    save(torch.export.export(module, args, kwargs, dynamic_shapes=shapes, strict=strict), path)


def by_parity(x):
    return x * 2 if x.shape[0] % 2 == 0 else x * 3


@pytest.mark.parametrize("strict", [False, True])
@pytest.mark.parametrize(
    ("forward", "make"),
    [
        (lambda self, x_0: by_parity(x_0), lambda x: ((x,), {})),
        (lambda self, a, *rest: by_parity(rest[1][0]), lambda x: ((1, torch.ones(2), [x]), {})),
        (
            lambda self, a, b, y, x: by_parity(x),
            lambda x: ((None, {"p": torch.ones(2), "q": "text"}), {"x": x, "y": torch.ones(2)}),
        ),
    ],
    ids=["named", "variadic", "keyword after constants"],
)
def test_a_guard_finds_its_input(path, forward, make, strict):
    def run(size):
        args, kwargs = make(torch.ones(size))
        return runtime.load(path)(*args, **kwargs).tolist()

    x = torch.ones(4)
    export_with_free_size(path, forward, x, *make(x), strict)
    assert run(6) == [2] * 6
    with pytest.raises(ValueError, match=r"exported for inputs with .* % 2"):
        run(5)


@pytest.mark.parametrize(
    ("condition", "accepted", "refused"),
    [
        (lambda n: n & (n - 1) == 0, 8, 6),
        (lambda n: n | 1 == 5, 5, 6),
        (lambda n: n ^ 6 < 4, 7, 3),
        (lambda n: torch._sym_log2(n) > 1.9, 9, 3),
        (lambda n: torch._sym_sqrt(n) < 2.5, 6, 7),
        (lambda n: torch._sym_sin(n) < 0, 5, 7),
        (lambda n: torch._sym_cos(n) < 0, 3, 5),
        (lambda n: torch._sym_tan(n) > 0, 7, 5),
        (lambda n: torch._sym_tanh(n) > 0.999, 5, 3),
        (lambda n: torch._sym_sinh(n) + torch._sym_cosh(n) < 200, 5, 6),
        (lambda n: torch._sym_atan(n) > 1.3, 5, 3),
        (lambda n: torch._sym_asin(n / 8) < torch._sym_acos(n / 8), 5, 9),
        (lambda n: round(n / 3, 1) < 1.69, 3, 5),
        (lambda n: round(n * 4.0, -1) < 25, 6, 7),
        (lambda n: round(n / 2) == 2, 5, 6),
        (lambda n: math.ceil(n / 3) == 2, 6, 7),
        (lambda n: (n / 2) % 2 < 0.75, 5, 6),
        (lambda n: n**0.5 < 2.5, 6, 7),
        (lambda n: 2**n < 40, 5, 6),
        (lambda n: torch.sym_not((n > 5) & (n < 9)), 9, 8),
        (lambda n: (n == 3) | (12 // (n - 3) > 5), 5, 6),
        (lambda n: torch.sym_min(n / 2, math.inf) < 2.75, 5, 6),
    ],
)
def test_the_arithmetic_of_guards(path, condition, accepted, refused):
    def forward(self, x):
        return x * 2 if condition(x.shape[0]) else x * 3

    x = torch.ones(4)
    export_with_free_size(path, forward, x, (x,))
    check_runs(path, forward, (torch.ones(accepted),))
    with pytest.raises(ValueError, match="exported for inputs with"):
        runtime.load(path)(torch.ones(refused))


class Color(enum.Enum):
    RED = 1


class Level(enum.IntEnum):
    HIGH = 7


@pytest.mark.parametrize(
    "key",
    [
        *("a.stride()", "b._base", "c.storage_offset()", "]", "it's", "\"'\\\n\0é\u2028\U000e0001"),
        *(
            "long" * 200,
            (1, ("a, b",)),
            -3,
            2**70,
            0.1,
            math.inf,
            None,
            True,
            Color.RED,
            Level.HIGH,
        ),
    ],
    ids=lambda key: ascii(key)[:20],
)
def test_a_guard_finds_the_item_of_any_key(path, key):
    def make(x):
        return ({"other": torch.ones(2), key: x},)

    x = torch.ones(4)
    export_with_free_size(path, lambda self, d: by_parity(d[key]), x, make(x))
    # Without the input's name, only its key can lead to it.
    name = runtime.load(path).inputs[1].name
    text = json.dumps(name)

    def rename(records):
        graph = json.dumps(records[PROGRAM]["graph_module"]).replace(text, '"renamed"')
        records[PROGRAM]["graph_module"] = json.loads(graph)

    model = runtime.load(rewrite(path, path.with_name("renamed.pt2"), rename))
    assert model(*make(torch.ones(6))).tolist() == [2] * 6
    with pytest.raises(ValueError, match="exported for inputs with"):
        model(*make(torch.ones(5)))


@dataclasses.dataclass
class Awkward:
    size: torch.Tensor
    _base: torch.Tensor


Measured = collections.namedtuple("Measured", "größe")


class Levels(list):
    """Names its items in a way that no file records."""


torch.export.register_dataclass(Awkward, serialized_type_name="tests.Awkward")
pytree._register_namedtuple(Measured, serialized_type_name="tests.Measured")
pytree.register_pytree_node(
    Levels,
    lambda levels: (list(levels), None),
    lambda items, _: Levels(items),
    serialized_type_name="tests.Levels",
    flatten_with_keys_fn=lambda levels: (
        [(pytree.GetAttrKey(f"level{i}"), item) for i, item in enumerate(levels)],
        None,
    ),
)


@pytest.mark.parametrize(
    ("make", "get"),
    [
        (lambda x: Awkward(x, torch.ones(3)), lambda given: given.size),
        (lambda x: Awkward(torch.ones(3), x), lambda given: given._base),
        (Measured, lambda given: given.größe),
        (lambda x: Levels([torch.ones(3), x]), lambda given: given[1]),
    ],
)
def test_a_guard_finds_the_field_of_a_class(path, make, get):
    x = torch.ones(4)
    export_with_free_size(path, lambda self, given: by_parity(get(given)), x, (make(x),))
    model = runtime.load(path)
    assert model(make(torch.ones(6))).tolist() == [2] * 6
    with pytest.raises(ValueError, match="exported for inputs with"):
        model(make(torch.ones(5)))


def test_a_guard_finds_a_member_of_the_variadic_keywords(path):
    def add_guard(records):
        records[PROGRAM]["guards_code"] = ["L['options']['x'].size()[0] != 3"]

    export(path, lambda self, *, x: x + 1, (), {"x": torch.ones(4)}, {"x": {0: Dim.AUTO}})
    model = runtime.load(rewrite(path, path.with_name("guarded.pt2"), add_guard))
    assert model(x=torch.ones(2)).shape == (2,)
    with pytest.raises(ValueError, match="exported for inputs with"):
        model(x=torch.ones(3))


def with_guard(layer_file, path, guard):
    guard = guard.replace("X", "L['input']")
    return runtime.load(rewrite(layer_file, path, lambda r: r[PROGRAM].update(guards_code=[guard])))


@pytest.mark.parametrize(
    "guard",
    [
        "X.stride()[0] != 4 and X.size()[0] != 3",
        "X.size()[0] != 3 and X._base.size()[0] % X.storage_offset() == 1",
        "not (X.size()[0] == 3 or X.stride()[1] == 1)",
        "X.size()[0] == 2 or 6 // (X.size()[0] - 2) > 6",
        "(1 if X.size()[0] == 2 else 1 // (X.size()[0] - 2) if X.size()[0] > 3 else 0) == 1",
        "math.log(3 - X.size()[0]) < math.inf",
    ],
)
def test_a_guard_is_checked_as_far_as_sizes_decide_it(layer_file, path, guard):
    model = with_guard(layer_file, path, guard)
    assert model(torch.ones(2, 4)).shape == (2, 3)
    with pytest.raises(ValueError, match="exported for inputs with"):
        model(torch.ones(3, 4))


@pytest.mark.parametrize(
    "guard",
    [
        "math.gamma(X.size()[0]) > 1",
        "X.size()[2] > 1",
        "X.is_pinned()",
        "L['other'].stride()[0] == 1",
        "G['limit'] > 1",
        "X.size()[0] is 2",
        "",
    ],
)
def test_a_guard_that_cannot_be_read_is_an_error(layer_file, path, guard):
    with pytest.raises(NotImplementedError, match="which cannot be checked"):
        with_guard(layer_file, path, guard)


@both_forms
@pytest.mark.parametrize(
    ("derive", "lowest", "below"), [(lambda n: 2 * n, 4, 2), (lambda n: n + 3, 5, 4)]
)
def test_the_range_of_a_derived_size(path, derive, lowest, below, decomposed):
    size = derive(Dim("n", min=2, max=20))
    export(path, lambda self, x: x + 1, (torch.ones(8),), None, [{0: size}], decomposed)
    model = runtime.load(path)
    assert (model.inputs[0].sizes[0].min, model.inputs[0].sizes[0].max) == (lowest, derive(20))
    assert model(torch.ones(lowest)).shape == (lowest,)
    with pytest.raises(ValueError, match=f"0 of input x must be at least {lowest}, got {below}"):
        model(torch.ones(below))


def test_a_bound_beyond_int64_is_no_bound(layer_file, path):
    def widen(records):
        for bounds in records[PROGRAM]["range_constraints"].values():
            bounds.update(min_val=-(2**70), max_val=2**63)

    assert runtime.load(rewrite(layer_file, path, widen))(torch.ones(99, 4)).shape == (99, 3)


def test_a_size_whose_symbols_no_input_gives_is_still_one_size(path):
    def as_product(records):
        for meta in graph_of(records)["tensor_values"].values():
            meta["sizes"][0]["as_expr"]["expr_str"] = "Mul(Symbol('a'), Symbol('b'))"

    n = Dim("n")
    export(path, lambda self, x, y: x + y, (torch.ones(4), torch.ones(4)), None, [{0: n}, {0: n}])
    model = runtime.load(rewrite(path, path.with_name("product.pt2"), as_product))
    assert model(torch.ones(6), torch.ones(6)).shape == (6,)
    with pytest.raises(ValueError, match="input y must be 6, as dimension 0 of input x is, got 1"):
        model(torch.ones(6), torch.ones(1))


def test_an_integer_may_be_negative_unless_the_model_relies_on_its_sign(path):
    x, shapes = torch.ones(1), [None, Dim.DYNAMIC]
    model = runtime.load(export(path, lambda self, x, n: x * n, (x, -5), None, shapes))
    assert [model(x, n).item() for n in (-5, 0, 2**40, -(2**40))] == [-5, 0, 2**40, -(2**40)]
    export(path, lambda self, x, n: x * n if n >= 0 else x, (x, 5), None, shapes)
    with pytest.raises(ValueError, match=">= 0"):
        runtime.load(path)(x, -1)

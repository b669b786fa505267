"""How functions, methods and `ops` read their arguments and hand back their results."""

import enum
import pickle
import pydoc
import sys

import numpy as np
import pytest
import torch
from optable.tensors import assert_values, to_torch

import aten_mini as am


class Two:
    def __index__(self):
        return 2


class Axis(enum.IntEnum):
    COLUMNS = 1


def evaluate(text, lib):
    a = lib.arange(6, dtype=lib.float32).reshape(2, 3)
    names = {"a": a, "i": a.long(), "out": lib.empty(0), "two": lib.tensor(2), "Axis": Axis}
    return eval(text, {"lib": lib, "F": lib.nn.functional, "np": np, "Two": Two, **names})


ACCEPTED = """
lib.add(a, a, alpha=2)
lib.add(input=a, other=a)
lib.add(a, a, out=None)
lib.add(a, a, out=out)
lib.add(a, 2, out=out)
lib.add(i, 2, out=out)
lib.add(2, a)
lib.add(2, 3.5)
lib.sub(2.5, i)
lib.add(i, True)
lib.add(a, a, alpha=two)
lib.add(i.int(), two)
lib.add(a, np.float32(2.5))
lib.add(i, np.float64(2.5))
lib.add(i, np.int8(2))
lib.add(i, np.uint64(2))
lib.add(a, a, **{"".join(["al", "pha"]): 3})
lib.div(i, 2, rounding_mode="floor")
lib.div(7, a + 1, rounding_mode=None, out=out)
a.add(other=2, alpha=3)
lib.Tensor.add(a, a)
a.clone().copy_(3)
a.scatter(1, i[:, :1] * 0, 7)
a.scatter(1, index=i[:, :1] * 0, value=7)
a.amax(dim=None)
a.var(0)
a.var(False)
a.std(axis=1, unbiased=False, keepdims=True)
a.max(1).values
a.max(a.flip(0))
lib.min(a, dim=0, out=(out, lib.empty(0, dtype=lib.int64))).indices
a.sort(descending=True, stable=True)[1]
lib.topk(a, k=2).values
a.clamp(min=1)
a.clamp(max=two)
a.where(a > 2, 0.5)
lib.where(a > 2, 1, 0)
lib.where(a > 2, input=a, other=i)
lib.where(a > 2)[1]
a.nonzero()
lib.nonzero(a, as_tuple=True)[1]
lib.split(a, split_size_or_sections=[1, 2], dim=1)[1]
lib.cat((a, i), axis=-1)
a.repeat(2, 1)
a.roll(1, 1)
lib.pow(2, a)
lib.linalg.vector_norm(x=a, ord=1, dim=1)
lib.isclose(a, a + 1e-5)
i.isclose(i + 1, rtol=0.3)
lib.isclose(a / a, a / a, equal_nan=True)
lib.isclose(1 / a, -1 / a, rtol=3)
lib.tensor([lib.allclose(a, a + 1e-9), a.allclose(a + 1e-3), a.allclose(a + 1e-3, atol=0.1)])
a.clone().fill_(two)
a.reshape(3, 2)
a.reshape(6)
a.reshape((3, -1))
a.reshape([3, 2])
a.reshape(shape=(3, 2))
a.reshape(a.T.shape)
a.reshape(np.int64(3), Two())
a.reshape((3, two))
a.reshape([1] * 40 + [6])
a.view(lib.int32)
a.permute(1, 0)
a.new_ones(2, 1)
a[None].squeeze(0, 1)
a.sum(0)
a.sum(Axis.COLUMNS)
a.sum((0, 1), True)
a.sum(dim=None)
a.sum(axis=1, keepdims=True)
a.sum(dtype=lib.float64)
lib.sum(a, 1, out=out)
a.narrow(1, two, 1)
lib.zeros(2, 3)
lib.zeros(2)
lib.zeros(())
lib.zeros(size=(2, 3), requires_grad=False)
lib.zeros(2, 3, dtype=None, device="cpu", layout=lib.strided)
lib.zeros(2, 3, out=out, dtype=lib.float32, device=lib.device("cpu"))
lib.ones(2, dtype=float)
lib.ones(2, dtype=int)
lib.full((2,), np.float32(1.5))
lib.full((2,), two)
lib.arange(two)
lib.arange(1, 5, out=out)
lib.arange(0, 1, step=0.25)
lib.linspace(two, 4, steps=3)
lib.eye(2, m=3)
a.to(lib.int8)
a.to("cpu")
a.to("cpu", lib.int8)
a.to("cpu", None, False, True)
a.to(lib.device("cpu"), dtype=lib.int8, non_blocking=True)
a.to(i)
a.to()
a.to(device="cpu", dtype=lib.half)
a.bool().byte().char().short().int().long().half().bfloat16().float().double()
F.hardswish(a - 2)
F.hardswish(a - 2, inplace=False)
F.hardsigmoid(input=a - 2, inplace=True)
lib.ops.aten.add(a, 2)
lib.ops.aten.add.Tensor(a, 2)
lib.ops.aten.add.Scalar(a, 2, 3)
lib.ops.aten.add(self=a, other=a, out=out)
lib.ops.aten.sum.default(a)
lib.ops.aten.upsample_nearest1d(a[None], [5])
lib.ops.aten.upsample_nearest1d(a[None], None, [2])
"""

REFUSED = """
lib.add(a)
lib.add(a, "2")
lib.add(a, None)
lib.add(a, [1, 2, 3])
lib.add(a, a, a, a)
lib.add(a, a, beta=1)
lib.add(a, a, other=a)
lib.add(a, a, alpha=a)
lib.add(a, a, requires_grad=False)
lib.allclose(a, i)
lib.allclose(a, 1)
lib.isclose(a, a, rtol=-1)
lib.nonzero(a, out=out, as_tuple=True)
lib.add(a, 2**70)
a.add(a, out=out)
a.reshape(3, 2.0)
a.reshape((3, None))
a.reshape()
a.sum(0, keepdim=1)
a.select(0, True)
a.select(0, 1.0)
a.view_as(2)
lib.reshape(a, 3, 2)
lib.zeros(2, dtype=np.float32)
lib.zeros(2, dtype="float32")
lib.zeros(2, device="gpu")
lib.zeros(2, out=out, dtype=lib.int8)
a.to(None, None, None, None, None)
a.size(2)
a.size("0")
a.stride(0, 1)
lib.ops.aten.add(a)
lib.ops.aten.add.Tensor(a, a, 2)
lib.ops.aten.add.missing
lib.ops.aten.missing
"""


@pytest.mark.parametrize("text", ACCEPTED.strip().splitlines())
def test_takes_what_pytorch_takes(text):
    assert_values(to_torch(evaluate(text, am)), evaluate(text, torch), rounds=True)


@pytest.mark.parametrize("text", REFUSED.strip().splitlines())
def test_refuses_as_pytorch_refuses(text):
    with pytest.raises(Exception) as expected:
        evaluate(text, torch)
    with pytest.raises(expected.type):
        evaluate(text, am)


@pytest.mark.parametrize(
    "text",
    """
    a.add_(1)
    a.resize_(3, 2)
    a.t_()
    a.contiguous()
    a.to(am.float32)
    a.to("cpu")
    a.float()
    a.type_as(a)
    am.add(a, 1, out=a)
    am.ops.aten.mul.out(a, a, out=a)
    am.nn.functional.hardswish(a, inplace=True)
    am.nn.functional.hardswish(a, True)
    """.strip().splitlines(),
)
def test_returns_the_very_object(text):
    a = am.ones(2, 3)
    assert eval(text.strip(), {"am": am, "a": a}) is a


def test_a_list_result_is_a_tuple_but_in_ops():
    a = am.ones(4)
    assert type(a.split(2)) is tuple
    assert type(am.ops.aten.split(a, 2)) is list


def test_a_wrong_call_lists_what_came_and_what_is_accepted():
    with pytest.raises(TypeError) as error:
        am.ones(2).reshape((2, "1"), copy=None)
    assert str(error.value) == (
        "Tensor.reshape: cannot be called with (tuple[int, str], copy=None). It accepts:\n"
        "  reshape(shape: Sequence[int]) -> Tensor\n"
        "  reshape(*shape: int) -> Tensor"
    )
    with pytest.raises(RuntimeError, match=r"aten::t\(Tensor\(a\) self\)"):
        am.ops.aten.t(1)


def test_asking_for_gradients_says_that_there_is_no_autograd():
    for make in (am.zeros, am.tensor):
        with pytest.raises(NotImplementedError, match="no autograd"):
            make(2, requires_grad=True)


def test_a_warning_points_at_the_caller():
    with pytest.warns(UserWarning) as caught:
        am.add(am.ones(3), 1, out=am.ones(2))
    assert [warning.filename for warning in caught] == [__file__]


def test_a_failed_allocation_is_a_memory_error():
    with pytest.raises(MemoryError):
        am.empty(2**60, dtype=am.uint8)


def test_help_shows_the_signatures():
    assert "alpha: Number = 1, out: Tensor | None = None" in pydoc.render_doc(am.add)
    assert "inplace: bool = False" in am.nn.functional.hardswish.__doc__
    assert "sum(*, dtype: dtype | None = None) -> Tensor" in pydoc.render_doc(am.Tensor)


@pytest.mark.parametrize(
    "function",
    [am.add, am.Tensor.add, am.nn.functional.hardswish, am.ops.aten.add, am.ops.aten.sum.default],
)
def test_functions_pickle_by_name(function):
    assert pickle.loads(pickle.dumps(function)) is function


def test_a_method_can_be_bound():
    add = am.ones(1).add
    assert add(2).tolist() == [3]


def test_calls_keep_no_reference():
    a, sizes, out = am.ones(2, 3), [3, 2], [am.empty(3), am.empty(3)]
    watched = (a, sizes, out, out[0])
    before = [sys.getrefcount(item) for item in watched]
    for _ in range(10):
        a.add_(a).reshape(sizes).contiguous()
        a[0] = a[1]
        am.unbind_copy(a, out=out)
        with pytest.raises(TypeError):
            am.add(a, sizes, out=out)
    assert [sys.getrefcount(item) for item in watched] == before


@pytest.mark.parametrize("text", ["a.max(0)", "lib.min(a, 1)", "a.sort()", "a.topk(1)"])
def test_values_and_indices_are_a_named_tuple(text):
    result = evaluate(text, am)
    values, indices = result
    assert result.values is values
    assert result.indices is indices
    assert repr(result) == repr(evaluate(text, torch)).replace("torch", "aten_mini")
    assert type(pickle.loads(pickle.dumps(result))) is type(result)
    assert type(am.ops.aten.sort(values)) is tuple


def test_the_package_has_no_hook_that_slows_every_lookup():
    assert "__getattr__" not in vars(am)


def test_public_names_are_pytorchs():
    own = {"Activity", "get_cpu_capability", "has_xnnpack"}
    own |= {"integrations", "runtime", "safetensors"}
    pairs = [(am, torch), (am.Tensor, torch.Tensor), (am.nn.functional, torch.nn.functional)]
    pairs += [(am.linalg, torch.linalg), (am.return_types, torch.return_types)]
    for ours, theirs in pairs:
        names = {name for name in dir(ours) if not name.startswith("_")} - own
        assert {name for name in names if not hasattr(theirs, name)} == set()


def test_a_library_that_cannot_be_loaded_is_an_error(tmp_path):
    with pytest.raises(RuntimeError, match="missing"):
        am.ops.load_library(tmp_path / "missing.so")

"""Across the whole table, a complex argument gives PyTorch's result or a clear refusal."""

import cmath
import math
import re

import pytest
import torch
from optable.checks import check_meta
from optable.differences import expectation, is_beyond_comparison
from optable.running import assert_results, outputs_for, run
from optable.samples import COMPLEX_DTYPES, DTYPE, Call, T
from optable.table import Case, for_overloads
from optable.tensors import assert_values, from_torch, ours, to_torch

import aten_mini

# What signals need: these must take complex tensors, in every form.
TAKE_COMPLEX = {
    *(
        "empty",
        "empty_like",
        "zeros",
        "zeros_like",
        "ones",
        "ones_like",
        "full",
        "full_like",
        "eye",
    ),
    *("new_empty", "new_zeros", "new_ones", "new_full", "scalar_tensor", "fill", "zero", "clone"),
    *("cat", "stack", "flip", "roll", "pad", "constant_pad_nd", "repeat", "where", "masked_fill"),
    *("index", "index_put", "index_select", "index_copy", "gather"),
    *("add", "sub", "rsub", "mul", "neg", "pow", "square", "reciprocal", "exp", "log", "sqrt"),
    *("abs", "angle", "eq", "ne", "equal", "isnan", "isinf", "isfinite", "isclose", "sum", "mean"),
    *("mm", "bmm", "addmm", "baddbmm", "matmul", "linear", "einsum", "outer"),
}


def is_plain(case):
    """PyTorch's vector and scalar paths disagree on parts that are infinite or NaN."""
    return "special" not in repr(case) and case.overload.overload not in ("dtype", "dtype_out")


def is_conversion(case):
    """Whether the call asks for a real dtype, in so many words."""
    names_one = any(
        isinstance(v, torch.dtype) for v in [*case.call.args, *case.call.kwargs.values()]
    )
    return names_one or case.overload.family == "memory" or "scatter" in case.overload.name


def check_or_refuse(case, may_refuse):
    try:
        first = run(case.functional(), "cpu") if case.overload.functional_forms else None
        if may_refuse and first and "complex" in str(first.error):
            return  # the out= form shares its meta function or its composite
        actual = None if case.overload.outs else run(case, "cpu")
    except UserWarning as warning:
        if is_conversion(case) and "drops the imaginary parts" in str(warning):
            return
        raise
    if actual and may_refuse and re.search("complex|dtype", str(actual.error)):
        assert all(operand.is_unchanged() for operand in actual.operands.values())
        return
    if case.overload.op.random:  # test_the_parts_of_a_draw_are_a_real_draw has the values
        actual = actual or run(case, "cpu", [aten_mini.empty(0, dtype=ours(case.dtype))])
        draws_parts = re.fullmatch("randn?(_like)?|(normal|uniform)_?", case.overload.name)
        assert actual.error or draws_parts or not actual.returned.is_complex()
        return
    expected = expectation(case)
    actual = actual or run(case, "cpu", [out.tensor for out in outputs_for(case, expected, "cpu")])
    if actual.error:
        assert expected.error or (may_refuse and "dtype" in str(actual.error)), actual.error
    elif expected.error and "view size" in str(expected.error):
        assert is_beyond_comparison(case, actual, expected)
    elif expected.error:
        # What only moves elements is right for any dtype, even if PyTorch lacks the kernel.
        assert re.search("not implemented for|(?i:complex)", str(expected.error)), expected.error
        assert case.overload.family in ("view", "memory", "factory", "join", "index"), (
            expected.error
        )
    else:
        assert_results(case.overload, actual.results, expected.results, rounds=True)


@for_overloads()
def test_a_complex_tensor_is_right_or_refused(overload):
    name = overload.name.removesuffix("_")
    may_refuse = name not in TAKE_COMPLEX and overload.family not in ("view", "memory")
    for case in overload.cases(COMPLEX_DTYPES, ["contiguous", "transposed", "sliced"]):
        if is_plain(case):
            with case.named_on_failure():
                check_or_refuse(case, may_refuse)


def with_one_complex(call):
    """The call with each of its tensors and numbers made complex in turn."""

    def changed(value):
        if isinstance(value, T) and not value.dtype and value.values != "special":
            return T(*value.shape, dtype=torch.complex64, layout=value.layout, values=value.values)
        if value is DTYPE:
            return torch.complex64
        return value + 0.5j if type(value) in (int, float) else None

    for i, value in enumerate(call.args):
        if (new := changed(value)) is not None:
            yield Call(*call.args[:i], new, *call.args[i + 1 :], **call.kwargs)
    for key, value in call.kwargs.items():
        if (new := changed(value)) is not None:
            yield Call(*call.args, **call.kwargs | {key: new})


@for_overloads(lambda overload: not overload.outs)
def test_one_complex_argument_among_real_ones_is_right_or_refused(overload):
    for call in (call for sample in overload.samples() for call in with_one_complex(sample)):
        case = Case(overload, call, torch.float32, "contiguous")
        if overload.bind(call) is not None and is_plain(case):
            with case.named_on_failure():
                check_or_refuse(case, may_refuse=True)


@for_overloads(lambda overload: overload.name in TAKE_COMPLEX)
def test_meta_agrees(overload):
    for case in overload.cases(COMPLEX_DTYPES[:1], ["contiguous", "transposed"]):
        with case.named_on_failure():
            check_meta(case, "cpu")


@for_overloads(lambda o: o.name in TAKE_COMPLEX and not o.outs and o.samples(large=True))
def test_large_work_agrees_with_pytorch(overload):
    for case in overload.cases(COMPLEX_DTYPES[1:], ["contiguous", "transposed"], large=True):
        if is_plain(case):
            with case.named_on_failure():
                check_or_refuse(case, may_refuse=False)


@pytest.mark.kernel
@pytest.mark.parametrize("dtype", COMPLEX_DTYPES)
def test_parts_near_the_ends_of_the_range_do_not_overflow(dtype):
    info = torch.finfo(dtype)
    numbers = [complex(3 * s, -4 * s) for s in (info.max / 8, info.tiny, 1)]
    z = from_torch(torch.tensor(numbers, dtype=dtype), "cpu")
    for actual, function in [(z.abs(), abs), (z.sqrt(), cmath.sqrt), (z.log(), cmath.log)]:
        assert actual.tolist() == pytest.approx([*map(function, numbers)], rel=4 * info.eps, abs=0)
    assert (z / z).tolist() == pytest.approx([1] * 3, rel=4 * info.eps)


@pytest.mark.kernel
@pytest.mark.parametrize("name", ["sqrt", "log", "exp", "angle", "abs"])
def test_zeros_and_the_cut_along_the_negative_axis(name):
    numbers = [complex(re, im) for re in (0.0, -0.0, -4, 4) for im in (0.0, -0.0)]
    z = torch.tensor([*numbers, complex(math.inf, 0)], dtype=torch.complex128)
    actual, expected = to_torch(getattr(from_torch(z, "cpu"), name)()), getattr(z, name)()
    assert_values(actual, expected, rounds=True)
    if expected.is_complex():
        assert torch.equal(actual.imag.signbit(), expected.imag.signbit())


@pytest.mark.parametrize("dtype", [aten_mini.cfloat, aten_mini.cdouble])
@pytest.mark.parametrize(("name", "scale"), [("rand", 1), ("randn", math.sqrt(0.5))])
def test_the_parts_of_a_draw_are_a_real_draw(name, scale, dtype):
    def draw(*shape, dtype):
        aten_mini.manual_seed(0)
        return to_torch(getattr(aten_mini, name)(shape, dtype=dtype))

    parts = draw(7, 9, 2, dtype=dtype.to_real()) * scale
    assert_values(draw(7, 9, dtype=dtype), torch.view_as_complex(parts), rounds=True)


def test_a_conversion_to_real_warns():
    with pytest.warns(UserWarning, match="drops the imaginary parts"):
        assert aten_mini.tensor([1 + 2j]).float().tolist() == [1]
    assert aten_mini.tensor([2j, 0]).bool().tolist() == [True, False]

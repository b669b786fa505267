"""What aten_mini should do with a case: what PyTorch does, but for the differences listed here."""

import torch

import aten_mini

from .running import Outcome, call, reference, run
from .tensors import ours, to_torch


def _copy(case):
    """PyTorch copies the whole storage of `self`, gaps included. Ours is a new tensor like it."""
    arguments, operands = case.arguments(None)
    try:
        result = torch.empty_like(arguments["self"]).copy_(arguments["src"])
    except RuntimeError as error:
        return Outcome(arguments, operands, error=error)
    return Outcome(arguments, operands, result)


def _fill_with_tensor(case):
    """PyTorch fills an expanded tensor with a number, but not with a 0-dim tensor."""
    arguments, operands = case.arguments(None)
    if arguments["self"].stride()[:1] != (0,) or arguments["value"].dim() > 0:
        return reference(case)
    arguments["self"][:1].fill_(arguments["value"])
    return Outcome(arguments, operands, arguments["self"])


def _normal_like(case):
    """The functional form of `normal.out` has another name."""
    arguments, operands = case.arguments(None)
    try:
        return Outcome(arguments, operands, torch.ops.aten.normal_functional(**arguments))
    except RuntimeError as error:
        return Outcome(arguments, operands, error=error)


def _dropout_with_bool_mask(case):
    """PyTorch's mask has the input's dtype if there are no elements. Ours is always bool."""
    outcome = reference(case)
    if not outcome.error:
        outcome.returned = (outcome.returned[0], outcome.returned[1].bool())
    return outcome


def _stable_sort(case):
    """Our sort is always stable."""
    arguments, operands = case.arguments(None)
    stable = getattr(torch.ops.aten, case.overload.name).stable
    try:
        return Outcome(arguments, operands, stable(**arguments, stable=True))
    except IndexError as error:
        return Outcome(arguments, operands, error=error)


def _never_negative(case):
    """PyTorch's rounding takes the ends of this window below 0."""
    outcome = reference(case)
    if not outcome.error:
        outcome.returned.abs_()
    return outcome


def _without_growing(case):
    """PyTorch resizes `self` to the shape of the result."""
    outcome = reference(case)
    has_grown = not outcome.error and not outcome.operands["self"].has_its_geometry()
    return Outcome({}, {}, error=RuntimeError()) if has_grown else outcome


def _product_in_dtype(case):
    """PyTorch has these only on CUDA. They are the plain products of the widened operands."""
    arguments, operands = case.arguments(None)
    dtype = arguments["out_dtype"]
    is_widened = case.dtype in (torch.float16, torch.bfloat16) and dtype is torch.float32
    if dtype is not case.dtype and not is_widened:
        return Outcome(arguments, operands, error=RuntimeError())
    plain = {
        name: value.to(dtype) if isinstance(value, torch.Tensor) else value
        for name, value in arguments.items()
        if name != "out_dtype"
    }
    try:
        return Outcome(arguments, operands, getattr(torch.ops.aten, case.overload.name)(**plain))
    except RuntimeError as error:
        return Outcome(arguments, operands, error=error)


def _conjugated_copy(case):
    """PyTorch's conjugate of a complex tensor is a view that is marked as such. Ours is a copy."""
    arguments, operands = case.arguments(None)
    return Outcome(arguments, operands, torch.conj_physical(arguments["self"]))


def _product_of_integers(case):
    """On a CPU with VNNI, PyTorch leaves the result unwritten for some strides."""
    outcome = reference(case)
    if not outcome.error:
        outcome.returned.copy_(outcome.arguments["self"].int() @ outcome.arguments["mat2"].int())
    return outcome


_DIFFERENCES = {
    **dict.fromkeys(("conj.default", "_conj.default"), _conjugated_copy),
    **{f"{name}.dtype": _product_in_dtype for name in ("mm", "bmm", "addmm", "baddbmm")},
    "_int_mm.default": _product_of_integers,
    "native_dropout.default": _dropout_with_bool_mask,
    "sort.default": _stable_sort,
    "argsort.default": _stable_sort,
    **{f"blackman_window.{name}": _never_negative for name in ("default", "periodic")},
    "addbmm_.default": _without_growing,
    "copy.default": _copy,
    "fill_.Tensor": _fill_with_tensor,
    "normal.out": _normal_like,
}


def _our_draws(case, like, device):
    """The stream is not PyTorch's, so the values are our own, from the plainest layout."""
    arguments, operands = case.arguments(device)
    arguments |= {name: operand.tensor.contiguous() for name, operand in operands.items()}
    outs = [aten_mini.empty(0, dtype=ours(like.dtype), device=device) for _ in case.overload.outs]
    drawn = call(case.overload, device, arguments, outs=outs)
    assert drawn.error is None, drawn.error
    return to_torch(drawn.returned)


def _writes_to_an_expanded_tensor(case):
    """PyTorch lets some in-place operators through, with a warning or by chance."""
    overload = case.overload
    if not overload.is_inplace or overload.changes_geometry:
        return False
    if overload.name in ("fill_", "zero_", "dropout_"):  # which write one value, or none
        return False
    target = overload.bind(case.call)["self"]
    is_expanded = (target.layout or case.layout) == "expanded"
    return is_expanded and 0 not in target.shape and target.shape[:1] > (1,)


def expectation(case, device="cpu"):
    case = case.functional()
    if _writes_to_an_expanded_tensor(case):
        return Outcome({}, {}, error=Exception())  # the call may have another fault as well
    expected = _DIFFERENCES.get(repr(case.overload), reference)(case)
    if any(getattr(result, "dtype", None) is torch.complex32 for result in expected.results):
        return Outcome({}, {}, error=NotImplementedError())  # there is no such dtype
    if case.overload.op.random and not expected.error:
        expected.returned.copy_(_our_draws(case, expected.returned, device))
    return expected


_NO_KERNEL = ("not implemented for", "to be Float32, BFloat16 or Float16 matrix")
_NO_KERNEL += ("Unsupported memory format",)


def is_beyond_comparison(case, actual, expected):
    """Whether one library refuses a dtype that the other has a reason to take."""
    if expected.error and not actual.error:
        if case.overload.name in ("kron", "take_along_dim") and "view size" in str(expected.error):
            return True  # it takes a view where it needs a reshape
        if case.overload.name == "histc" and not case.dtype.is_floating_point:
            return True  # it has no kernel, and may fail before it finds that out
        # PyTorch has no kernel for the dtype or the layout, and we have.
        return any(words in str(expected.error) for words in _NO_KERNEL)
    if isinstance(actual.error, NotImplementedError) and not expected.error:
        if case.overload.name in ("cumsum_", "cumprod_", "tensordot") and case.dtype is torch.bool:
            return True  # a total does not fit the tensor
        if case.overload.family == "recurrent" and not case.dtype.is_floating_point:
            return True  # its simplest cells happen to take integers
        if case.overload.name == "affine_grid_generator" and not case.dtype.is_floating_point:
            return True  # PyTorch's function refuses these too, but its operator truncates the grid
        # PyTorch never gets to its check of the dtype if there is nothing to compute.
        operands = [operand.tensor for operand in expected.operands.values()]
        return any(tensor.numel() == 0 for tensor in [*operands, *expected.results])
    return False


def is_same_refusal(case, actual, expected):
    """The class is PyTorch's or a subclass, where PyTorch has a rule."""
    if actual is None or isinstance(actual, type(expected)):
        return actual is not None
    if isinstance(expected, torch.linalg.LinAlgError):
        return isinstance(actual, aten_mini.linalg.LinAlgError)
    if any(isinstance(error, NotImplementedError) for error in (actual, expected)):
        return True  # it refuses a dtype with three classes, before or after its other checks
    if case.overload.family == "index":
        return isinstance(actual, IndexError) and "out of range" in str(actual)
    # It finds that a tensor has the wrong rank by asking for a dimension that is not there.
    has_dim = any("dim" in argument.name for argument in case.overload.inputs)
    return isinstance(expected, IndexError) and not has_dim and "dimension" in str(actual)


def has_pytorchs_strides(case, result):
    """Outside views, pointwise operators and copies, PyTorch's strides follow from how its kernels
    happen to work. Only the memory format of an image is promised."""
    family = case.overload.family
    if family in ("convolve", "upsample"):
        operands = case.overload.bind(case.call).values()
        is_plain = all(getattr(value, "layout", None) in (None, case.layout) for value in operands)
        is_image = result.dim() == 4 and "3d" not in case.overload.name
        return is_plain and case.layout in ("contiguous", "channels_last") and is_image
    is_free = family in ("reduce", "normalize", "join", "index", "matmul", "fused", "recurrent")
    is_free |= family in ("norm", "order", "loss", "spectral", "linalg")
    # PyTorch makes these contiguous.
    is_free |= repr(case.overload) in ("pow.Scalar", "float_power.Scalar")
    return not is_free and case.overload.name not in ("prelu", "glu", "log_sigmoid", "rrelu")


_CAST_IN_SOME_CALLS = {
    "diff",
    "ldexp",
    "_fft_c2c",
    "_fft_r2c",
    "_fft_c2r",
    "matrix_power",
    "linalg_matrix_power",
}


def cast_expectation(case, expected, dtype):
    """The outcome of an out= form with outputs of `dtype`, given that of the functional form."""
    if case.overload.has_list_output or case.overload.name in _CAST_IN_SOME_CALLS:
        # PyTorch's rule changes with the operator and even its arguments. Ours keeps the kind.
        if not torch.can_cast(expected.results[0].dtype, dtype):
            return Outcome({}, {}, error=RuntimeError())
        return Outcome({}, {}, [result.to(dtype) for result in expected.results])
    if case.overload.overload == "dtype_out" and case.overload.family == "matmul":
        return (
            expected if expected.returned.dtype is dtype else Outcome({}, {}, error=RuntimeError())
        )
    # Our own out= forms cast nothing. Nor does lerp, which in PyTorch does for a 0-dim weight.
    if case.overload.theirs is None or repr(case.overload) == "lerp.Tensor_out":
        is_exact = all(result.dtype is dtype for result in expected.results)
        return expected if is_exact else Outcome({}, {}, error=RuntimeError())
    if case.overload.name in ("cumsum", "cumprod") and dtype is torch.bool:  # it holds no total
        return Outcome({}, {}, error=RuntimeError())
    if (
        case.overload.name == "nansum"
        and expected.returned.is_floating_point() > dtype.is_floating_point
    ):
        return Outcome({}, {}, error=RuntimeError())  # which PyTorch overlooks without elements
    if case.overload.name == "empty":
        # PyTorch has `memory_format` in the schema of the out= form, and refuses it.
        return Outcome({}, {}, expected.returned.to(dtype))
    return run(case, None, [torch.empty(r.shape, dtype=dtype) for r in expected.results])

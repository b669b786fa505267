"""The entries of OpInfo that concern the library, with their samples and tolerances."""

import functools
import itertools
import random
from collections.abc import Callable
from dataclasses import dataclass

import torch
from torch.testing._internal.common_device_type import precisionOverride, toleranceOverride
from torch.testing._internal.common_methods_invocations import op_db

import aten_mini

DTYPES = (
    torch.float32,
    torch.float64,
    torch.bfloat16,
    torch.float16,
    torch.int64,
    torch.uint8,
    torch.bool,
    torch.complex64,
)

# Entries that reach our operators under another name.
_SPELLINGS = {
    *("interpolate", "upsample_nearest", "upsample_bilinear", "normalize", "T", "uniform"),
    *("unfold", "grid_sample", "max_unpool1d", "lu"),
    *("__getitem__", "__radd__", "__rsub__", "__rmul__", "__rdiv__", "__rmod__", "__rpow__"),
    *("__rmatmul__", "__rand__", "__ror__", "__rxor__"),
    *("unique", "H", "logsigmoid", "cross_entropy"),
}


def _is_ours(info):
    module, _, name = info.name.rpartition(".")
    if module in ("fft", "linalg", "special"):
        name = f"{module}_{name}"
    elif module not in ("", "nn.functional"):
        return False
    return hasattr(aten_mini.ops.aten, name) or name in _SPELLINGS


ENTRIES = {info.full_name: info for info in op_db if _is_ours(info)}


@dataclass(frozen=True)
class Sample:
    kind: str
    """One of "sample", "non-contiguous" and "error"."""

    run: Callable[[], object]


def _bound(info, kind, sample):
    return Sample(kind, functools.partial(info.op, sample.input, *sample.args, **sample.kwargs))


def samples(info, dtype):
    """Each sample, and the same with non-contiguous tensors. Entries draw from fixed seeds."""
    random.seed(0)
    torch.manual_seed(0)
    for sample in info.sample_inputs("cpu", dtype):
        with_gaps = sample.noncontiguous()  # first, since a sample may write to its arguments
        yield _bound(info, "sample", sample)
        yield _bound(info, "non-contiguous", with_gaps)


def error_samples(info):
    for error in info.error_inputs("cpu") if info.error_inputs_func else ():
        yield _bound(info, "error", error.sample_input)


def _overrides(info):
    """The decorators that hold on the CPU, but for those of tests of gradients or compilers."""
    for entry in info.decorators:
        test = f"{getattr(entry, 'cls_name', '')} {getattr(entry, 'test_name', '')}".lower()
        is_other = any(word in test for word in ("grad", "vjp", "jvp", "inductor", "consistency"))
        if getattr(entry, "device_type", None) in (None, "cpu") and not is_other:
            yield getattr(entry, "decorators", [entry])


@functools.cache
def tolerance(name, dtype):
    """The widest (rtol, atol) of PyTorch's default and those that the entry states."""
    rtol, atol = torch.testing._comparison.default_tolerances(dtype)
    for override in itertools.chain.from_iterable(_overrides(ENTRIES[name])):
        if isinstance(override, toleranceOverride) and dtype in override.d:
            rtol, atol = max(rtol, override.d[dtype].rtol), max(atol, override.d[dtype].atol)
        elif isinstance(override, precisionOverride) and dtype in override.d:
            atol = max(atol, override.d[dtype])
    return rtol, atol

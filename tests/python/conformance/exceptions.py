"""Each way in which the library may disagree with PyTorch on a sample, with its reason."""

import re
from collections.abc import Callable
from dataclasses import dataclass

import torch
from optable.table import OPERATORS
from optable.tensors import assert_normwise, to_torch

from .comparison import Disagreement


@dataclass(frozen=True)
class Known:
    reason: str
    overloads: str
    """A regular expression for the start of a name such as `add.Tensor`."""

    kind: str
    applies: Callable[[Disagreement], bool] = lambda disagreement: True
    counts: bool = True
    """Whether it counts against the share of calls that must agree."""

    is_promised: bool = False
    """Whether the call does just what docs/semantics.md promises in the place of PyTorch's way."""


def _in_16_bits(disagreement):
    return bool(disagreement.call.dtypes & {torch.float16, torch.bfloat16})


def _differs_only_in_ties(disagreement):
    """The values agree, since the indices come second; and our indices lead to those values."""
    arguments = disagreement.call.arguments
    input = arguments["self"].storage.as_strided(*arguments["self"].geometry)
    values, indices = map(to_torch, disagreement.ours.results)
    dim = arguments.get("dim", -1)
    picked = input.gather(dim, indices.unsqueeze(dim) if indices.dim() < input.dim() else indices)
    return disagreement.detail.startswith("result 1") and torch.equal(
        picked.view_as(values), values
    )


def _is_the_stable_order(disagreement):
    arguments = dict(disagreement.call.arguments)
    saved = arguments.pop("self")
    stable = saved.storage.as_strided(*saved.geometry).argsort(stable=True, **arguments)
    return torch.equal(to_torch(disagreement.ours.results[0]), stable)


def _involves_complex(disagreement):
    dtypes = [getattr(result, "dtype", None) for result in disagreement.pytorchs.results]
    return any(dtype and dtype.is_complex for dtype in [*disagreement.call.dtypes, *dtypes])


def _agrees_normwise(disagreement, expected):
    """In what the results determine, relative to their largest element."""
    op = OPERATORS[disagreement.call.name.partition(".")[0]]
    invariants = op.invariants or (lambda *results: results)
    ours, theirs = (
        invariants(*(result for result in results if result is not None))
        for results in (map(to_torch, disagreement.ours.results), expected.results)
    )
    try:
        for mine, wanted in zip(ours, theirs, strict=True):
            assert_normwise(mine, wanted.to(mine.dtype))
    except AssertionError:
        return False
    return True


KNOWN = [
    Known(
        "only the operators that signals need take complex tensors, and there is no complex32",
        "",
        "refuses",
        lambda d: _involves_complex(d) and re.search("complex|dtype", d.detail),
        counts=False,
    ),
    Known(
        "the conjugate is a copy, and not a view",
        "_conj|mH|adjoint|matrix_H",
        "strides",
        _involves_complex,
        is_promised=True,
    ),
    Known(
        "a complex power magnifies the rounding of the logarithm, in both libraries",
        "pow",
        "values",
        lambda d: (
            _involves_complex(d)
            and torch.allclose(
                to_torch(d.ours.results[0]).cdouble(),
                d.call.on_pytorch(widen=True).results[0],
                1e-5,
                0,
            )
        ),
    ),
    Known(
        "an eigenvector or a singular vector may have either sign",
        "(linalg_)?(eigh|svd)",
        "values",
        lambda d: _agrees_normwise(d, d.pytorchs),
        is_promised=True,
    ),
    Known(
        "terms cancel, and ours is PyTorch's float64 result to the rounding of the largest element",
        "conv_transpose3d|matrix_exp",
        "values",
        lambda d: not _in_16_bits(d) and _agrees_normwise(d, d.call.on_pytorch(widen=True)),
    ),
    Known(
        "PyTorch refuses the input only for being non-contiguous",
        "",
        "accepts",
        lambda d: d.sample_kind == "non-contiguous" and "contiguous" in d.detail,
        counts=False,
    ),
    Known(
        "PyTorch rounds a 16-bit quotient before it applies the rounding mode",
        r"div\.\w+_mode|floor_divide",
        "values",
        lambda d: _in_16_bits(d) and d.call.arguments.get("rounding_mode", "floor") is not None,
        counts=False,
    ),
    Known(
        "PyTorch rounds to 16 bits more than once, and ours is its wide result rounded once",
        "",
        "values",
        lambda d: _in_16_bits(d) and d.is_as_accurate and d.agrees_if_rounded_once,
        is_promised=True,
    ),
    Known(
        "PyTorch rounds to 16 bits more than once, and ends further from the exact result",
        "",
        "values",
        lambda d: _in_16_bits(d) and d.is_as_accurate,
    ),
    Known(
        "the order of equal elements is unspecified, and ours is always the stable one",
        r"sort\.default|topk|kthvalue|mode",
        "values",
        _differs_only_in_ties,
    ),
    Known(
        "the order of equal elements is unspecified, and ours is always the stable one",
        r"argsort\.default",
        "values",
        _is_the_stable_order,
    ),
    Known(
        "PyTorch's degrees of freedom lose their digits, and ours is nearer the exact result",
        r"cov\.",
        "values",
        lambda d: d.is_as_accurate,
    ),
    Known(
        "PyTorch's series for the first derivative ends early, and ours is nearer the exact result",
        r"(special_)?polygamma",
        "values",
        lambda d: d.call.arguments.get("n") == 1 and d.is_as_accurate,
    ),
    Known(
        "a result that is worked out aside may be written over an input",
        r"take\.out",
        "accepts",
        lambda d: "single memory location" in d.detail,
        is_promised=True,
    ),
    Known(
        "training modes that change the result are not supported",
        "",
        "refuses",
        lambda d: isinstance(d.ours.error, NotImplementedError) and "training" in d.detail,
        is_promised=True,
    ),
    Known(
        "an output that shares its storage with an input is never resized",
        r"cat\.out",
        "refuses",
        lambda d: "shares its storage" in d.detail,
    ),
    Known(
        "a batch norm needs a channel dimension even if there are no elements",
        "batch_norm",
        "refuses",
        lambda d: "at least 2 dimensions" in d.detail,
    ),
    Known(
        "a dimension out of range is an IndexError in every operator",
        "narrow_copy",
        "exception",
        lambda d: isinstance(d.ours.error, IndexError),
    ),
]


def explain(disagreement):
    """The entry that covers a disagreement, or None. Meta has no excuse."""
    for known in KNOWN:
        is_named = re.match(known.overloads, disagreement.call.name)
        if is_named and known.kind == disagreement.kind != "meta" and known.applies(disagreement):
            return known
    return None


def agreement(tallies, as_promised=False):
    """How many calls agree, and how many count.

    With `as_promised`, a call also agrees if it does what aten_mini promises to do otherwise.
    """
    causes = [explain(d) for tally in tallies for d in tally.disagreements if d.kind != "meta"]
    calls = sum(tally.calls for tally in tallies)
    kept = sum(1 for known in causes if as_promised and known and known.is_promised)
    uncounted = sum(1 for known in causes if known and not known.counts)
    return calls - len(causes) + kept, calls - uncounted

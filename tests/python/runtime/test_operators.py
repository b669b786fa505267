"""Every operator of the sample table runs from a file, as it is and as PyTorch decomposes it."""

import copy
import os

import pytest
import torch
from exporting import Function, assert_close, check_runs, export, save
from optable.running import run
from optable.table import OVERLOADS
from torch.utils import _pytree as pytree

import aten_mini
from aten_mini import runtime

_SAMPLES_EACH = None if os.environ.get("ATEN_MINI_TEST_EXHAUSTIVE") else 1
_FAMILIES = sorted({overload.family for overload in OVERLOADS} - {None, "random"})


def _is_functional(overload):
    writes = any(argument.is_write for argument in overload.schema.arguments)
    returns_tensors = all("Tensor" in str(result.type) for result in overload.schema.returns)
    is_repeatable = not (overload.op.random or overload.op.uninitialised)
    # PyTorch cannot export those that read sizes from a tensor, nor a grouped product in float32.
    is_exported = repr(overload) not in ("narrow.Tensor", "_grouped_mm.default")
    is_exported &= overload.overload != "tensor_indices_or_sections"
    # Its tracing of these depends on values.
    is_exported &= overload.name not in ("cov", "corrcoef", "combinations")
    is_exported &= overload.overload != "data" and overload.name != "linalg_lstsq"
    return returns_tensors and is_repeatable and not writes and is_exported


def _cases(overload):
    """Those that both libraries take, with the largest results first."""
    for dtype in (torch.float32, torch.int64):
        sized = []
        for case in overload.cases([dtype], ["contiguous"]):
            outcome = run(case, None)
            if outcome.error or any(r is None for r in outcome.results) or run(case, "cpu").error:
                continue
            size = sum(result.numel() for result in outcome.results)
            # Decompositions round 16-bit floats, and treat NaN and infinities, in their own way.
            is_plain = "special)" not in repr(case) and "float16" not in repr(case)
            if is_plain and size > 0 and 0 < len(outcome.results) < 8:
                sized.append((-size, len(sized), case))
        if sized:
            return [case for *_, case in sorted(sized)[:_SAMPLES_EACH]]
    return []


def _results(overload, arguments):
    results = pytree.tree_leaves(overload.theirs(**arguments))
    # PyTorch's exporter and its kernels disagree on the shapes of those that serve gradients.
    return results[:1] if "embedding_bag" in overload.name else results


@pytest.mark.parametrize("family", _FAMILIES)
def test_a_model_of_all_operators_of_a_family(family, path):
    overloads = [o for o in OVERLOADS if o.family == family and o.theirs and _is_functional(o)]
    cases = [case for overload in overloads for case in _cases(overload)]
    leaves, structure = pytree.tree_flatten([case.arguments(None)[0] for case in cases])
    inputs = [leaf.clone() for leaf in leaves if isinstance(leaf, torch.Tensor)]

    def forward(self, tensors):
        given = iter(tensors)
        filled = [next(given) if isinstance(leaf, torch.Tensor) else leaf for leaf in leaves]
        calls = zip(cases, pytree.tree_unflatten(filled, structure), strict=True)
        return [_results(case.overload, named) for case, named in calls]

    expected = forward(None, copy.deepcopy(inputs))
    program = torch.export.export(Function(forward), (inputs,))
    assert cases
    for decomposed in (False, True):
        results = runtime.load(save(program, path, decomposed))(inputs)
        for case, result, wanted in zip(cases, results, expected, strict=True):
            # PyTorch does not say in which order these give the positions of equal elements.
            count = 1 if case.overload.name in ("sort", "topk") else None
            # Its decomposition of this one gives the weights in the place of their logsumexp.
            count = 1 if decomposed and "flash" in case.overload.name else count
            if invariants := case.overload.op.invariants:
                result = map(aten_mini.from_dlpack, invariants(*map(torch.from_dlpack, result)))
                result, wanted = list(result), invariants(*wanted)
            assert_close(result[:count], wanted[:count], name=f"{case}, {decomposed=}")


def test_pytorchs_other_spellings_of_our_operators(path):
    def forward(self, x, y):
        counts = (x * 4).long()
        names = ["absolute", "arccos", "arcsin", "arctan", "fix", "negative", "positive"]
        unary = [getattr(torch, name)(x) for name in names]
        names = ["arctan2", "divide", "true_divide", "multiply", "subtract", "not_equal"]
        names += ["greater", "greater_equal", "less", "less_equal"]
        binary = [getattr(torch, name)(x, y) for name in names]
        views = [x.T, x.mT, x.swapaxes(0, 1), x.swapdims(1, 0), x.moveaxis(0, 1)]
        joined = [torch.concat([x, y], 1), torch.concatenate([x, y]), x.broadcast_to(2, 3, 4)]
        repeated = [x.repeat_interleave(2, dim) for dim in (0, -1, None)]
        moments = [torch.var_mean(x, 1), torch.var_mean(x, correction=0, keepdim=True)]
        others = [x.clip(0.2, 0.5), (x + 1).clip_(max=y + 1), counts ^ 1, counts ^ counts.flip(0)]
        others += [torch.special.erf(x), torch.special.expit(x), torch.linalg.matmul(x, y.T)]
        return unary, binary, views, joined, repeated, moments, others, x[0].outer(y[:, 1])

    export(path, forward, (torch.rand(3, 4), torch.rand(3, 4)))
    check_runs(path, forward, (torch.rand(3, 4), torch.rand(3, 4)))


def test_flash_attention_is_one_step_unless_its_logsumexp_is_used(path):
    flash = torch.ops.aten._scaled_dot_product_flash_attention_for_cpu
    inputs = (torch.randn(2, 3, 5, 8),)
    export(path, lambda self, x: flash(x, x, x, is_causal=True)[0], inputs)
    steps = runtime.load(path).describe(*inputs).steps
    assert [step.op for step in steps] == ["aten::scaled_dot_product_attention"]

    def both(self, x):
        return flash(x, x, x, is_causal=True)

    check_runs(export(path, both, inputs), both, inputs)


def test_what_writes_only_in_training_leaves_its_arguments_constant(path):
    class Model(torch.nn.Module):
        def __init__(self):
            super().__init__()
            self.register_buffer("mean", torch.randn(3))
            self.register_buffer("variance", torch.rand(3))

        def forward(self, x):
            x = torch.dropout_(x, 0.5, False)
            norm = torch.ops.aten._native_batch_norm_legit
            return norm(x, None, None, self.mean, self.variance, False, 0.1, 1e-5)[0]

    module, x = Model(), torch.randn(4, 3)
    model = runtime.load(export(path, module, (x,)))
    read_only = x.numpy()
    read_only.flags.writeable = False
    assert_close(model(read_only), module(x))
    assert not model.state()

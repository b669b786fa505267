"""PyTorch's own collections: ModuleInfo, OpInfo and ExportDB."""

import functools
import itertools

import torch
from torch.utils import _pytree as pytree

from .case import Example

_LOSSES = ("loss", "cross_entropy", "kl_div")


def _tensors(value):
    return [leaf for leaf in pytree.tree_leaves(value) if isinstance(leaf, torch.Tensor)]


def _largest(samples, arguments):
    """A few of them, the largest first: small samples are mostly empty or without dimensions."""

    def size(sample):
        return min(sum(tensor.numel() for tensor in _tensors(arguments(sample))), 1000)

    return sorted(itertools.islice(samples, 60), key=size, reverse=True)[:3]


def _layer_examples(info):
    samples = info.module_inputs_func(
        info, device="cpu", dtype=torch.float32, requires_grad=False, training=False
    )
    for sample in _largest(samples, lambda s: s.forward_input.args):
        made, call = sample.constructor_input, sample.forward_input
        module = info.module_cls(*made.args, **made.kwargs).eval()
        yield Example(module, call.args, call.kwargs)


def layers():
    from torch.testing._internal.common_modules import module_db

    chosen = (info for info in module_db if "Loss" not in info.name)
    return {info.name: functools.partial(_layer_examples, info) for info in chosen}


def _product(u, s, vh):
    return (u[..., : s.shape[-1]] * s.unsqueeze(-2)) @ vh[..., : s.shape[-1], :]


# Results that are not unique, and what is unique about them.
_INVARIANTS = {
    "linalg.svd": lambda r: (r.S, _product(*r)),
    "svd": lambda r: (r.S, _product(r.U, r.S, r.V.mT)),
    "linalg.eigh": lambda r: (r[0], _product(r[1], r[0], r[1].mT)),
}


class _Call(torch.nn.Module):
    """An entry's call, of which the tensors are the inputs."""

    def __init__(self, info, sample):
        super().__init__()
        self.function = info.op
        self.invariant = _INVARIANTS.get(info.name, lambda result: result)
        leaves, self.spec = pytree.tree_flatten(((sample.input, *sample.args), sample.kwargs))
        self.constants = {i: x for i, x in enumerate(leaves) if not isinstance(x, torch.Tensor)}

    def forward(self, *tensors):
        rest = iter(tensors)
        count = len(tensors) + len(self.constants)
        leaves = [self.constants[i] if i in self.constants else next(rest) for i in range(count)]
        args, kwargs = pytree.tree_unflatten(leaves, self.spec)
        return tuple(pytree.tree_leaves(self.invariant(self.function(*args, **kwargs))))


def _operator_examples(info):
    def arguments(sample):
        return ((sample.input, *sample.args), sample.kwargs)

    for sample in _largest(info.sample_inputs("cpu", torch.float32), arguments):
        yield Example(_Call(info, sample), tuple(_tensors(arguments(sample))))


def operators():
    from torch.testing._internal.common_methods_invocations import op_db

    left_out = (*_LOSSES, "sparse", "masked.", "backward")
    return {
        info.full_name: functools.partial(_operator_examples, info)
        for info in op_db
        if info.supports_dtype(torch.float32, "cpu")
        and not any(word in info.full_name for word in left_out)
    }


def _export_examples(case):
    yield Example(case.model, case.example_args, case.example_kwargs, case.dynamic_shapes)


def export_examples():
    from torch._export.db.examples import all_examples

    return {name: functools.partial(_export_examples, c) for name, c in all_examples().items()}

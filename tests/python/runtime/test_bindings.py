"""A plan that is bound to other sizes is the plan that those sizes would get."""

import copy
import random

import pytest
import torch
import transformers
from exporting import Function, assert_close, both_forms, export
from torch.export import Dim
from torch.nn import functional as F

import aten_mini
from aten_mini import _C, runtime

ANY = Dim.DYNAMIC
SIZES = (0, 1, 1, 2, 2, 3, 4, 6, 8, 8, 9, 16, 17, 40)


def steps_of_last_run(model):
    _, steps, *_ = _C._report_last_run(model)
    return steps


def check_bindings(path, module, make_inputs, sizes=SIZES, rounds=30):
    """Holds one model, over random sizes, to a new one at each, to the interpreter's steps alone,
    and to PyTorch. Returns how many plans it made.
    """
    choose = random.Random(0)
    model = runtime.load(path, max_plans=100)
    for _ in range(rounds):
        inputs = make_inputs(lambda: choose.choice(sizes))
        with torch.no_grad():
            expected = module(*inputs)
        fresh = runtime.load(path)
        results, wanted = model(*inputs), fresh(*inputs)
        assert steps_of_last_run(model) == steps_of_last_run(fresh)
        torch.testing.assert_close(
            *(
                torch.utils._pytree.tree_map_only(aten_mini.Tensor, torch.from_dlpack, r)
                for r in (results, wanted)
            ),
            rtol=0,
            atol=0,
            equal_nan=True,
        )
        assert_close(results, expected)
        assert_close(runtime.load(path, disabled_passes="all")(*inputs), expected)
    return _C._count_plans(model)


def write_through_views(self, x, y):
    z = torch.zeros(x.shape[0] + y.shape[0], 8)
    z[: x.shape[0]] += x.sum(1)
    z[x.shape[0] :].copy_(y)
    z.T[::2].mul_(2)
    return z


FORWARDS = {
    "tensor of sizes": lambda self, x, y: torch.tensor([x.shape[0], y.shape[0]]) * 2,
    "layers": lambda self, x, y: (F.linear(x, self.w, self.w[0]).relu() + x) @ y.T,
    "reshapes": lambda self, x, y: x.transpose(0, 1).reshape(-1, 8).exp()[::2] * y.sum(0),
    "joins": lambda self, x, y: torch.cat([x.flatten(0, 1).sin(), y.cos(), y + 1]).flip(0),
    "pieces": lambda self, x, y: torch.stack(
        [a * b for a, b in zip(x.chunk(2, 2), x.split(4, 2), strict=True)]
    ),
    "numbers": lambda self, x, y: (
        F.linear(x, self.w) * y.shape[0] + torch.full([x.shape[1], 1], x.shape[0]),
        F.linear(y, self.w).clamp(max=x.shape[1]) / (x.shape[0] + 0.5),
        x.shape[0] * 3 + y.shape[0],
    ),
    "positions": lambda self, x, y: x + self.table[y.shape[0] : y.shape[0] + x.shape[1]].exp(),
    "masks": lambda self, x, y: (
        torch.ones(x.shape[1], x.shape[1]).tril() @ x * torch.arange(x.shape[1])[:, None]
    ),
    "einsum": lambda self, x, y: torch.einsum("abc,cd,ed->eab", x, self.w, y),
    "writes": write_through_views,
    "padding": lambda self, x, y: F.pad(x, (0, 0, y.shape[0], 1)).roll(y.shape[0], 1).cumsum(1),
    "strides": lambda self, x, y: (
        (x + 1).as_strided((x.shape[0], x.shape[1], 4), (x.shape[1] * 8, 8, 2)) * 2
    ),
    "regions": lambda self, x, y: (
        F.linear(y[y[:, 0] > 0], self.w).tanh().sum(0) + F.linear(x, self.w)
    ),
    "branches": lambda self, x, y: (
        torch.cond(y.sum() > 0, lambda x: F.linear(x, self.w), torch.sin, (x,)) + 1
    ),
}


@both_forms
@pytest.mark.parametrize("name", FORWARDS)
def test_random_sizes(name, decomposed, path):
    torch.manual_seed(0)
    module = Function(FORWARDS[name], w=torch.randn(8, 8), table=torch.randn(100, 8))
    example, shapes = (torch.randn(3, 5, 8), torch.randn(7, 8)), [{0: ANY, 1: ANY}, {0: ANY}]
    export(path, module, example, None, shapes, decomposed)

    def make_inputs(size):
        return torch.randn(size(), size(), 8), torch.randn(size(), 8)

    check_bindings(path, module, make_inputs)
    assert check_bindings(path, module, make_inputs, sizes=range(9, 45), rounds=12) <= 6


def test_images_of_any_size(path):
    nn = torch.nn
    block = [nn.Conv2d(16, 16, 3, padding=1), nn.BatchNorm2d(16), nn.ReLU()]
    module = nn.Sequential(nn.Conv2d(3, 16, 3, 2, 1), *block, nn.MaxPool2d(3, 2, 1)).eval()
    module.extend([nn.Upsample(scale_factor=1.5), nn.Conv2d(16, 2, 1), nn.AdaptiveAvgPool2d(1)])
    export(path, module, (torch.randn(2, 3, 20, 30),), None, [{0: ANY, 2: ANY, 3: ANY}])
    plans = check_bindings(
        path, module, lambda size: (torch.randn(size() // 9 + 1, 3, 8 + size(), 8 + 2 * size()),)
    )
    assert plans <= 6


@pytest.mark.parametrize("attention", ["sdpa", "eager"])
@pytest.mark.parametrize("kind", ["bert", "llama", "gpt2"])
def test_transformers_need_few_plans_and_pack_once(kind, attention, path):
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "intermediate_size": 48, "num_attention_heads": 4}
    config = transformers.AutoConfig.for_model(
        kind, vocab_size=50, num_hidden_layers=3, num_key_value_heads=2, use_cache=False, **sizes
    )
    inner = transformers.AutoModel.from_config(config, attn_implementation=attention).eval()
    module = Function(lambda self, ids, mask: self.inner(ids, attention_mask=mask)[0])
    module.inner = inner

    def make_inputs(size):
        ids = torch.randint(50, (size() % 4 + 1, size()))
        return ids, (ids > 9).long().index_fill_(1, torch.tensor(0), 1)

    export(path, module, make_inputs(lambda: 5), None, [{0: ANY, 1: ANY}] * 2)
    assert check_bindings(path, module, make_inputs, sizes=SIZES[1:]) <= 6
    model = runtime.load(path)
    model(*make_inputs(lambda: 7))
    with aten_mini.Activity() as activity:
        for size in (1, 4, 9):
            model(*make_inputs(lambda size=size: size))
    # New plans are traced on Meta, which allocates nothing. Packing would.
    assert activity.allocated_bytes < inner.num_parameters()


def test_an_integer_is_no_part_of_a_plans_key(path):
    def forward(self, x, start, length):
        torch._check(start >= 0)
        torch._check(start + length <= 100)
        rows = self.table.narrow(0, start, length)
        return F.linear(rows, self.table[:8]) * start + x[start % 4], start + length

    module = Function(forward, table=torch.randn(100, 8))
    export(path, module, (torch.randn(4, 8), 5, 7), None, [None, ANY, ANY])
    plans = check_bindings(
        path, module, lambda size: (torch.randn(4, 8), size(), size() + 2), sizes=range(40)
    )
    assert plans <= 2


def test_a_refused_shape_leaves_the_plan_as_it_was(path):
    export(path, lambda self, x: x.amax(0) + 1, (torch.ones(3, 2),), None, [{0: ANY}])
    model = runtime.load(path)
    assert model(torch.ones(3, 2)).tolist() == [2, 2]
    with pytest.raises((IndexError, RuntimeError), match="amax"):
        model(torch.ones(0, 2))
    assert model(torch.ones(3, 2)).tolist() == model(torch.ones(5, 2)).tolist() == [2, 2]
    assert _C._count_plans(model) == 1


def test_copies_of_a_model_share_its_plans(path):
    export(path, lambda self, x: x.sin() * 2, (torch.ones(3),), None, [{0: ANY}])
    model = runtime.load(path)
    model(torch.ones(3))
    assert_close(copy.copy(model)(torch.ones(9)), torch.ones(9).sin() * 2)
    assert _C._count_plans(model) == 1


def test_an_arena_that_was_laid_out_for_small_sizes_stays_tight(path):
    def forward(self, x):
        for _ in range(3):
            x = (x @ x.T).softmax(0).tanh() @ x.exp() + x.cumsum(1)
        return x

    export(path, forward, (torch.ones(3, 64),), None, [{0: ANY}])
    model = runtime.load(path)
    for size in (2, 700):
        model(torch.zeros(size, 64))
    *_, arena, peak, _ = _C._report_last_run(model)
    assert _C._count_plans(model) == 1 and arena <= 1.15 * peak

"""Attention is recognised as models spell it, and projections that share an input are merged."""

import math

import pytest
import torch
import transformers
from exporting import Function, assert_close, both_forms, check_runs, export
from torch.export import Dim
from torch.nn import functional as F

from aten_mini import runtime

LOWEST = torch.finfo(torch.float32).min


def steps_of(model, *inputs):
    return [step.op.removeprefix("aten::").lstrip("_") for step in model.describe(*inputs).steps]


def repeated(x):
    batch, heads, length, width = x.shape
    return x[:, :, None].expand(batch, heads, 3, length, width).reshape(batch, -1, length, width)


def in_place(q, k, mask, bias):
    scores = q @ k.mT
    scores += bias
    return scores.masked_fill_(~mask, -math.inf)


def stacked(q, k, mask, bias):
    scores = torch.baddbmm(bias.flatten(0, 1), q.flatten(0, 1), k.flatten(0, 1).mT, alpha=0.3)
    return scores.view(bias.shape) + torch.where(mask, 0.0, LOWEST)


SCORES = {
    "plain": lambda q, k, mask, bias: q @ k.mT,
    "added mask": lambda q, k, mask, bias: q @ k.mT * 0.25 + torch.where(mask, 0.0, LOWEST),
    "mask first": lambda q, k, mask, bias: torch.where(mask, 0.0, -math.inf) + q @ k.mT / 4,
    "filled": lambda q, k, mask, bias: (q @ k.mT / 4).masked_fill(~mask, -math.inf),
    "filled softly": lambda q, k, mask, bias: (q @ k.mT).masked_fill(~mask, -5.0),
    "chosen": lambda q, k, mask, bias: torch.where(mask, q @ k.mT / torch.full([], 3.0), LOWEST),
    "capped": lambda q, k, mask, bias: (q @ k.mT * 0.5 / 2).tanh() * 2 + bias,
    "einsum": lambda q, k, mask, bias: torch.einsum("bhqd,bhkd->bhqk", q, k) + bias,
    "in place": in_place,
    "stacked": stacked,
}


def operands(queries, keys, batch=2):
    """The first query of the last sequence sees no key."""
    mask = torch.rand(batch, 1, queries, keys) < 0.7
    mask[..., keys // 2 : keys - 3] = False
    mask[-1, :, 0] = False
    q, bias = (
        torch.randn(batch, queries, 6, 8).transpose(1, 2),
        torch.randn(batch, 6, queries, keys),
    )
    return q, torch.randn(batch, 2, keys, 8), torch.randn(batch, 2, keys, 8), mask, bias


def check_one_step(path, forward, decomposed):
    torch.manual_seed(0)
    b, n, s = Dim.DYNAMIC, Dim.DYNAMIC, Dim.DYNAMIC
    shapes = [{0: b, 2: n}, {0: b, 2: s}, {0: b, 2: s}, {0: b, 2: n, 3: s}, {0: b, 2: n, 3: s}]
    export(path, forward, operands(5, 7), None, shapes, decomposed)
    calls = [
        operands(*sizes)
        for sizes in [(5, 7), (1, 700), (3, 300, 3), (130, 90), (1, 1, 1), (1, 300, 1)]
    ]
    check_runs(path, forward, *calls)
    model = runtime.load(path)
    for inputs in calls[:4] + calls[5:]:
        report = model.describe(*inputs)
        steps = steps_of(model, *inputs)
        assert sum("attention" in step for step in steps) == 1
        assert not {"bmm", "baddbmm", "softmax"} & set(steps)
        # Neither the keys nor the values are copied.
        elements = [math.prod(s.outputs[0].sizes) for s in report.steps if s.op == "aten::copy"]
        assert 3 * inputs[1].numel() not in elements


@both_forms
@pytest.mark.parametrize("name", SCORES)
def test_a_product_a_softmax_and_a_product(name, decomposed, path):
    def forward(self, q, k, v, mask, bias):
        weights = F.dropout(SCORES[name](q, repeated(k), mask, bias).softmax(-1), training=False)
        return (weights @ repeated(v)).transpose(1, 2).flatten(2)

    check_one_step(path, forward, decomposed)


@both_forms
@pytest.mark.parametrize("repeat", [repeated, lambda x: x.repeat_interleave(3, 1), None])
def test_the_operator_itself(repeat, decomposed, path):
    def forward(self, q, k, v, mask, bias):
        k, v = (repeat(k), repeat(v)) if repeat else (k, v)
        return F.scaled_dot_product_attention(q, k, v, mask, enable_gqa=not repeat) + 1

    check_one_step(path, forward, decomposed)


def overwritten(q, k, v):
    k = k * 2
    weights = (q @ k.mT).softmax(-1)
    k.zero_()
    return weights @ v + k.sum()


@pytest.mark.parametrize(
    "function",
    [
        lambda q, k, v: ((weights := (q @ k.mT).softmax(-1)) @ v, weights),
        lambda q, k, v: (q @ k.mT).softmax(-2) @ v,
        lambda q, k, v: (q @ k.mT).softmax(-1).mT @ v,
        lambda q, k, v: (q @ k.mT).mT.softmax(-1) @ v,
        lambda q, k, v: (q @ k.mT).softmax(-1).masked_fill(q[..., :1] > 0, 0) @ v,
        lambda q, k, v: ((scores := q @ k.mT) + scores).softmax(-1) @ v,
        lambda q, k, v: (weights := (q @ k.mT).softmax(-1)) @ weights,
        lambda q, k, v: (q @ k.mT * 0).softmax(-1) @ v,
        lambda q, k, v: F.scaled_dot_product_attention(q, k[:, :2].repeat(1, 3, 1, 1), v),
        overwritten,
    ],
)
def test_what_only_looks_like_it_is_left_alone(function, path):
    def forward(self, q, k, v):
        return function(q, k, v)

    inputs = tuple(torch.randn(3, 2, 6, 5, 5))
    check_runs(export(path, forward, inputs), forward, inputs)


@both_forms
@pytest.mark.parametrize(
    ("kind", "attention"),
    [(kind, "eager") for kind in ("llama", "gemma2", "gpt2", "phi3", "bert", "opt")]
    + [(kind, "sdpa") for kind in ("llama", "phi3", "bert", "opt")],
)
def test_transformers(kind, attention, decomposed, path):
    sizes = {"hidden_size": 32, "intermediate_size": 48, "num_attention_heads": 4, "head_dim": 8}
    config = transformers.AutoConfig.for_model(
        kind, vocab_size=50, num_hidden_layers=2, num_key_value_heads=2, pad_token_id=0, **sizes
    )
    module = Function(lambda self, ids: self.inner(ids, attention_mask=ids > 5, use_cache=False)[0])
    module.inner = transformers.AutoModel.from_config(config, attn_implementation=attention).eval()
    ids = torch.randint(6, 50, (2, 9))
    ids[1, -2:] = 1
    model = runtime.load(export(path, module, (ids,), decomposed=decomposed))
    assert_close(model(ids), module(ids).detach())
    steps = steps_of(model)
    assert sum("attention" in step for step in steps) == 2 and "softmax" not in steps
    assert steps.count("packed_linear") <= 4 * 2 + (2 if kind == "opt" else 0)


@both_forms
def test_a_cache_is_updated_and_read_where_it_lies(decomposed, path):
    def forward(self, q, k, position):
        self.cache.index_copy_(2, position, k)
        mask = torch.arange(500) <= position[:, None]
        return F.scaled_dot_product_attention(q, repeated(self.cache), repeated(self.cache), mask)

    module = Function(forward, cache=torch.zeros(1, 2, 500, 8))
    calls = [
        (torch.randn(1, 6, 1, 8), torch.randn(1, 2, 1, 8), torch.tensor([n])) for n in (0, 1, 300)
    ]
    check_runs(export(path, module, calls[0], decomposed=decomposed), module, *calls)
    assert runtime.load(path).describe().arena_bytes < module.cache.nbytes / 4


@both_forms
def test_projections_of_one_input_are_one_product(decomposed, path):
    def forward(self, x):
        q, k = F.linear(x, self.w[:8], self.w[0]) * 0.5, x @ self.w[8:13].T
        gate, written = F.silu(F.linear(x, self.w[13:21])), F.linear(x, self.w[21:]).sin_()
        return (
            q.unflatten(-1, (2, 4))[..., 1, 1:] - 1,
            k.flatten()[::3] * 2,
            gate * q,
            written * 2,
            k,
        )

    module = Function(forward, w=torch.randn(30, 8))
    calls = [(torch.randn(*shape, 8),) for shape in [(2, 3), (1, 1), (5, 40)]]
    export(path, module, calls[0], None, [{0: Dim.DYNAMIC, 1: Dim.DYNAMIC}], decomposed)
    check_runs(path, module, *calls)
    assert [steps_of(runtime.load(path), *x).count("packed_linear") for x in calls] == [1, 1, 1]


def rewritten(self, x):
    weight = self.w[8:] * 2
    first = F.linear(x, self.w[:8]).sin() * F.linear(x, weight).sin()
    return first * F.linear(x, weight.cos_()).sin()


@pytest.mark.parametrize(
    "second",
    [
        lambda self, x: F.linear(x, self.w[8:]) * 0.25,
        lambda self, x: F.linear(x, self.w[8:] + self.w[:8] @ self.w[8:]),
        lambda self, x: F.linear(x, self.w[8:].half().float()),
        lambda self, x: F.linear(x, self.w[8:], self.w[0].exp()),
        lambda self, x: F.linear(x, self.w[8:], self.w[0, :1].expand(8)),
        lambda self, x: F.batch_norm(x @ self.w[8:], self.w[0], self.w[1].abs()),
    ],
)
def test_a_later_projection_has_constants_that_are_worked_out(second, path):
    def forward(self, x):
        return F.linear(x, self.w[:8]).sin() * second(self, x).sin()

    module, inputs = Function(forward, w=torch.randn(16, 8) / 3), (torch.randn(3, 8),)
    check_runs(export(path, module, inputs), module, inputs)
    assert steps_of(runtime.load(path), *inputs).count("packed_linear") == 1


def test_a_projection_whose_weight_is_overwritten(path):
    module, inputs = Function(rewritten, w=torch.randn(16, 8)), (torch.randn(3, 8),)
    check_runs(export(path, module, inputs), module, inputs)


def test_projections_merge_whether_or_not_their_input_is_copied(path):
    def forward(self, x):
        return (
            F.linear(x[:, 1:], self.w[:8], self.w[0]).sin() * F.linear(x[:, 1:], self.w[8:]).cos()
        )

    module = Function(forward, w=torch.randn(16, 8))
    calls = [(torch.randn(batch, 5, 8),) for batch in (2, 1)]
    export(path, module, calls[0], None, [{0: Dim.DYNAMIC}])
    check_runs(path, module, *calls)
    assert [steps_of(runtime.load(path), *x).count("packed_linear") for x in calls] == [1, 1]


def test_projections_stay_apart_if_their_input_changes_between(path):
    def forward(self, x):
        y = x + 1
        first = F.linear(y, self.w[:8])
        return first.sin(), F.linear(y.mul_(2), self.w[8:]).sin()

    module, inputs = Function(forward, w=torch.randn(16, 8)), (torch.randn(3, 8),)
    check_runs(export(path, module, inputs), module, inputs)

"""Each pass does its work where it may, and changes no result."""

import random

import pytest
import torch
from exporting import Function, assert_close, both_forms, export
from torch.nn import functional as F

from aten_mini import runtime


def steps_of(path, **options):
    report = runtime.load(path, **options).describe()
    return [step.op.removeprefix("aten::").lstrip("_") for step in report.steps]


def check_passes(path, forward, *args, decomposed=False, **buffers):
    """Runs twice with each pass left out in turn, and returns the steps with none left out."""
    export(path, Function(forward, **buffers), args, decomposed=decomposed)
    for disabled in ((), "all", *runtime.pass_names()):
        model = runtime.load(path, disabled_passes=disabled)
        reference = Function(forward, **{name: b.clone() for name, b in buffers.items()})
        for _ in range(2):
            ours, theirs = ([x.clone() for x in args] for _ in range(2))
            assert_close(model(*ours), reference(*theirs), f"without {disabled}")
            torch.testing.assert_close(ours, theirs, rtol=1e-4, atol=1e-4)
    return steps_of(path)


@pytest.fixture(autouse=True)
def seed():
    torch.manual_seed(0)


def norm(self, x):
    return F.batch_norm(x, self.mean, self.mean.exp(), self.mean.cos(), self.mean.sin())


@both_forms
def test_a_residual_block_is_two_steps(path, decomposed):
    def forward(self, x):
        y = norm(self, F.conv2d(x, self.weight, padding=1)).relu_()
        z = norm(self, F.conv2d(y, self.weight, self.mean, padding=1))
        z += y
        return z.relu_().sum((2, 3))

    buffers = {"weight": torch.randn(16, 16, 3, 3), "mean": torch.randn(16)}
    steps = check_passes(path, forward, torch.randn(2, 16, 9, 9), decomposed=decomposed, **buffers)
    assert steps == ["packed_convolution", "packed_convolution", "sum"]


def test_scales_fold_into_products_and_sequences(path):
    def forward(self, x):
        product = norm(self, x[0].T @ self.weight[:, :, 0].T + 2)
        scaled = F.conv1d(x, self.weight, stride=2, padding=1) * self.mean[:, None] + 1
        return product, scaled.amax(2), norm(self, F.conv1d(x, self.weight)).amax(2)

    buffers = {"weight": torch.randn(5, 4, 3), "mean": torch.randn(5)}
    steps = check_passes(path, forward, torch.randn(2, 4, 9), **buffers)
    assert sorted(steps) == ["amax"] * 2 + ["packed_convolution"] * 2 + ["packed_linear"]


MAGIC = 3 * 2.0**22  # adding it rounds to an integer
EXTREMES = {
    "infinite factor": lambda y, c: y * (c * torch.inf),
    "overflow": lambda y, c: y * (c * 1e38) * 1e-38,
    "underflow": lambda y, c: y * (c * 1e-44) * 1e38,
    "hardswish that overflows": lambda y, c: F.hardswish(y * (c * 2.0**122)),
    "rounding": lambda y, c: y + MAGIC - MAGIC,
    "rounding by terms": lambda y, c: y * c + c * MAGIC + c * -MAGIC,
    "no variance": lambda y, c: F.batch_norm(y, c.flatten() * 0, c.flatten() * 0 - 1e-5),
    "cancelled mean": lambda y, c: F.batch_norm(y * 1e30, c.flatten(), c.flatten() * 1e38),
}


@pytest.mark.parametrize("case", EXTREMES)
def test_extreme_constants_give_what_the_separate_operators_do(path, case):
    def forward(self, x):
        image = F.conv2d(x, self.weight, self.ones)
        rows = F.linear(x[0, :, 0].T, self.weight[:, :, 0, 0])
        return EXTREMES[case](image, self.ones[:, None, None]), EXTREMES[case](rows, self.ones)

    # Small multiples of an eighth have exact sums.
    x, weight = (torch.randint(-24, 24, shape) / 8 for shape in [(2, 6, 5, 5), (7, 6, 2, 2)])
    module = Function(forward, weight=weight, ones=torch.ones(7))
    results = runtime.load(export(path, module, (x,)))(x)
    for ours, theirs in zip(results, module(x), strict=True):
        torch.testing.assert_close(
            torch.from_dlpack(ours), theirs, rtol=1e-6, atol=0, equal_nan=True
        )


FAILURES = {
    "index": lambda self, n: self.table[n],
    "gather": lambda self, n: self.table.gather(0, n + 1),
    "division": lambda self, n: 1 // (n - 9),
    "check": lambda self, n: torch._assert_async(n[0] < 9, "too large"),
}


@both_forms
@pytest.mark.parametrize("failure", FAILURES)
def test_no_write_moves_ahead_of_a_step_that_fails(path, failure, decomposed):
    def forward(self, x, n):
        total, doubled = self.total + x, x * 2
        result = FAILURES[failure](self, n)
        self.total.copy_(total)
        x.copy_(doubled)
        return result

    module = Function(forward, total=torch.zeros(2), table=torch.zeros(4))
    args = torch.ones(2), torch.tensor([1])
    model, x = runtime.load(export(path, module, args, decomposed=decomposed)), torch.ones(2)
    with pytest.raises((IndexError, RuntimeError)):
        model(x, torch.tensor([9]))
    assert (model.state()["total"].tolist(), x.tolist()) == ([0, 0], [1, 1])
    model(x, torch.tensor([1]))
    assert (model.state()["total"].tolist(), x.tolist()) == ([1, 1], [2, 2])


def test_a_write_is_kept_before_a_constant_step_that_fails(path):
    def forward(self, x):
        self.calls.add_(1)
        return x + F.embedding(torch.arange(x.shape[0]), self.positions)

    module = Function(forward, calls=torch.zeros(1), positions=torch.ones(9, 2))
    export(path, module, (torch.ones(3, 2),), dynamic_shapes=[{0: torch.export.Dim.AUTO}])
    model = runtime.load(path)
    with pytest.raises(IndexError):
        model(torch.ones(12, 2))
    assert model.state()["calls"].tolist() == [1]


def test_an_indexed_copy_of_a_buffer_is_not_written_early(path):
    def forward(self, x, n):
        updated = self.cache.index_copy(0, n * 0, x)
        result = self.cache[n]
        self.cache.copy_(updated)
        return result

    args = torch.ones(1), torch.tensor([1])
    model = runtime.load(export(path, Function(forward, cache=torch.zeros(2)), args))
    with pytest.raises(IndexError):
        model(torch.ones(1), torch.tensor([9]))
    assert model.state()["cache"].tolist() == [0, 0]


@both_forms
def test_a_cache_stays_in_place_before_a_step_that_can_fail(path, decomposed):
    def forward(self, x, index):
        self.keys.index_copy_(0, index, x)
        self.values[1:2] = x
        return self.keys[index] + self.values[index]

    args = (torch.randn(1, 3), torch.tensor([2]))
    buffers = {"keys": torch.randn(50, 3), "values": torch.randn(50, 3)}
    check_passes(path, forward, *args, decomposed=decomposed, **buffers)
    assert runtime.load(path).describe().arena_bytes < 50 * 3 * 4


@pytest.mark.parametrize("failure", FAILURES)
@pytest.mark.parametrize("is_constant", [False, True])
def test_a_dead_step_keeps_its_check(path, failure, is_constant):
    def forward(self, n):
        FAILURES[failure](self, self.nine if is_constant else n)
        return n * 2

    module = Function(forward, table=torch.zeros(4), nine=torch.tensor([9]))
    model = runtime.load(export(path, module, (torch.tensor([1]),)))
    with pytest.raises((IndexError, RuntimeError)):
        model(torch.tensor([9]))


def test_an_embedding_reads_the_packed_weight_that_it_is_tied_to(path):
    def forward(self, tokens):
        return F.linear(F.embedding(tokens, self.table), self.table)

    steps = check_passes(path, forward, torch.tensor([[3, 40, 0]]), table=torch.randn(41, 8))
    assert steps == ["packed_rows", "packed_linear"]


def test_every_activation_is_fused(path):
    activations = [F.relu, F.relu6, F.hardswish, F.hardsigmoid, F.gelu, F.silu, F.sigmoid, F.tanh]
    activations += [lambda x: F.gelu(x, approximate="tanh"), lambda x: F.leaky_relu(x, 0.3)]
    activations += [lambda x: x.clamp(max=0.5), lambda x: F.hardtanh(x, -2, 1)]

    def forward(self, x):
        return [f(F.linear(x, self.weight)) for f in activations]

    steps = check_passes(path, forward, torch.randn(2, 3, 4), weight=torch.randn(7, 4))
    assert steps == ["packed_linear"] * len(activations)


def test_what_must_not_be_fused(path):
    def forward(self, x):
        shared = x @ self.weight
        late = x @ self.weight
        x.mul_(2)
        return (
            shared.relu() + shared,
            late + x,
            (x @ self.weight).T * self.weight[0],
            (x @ self.weight).add(x, alpha=2),
            (x @ self.weight).relu() + x,
            (x @ self.weight).clamp(1, 0),
            (x @ self.weight)[1:].relu(),
            x.add_(x @ self.weight),
        )

    check_passes(path, forward, torch.randn(4, 4), weight=torch.randn(4, 4))


def test_a_product_may_be_added_to_one_row_in_place(path):
    def forward(self, x):
        return (x * 2).addmm_(x, self.weight).relu()

    steps = check_passes(path, forward, torch.randn(1, 8), weight=torch.randn(8, 8))
    assert steps == ["mul", "packed_linear"]


def test_constants_fold_and_dead_steps_go(path):
    def forward(self, x):
        x.exp()
        return x * (self.weight.exp() + torch.arange(3) + torch.ones_like(x))

    assert check_passes(path, forward, torch.randn(3), weight=torch.randn(3)) == ["mul"]


def test_a_constant_that_is_written_after_it_is_read_does_not_fold(path):
    def forward(self, x):
        scale = torch.ones(3)
        y = x * scale
        scale += 1
        total = torch.zeros(3)
        total += y * scale
        return total

    check_passes(path, forward, torch.randn(3))


def test_a_size_may_be_read_from_a_constant(path):
    def forward(self, x):
        return x[self.weight.exp().gt(1).nonzero()[:, 0]] * self.weight.sum().item()

    check_passes(path, forward, torch.randn(5), weight=torch.randn(5))
    assert not runtime.load(path).describe().cut_because


def test_random_steps_are_drawn_in_each_run(path):
    model = runtime.load(export(path, lambda self, x: x + torch.rand(9), (torch.zeros(9),)))
    assert model(torch.zeros(9)).tolist() != model(torch.zeros(9)).tolist()


@both_forms
@pytest.mark.parametrize("widths", [(0, 1, 0, 1), (3, 0), (2, 1, 0, 4), (0, 0)])
@pytest.mark.parametrize(
    ("channels", "size", "stride", "groups"),
    [(3, 3, 2, 1), (16, 3, 1, 1), (16, 1, 1, 1), (16, 5, 2, 16), (8, 3, 1, 2)],
)
def test_a_convolution_pads_by_itself(path, decomposed, widths, channels, size, stride, groups):
    def forward(self, x):
        return F.conv2d(F.pad(x, widths), self.w, None, stride, (size // 2, 0), 1, groups).sum(1)

    x, w = torch.randn(2, channels, 13, 14), torch.randn(16, channels // groups, size, size)
    assert check_passes(path, forward, x, decomposed=decomposed, w=w) == [
        "packed_convolution",
        "sum",
    ]


def test_a_convolution_leaves_other_padding_alone(path):
    def forward(self, x):
        padded = [F.pad(x, (2, 0), "reflect"), F.pad(x, (2, 0), value=1), F.pad(x, (3, -1))]
        padded += [F.pad(x, (2, 0, 1, 0))[:, 1:], F.pad(x, (2, 0))]
        return [F.conv1d(one, self.w) for one in padded]

    steps = check_passes(path, forward, torch.randn(2, 4, 9), w=torch.randn(5, 4, 3))
    assert steps.count("pad") == 4


def test_one_layout_holds_from_tokens_through_an_image(path):
    def forward(self, tokens):
        image = tokens.sin().mT.reshape(1, 16, 6, 7)
        grown = F.group_norm(F.interpolate(image, scale_factor=2.0, mode="bilinear"), 4)
        return F.conv2d(grown, self.w).sum(1), F.conv2d(image.contiguous(), self.w).sum(1)

    steps = check_passes(path, forward, torch.randn(1, 42, 16), w=torch.randn(8, 16, 3, 3))
    assert "copy" not in steps


def test_copies_and_cats_cost_nothing(path):
    def forward(self, x):
        return torch.cat([x.sin().clone(), x.clone().cos(), x]).clone()

    assert check_passes(path, forward, torch.randn(2, 3)) == ["sin", "cos", "copy"]


@both_forms
def test_a_state_is_updated_where_it_is(path, decomposed):
    def forward(self, x, index):
        return self.cache.index_put_([index], x).sum(0)

    args = (torch.randn(1, 3), torch.tensor([2]))
    steps = check_passes(path, forward, *args, decomposed=decomposed, cache=torch.randn(5, 3))
    assert steps == ["index_put_dims", "sum"]


def test_pointwise_steps_in_a_row_take_one_buffer(path):
    check_passes(path, lambda self, x: (x.sin() * 2).cos().tanh().sum(), torch.randn(1024))
    assert runtime.load(path, disabled_passes=["fuse_chains"]).describe().arena_bytes == 4096


def test_an_output_that_overlaps_its_input_goes_through_a_temporary(path):
    def forward(self, x):
        y = x.sin()
        y[:, 1:] += y[:, :-1].clone()
        y[:, ::2] = y[:, 1::2].flip(0)
        return y, torch.cumsum(x, 1, out=x.cos().T)

    check_passes(path, forward, torch.randn(4, 4))


def random_forward(seed):
    """Square matrices that are viewed, copied, overwritten and multiplied in every order."""

    def forward(self, a, b):
        draw = random.Random(seed)
        values = [a, b, self.state, torch.ones(4, 4)]

        def pick():
            return draw.choice(values[-3:] if draw.random() < 0.6 else values)

        def apart_from(target):
            return pick().tanh() if draw.random() < 0.5 else target.cos()

        moves = [
            lambda x: x.sin(),
            lambda x: x.T,
            lambda x: x.clone(),
            lambda x: x.relu(),
            lambda x: x.relu_(),
            lambda x: x + pick(),
            lambda x: x * self.weight[0],
            lambda x: x.add_(apart_from(x)),
            lambda x: x.copy_(apart_from(x)),
            lambda x: x @ self.weight,
            lambda x: F.linear(x, self.weight, self.weight[1]),
            lambda x: x.add_(pick() @ self.weight),
            lambda x: F.conv2d(x[None], self.weight[None, None, :3, :3], padding=1)[0],
            lambda x: torch.cat([x, pick()])[draw.randrange(5) :][:4],
            lambda x: torch.cat([x[:2].sin(), pick()[2:].cos()]),
            lambda x: x.index_copy(0, self.rows, pick()[:2].sin()),
            lambda x: (x[draw.randrange(4)].fill_(0.5), x)[1],
            lambda x: x.softmax(draw.randrange(2)),
        ]
        for _ in range(24):
            values.append(draw.choice(moves)(pick()))
        return [pick() for _ in range(3)]

    return forward


@pytest.mark.parametrize("seed", range(40))
def test_random_programs(seed, path):
    buffers = {"state": torch.randn(4, 4), "weight": torch.randn(4, 4) / 2}
    args = (torch.randn(4, 4), torch.randn(4, 4))
    check_passes(path, random_forward(seed), *args, rows=torch.tensor([3, 0]), **buffers)

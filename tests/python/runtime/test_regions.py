"""Control flow, and sizes and numbers that depend on values."""

import copy

import pytest
import torch
from exporting import (
    Function,
    assert_close,
    both_forms,
    check_runs,
    export,
    graph_of,
    rewrite,
    save,
)
from torch import nn
from torch._higher_order_ops import scan, while_loop
from torch._higher_order_ops.map import map as map_rows
from torch.export import Dim
from torch.nn import functional as F

from aten_mini import runtime

ROWS = [{0: Dim.DYNAMIC}]


def with_layers(forward, **buffers):
    torch.manual_seed(0)
    module = Function(forward, **buffers)
    module.first, module.second = nn.Linear(6, 6), nn.Linear(6, 6)
    return module.requires_grad_(False)


def check(path, module, *inputs, dynamic=None, decomposed=False):
    """Against the exported program, since eager control flow would compile itself."""
    with torch.no_grad():
        program = torch.export.export(
            copy.deepcopy(module), (inputs[0].clone(),), None, dynamic_shapes=dynamic
        )
    save(program, path, decomposed)
    models = [runtime.load(path), runtime.load(path, disabled_passes="all")]
    reference = program.module()
    for x in [*inputs, *inputs]:
        theirs = x.clone()
        with torch.no_grad():
            expected = reference(theirs)
        for model in models:
            ours = x.clone()
            assert_close(model(ours), expected)
            torch.testing.assert_close(ours, theirs)
    return models[0]


def operators_of(model, *args):
    return [step.op.removeprefix("aten::") for step in model.describe(*args).steps]


@both_forms
def test_a_branch_is_taken_by_a_tensor_and_its_layers_are_packed(path, decomposed):
    def forward(self, x):
        def narrow(x):
            return self.second(x)[1:].sin()

        return (
            torch.cond(x.sum() > 0, lambda x: self.first(x).relu() * x.shape[0], narrow, (x,)) + 1
        )

    inputs = [torch.rand(4, 6), -torch.rand(4, 6), torch.rand(9, 6), -torch.rand(3, 6)]
    model = check(path, with_layers(forward), *inputs, dynamic=ROWS, decomposed=decomposed)
    assert operators_of(model).count("_packed_linear") == 2
    assert "is a branch" in model.describe().cut_because


def test_a_branch_is_taken_by_a_size_and_gives_numbers(path):
    def forward(self, x):
        y, count = torch.cond(x.shape[0] > 3, lambda x: (x + 1, 2), lambda x: (x.cos(), 3), (x,))
        return y[:, :count] * count

    check(path, Function(forward), torch.rand(4, 6), torch.rand(2, 6), dynamic=ROWS)


def test_only_the_branch_that_is_taken_can_fail_or_write(path):
    def forward(self, x):
        def counted(x):
            self.count.add_(1)
            return x[x.long()]

        return torch.cond(x[0] < 1, counted, lambda x: x * 2, (x,)) + self.count

    module = Function(forward, count=torch.zeros(()))
    model = check(path, module, torch.tensor([0.0, 2, 1]), torch.tensor([50.0, 60, 70]))
    with pytest.raises(IndexError, match="70"):
        model(torch.tensor([0.0, 1, 70]))
    assert model.state()["count"].item() == 3


@both_forms
def test_a_loop_runs_until_its_condition_fails(path, decomposed):
    def forward(self, x):
        def body(i, y):
            return i + 1, self.first(y).tanh() + x

        return while_loop(lambda i, y: i < x[0, 0], body, (torch.tensor(0), x * 2))

    inputs = [torch.full((4, 6), 3.5), torch.full((2, 6), -1.0), torch.full((5, 6), 20.0)]
    model = check(path, with_layers(forward), *inputs, dynamic=ROWS, decomposed=decomposed)
    assert operators_of(model).count("_packed_linear") == 1


def test_the_result_of_a_loop_without_rounds_is_no_view(path):
    def forward(self, x):
        (y,) = while_loop(lambda y: y.sum() < 0, lambda y: (y + 1,), (x,))
        return y.mul_(2) + x

    x = torch.ones(3)
    with torch.no_grad():
        model = runtime.load(export(path, forward, (x,)))
    assert model(x).tolist() == [3] * 3
    assert x.tolist() == [1] * 3


@both_forms
def test_map_and_scan(path, decomposed):
    def forward(self, x):
        shift = x.sum(0)
        rows, sums = map_rows(lambda row, shift: (self.first(row) + shift, row.sum()), x, shift)

        def step(state, row):
            state = (self.second(state) + row).tanh()
            return state, state * 2

        return sums, scan(step, shift * 0, rows), scan(step, shift + 1, rows, reverse=True)

    inputs = [torch.randn(4, 6), torch.randn(7, 6), torch.randn(1, 6), torch.randn(6, 3).T]
    model = check(path, with_layers(forward), *inputs, dynamic=ROWS, decomposed=decomposed)
    with pytest.raises(RuntimeError, match="at least one item"):
        model(torch.ones(0, 6))


@both_forms
def test_blocks_nest(path, decomposed):
    def forward(self, x):
        def halve_until_small(row):
            def body(y):
                return (torch.cond(y[0] > 0, lambda y: y / 2, lambda y: self.first(y) / 9, (y,)),)

            return while_loop(lambda y: y.abs().max() > 1, body, (row * 1,))[0]

        def each(x):
            return map_rows(halve_until_small, x)

        return torch.cond(x[0, 0] > 0, each, lambda x: x[x > 1].sum() + x, (x,))

    x = torch.randn(5, 6) * 20
    check(path, with_layers(forward), x.abs(), -x.abs(), x, -x, decomposed=decomposed)


@both_forms
def test_a_threshold_leaves_the_network_before_it_optimised(path, decomposed):
    def forward(self, x):
        scores = self.net(x).sigmoid()
        kept = scores[scores[:, 0] > x[0, 0, 0, 0]]
        return self.head(kept).relu(), self.head(scores / (kept.sum() + 1)) * kept.shape[0]

    module = Function(forward)
    layers = [nn.Conv2d(3, 8, 3), nn.BatchNorm2d(8), nn.ReLU(inplace=True), nn.Flatten()]
    module.net, module.head = nn.Sequential(*layers, nn.Linear(32, 5)).eval(), nn.Linear(5, 2)
    inputs = [torch.randn(9, 3, 4, 4) for _ in range(4)]
    for x, threshold in zip(inputs, [0.5, 2, -1, 0.48], strict=True):
        x[0, 0, 0, 0] = threshold
    model = check(path, module, *inputs, decomposed=decomposed)
    assert operators_of(model)[:3] == ["_packed_convolution", "copy", "_packed_linear"]


def test_writes_reach_views_across_cuts(path):
    def forward(self, x):
        y = x * 2
        row, column, inner = y[1], y.T[2], x[1:, 2:]
        count = (x > 0).sum().item()
        row.add_(count)
        seen = column * 1
        self.total[1:].add_(y[y > 3].sum())
        inner.mul_(column.sum())
        return seen, y, y.as_strided((2, 2), (1, 3), 1) + self.total[:2], self.table[: x.shape[0]]

    module = Function(forward, total=torch.zeros(3), table=torch.randn(9))
    inputs = [(torch.randn(4, 6),), (torch.randn(6, 3).T.contiguous(),), (torch.randn(7, 6)[2:],)]
    check_runs(
        export(path, module, inputs[0], dynamic_shapes=[{0: Dim("n", min=3, max=8)}]),
        module,
        *inputs,
    )


def test_a_failed_check_comes_after_the_writes_before_it(path):
    def forward(self, x):
        self.calls.add_(1)
        count = x.sum().item()
        self.calls.add_(10)
        torch._check(count < 5)
        self.calls.add_(100)
        return x * count

    module = Function(forward, calls=torch.zeros(()))
    model = runtime.load(export(path, module, (torch.ones(3, dtype=torch.int64),)))
    with pytest.raises(RuntimeError, match="own check failed"):
        model(torch.full((3,), 2))
    assert model.state()["calls"].item() in (1, 11)
    assert model(torch.ones(3, dtype=torch.int64)).tolist() == [3] * 3


def test_a_weight_that_two_regions_read_outlives_the_file(path):
    def forward(self, x):
        return torch.cond(x.sum() > 0, self.first, lambda x: x * self.first.weight[0], (x,))

    module = with_layers(forward)
    with torch.no_grad():
        model = runtime.load(export(path, module, (torch.ones(2, 6),)))
    path.write_bytes(b"")
    assert_close(model(torch.ones(2, 6)), module.first(torch.ones(2, 6)))
    assert_close(model(-torch.ones(2, 6)), -module.first.weight[0].expand(2, 6))


def test_branches_that_do_not_fit_together_are_refused(path, tmp_path):
    def forward(self, x):
        return torch.cond(x.sum() > 0, torch.sin, torch.cos, (x,))

    def drop_a_result(records):
        graph_of(records)["nodes"][-1]["inputs"][2]["arg"]["as_graph"]["graph"]["outputs"].clear()

    damaged = rewrite(export(path, forward, (torch.ones(2),)), tmp_path / "b.pt2", drop_a_result)
    with pytest.raises(NotImplementedError, match="results differ in number or kind"):
        runtime.load(damaged)


@both_forms
@pytest.mark.parametrize("dtype", [torch.bfloat16, torch.float16])
def test_an_autocast_region_computes_in_pytorchs_dtypes(path, dtype, decomposed):
    def forward(self, x):
        with torch.autocast("cpu", dtype):
            y = self.first(x)
            joined = torch.cat([y, x])
            with torch.autocast("cpu", enabled=False):
                exact = self.second(x)
            attended = F.scaled_dot_product_attention(x[None], y[None], x[None])
            return y, joined, exact, attended, y.prod(1), joined @ x.T, F.pad(y, (1, 1), "reflect")

    module, x = with_layers(forward), torch.randn(4, 6)
    model = runtime.load(export(path, module, (x,), decomposed=decomposed))
    reference = torch.export.load(path).module() if decomposed else module
    for ours, theirs in zip(model(x), reference(x), strict=True):
        tolerance = 4 * torch.finfo(dtype).eps * theirs.abs().max().item()
        torch.testing.assert_close(torch.from_dlpack(ours), theirs, rtol=0, atol=tolerance)


def test_an_autocast_region_transforms_in_float32(path):
    def forward(self, x):
        with torch.autocast("cpu", torch.bfloat16):
            return torch.fft.rfft(x.bfloat16()) * 1j

    export(path, forward, (torch.randn(4, 6),))
    check_runs(path, forward, (torch.randn(4, 6),))

"""What a graph may hold: weights, wrappers, sizes, checks, writes and strides."""

import pytest
import torch
from exporting import Function, assert_close, both_forms, check_runs, export
from torch import nn
from torch.export import Dim
from torch.nn import functional as F

from aten_mini import runtime


@pytest.fixture(autouse=True)
def seed():
    torch.manual_seed(0)


class EveryKindOfWeight(nn.Module):
    def __init__(self):
        super().__init__()
        self.first, self.second = nn.Linear(4, 4), nn.Linear(4, 4)
        self.second.weight = self.first.weight
        whole = torch.randn(4, 6)
        self.register_buffer("whole", whole)
        self.register_buffer("column", whole[:, 2])
        self.register_buffer("unsaved", torch.randn(9)[1::2], persistent=False)
        self.register_buffer("metadata", torch.arange(4, dtype=torch.int8))
        self.register_buffer("nothing", torch.zeros(0))
        self.attribute = torch.randn(4).bfloat16()

    def forward(self, x):
        y = self.second(self.first(x)) * self.column + self.unsaved + self.nothing.sum()
        y = y * torch.tensor([1.0, 2, 3, 4]).add_(1) + self.attribute + self.metadata
        return y @ self.whole, self.column


@both_forms
def test_parameters_buffers_constants_and_tied_weights(path, decomposed):
    module = EveryKindOfWeight()
    export(path, module, (torch.randn(2, 4),), decomposed=decomposed)
    check_runs(path, module, (torch.randn(2, 4),), (torch.randn(2, 4),))
    assert runtime.load(path).state() == {}


def test_wrappers_that_switch_gradients_or_autocast_off_are_inlined(path):
    def forward(self, x):
        with torch.no_grad():
            y = x + 1
            with torch.autocast("cpu", enabled=False):
                y, z = (y @ y).cos(), y.sin()
        return y * x.shape[0], z + 1

    export(path, forward, (torch.randn(3, 3),))
    check_runs(path, forward, (torch.randn(3, 3),))


def test_training_dropout_is_refused(path):
    def forward(self, x):
        return F.dropout(x, 0.5, training=True)

    with pytest.raises(NotImplementedError, match="dropout with training mode"):
        runtime.load(export(path, forward, (torch.randn(3, 3),)))


def test_views_of_sizes_that_are_both_dynamic_and_value_dependent(path):
    def forward(self, x, keep):
        chosen = x[:, keep]
        chosen.flatten(1)[:, ::2] = 0
        return chosen

    keep = torch.tensor([True, False, True, True])
    export(path, forward, (torch.randn(2, 4, 100), keep), None, [{2: Dim.AUTO}, None])
    check_runs(path, forward, (torch.randn(2, 4, 5), keep), (torch.randn(2, 4, 3), ~keep))


def test_an_operator_that_reads_its_numbers_from_tensors(path):
    def forward(self, x):
        return torch.linspace(x[0], x[1], 5), torch.linspace(torch.tensor(2.0), 3, 5) + x[0]

    export(path, forward, (torch.randn(2),))
    check_runs(path, forward, (torch.randn(2),), (torch.randn(2),))


@both_forms
def test_a_check_on_values_is_kept(path, decomposed):
    def forward(self, x):
        torch._assert_async((x > 0).all(), "x must be positive")
        return x.log()

    model = runtime.load(export(path, forward, (torch.ones(3),), decomposed=decomposed))
    for _ in range(2):
        assert model(torch.ones(3)).tolist() == [0, 0, 0]
        with pytest.raises(RuntimeError, match="x must be positive"):
            model(-torch.ones(3))


@both_forms
def test_writes_to_buffers_and_inputs_through_views(path, decomposed):
    def forward(self, x, y):
        before = self.state.clone()
        self.state.view(3, 2).t()[1].add_(x.sum(1))
        self.previous.copy_(before)
        y[1:].mul_(2).unsqueeze_(0)
        x.view(-1)[::2] = 1
        return before, self.previous * 1, self.state.sum() + self.fixed, x + y[:2]

    module = Function(forward, state=torch.randn(6), previous=torch.zeros(6), fixed=torch.ones(1))
    export(path, module, (torch.randn(3, 2), torch.randn(4)), decomposed=decomposed)
    check_runs(path, module, *((torch.randn(3, 2), torch.randn(4)) for _ in range(3)))
    model = runtime.load(path)
    assert sorted(model.state()) == ["previous", "state"]

    # PyTorch's own `view` would refuse this one.
    transposed = torch.zeros(2, 3).t()
    model(transposed, torch.randn(8)[::2])
    assert transposed.tolist() == [[1, 0]] * 3


def test_buffers_that_share_memory_see_each_others_writes(path):
    def forward(self, x):
        self.tail.add_(x)
        return self.whole * 1

    whole = torch.zeros(4)
    module = Function(forward, whole=whole, tail=whole[2:])
    export(path, module, (torch.ones(2),))
    model = runtime.load(path)
    assert [model(torch.ones(2)).tolist() for _ in range(2)] == [[0, 0, 1, 1], [0, 0, 2, 2]]


@both_forms
def test_a_model_in_training_mode_is_refused(path, decomposed):
    export(path, nn.BatchNorm1d(3).train(), (torch.randn(5, 3),), decomposed=decomposed)
    with pytest.raises(NotImplementedError, match=r"batch_norm.* call model.eval\(\)"):
        runtime.load(path)


@both_forms
def test_nodes_that_rely_on_pytorchs_strides(path, decomposed):
    def merge(heads):
        """Export drops this `contiguous`, and then cannot decompose what is left."""
        return heads.transpose(1, 2).contiguous().view(2, -1)

    def forward(self, x):
        viewed, written, spelled = (F.conv2d(x, self.kernel * k) for k in (1, 2, 3))
        written.flatten(1)[:, ::3] += 1
        attended = F.scaled_dot_product_attention(*[x.view(2, 8, 2, 48).transpose(1, 2)] * 3)
        copied = x.transpose(1, 3).contiguous()
        copied += 1
        reshaped = x.permute(0, 2, 3, 1).reshape(2, -1).zero_()
        return (
            viewed.view(2, -1),
            written,
            spelled[1:].as_strided((3, 4), (7, 2), 5),
            x.as_strided((2, 3), (1, 11), 4) * 1,
            attended.transpose(1, 2).reshape(2, -1) if decomposed else merge(attended),
            copied + reshaped.sum(),
        )

    module = Function(forward, kernel=torch.randn(16, 16, 3, 3))
    x = torch.randn(2, 16, 6, 8)
    export(path, module, (x,), decomposed=decomposed)
    model = runtime.load(path)
    offset = torch.cat([x, x])[2:]
    permuted = [
        x.permute(order).contiguous().permute(order) for order in [(0, 3, 2, 1), (1, 0, 2, 3)]
    ]
    for same in (x.clone(), offset, x.contiguous(memory_format=torch.channels_last), *permuted):
        assert_close(model(same), module(x))
        assert torch.equal(same, x)


def test_an_example_with_unusual_strides(path):
    def forward(self, x):
        y = x * 2
        y.t().view(-1)[:2] = 0
        return y, x.t().view(-1)

    example = torch.randn(3, 4).t()
    model = runtime.load(export(path, forward, (example,)))
    assert_close(model(example.contiguous()), forward(None, example))


def test_factories_keep_the_exporters_default_dtype(path):
    torch.set_default_dtype(torch.float64)
    try:
        export(path, lambda self, x: torch.ones(2) / 3 + x, (torch.ones(2).float(),))
    finally:
        torch.set_default_dtype(torch.float32)
    assert runtime.load(path)(torch.zeros(2)).tolist() == [1 / 3, 1 / 3]


def test_an_error_in_a_run_names_the_node(path):
    model = runtime.load(export(path, nn.Embedding(5, 2), (torch.tensor([1, 2]),)))
    with pytest.raises(IndexError, match=r"node embedding.* 7"):
        model(torch.tensor([1, 7]))
    assert model(torch.tensor([1, 4])).shape == (2, 2)

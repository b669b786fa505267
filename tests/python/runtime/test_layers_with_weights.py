"""Recurrent layers and mixtures of experts, whose weights a plan packs."""

import pytest
import torch
from exporting import Function, assert_close, check_runs, export
from torch import nn
from torch.export import Dim
from transformers.integrations import moe

import aten_mini
from aten_mini import runtime


def operators_of(path):
    return [step.op.removeprefix("aten::") for step in runtime.load(path).describe().steps]


@pytest.mark.parametrize(
    "layer",
    [
        nn.LSTM(7, 150, num_layers=2, bidirectional=True, batch_first=True),
        nn.LSTM(7, 20, proj_size=9, batch_first=True),
        nn.GRU(7, 260, batch_first=True),
        nn.RNN(7, 5, nonlinearity="relu", bias=False, batch_first=True),
    ],
    ids=["lstm", "projected", "gru", "relu"],
)
@pytest.mark.filterwarnings("ignore:.*tensor attributes", "ignore:LSTM with projections")
def test_a_recurrent_layer_is_one_product_and_a_step_for_each_direction(path, layer):
    export(path, layer, (torch.randn(3, 8, 7),), dynamic_shapes=[{0: Dim.DYNAMIC}])
    check_runs(path, layer, *((torch.randn(batch, 8, 7),) for batch in (1, 3, 13)))
    names = operators_of(path)
    assert names.count("_packed_linear") == layer.num_layers
    assert names.count("_recur") == layer.num_layers * (1 + layer.bidirectional)


def test_a_cell_keeps_its_state_in_buffers(path):
    def forward(self, x):
        hidden, cell = self.step(x, (self.hidden, self.cell))
        self.cell.copy_(cell)
        return self.hidden.copy_(hidden) * 1

    module = Function(forward, hidden=torch.zeros(1, 40), cell=torch.zeros(1, 40))
    module.step = nn.LSTMCell(6, 40).requires_grad_(False)
    check_runs(export(path, module, (torch.ones(1, 6),)), module, *zip(torch.randn(4, 1, 6)))


def test_experts_are_packed_and_only_those_in_use_are_read(path):
    assert moe, "importing it registers the operator"

    def forward(self, x, ends):
        return torch.ops.transformers.grouped_mm_fallback(x, self.experts.mT, ends)

    experts = torch.randn(4, 19, 33)
    experts[1] = torch.nan
    module, x = Function(forward, experts=experts), torch.randn(20, 33)
    calls = [(x, torch.tensor(ends, dtype=torch.int32)) for ends in ([1, 1, 15, 20], [0, 0, 0, 7])]
    check_runs(export(path, module, calls[0]), module, *calls)
    assert operators_of(path) == ["_packed_experts"]
    direct = aten_mini.ops.transformers.grouped_mm_fallback
    assert_close(
        direct(*map(aten_mini.from_dlpack, (x, experts.mT, calls[0][1]))), module(*calls[0])
    )
    for ends in ([1, 1, 15, 21], [3, 2, 4, 5], [-1, 0, 0, 0]):
        with pytest.raises(RuntimeError, match="offs is out of range"):
            runtime.load(path)(x, torch.tensor(ends, dtype=torch.int32))


def test_pytorchs_own_grouped_product(path):
    def forward(self, x, ends):
        return torch._grouped_mm(x, self.experts.mT, ends)

    module = Function(forward, experts=torch.randint(-2, 3, (3, 8, 16)).bfloat16())
    call = torch.randint(-2, 3, (9, 16)).bfloat16(), torch.tensor([2, 2, 9], dtype=torch.int32)
    check_runs(export(path, module, call), module, call)

"""Files that several tests read. Exporting is slow, so each is made once."""

import pytest
import torch
from exporting import Function, export
from torch.export import Dim


@pytest.fixture
def path(tmp_path):
    return tmp_path / "model.pt2"


@pytest.fixture(scope="session")
def layer():
    torch.manual_seed(0)
    return torch.nn.Sequential(torch.nn.Linear(4, 3), torch.nn.Tanh()).requires_grad_(False)


@pytest.fixture(scope="session")
def layer_file(layer, tmp_path_factory):
    """From `input` of shape [up to 64, 4] to [the same, 3]."""
    path = tmp_path_factory.mktemp("layer") / "layer.pt2"
    return export(path, layer, (torch.ones(5, 4),), dynamic_shapes=[{0: Dim("batch", max=64)}])


@pytest.fixture(scope="session")
def counter_file(tmp_path_factory):
    """Adds its input of two floats to a buffer, and returns that."""
    module = Function(lambda self, x: self.total.add_(x), total=torch.zeros(2))
    return export(tmp_path_factory.mktemp("counter") / "counter.pt2", module, (torch.ones(2),))


@pytest.fixture(scope="session")
def slow_file(tmp_path_factory):
    """Many products of a square matrix of any size. A buffer counts the runs that end."""

    def forward(self, x):
        for _ in range(200):
            x = x @ x
        self.runs += x[0, 0]
        return x

    side = Dim("side")
    path = tmp_path_factory.mktemp("slow") / "slow.pt2"
    return export(
        path,
        Function(forward, runs=torch.zeros(())),
        (torch.ones(3, 3),),
        dynamic_shapes=[(side, side)],
    )

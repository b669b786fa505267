"""Complex tensors, transforms and factorisations in files."""

import pytest
import torch
from exporting import Function, both_forms, check_runs, export
from torch import nn

import aten_mini
from aten_mini import runtime


class Rotary(nn.Module):
    def __init__(self):
        super().__init__()
        self.project = nn.Linear(16, 16)
        self.register_buffer("turns", torch.randn(9, 8, dtype=torch.complex64))

    def forward(self, x):
        angles = torch.outer(torch.arange(x.size(1)), 100 ** -torch.linspace(0, 1, 8))
        turns = torch.polar(torch.ones_like(angles), angles) * self.turns[: x.size(1)]
        pairs = torch.view_as_complex(self.project(x).unflatten(-1, (-1, 2)))
        return torch.view_as_real(pairs * turns).flatten(-2)


@both_forms
def test_a_rotary_embedding(path, decomposed):
    module, shapes = Rotary(), ({1: torch.export.Dim("length", max=8)},)
    export(path, module, (torch.randn(2, 5, 16),), dynamic_shapes=shapes, decomposed=decomposed)
    check_runs(path, module, (torch.randn(2, 5, 16),), (torch.randn(2, 7, 16),))


def mixing(self, x, z):
    mixed = torch.fft.fftn(x, dim=(0, 1)).real + x
    return mixed, (z * (0.5 - 2j) + 1j).conj() @ z.mT, torch.exp(1j * x), z.abs(), z.angle()


def writes_through_parts(self, x, z):
    copy = z.clone()
    copy.imag.mul_(2)
    z.real.add_(1)
    return copy, z.to(torch.complex128), torch.view_as_real(copy).sum(-1), x.to(z.dtype)


def folds_constants_apart(self, x, z):
    return (
        z * torch.full((4,), 1j),
        z * torch.full((4,), 2j),
        torch.ones(4) * 1j,
        torch.ones(4) * 2j,
    )


@both_forms
@pytest.mark.parametrize("forward", [mixing, writes_through_parts, folds_constants_apart])
def test_complex_inputs_constants_and_outputs(forward, path, decomposed):
    inputs = (torch.randn(6, 10), torch.randn(3, 4, dtype=torch.complex64))
    check_runs(export(path, forward, inputs, decomposed=decomposed), forward, inputs)


@both_forms
def test_a_spectrum_is_filtered_and_turned_back(path, decomposed):
    def forward(self, x):
        spectra = torch.stft(x, 64, 16, window=self.window, return_complex=True)
        return torch.istft(spectra * spectra.abs().sigmoid(), 64, 16, window=self.window)

    module, inputs = Function(forward, window=torch.hann_window(64)), (torch.randn(2, 800),)
    check_runs(export(path, module, inputs, decomposed=decomposed), module, inputs)


@both_forms
def test_a_singular_matrix_fails_the_run(path, decomposed):
    export(path, lambda self, a: torch.linalg.inv(a) + 1, (torch.eye(3),), decomposed=decomposed)
    model = runtime.load(path)
    with pytest.raises(aten_mini.linalg.LinAlgError, match="the matrix is"):
        model(torch.ones(3, 3))
    assert model(torch.eye(3) / 2)[0].tolist() == [3, 1, 1]


def test_a_network_on_volumes(path):
    layers = [nn.Conv3d(2, 8, 3, padding=1), nn.BatchNorm3d(8), nn.ReLU(), nn.MaxPool3d(2)]
    module = nn.Sequential(*layers, nn.ConvTranspose3d(8, 3, 2, 2)).eval()
    inputs = (torch.randn(2, 2, 6, 8, 10),)
    check_runs(export(path, module, inputs), module, inputs)

"""Runs the files that `torch.export.save` writes, without PyTorch."""

from ._model import Model, load, pass_names
from ._records import Block, Port, Report, Shape, Size, Step
from ._structure import Fields

__all__ = [
    "Block",
    "Fields",
    "Model",
    "Port",
    "Report",
    "Shape",
    "Size",
    "Step",
    "load",
    "pass_names",
]

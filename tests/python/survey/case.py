"""What a suite offers for export."""

from dataclasses import dataclass, field

import torch


@dataclass
class Example:
    module: torch.nn.Module
    args: tuple
    kwargs: dict = field(default_factory=dict)
    dynamic_shapes: object = None

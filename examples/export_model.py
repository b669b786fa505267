"""Trains a tiny network to tell whether a point is inside the unit circle, and exports it."""

import sys

import torch
from torch import nn


class Circle(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.layers = nn.Sequential(nn.Linear(2, 16), nn.GELU(), nn.Linear(16, 1))

    def forward(self, points: torch.Tensor) -> torch.Tensor:
        return self.layers(points).squeeze(1).sigmoid()


torch.manual_seed(0)
model = Circle()
optimizer = torch.optim.Adam(model.parameters(), lr=0.03)
for _ in range(400):
    points = torch.randn(256, 2)
    optimizer.zero_grad()
    nn.functional.binary_cross_entropy(model(points), (points.norm(dim=1) < 1).float()).backward()
    optimizer.step()

batch = torch.export.Dim("batch")
program = torch.export.export(model.eval(), (torch.randn(3, 2),), dynamic_shapes=[{0: batch}])
for node in program.graph.nodes:
    node.meta.pop("stack_trace", None)  # or the file would hold this script's path and code
torch.export.save(program, sys.argv[1] if len(sys.argv) > 1 else "circle.pt2")

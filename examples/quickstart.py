import aten_mini as torch
import aten_mini.nn.functional as F

model = torch.runtime.load("examples/circle.pt2")  # is a point inside the unit circle?
print(model(torch.tensor([[0.0, 0.5], [1.2, -0.5]])) > 0.5)

x = torch.arange(6.0).reshape(2, 3)
print(F.hardswish(x - 2).sum(0))

signals = torch.empty(200_000_000, 3, 200_000_000, device="meta")  # a shape, and no data
print(torch.ops.aten.upsample_nearest1d(signals, [400_000_000]).shape)

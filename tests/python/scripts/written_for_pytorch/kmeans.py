"""Lloyd's algorithm, started from points that lie far apart."""

import numpy as np
import torch

rng = np.random.default_rng(0)
blobs = [rng.normal(center, 0.7, (80, 5)) for center in rng.uniform(-6, 6, (4, 5))]
points = torch.as_tensor(np.concatenate(blobs), dtype=torch.float32)
k = 4

centers = points[torch.LongTensor([0])]
while len(centers) < k:
    distances = torch.cdist(points, centers).min(dim=1).values
    centers = torch.vstack([centers, points[distances.argmax()]])

for _ in range(50):
    labels = (points[:, None] - centers).norm(dim=-1).argmin(1)
    counts = torch.bincount(labels, minlength=k).clamp(min=1)
    moved = torch.zeros_like(centers).index_add_(0, labels, points) / counts.unsqueeze(1)
    if torch.allclose(moved, centers):
        break
    centers = moved

clusters, sizes = labels.unique(return_counts=True)
spread = torch.stack([points[labels == c].std(0).mean() for c in clusters])
inertia = torch.nn.functional.mse_loss(centers[labels], points, reduction="sum").item()
results = {
    "centers": centers,
    "labels": labels,
    "sizes": sizes,
    "spread": spread,
    "inertia": inertia,
}

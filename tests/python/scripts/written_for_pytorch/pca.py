"""Principal components by both factorisations, whitening, and a regression on the scores."""

import numpy as np
import torch

rng = np.random.default_rng(1)
data = torch.from_numpy(rng.normal(size=(200, 6)) @ rng.normal(size=(6, 6))).float()
centered = data - data.mean(dim=0, keepdim=True)

u, s, vh = torch.linalg.svd(centered, full_matrices=False)
signs = torch.sign(torch.take_along_dim(vh, vh.abs().argmax(1, keepdim=True), 1))
components = (vh * signs)[:3]
scores = centered @ components.T
explained = (s**2 / (s**2).sum()).cumsum(0)

values, vectors = torch.linalg.eigh(torch.cov(data.T))
whitening = vectors @ torch.diag(values.clamp_min(1e-2).rsqrt()) @ vectors.mT
target = data[:, 0] + np.float32(2) * data[:, 1].numpy()
weights = torch.linalg.solve(scores.T @ scores, scores.T @ target)
torch.testing.assert_close(reversed(values), s**2 / (len(data) - 1), rtol=1e-3, atol=1e-4)

results = {
    "components": components,
    "scores": scores,
    "needed": int(torch.searchsorted(explained, 0.95)) + 1,
    "whitened": torch.corrcoef((centered @ whitening).T).trace(),
    "weights": weights,
    "error": torch.linalg.norm(centered - scores @ components),
}

"""What comes before and after a detector's network: a letterbox, decoding, suppression, masks."""

import numpy as np
import torch
import torch.nn.functional as F

SIDE, STRIDE, CLASSES = 96, 8, 3
rng = np.random.default_rng(3)
photo = rng.integers(0, 256, (150, 200, 3), dtype=np.uint8)

image = torch.from_numpy(photo).permute(2, 0, 1).float().div(255)[None]
scale = SIDE / max(image.shape[-2:])
image = F.interpolate(image, scale_factor=scale, mode="bilinear", antialias=True)
image = F.pad(image, (0, SIDE - image.shape[-1], 0, SIDE - image.shape[-2]), value=0.447)
mean, deviation = torch.tensor([0.485, 0.456, 0.406]), torch.FloatTensor([0.229, 0.224, 0.225])
image = (image - mean.view(3, 1, 1)) / deviation[:, None, None]

cells = SIDE // STRIDE
output = torch.tensor(rng.normal(size=(cells * cells, 5 + CLASSES)), dtype=torch.float32)
ys, xs = torch.meshgrid(torch.arange(cells), torch.arange(cells), indexing="ij")
centers = (output[:, :2].sigmoid() + torch.stack((xs, ys), -1).reshape(-1, 2)) * STRIDE
sizes = output[:, 2:4].clamp(max=1).exp() * 24
boxes = torch.hstack((centers - sizes / 2, centers + sizes / 2)).clip(0, SIDE)
scores, labels = (output[:, 5:].softmax(-1) * output[:, 4:5].sigmoid()).max(1)
confident = scores > 0.3
boxes, scores, labels = boxes[confident], scores[confident], labels.masked_select(confident)


def overlap(box, others):
    corners = torch.max(box[:2], others[:, :2]), torch.min(box[2:], others[:, 2:])
    shared = (corners[1] - corners[0]).clamp(min=0).prod(1)
    return shared / ((box[2:] - box[:2]).prod() + (others[:, 2:] - others[:, :2]).prod(1) - shared)


apart = boxes + labels[:, None] * 2 * SIDE
order, kept = scores.argsort(descending=True), []
while order.numel():
    kept.append(order[0].item())
    order = order[1:][overlap(apart[order[0]], apart[order[1:]]) <= 0.3]

x0, y0, x1, y1 = (boxes[kept[0]] / SIDE * 2 - 1).unbind()
theta = torch.tensor([[[(x1 - x0) / 2, 0, (x1 + x0) / 2], [0, (y1 - y0) / 2, (y1 + y0) / 2]]])
crop = F.grid_sample(image, F.affine_grid(theta, (1, 3, 7, 7), False), align_corners=False)
results = {
    "image": image,
    "boxes": boxes[kept] / scale,
    "found": F.one_hot(labels[kept], CLASSES).sum(0),
    "crop": crop,
}

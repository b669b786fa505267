"""A detector in one file, beside its network in a file and the rest as calls from Python."""

import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from harness import OURS, Row, Settings, Statement, Table, Unavailable, WrongResult, time_in_turns

import aten_mini

LIMIT = 1.05


def _select(nms: Any, found: Any) -> Any:
    """Each row of `found` is a corner, a size and a score."""
    kept = found[found[:, 4] > 0.5]
    boxes = kept[:, :4].clone()
    boxes[:, 2:] += boxes[:, :2]
    return boxes[nms(boxes, kept[:, 4], 0.5)]


def _export(channels: int, side: int, folder: Path) -> list[Any]:
    """Writes the network and the whole, and returns images with different numbers of finds."""
    import torch
    from torch import nn

    class Detector(nn.Module):
        def __init__(self) -> None:
            super().__init__()
            widths = [3, channels, 2 * channels, 4 * channels]
            self.layers = nn.Sequential()
            for before, after in zip(widths, widths[1:], strict=False):  # noqa: RUF007
                self.layers.extend(
                    [nn.Conv2d(before, after, 3, 2, 1), nn.BatchNorm2d(after), nn.ReLU()]
                )
                self.layers.extend(
                    [nn.Conv2d(after, after, 3, 1, 1), nn.BatchNorm2d(after), nn.ReLU()]
                )
            self.head = nn.Conv2d(widths[-1], 5, 1)
            self.selects = False

        def forward(self, image: Any) -> Any:
            found = self.head(self.layers(image)).flatten(2)[0].T.sigmoid()
            return _select(torch.ops.torchvision.nms, found) if self.selects else found

    torch.manual_seed(0)
    module, images = Detector(), list(torch.randn(8, 1, 3, side, side))
    with torch.no_grad():
        for _ in range(50):  # so that the norms fit the images, and a few scores pass
            module(images[0])
        module.head.bias[4] = -0.6
    for module.selects, name in [(False, "network"), (True, "whole")]:
        torch.export.save(torch.export.export(module.eval(), (images[0],)), folder / f"{name}.pt2")
    return [aten_mini.tensor(image.numpy()) for image in images]


def run(settings: Settings) -> Iterator[Table]:
    try:
        import torch
    except ImportError as error:
        raise Unavailable("it needs PyTorch") from error
    # The file needs only the operator's name and the shape of its result.
    library = torch.library.Library("torchvision", "FRAGMENT")
    if not hasattr(torch.ops.torchvision, "nms"):
        library.define("nms(Tensor dets, Tensor scores, float iou_threshold) -> Tensor")

        @torch.library.register_fake("torchvision::nms", lib=library)
        def _(dets: Any, scores: Any, iou_threshold: float) -> Any:
            return dets.new_empty(torch.library.get_ctx().new_dynamic_size(), dtype=torch.int64)

    rows = []
    for channels, side in [(8, 96), (16, 256)]:
        with tempfile.TemporaryDirectory() as folder:
            names = {"images": _export(channels, side, Path(folder)), "select": _select}
            for name in ("network", "whole"):
                names[name] = aten_mini.runtime.load(Path(folder, f"{name}.pt2"), threads=1)
        names["nms"] = aten_mini.ops.torchvision.nms
        whole = Statement("[whole(x) for x in images]", names)
        parts = Statement("[select(nms, network(x)) for x in images]", names)
        results = [boxes.tolist() for boxes in whole.evaluate()]
        if results != [boxes.tolist() for boxes in parts.evaluate()] or not any(results):
            raise WrongResult(f"the detector at {side} pixels")
        seconds = time_in_turns({OURS: whole, "its parts": parts}, settings.turns)
        rows.append(Row(f"8 images of {side} pixels, {channels} channels", seconds, LIMIT))
    yield Table("A network, a threshold and `nms` in one file", rows)

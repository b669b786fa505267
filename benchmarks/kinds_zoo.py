"""Full-size models of many kinds, with seeded random weights, for the suite `kinds`."""

from collections.abc import Callable
from typing import Any

import torch
import transformers
from model_zoo import Case, FirstOutput, fixed_case, image_case, perturbed
from torch import Tensor, nn
from torch.nn import functional


class MainResult(nn.Module):
    """A model of transformers that takes one tensor."""

    def __init__(self, model: nn.Module) -> None:
        super().__init__()
        self.model = perturbed(model)

    def forward(self, x: Tensor) -> Tensor:
        return self.model(x)[0]


def _vision(name: str, side: int = 224, **settings: Any) -> Callable[[], Case]:
    def make() -> Case:
        kind = getattr(transformers, name)
        return image_case(MainResult(kind(kind.config_class(**settings))), side)

    return make


def _text(name: str, batch: int, length: int, **settings: Any) -> Callable[[], Case]:
    def make() -> Case:
        kind = getattr(transformers, name)
        model = perturbed(kind(kind.config_class(**settings)))
        mask = torch.ones(batch, length, dtype=torch.int64)
        inputs = (torch.randint(model.config.vocab_size, (batch, length)), mask)
        return Case(FirstOutput(model).eval(), inputs, [], inputs)

    return make


class ResidualBlock(nn.Module):
    """As in diffusion models: two normalised convolutions, with the time's embedding between."""

    def __init__(self, inputs: int, outputs: int, embedding: int) -> None:
        super().__init__()
        self.first, self.second = (
            nn.Sequential(nn.GroupNorm(32, width), nn.SiLU(), nn.Conv2d(width, outputs, 3, 1, 1))
            for width in (inputs, outputs)
        )
        self.time = nn.Sequential(nn.SiLU(), nn.Linear(embedding, outputs))
        self.shortcut = nn.Identity() if inputs == outputs else nn.Conv2d(inputs, outputs, 1)

    def forward(self, x: Tensor, time: Tensor) -> Tensor:
        return self.shortcut(x) + self.second(self.first(x) + self.time(time)[:, :, None, None])


class ImageAttention(nn.Module):
    def __init__(self, channels: int) -> None:
        super().__init__()
        self.norm = nn.GroupNorm(32, channels)
        self.inward = nn.Conv2d(channels, 3 * channels, 1)
        self.outward = nn.Conv2d(channels, channels, 1)

    def forward(self, x: Tensor) -> Tensor:
        parts = self.inward(self.norm(x)).flatten(2).unflatten(1, (3, -1, 64)).mT.unbind(1)
        return x + self.outward(functional.scaled_dot_product_attention(*parts).mT.reshape(x.shape))


class DiffusionUNet(nn.Module):
    def __init__(self, widths: tuple[int, ...] = (64, 128, 256), embedding: int = 256) -> None:
        super().__init__()
        self.stem = nn.Conv2d(4, widths[0], 3, 1, 1)
        pairs = list(zip((widths[0], *widths), widths, strict=False))
        self.down = nn.ModuleList(ResidualBlock(a, b, embedding) for a, b in pairs)
        self.shrink = nn.ModuleList(nn.Conv2d(width, width, 3, 2, 1) for width in widths[:-1])
        self.attention = ImageAttention(widths[-1])
        self.up = nn.ModuleList(ResidualBlock(2 * b, a, embedding) for a, b in reversed(pairs))
        self.grow = nn.ModuleList(nn.Conv2d(width, width, 3, 1, 1) for width in widths[-2::-1])
        self.head = nn.Sequential(
            nn.GroupNorm(32, widths[0]), nn.SiLU(), nn.Conv2d(widths[0], 4, 3, 1, 1)
        )

    def forward(self, x: Tensor, time: Tensor) -> Tensor:
        x, skips = self.stem(x), []
        for level, block in enumerate(self.down):
            x = block(self.shrink[level - 1](x) if level else x, time)
            skips.append(x)
        x = self.attention(x)
        for level, block in enumerate(self.up):
            if level:
                x = self.grow[level - 1](functional.interpolate(x, scale_factor=2.0))
            x = block(torch.cat([x, skips.pop()], 1), time)
        return self.head(x)


def _double_convolution(inputs: int, outputs: int) -> nn.Module:
    return nn.Sequential(
        *(
            nn.Sequential(nn.Conv2d(width, outputs, 3, 1, 1), nn.GroupNorm(8, outputs), nn.ReLU())
            for width in (inputs, outputs)
        )
    )


class SegmentingUNet(nn.Module):
    """It grows its images bilinearly at first, and then by transposed convolutions."""

    def __init__(self, widths: tuple[int, ...] = (16, 32, 64, 128, 256)) -> None:
        super().__init__()
        self.down = nn.ModuleList(map(_double_convolution, (3, *widths), widths))
        self.grow, self.up = nn.ModuleList(), nn.ModuleList()
        for level, width in enumerate(widths[-2::-1]):
            if level < 2:
                self.grow.append(nn.Upsample(scale_factor=2.0, mode="bilinear"))
            else:
                self.grow.append(nn.ConvTranspose2d(2 * width, width, 2, 2))
            self.up.append(_double_convolution((3 if level < 2 else 2) * width, width))
        self.head = nn.Conv2d(widths[0], 2, 1)

    def forward(self, x: Tensor) -> Tensor:
        skips: list[Tensor] = []
        for block in self.down:
            skips.append(block(functional.max_pool2d(skips[-1], 2) if skips else x))
        x = skips.pop()
        for grow, block in zip(self.grow, self.up, strict=True):
            x = block(torch.cat([skips.pop(), grow(x)], 1))
        return self.head(x)


def _tabular() -> Case:
    layers: list[nn.Module] = []
    for inputs, outputs in [(40, 128), (128, 128), (128, 64)]:
        layers += [nn.Linear(inputs, outputs), nn.LayerNorm(outputs), nn.GELU()]
    return fixed_case(perturbed(nn.Sequential(*layers, nn.Linear(64, 3))), (4096, 40))


def _whisper() -> Case:
    encoder = transformers.WhisperModel(transformers.WhisperConfig()).encoder
    return fixed_case(MainResult(encoder), (1, 80, 3000))


_EFFICIENTNET_B0 = {"width_coefficient": 1.0, "depth_coefficient": 1.0, "hidden_dim": 1280}
_REGNET_Y_800 = {"hidden_sizes": [64, 144, 320, 784], "depths": [1, 3, 8, 2], "groups_width": 16}
_MINILM = {"hidden_size": 384, "num_hidden_layers": 6, "intermediate_size": 1536}
_SMALL_LLAMA = {"hidden_size": 576, "intermediate_size": 1536, "num_hidden_layers": 8}

MODELS: dict[str, Callable[[], Case]] = {
    # With its default attention, PyTorch cannot export it to ONNX.
    "swin_tiny": _vision("SwinForImageClassification", attn_implementation="eager"),
    "segformer_b0": _vision("SegformerForSemanticSegmentation", 512),
    "diffusion_unet": lambda: fixed_case(perturbed(DiffusionUNet()), (1, 4, 64, 64), (1, 256)),
    "segmenting_unet": lambda: fixed_case(perturbed(SegmentingUNet()), (1, 3, 256, 256)),
    "whisper_tiny_encoder": _whisper,
    "tabular_mlp": _tabular,
    "efficientnet_b0": _vision("EfficientNetModel", **_EFFICIENTNET_B0),
    "regnet_y_800mf": _vision("RegNetForImageClassification", **_REGNET_Y_800),
    "convnext_tiny": _vision("ConvNextForImageClassification"),
    "clip_vit_b32": _vision("CLIPVisionModel"),
    "minilm_batch_16": _text("BertModel", 16, 64, **_MINILM),
    "llama_encoder": _text(
        "LlamaModel", 1, 256, num_attention_heads=9, num_key_value_heads=3, **_SMALL_LLAMA
    ),
}


def make(name: str) -> Case:
    """The same weights and inputs on each call."""
    torch.manual_seed(0)
    return MODELS[name]()

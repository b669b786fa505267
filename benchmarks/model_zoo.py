"""The models that the benchmarks time and the tests check, with seeded random weights.

Each function gives a model at its real size or, with `small`, one of the same make that is quick to
export.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from torch.export import Dim

Inputs = tuple[Tensor, ...]


@dataclass(frozen=True)
class Case:
    module: nn.Module
    inputs: Inputs
    """What is timed."""

    other_inputs: list[Inputs]
    """Of other values and, where the model has dynamic sizes, of other shapes."""

    example: Inputs
    dynamic_shapes: Any = None

    def export(self) -> torch.export.ExportedProgram:
        return torch.export.export(self.module, self.example, dynamic_shapes=self.dynamic_shapes)

    def save_onnx(self, path: Path, dynamic: bool = False) -> None:
        """By default for the timed shapes alone, which is the best case for ONNX Runtime."""
        inputs, sizes = (self.example, self.dynamic_shapes) if dynamic else (self.inputs, None)
        torch.onnx.export(
            self.module, inputs, path, dynamic_shapes=sizes, external_data=False, verbose=False
        )


def fixed_case(module: nn.Module, *shapes: tuple[int, ...]) -> Case:
    example, timed, other = (tuple(map(torch.randn, shapes)) for _ in range(3))
    return Case(module.eval(), timed, [other], example)


class DeepAndWide(nn.Module):
    def __init__(self, features: int) -> None:
        super().__init__()
        self.register_buffer("shift", torch.randn(1, features))
        self.register_buffer("scale", torch.rand(1, features) * 8)
        self.score = nn.Linear(features + 1, 1)

    def forward(self, item: Tensor, user: Tensor, wide: Tensor) -> Tensor:
        features = ((wide + self.shift) * self.scale).clamp(-10.0, 10.0)
        affinity = torch.bmm(item, user.transpose(1, 2)).flatten(1)
        return self.score(torch.cat([affinity, features], 1)).sigmoid()


def deep_wide(small: bool = False) -> Case:
    return fixed_case(DeepAndWide(50), (1, 1, 32), (1, 1, 32), (1, 50))


def mlp(small: bool = False) -> Case:
    layers = [nn.Linear(64, 256), nn.Hardswish(), nn.Linear(256, 256), nn.Hardswish()]
    return fixed_case(nn.Sequential(*layers, nn.Linear(256, 8)), (1, 64))


def _conv_norm(inputs: int, outputs: int, size: int, stride: int = 1, groups: int = 1) -> nn.Module:
    conv = nn.Conv2d(inputs, outputs, size, stride, size // 2, groups=groups, bias=False)
    return nn.Sequential(conv, nn.BatchNorm2d(outputs))


def image_case(module: nn.Module, side: int) -> Case:
    """Gives the batch norms statistics like a trained model's: near the true ones, not equal."""
    norms = [layer for layer in module.modules() if isinstance(layer, nn.BatchNorm2d)]
    with torch.no_grad():
        for norm in norms:
            norm.momentum = 1.0
            norm.weight.uniform_(0.3, 0.9)
            norm.bias.normal_(0.3, 0.2)
        module.train()(torch.randn(4, 3, side, side))
        for norm in norms:
            norm.running_var *= torch.empty_like(norm.running_var).uniform_(1.0, 1.5)
    return fixed_case(module, (1, 3, side, side))


class InvertedResidual(nn.Module):
    def __init__(self, inputs: int, outputs: int, stride: int, expansion: int) -> None:
        super().__init__()
        hidden = inputs * expansion
        layers = [_conv_norm(inputs, hidden, 1), nn.Hardswish(True)] if expansion > 1 else []
        layers += [_conv_norm(hidden, hidden, 3, stride, groups=hidden), nn.Hardswish(True)]
        self.body = nn.Sequential(*layers, _conv_norm(hidden, outputs, 1))
        self.has_shortcut = stride == 1 and inputs == outputs

    def forward(self, x: Tensor) -> Tensor:
        return x + self.body(x) if self.has_shortcut else self.body(x)


def mobilenet_v2(small: bool = False) -> Case:
    # Expansion, channels, blocks, and the stride of the first block.
    stages = [(1, 16, 1, 1), (6, 24, 2, 2), (6, 32, 3, 2), (6, 64, 4, 2), (6, 96, 3, 1)]
    stages = stages[:2] if small else [*stages, (6, 160, 3, 2), (6, 320, 1, 1)]
    channels, features, classes = (32, 40, 10) if small else (32, 1280, 1000)
    layers = [_conv_norm(3, channels, 3, 2), nn.Hardswish(True)]
    for expansion, outputs, blocks, stride in stages:
        for block in range(blocks):
            layers.append(InvertedResidual(channels, outputs, 1 if block else stride, expansion))
            channels = outputs
    layers += [_conv_norm(channels, features, 1), nn.Hardswish(True), nn.AdaptiveAvgPool2d(1)]
    layers += [nn.Flatten(), nn.Dropout(0.2), nn.Linear(features, classes)]
    return image_case(nn.Sequential(*layers), 36 if small else 224)


class Bottleneck(nn.Module):
    def __init__(self, inputs: int, width: int, stride: int) -> None:
        super().__init__()
        layers = [_conv_norm(inputs, width, 1), nn.ReLU(True)]
        layers += [_conv_norm(width, width, 3, stride), nn.ReLU(True)]
        self.body = nn.Sequential(*layers, _conv_norm(width, 4 * width, 1))
        keeps_shape = stride == 1 and inputs == 4 * width
        self.shortcut = nn.Identity() if keeps_shape else _conv_norm(inputs, 4 * width, 1, stride)

    def forward(self, x: Tensor) -> Tensor:
        y = self.body(x)
        y += self.shortcut(x)
        return y.relu_()


def resnet50(small: bool = False) -> Case:
    base, depths, classes = (16, (2, 1), 10) if small else (64, (3, 4, 6, 3), 1000)
    layers = [_conv_norm(3, base, 7, 2), nn.ReLU(True), nn.MaxPool2d(3, 2, 1)]
    channels = base
    for stage, depth in enumerate(depths):
        for block in range(depth):
            layers.append(Bottleneck(channels, base << stage, 2 if stage and not block else 1))
            channels = 4 * base << stage
    layers += [nn.AdaptiveAvgPool2d(1), nn.Flatten(), nn.Linear(channels, classes)]
    return image_case(nn.Sequential(*layers), 52 if small else 224)


class FirstOutput(nn.Module):
    """A text model of transformers, from tokens and their mask to its main result."""

    def __init__(self, model: nn.Module) -> None:
        super().__init__()
        self.model = model

    def forward(self, input_ids: Tensor, attention_mask: Tensor) -> Tensor:
        return self.model(input_ids=input_ids, attention_mask=attention_mask, use_cache=False)[0]


class Logits(nn.Module):
    """An image classifier of transformers."""

    def __init__(self, model: nn.Module) -> None:
        super().__init__()
        self.model = model

    def forward(self, images: Tensor) -> Tensor:
        return self.model(images).logits


def text_case(model: Any) -> Case:
    """A model of transformers, with dynamic batch and length."""

    def tokens(batch: int, length: int) -> Inputs:
        mask = torch.ones(batch, length, dtype=torch.int64)
        mask[1:, length - length // 3 :] = 0
        return torch.randint(model.config.vocab_size, (batch, length)), mask

    sizes = {0: Dim("batch"), 1: Dim("length", max=model.config.max_position_embeddings)}
    others = [tokens(3, 19), tokens(1, 1), tokens(2, 50)]
    return Case(FirstOutput(model).eval(), tokens(1, 32), others, tokens(2, 12), (sizes, sizes))


def perturbed(model: nn.Module) -> nn.Module:
    """New models of transformers have biases of 0 and scales of 1, which would hide mistakes."""
    with torch.no_grad():
        for parameter in model.parameters():
            if parameter.ndim == 1:
                parameter += 0.1 * torch.randn_like(parameter)
    return model


def minilm(small: bool = False) -> Case:
    from transformers import BertConfig, BertModel

    width, layers, heads, words = (48, 2, 3, 200) if small else (384, 6, 12, 30522)
    config = BertConfig(
        vocab_size=words,
        hidden_size=width,
        num_hidden_layers=layers,
        num_attention_heads=heads,
        intermediate_size=4 * width,
    )
    return text_case(perturbed(BertModel(config)))


def distilgpt2(small: bool = False) -> Case:
    from transformers import GPT2Config, GPT2LMHeadModel

    sizes = (
        {"n_embd": 48, "n_layer": 2, "n_head": 3, "vocab_size": 200} if small else {"n_layer": 6}
    )
    # With its default attention, PyTorch cannot decompose GPT-2.
    config = GPT2Config(**sizes, bos_token_id=0, eos_token_id=0, attn_implementation="eager")
    return text_case(perturbed(GPT2LMHeadModel(config)))


class Chain(nn.Module):
    def __init__(self, links: int) -> None:
        super().__init__()
        self.layers = nn.ModuleList(nn.Linear(8, 8) for _ in range(10))
        self.links = links

    def forward(self, x: Tensor) -> Tensor:
        first = x
        for link in range(self.links):
            x = (self.layers[link % 10](x).tanh() + first).view(2, 8)
        return x


def chain(nodes: int) -> Case:
    """A graph of that many small nodes, to time loading and planning with."""
    return fixed_case(Chain(nodes // 4), (2, 8))


def relative_error(actual: Any, expected: Any) -> float:
    """The largest difference over the largest element; infinite for another shape or a NaN."""
    actual, expected = torch.from_dlpack(actual), torch.from_dlpack(expected)
    if actual.shape != expected.shape:
        return math.inf
    error = float((actual - expected).abs().max() / expected.abs().max())
    return math.inf if math.isnan(error) else error


_MODELS: dict[str, Callable[[bool], Case]] = {
    make.__name__: make for make in (deep_wide, mlp, mobilenet_v2, resnet50, minilm, distilgpt2)
}
NAMES = tuple(_MODELS)


def make(name: str, small: bool = False) -> Case:
    """The same weights and inputs on each call."""
    torch.manual_seed(0)
    return _MODELS[name](small)

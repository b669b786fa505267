"""Whole models: those of the benchmark, and other architectures as a new user exports them."""

import model_zoo
import pytest
import torch
import transformers
from exporting import assert_close, both_forms, check_runs, export, save
from torch import nn
from torch.export import Dim
from torch.nn import functional as F

from aten_mini import runtime


@pytest.mark.parametrize("name", model_zoo.NAMES)
def test_the_benchmarks_models(name, path):
    case = model_zoo.make(name, small=True)
    program = case.export()
    for decomposed in (False, True):
        check_runs(save(program, path, decomposed), case.module, case.inputs, *case.other_inputs)


def tokens(batch, length):
    return torch.randint(1, 50, (batch, length))


def from_config(kind, **sizes):
    return transformers.AutoModel.from_config(transformers.AutoConfig.for_model(kind, **sizes))


LAYER = {"hidden_size": 16, "intermediate_size": 24, "num_attention_heads": 4}
ENCODER = {**LAYER, "num_hidden_layers": 1}
TEXT = {**ENCODER, "vocab_size": 50}


def vit():
    model = from_config("vit", **ENCODER, image_size=16, patch_size=4)
    return model, lambda batch, _: {"pixel_values": torch.randn(batch, 3, 16, 16)}


def convnext():
    model = from_config("convnext", num_stages=2, hidden_sizes=[8, 16], depths=[1, 1])
    return model, lambda batch, _: {"pixel_values": torch.randn(batch, 3, 32, 32)}


def t5():
    sizes = {"d_model": 16, "d_kv": 4, "d_ff": 24, "num_layers": 1, "num_heads": 4}
    model = from_config("t5", **sizes, vocab_size=50, use_cache=False)
    return model, lambda b, n: {"input_ids": tokens(b, n), "decoder_input_ids": tokens(b, 5)}


def llama():
    model = from_config("llama", **TEXT, num_key_value_heads=2, use_cache=False)
    return model, lambda batch, length: {"input_ids": tokens(batch, length)}


def whisper():
    halves = {"layers": 1, "attention_heads": 2, "ffn_dim": 24}
    sizes = {f"{half}_{key}": n for half in ("encoder", "decoder") for key, n in halves.items()}
    sizes |= {"d_model": 16, "num_mel_bins": 8, "max_source_positions": 10, "pad_token_id": 0}
    model = from_config("whisper", **sizes, vocab_size=50, use_cache=False)
    return model, lambda batch, length: {
        "input_features": torch.randn(batch, 8, 20),
        "decoder_input_ids": tokens(batch, length),
    }


@pytest.mark.parametrize("make", [vit, convnext, t5, llama, whisper])
def test_models_of_transformers_with_keywords_and_their_own_output_classes(make, path):
    torch.manual_seed(0)
    module, make_inputs = make()
    example = make_inputs(2, 7)
    shapes = {name: [Dim.AUTO] * (1 if x.ndim > 2 else 2) for name, x in example.items()}
    shapes = {name: dict(enumerate(dims)) for name, dims in shapes.items()}
    program = torch.export.export(module.eval(), (), example, dynamic_shapes=shapes)
    for decomposed in (False, True):
        model = runtime.load(save(program, path, decomposed))
        for inputs in (make_inputs(2, 7), make_inputs(3, 11)):
            with torch.no_grad():
                expected = module(**inputs)
            result = model(**inputs)
            assert_close(result, expected)
            assert result.last_hidden_state is result[0] is result["last_hidden_state"]


class UNet(nn.Module):
    def __init__(self):
        super().__init__()
        self.first = nn.Sequential(nn.Conv2d(3, 8, 3, padding=1), nn.GroupNorm(2, 8), nn.SiLU())
        self.down = nn.Sequential(nn.MaxPool2d(2), nn.Conv2d(8, 8, 3, padding="same"))
        self.middle = nn.Sequential(nn.InstanceNorm2d(8), nn.LeakyReLU(0.1, True), nn.Dropout2d())
        self.up = nn.ConvTranspose2d(8, 4, 2, stride=2)
        self.last = nn.Conv2d(20, 2, 3, padding=1, padding_mode="reflect")

    def forward(self, image):
        fine = self.first(image)
        coarse = self.middle(self.down(fine))
        stretched = F.interpolate(coarse, size=fine.shape[2:], mode="bilinear")
        return self.last(torch.cat([fine, self.up(coarse), stretched], 1)).softmax(1)


@both_forms
def test_a_unet_on_images_of_any_even_size(path, decomposed):
    torch.manual_seed(0)
    module = UNet().eval()
    shapes = [{2: 2 * Dim("height", min=4, max=64), 3: 2 * Dim("width", min=4, max=64)}]
    export(path, module, (torch.randn(1, 3, 12, 16),), None, shapes, decomposed)
    check_runs(path, module, (torch.randn(1, 3, 12, 16),), (torch.randn(1, 3, 22, 10),))


class CachedAttention(nn.Module):
    """A decoder layer in Llama's style, which keeps its keys and values in buffers."""

    def __init__(self):
        super().__init__()
        self.norm = nn.RMSNorm(16)
        self.project = nn.Linear(16, 32, bias=False)
        self.register_buffer("keys", torch.zeros(1, 2, 12, 4), persistent=False)
        self.register_buffer("values", torch.zeros(1, 2, 12, 4))
        self.register_buffer("length", torch.zeros((), dtype=torch.int64))

    def forward(self, x):
        positions = self.length + torch.arange(x.shape[1])
        heads = self.project(self.norm(x)).unflatten(2, (8, 4)).transpose(1, 2)
        query, key, value = heads.split([4, 2, 2], 1)
        angles = positions[:, None] * 0.1 ** torch.arange(2).repeat(2)
        query, key = (t * angles.cos() + t.roll(2, -1) * angles.sin() for t in (query, key))
        self.keys.index_copy_(2, positions, key)
        self.values[:, :, positions] = value
        self.length += x.shape[1]
        mask = torch.arange(12) <= positions[:, None]
        mixed = F.scaled_dot_product_attention(query, self.keys, self.values, mask, enable_gqa=True)
        return x + mixed.transpose(1, 2).contiguous().view(x.shape)


@both_forms
def test_decoding_with_a_cache_of_keys_and_values(path, decomposed):
    torch.manual_seed(0)
    module = CachedAttention().requires_grad_(False)
    export(path, module, (torch.randn(1, 3, 16),), None, [{1: Dim("length", max=11)}], decomposed)
    check_runs(path, module, *((torch.randn(1, length, 16),) for length in (5, 1, 1, 2, 1)))


@both_forms
def test_pytorchs_own_transformer(path, decomposed):
    torch.manual_seed(0)
    module = nn.Transformer(16, 2, 1, 1, 24, batch_first=True).eval()
    export(path, module, (torch.randn(2, 5, 16), torch.randn(2, 3, 16)), decomposed=decomposed)
    check_runs(path, module, (torch.randn(2, 5, 16), torch.randn(2, 3, 16)))

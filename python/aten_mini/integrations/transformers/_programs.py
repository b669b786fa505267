# mypy: allow-subclassing-any
"""The modules that are exported.

`decoder(tokens, position, *memory)` reads tokens of shape [1, n] into its cache from `position` on,
and gives the logits of the next one. `encoder(source)` gives the memory: the keys and values that
each layer of the decoder attends to.
"""

from __future__ import annotations

import copy
import inspect
from pathlib import Path
from typing import Any

import torch
from transformers import cache_utils

from ... import runtime


def _call(model: Any, cache: Any, hints: dict[str, Any] | None = None, **arguments: Any) -> Any:
    """`hints` are arguments that only some models take."""
    names = inspect.signature(model.forward).parameters
    hints = {"logits_to_keep": 1, **(hints or {})}
    arguments |= {name: value for name, value in hints.items() if name in names}
    arguments["cache" if "cache" in names else "past_key_values"] = cache
    return model(**arguments, use_cache=True).logits[0, -1].float()


class _LogMel(torch.nn.Module):
    """Whisper's front end."""

    def __init__(self, extractor: Any) -> None:
        super().__init__()
        self.hop = extractor.hop_length
        self.register_buffer("window", torch.hann_window(extractor.n_fft))
        self.register_buffer("filters", torch.tensor(extractor.mel_filters.T, dtype=torch.float32))

    def forward(self, samples: Any) -> Any:
        spectra = torch.stft(
            samples, len(self.window), self.hop, window=self.window, return_complex=True
        )
        bels = (self.filters @ spectra[:, :-1].abs().square()).clamp(min=1e-10).log10()
        return (bels.clamp(min=bels.max() - 8)[None] + 4) / 4


class _Encoder(torch.nn.Module):
    def __init__(self, model: Any, extractor: Any) -> None:
        super().__init__()
        self.model = model
        self.front_end = torch.nn.Identity() if extractor is None else _LogMel(extractor)

    def forward(self, source: Any) -> tuple[Any, ...]:
        features = self.front_end(source)
        if features.is_floating_point():
            features = features.to(self.model.dtype)
        # The decoder works the memory out in its first step. The rest of that step is dead.
        cache = cache_utils.EncoderDecoderCache(
            cache_utils.DynamicCache(), cache_utils.DynamicCache()
        )
        token = torch.zeros(1, 1, dtype=torch.long)
        _call(self.model, cache, decoder_input_ids=token, **{self.model.main_input_name: features})
        layers = cache.cross_attention_cache.layers
        return tuple(part for layer in layers for part in (layer.keys, layer.values))


class _Decoder(torch.nn.Module):
    def __init__(self, model: Any, length: int, memory: tuple[Any, ...]) -> None:
        super().__init__()
        self.model = model
        layers = cache_utils.StaticCache(model.config, length).layers
        if others := {
            type(x).__name__ for x in layers if not isinstance(x, cache_utils.StaticLayer)
        }:
            raise NotImplementedError(
                f"only a cache of keys and values can be exported, but this one has {min(others)}"
            )
        # A layer with a sliding window keeps all tokens too, and its mask hides the old ones.
        self.layers = [cache_utils.StaticLayer(length) for _ in layers]
        self._step(self.layers, torch.zeros(1, 1, dtype=torch.long), memory)
        for index, layer in enumerate(self.layers):
            for name in ("keys", "values") if layer.is_initialized else ():
                self.register_buffer(f"{name}_{index}", torch.zeros_like(getattr(layer, name)))
            layer.keys = layer.values = layer.cumulative_length = None

    def forward(self, tokens: Any, position: Any, *memory: Any) -> Any:
        layers = [copy.copy(layer) for layer in self.layers]
        for index, layer in enumerate(layers):
            layer.keys = getattr(self, f"keys_{index}", None)
            layer.values = getattr(self, f"values_{index}", None)
            layer.cumulative_length = position.clone()
        return self._step(layers, tokens, memory)

    def _step(self, layers: list[Any], tokens: Any, memory: tuple[Any, ...]) -> Any:
        cache = cache_utils.Cache(layers)
        if not memory:
            # Without these, some models work them out in a way that needs the position's value.
            places = layers[0].cumulative_length + torch.arange(tokens.shape[1])[None]
            mask = torch.ones(1, layers[0].max_cache_len, dtype=torch.long)
            hints = {"position_ids": places, "attention_mask": mask}
            return _call(self.model, cache, hints, input_ids=tokens)
        known = [cache_utils.DynamicLayer() for _ in memory[::2]]
        for layer, keys, values in zip(known, memory[::2], memory[1::2], strict=True):
            layer.keys, layer.values, layer.is_initialized = keys, values, True
        cache = cache_utils.EncoderDecoderCache(cache, cache_utils.Cache(known))
        # Only the shape of the encoder's result is still needed.
        shape = (1, memory[0].shape[2], self.model.config.hidden_size)
        encoded = (memory[0].new_zeros(()).expand(shape),)
        return _call(self.model, cache, decoder_input_ids=tokens, encoder_outputs=encoded)


def _example_source(extractor: Any) -> Any:
    if extractor is None:
        return torch.arange(5)[None] + 3
    return (torch.arange(extractor.n_samples) / 40).square().sin() / 4


def export_programs(model: Any, length: int, extractor: Any) -> dict[str, Any]:
    """`extractor` is None unless the model takes audio."""
    if model.training:
        raise ValueError("the model is in training mode: call model.eval() before exporting")
    programs = {}
    memory: tuple[Any, ...] = ()
    memory_shapes: tuple[Any, ...] = ()
    with torch.no_grad():
        if model.config.is_encoder_decoder:
            encoder, source = _Encoder(model, extractor), _example_source(extractor)
            memory = tuple(part.contiguous() for part in encoder(source))
            width = None if extractor else torch.export.Dim("source", min=1, max=length)
            memory_shapes = (({2: width},) * len(memory),)
            programs["encoder"] = torch.export.export(
                encoder, (source,), dynamic_shapes=({1: width} if width else None,)
            )
        decoder = _Decoder(model, length, memory)
        try:
            programs["decoder"] = torch.export.export(
                decoder,
                (torch.zeros(1, 3, dtype=torch.long), torch.tensor(0), *memory),
                dynamic_shapes=({1: torch.export.Dim.DYNAMIC}, None, *memory_shapes),
            )
        except RuntimeError as error:
            raise NotImplementedError(
                f"PyTorch cannot export {type(model).__name__} with a cache of fixed size. That is "
                "so where a model's code depends on how many tokens the cache holds"
            ) from error
    for program in programs.values():
        program.example_inputs = None
    return programs


def check_package(model: Any, folder: Path, length: int, extractor: Any) -> None:
    """Raises unless a prompt and a token after it give the logits of the model itself."""
    package = runtime.load_package(folder, mmap=True)
    tokens = torch.arange(min(length, 8))[None] + 3
    with torch.no_grad():
        memory: tuple[Any, ...] = ()
        arguments = {"input_ids": tokens}
        if "encoder" in package:
            source = _example_source(extractor)
            memory = package["encoder"](source)
            if extractor is not None:
                rate = extractor.sampling_rate
                source = extractor(source.numpy(), sampling_rate=rate, return_tensors="pt")
                source = source.input_features.to(model.dtype)
            arguments = {model.main_input_name: source, "decoder_input_ids": tokens}
        wanted = model(**arguments, use_cache=False).logits[0, -1].float()
    package["decoder"](tokens[:, :-1], torch.tensor(0), *memory)
    got = package["decoder"](tokens[:, -1:], torch.tensor(tokens.shape[1] - 1), *memory)
    tolerance = max(1e-2, 16 * torch.finfo(model.dtype).eps) * wanted[wanted.isfinite()].abs().max()
    if not torch.allclose(torch.from_dlpack(got), wanted, rtol=0, atol=float(tolerance)):
        raise NotImplementedError(
            f"with a cache of fixed size, {type(model).__name__} gives other logits than without "
            "one, so it cannot be exported this way"
        )

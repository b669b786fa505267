"""Writes the package of a model. Only calling `export` needs PyTorch and transformers."""

from __future__ import annotations

import os
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ._settings import SETTINGS_FILE, TOKENIZER_FILE, Settings

_USUAL_LENGTH = 2048
_OWN_FILES = ("decoder.pt2", "encoder.pt2", TOKENIZER_FILE, SETTINGS_FILE)


def export(
    model: Any,
    folder: str | os.PathLike[str],
    *,
    max_length: int | None = None,
    tokenizer: Any = None,
) -> Path:
    """Writes a causal language model, a text-to-text model such as T5, or Whisper to `folder`.

    `model` is a name on the Hugging Face hub, a folder, or a model that is loaded. `max_length` is
    the number of tokens that the cache holds: by default 2,048, or the model's limit if that is
    less. `tokenizer` is needed only for a model without a name; for Whisper it is the processor.
    """
    folder = Path(folder)
    _check_destination(folder)
    try:
        import torch
        import transformers
    except ImportError as error:
        raise RuntimeError(
            f"exporting needs the package {error.name}: pip install torch transformers"
        ) from None
    from . import _programs

    if isinstance(model, str | os.PathLike):
        model = _load_model(transformers, model, torch.float32)
    if not isinstance(model, transformers.GenerationMixin):
        raise TypeError(f"{type(model).__name__} is no model that generates text")
    hears = model.main_input_name == "input_features"
    if tokenizer is None and not model.name_or_path:
        raise ValueError("a model without a name needs tokenizer=")
    if tokenizer is None or isinstance(tokenizer, str | os.PathLike):
        reader = transformers.AutoProcessor if hears else transformers.AutoTokenizer
        tokenizer = reader.from_pretrained(tokenizer or model.name_or_path)
    if not hasattr(tokenizer, "feature_extractor" if hears else "backend_tokenizer"):
        wanted = "processor" if hears else "tokenizer"
        raise TypeError(
            f"tokenizer must be a name or transformers' {wanted}, got {type(tokenizer).__name__}"
        )
    extractor, tokenizer = (
        (tokenizer.feature_extractor, tokenizer.tokenizer) if hears else (None, tokenizer)
    )
    settings = _settings_of(model, tokenizer, extractor, _cache_length(model.config, max_length))
    programs = _programs.export_programs(model, settings.cache_length, extractor)

    folder.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=folder if folder.exists() else folder.parent, prefix=".") as name:
        staging = Path(name)
        for title, program in programs.items():
            torch.export.save(program, staging / f"{title}.pt2")
        tokenizer.backend_tokenizer.save(str(staging / TOKENIZER_FILE))
        settings.write(staging)
        _programs.check_package(model, staging, settings.cache_length, extractor)
        folder.mkdir(exist_ok=True)
        for file in _OWN_FILES:
            if (staging / file).exists():
                os.replace(staging / file, folder / file)
            else:
                (folder / file).unlink(missing_ok=True)
    return folder


def _check_destination(folder: Path) -> None:
    """An earlier package may be replaced, but no other files."""
    is_package = (folder / SETTINGS_FILE).exists() and (folder / "decoder.pt2").exists()
    if folder.exists() and not is_package and any(folder.iterdir()):
        raise FileExistsError(f"{str(folder)!r} has other files in it. Name a new folder")


def _load_model(transformers: Any, name: str | os.PathLike[str], dtype: Any) -> Any:
    config = transformers.AutoConfig.from_pretrained(name)
    if not config.is_encoder_decoder:
        reader = transformers.AutoModelForCausalLM
    elif type(config) in transformers.MODEL_FOR_SPEECH_SEQ_2_SEQ_MAPPING:
        reader = transformers.AutoModelForSpeechSeq2Seq
    else:
        reader = transformers.AutoModelForSeq2SeqLM
    return reader.from_pretrained(name, dtype=dtype)


def _cache_length(config: Any, wanted: int | None) -> int:
    config = config.get_text_config()
    limits = (
        getattr(config, name, None) for name in ("max_target_positions", "max_position_embeddings")
    )
    limit: int | None = next(filter(None, limits), None)
    rope = getattr(config, "rope_parameters", None) or {}
    if rope.get("rope_type") == "longrope":
        # Past this length, all positions are encoded anew, which voids a cache.
        limit = rope["original_max_position_embeddings"]
    if wanted is None:
        return min(_USUAL_LENGTH, limit or _USUAL_LENGTH)
    if wanted < 8 or wanted > (limit or wanted):
        most = f" and at most {limit}, which is the model's limit" if limit else ""
        raise ValueError(f"max_length must be at least 8{most}, got {wanted}")
    return wanted


def _as_list(tokens: int | list[int] | None) -> list[int]:
    return [tokens] if isinstance(tokens, int) else list(tokens or ())


def _chat_of(tokenizer: Any) -> list[str]:
    if not tokenizer.chat_template:
        return []
    mark = "\N{OBJECT REPLACEMENT CHARACTER}"
    text: str = tokenizer.apply_chat_template(
        [{"role": "user", "content": mark}], tokenize=False, add_generation_prompt=True
    )
    return text.split(mark) if text.count(mark) == 1 else []


def _settings_of(model: Any, tokenizer: Any, extractor: Any, cache_length: int) -> Settings:
    config = model.generation_config
    common: dict[str, Any] = {
        "cache_length": cache_length,
        "stop_tokens": _as_list(config.eos_token_id),
        "banned_tokens": _as_list(config.suppress_tokens),
        "banned_first_tokens": _as_list(config.begin_suppress_tokens),
    }
    if not model.config.is_encoder_decoder:
        start = _as_list(config.bos_token_id)
        return Settings("causal", start_tokens=start, chat=_chat_of(tokenizer), **common)
    start = _as_list(config.decoder_start_token_id) or _as_list(config.bos_token_id)
    if extractor is None:
        start += _as_list(config.forced_bos_token_id)
        return Settings("text-to-text", start_tokens=start, **common)
    languages = {}
    if getattr(config, "is_multilingual", False):
        languages = {name.strip("<|>"): token for name, token in config.lang_to_id.items()}
        start.append(config.task_to_id["transcribe"])
    start += _as_list(getattr(config, "no_timestamps_token_id", None))
    return Settings(
        "speech-to-text",
        start_tokens=start,
        languages=languages,
        sampling_rate=extractor.sampling_rate,
        **common,
    )

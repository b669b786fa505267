"""What a package says of its model, beside the programs and the tokenizer."""

from __future__ import annotations

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

SETTINGS_FILE = "generation.json"
TOKENIZER_FILE = "tokenizer.json"
_VERSION = 1


@dataclass(frozen=True)
class Settings:
    kind: str
    """"causal", "text-to-text" or "speech-to-text"."""

    cache_length: int
    stop_tokens: list[int]
    start_tokens: list[int] = field(default_factory=list)
    """What the decoder gets first; for a causal model, only if the prompt is empty."""

    banned_tokens: list[int] = field(default_factory=list)
    banned_first_tokens: list[int] = field(default_factory=list)
    chat: list[str] = field(default_factory=list)
    """The text before and after a user's message, if the tokenizer has a chat template."""

    languages: dict[str, int] = field(default_factory=dict)
    """For speech. The token of one of them follows the first start token."""

    sampling_rate: int = 0

    def __post_init__(self) -> None:
        tokens = [*self.stop_tokens, *self.start_tokens, *self.banned_tokens]
        numbers = [*tokens, *self.banned_first_tokens, *dict(self.languages).values()]
        if not all(type(n) is int and n >= 0 for n in (*numbers, self.cache_length)):
            raise ValueError("tokens and lengths must be whole numbers from 0")
        if self.kind not in ("causal", "text-to-text", "speech-to-text"):
            raise ValueError(f"the kind {self.kind!r} is unknown")
        if self.chat and [type(text) for text in self.chat] != [str, str]:
            raise ValueError("chat must be two strings")
        if self.kind != "causal" and not self.start_tokens:
            raise ValueError("there is no start token")

    def write(self, folder: Path) -> None:
        text = json.dumps({"version": _VERSION, **asdict(self)}, indent=1)
        (folder / SETTINGS_FILE).write_text(text + "\n", encoding="utf-8")

    @staticmethod
    def read(folder: Path) -> Settings:
        path = folder / SETTINGS_FILE
        if not path.is_file():
            raise ValueError(
                f"{str(folder)!r} is no folder with a {SETTINGS_FILE}. "
                "aten_mini.integrations.transformers.export writes one"
            )
        try:
            fields: dict[str, Any] = dict(json.loads(path.read_bytes()))
            if (version := fields.pop("version", None)) != _VERSION:
                raise ValueError(f"it must have version {_VERSION}, got {version!r}")
            return Settings(**fields)
        except (ValueError, TypeError) as error:
            raise ValueError(f"cannot use {str(path)!r}: {error}. Export the model again") from None

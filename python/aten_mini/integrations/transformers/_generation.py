"""The decoding loop over a package that `export` wrote."""

from __future__ import annotations

import math
import os
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing, contextmanager
from numbers import Integral
from pathlib import Path
from typing import Any

from ... import _C, runtime
from ..._construction import as_tensor
from ..._functions import zeros
from ._sampling import Sampler
from ._settings import TOKENIZER_FILE, Settings

_TOKENS_AT_ONCE = 512
"""A longer prompt is read in parts, which bounds the memory that its run needs."""

_PARTIAL = "\N{REPLACEMENT CHARACTER}"


class Stream(Iterator[str]):
    """The pieces of a text, as they are generated. `tokens` has the new tokens so far, with the
    one that stopped it.
    """

    def __init__(self, tokenizer: Any, context: list[int], tokens: Generator[int], stops: set[int]):
        self.tokens: list[int] = []
        self._pieces = self._decode(tokenizer, context, tokens, stops, self.tokens)

    def __next__(self) -> str:
        return next(self._pieces)

    def close(self) -> None:
        """Ends it, and frees its cache."""
        self._pieces.close()

    @staticmethod
    def _decode(
        tokenizer: Any, context: list[int], tokens: Generator[int], stops: set[int], seen: list[int]
    ) -> Generator[str]:
        # A token's text may depend on those before it, and a character may take several.
        held: list[int] = []
        with closing(tokens):
            for token in tokens:
                seen.append(token)
                if token in stops:
                    break
                held.append(token)
                piece = _text_after(tokenizer, context, held)
                if piece and not piece.endswith(_PARTIAL):
                    starts_whole = not tokenizer.decode(held).startswith(_PARTIAL)
                    context, held = held if starts_whole else context + held, []
                    yield piece
        if piece := _text_after(tokenizer, context, held):
            yield piece


def _text_after(tokenizer: Any, context: list[int], tokens: list[int]) -> str:
    before: str = tokenizer.decode(context)
    after: str = tokenizer.decode(context + tokens)
    return after[len(os.path.commonprefix([before, after])) :]  # noqa: RUF071, as these are no paths


class _Conversation:
    """The use of one cache, from its start."""

    def __init__(self, package: runtime.Package, length: int, memory: tuple[Any, ...]) -> None:
        self._decoder = package["decoder"]
        self._length = length
        self._memory = memory
        self.position = 0

    def read(self, tokens: list[int]) -> _C.Tensor:
        """The logits of the token after these."""
        if self.position + len(tokens) > self._length:
            raise RuntimeError(
                f"the cache is full: it holds {self._length} tokens. Ask for fewer new tokens, or "
                "export the model with a larger max_length"
            )
        for start in range(0, len(tokens), _TOKENS_AT_ONCE):
            part = tokens[start : start + _TOKENS_AT_ONCE]
            logits: _C.Tensor = self._decoder(
                _C.tensor([part]), _C.tensor(self.position), *self._memory
            )
            self.position += len(part)
        return logits.cpu()


class TextModel:
    """What `load` returns. Any number of its streams may be under way, in any threads; each has a
    cache of its own, and all share the weights.
    """

    def __init__(self, folder: str | os.PathLike[str], **options: Any) -> None:
        self._settings = Settings.read(Path(folder))
        self.tokenizer = _read_tokenizer(Path(folder, TOKENIZER_FILE))
        self._package = runtime.load_package(folder, **options)
        wanted = ["decoder"] if self._settings.kind == "causal" else ["decoder", "encoder"]
        if missing := [f"{name}.pt2" for name in wanted if name not in self._package]:
            raise ValueError(f"{os.fspath(folder)!r} lacks {missing[0]}. Export the model again")
        self._idle = [self._package]

    @property
    def sampling_rate(self) -> int | None:
        """That of the audio which it takes; None if it takes text."""
        return self._settings.sampling_rate or None

    def generate(
        self,
        prompt: Any,
        *,
        max_new_tokens: int = 256,
        temperature: float | None = None,
        top_k: int | None = None,
        top_p: float | None = None,
        seed: int | None = None,
        stop_tokens: Iterable[int | str] | int = (),
        chat: bool = False,
        language: str | None = None,
    ) -> Stream:
        """Streams what follows `prompt`, which is a text or its tokens; or, for a model of speech,
        the text of these audio samples.

        It is greedy unless `temperature`, `top_k` or `top_p` is given. It ends with one of the
        model's own stop tokens, one of `stop_tokens`, or after `max_new_tokens`. With `chat`, the
        prompt is a user's message. `language`, such as "en", spares guessing that of the audio.
        """
        if max_new_tokens < 0:
            raise ValueError(f"max_new_tokens cannot be negative, got {max_new_tokens}")
        sampler = Sampler(temperature, top_k, top_p, seed)
        given = [stop_tokens] if isinstance(stop_tokens, str | int) else stop_tokens
        stops = {*self._settings.stop_tokens, *map(self._stop_token, given)}
        settings = self._settings
        if language is not None and language not in settings.languages:
            known = ", ".join(settings.languages) or "none"
            raise ValueError(f"language must be one of the model's ({known}), got {language!r}")
        if chat and not settings.chat:
            raise ValueError("the model has no chat template")

        source, start = None, settings.start_tokens
        if settings.kind == "speech-to-text":
            source = self._pad_audio(prompt)
        elif settings.kind == "text-to-text":
            source = self._source_tokens(self._encode(prompt, chat))
        else:
            start = self._encode(prompt, chat) or start
            if not start:
                raise ValueError("the prompt is empty, and the model has no token to start with")
        if len(start) > settings.cache_length:
            raise ValueError(
                f"the prompt has {len(start)} tokens, and the cache holds {settings.cache_length}. "
                "Shorten it, or export the model with a larger max_length"
            )
        tokens = self._tokens(source, start, language, sampler, max_new_tokens)
        return Stream(self.tokenizer, start if source is None else [], tokens, stops)

    def _stop_token(self, token: int | str) -> int:
        if not isinstance(token, str):
            return int(token)
        found: int | None = self.tokenizer.token_to_id(token)
        tokens = self.tokenizer.encode(token, add_special_tokens=False).ids
        if found is None and len(tokens) != 1:
            raise ValueError(f"a stop token must be one token, and {token!r} is {len(tokens)}")
        return tokens[0] if found is None else found

    def _encode(self, prompt: Any, chat: bool) -> list[int]:
        if isinstance(prompt, str):
            text = prompt.join(self._settings.chat) if chat else prompt
            text.encode()  # a lone surrogate gets a clearer error here than from the tokenizer
            return list(self.tokenizer.encode(text, add_special_tokens=not chat).ids)
        tokens = prompt.tolist() if hasattr(prompt, "tolist") else prompt
        if chat or not isinstance(tokens, list | tuple):
            wanted = "a string" if chat else "a string or a list of tokens"
            raise TypeError(f"the prompt must be {wanted}, got {type(prompt).__name__}")
        if len(tokens) == 1 and isinstance(tokens[0], list):
            tokens = tokens[0]
        for token in tokens:
            if not isinstance(token, Integral) or int(token) < 0:
                raise TypeError(
                    f"the tokens of a prompt must be whole numbers from 0, got {token!r:.40}"
                )
        return [int(token) for token in tokens]

    def _source_tokens(self, tokens: list[int]) -> _C.Tensor:
        most = self._settings.cache_length
        if not 0 < len(tokens) <= most:
            raise ValueError(f"the prompt must have from 1 to {most} tokens, got {len(tokens)}")
        return _C.tensor([tokens])

    def _pad_audio(self, prompt: Any) -> _C.Tensor:
        rate, most = self.sampling_rate or 1, self._package["encoder"].inputs[0].sizes[0].min
        samples = None if isinstance(prompt, str | bytes) else as_tensor(prompt)
        if samples is None or samples.dim() != 1 or not samples.is_floating_point():
            raise TypeError(
                f"the prompt must be one channel of audio at {rate} Hz, as floats from -1 to 1"
            )
        if len(samples) > most:
            raise ValueError(
                f"the model takes up to {most / rate:g} seconds of audio, got "
                f"{len(samples) / rate:g}. Cut it into parts, best at pauses"
            )
        padded = zeros(most, dtype=_C.float32)
        padded[: len(samples)] = samples
        return padded

    @contextmanager
    def _own_package(self) -> Iterator[runtime.Package]:
        """What an earlier stream left in its cache is overwritten before it is read."""
        try:
            package = self._idle.pop()
        except IndexError:
            package = self._package._twin()
        try:
            yield package
        except GeneratorExit:
            raise
        except BaseException:
            package.reset()
            raise
        finally:
            if package is self._package:
                self._idle.append(package)

    def _tokens(
        self,
        source: _C.Tensor | None,
        start: list[int],
        language: str | None,
        sampler: Sampler,
        count: int,
    ) -> Generator[int]:
        settings = self._settings
        with self._own_package() as package:
            memory = () if source is None else package["encoder"](source)
            conversation = _Conversation(package, settings.cache_length, memory)
            if settings.languages:
                known = [*settings.languages.values()]
                chances = conversation.read(start[:1])[known]
                chosen = settings.languages[language] if language else known[int(chances.argmax())]
                start = [chosen, *start[1:]]
            always = _C.tensor(settings.banned_tokens, dtype=_C.int64)
            banned = _C.tensor(
                settings.banned_tokens + settings.banned_first_tokens, dtype=_C.int64
            )
            for _ in range(count):
                start = [sampler(conversation.read(start).index_fill_(0, banned, -math.inf))]
                banned = always
                yield start[0]


def _read_tokenizer(path: Path) -> Any:
    try:
        from tokenizers import Tokenizer
    except ImportError:
        raise RuntimeError(
            "generating text needs the package tokenizers: pip install tokenizers"
        ) from None
    text = path.read_text(encoding="utf-8-sig")
    try:
        tokenizer = Tokenizer.from_str(text)
    except Exception as error:  # it raises nothing more specific
        raise ValueError(f"cannot use {str(path)!r}: {error}. Export the model again") from None
    tokenizer.no_truncation()
    tokenizer.no_padding()
    return tokenizer


def load(folder: str | os.PathLike[str], **options: Any) -> TextModel:
    """Opens what `export` wrote. The options are those of `aten_mini.runtime.load`."""
    return TextModel(folder, **options)


def generate(folder: str | os.PathLike[str], prompt: Any, **settings: Any) -> Stream:
    """`load(folder).generate(prompt, ...)`, for a single use."""
    return load(folder).generate(prompt, **settings)

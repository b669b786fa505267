"""Generates text from the models of transformers.

`export` writes a package, and needs PyTorch. `load` and `generate` need only `tokenizers`.
"""

from ._exporting import export
from ._generation import Stream, TextModel, generate, load

__all__ = ["Stream", "TextModel", "export", "generate", "load"]

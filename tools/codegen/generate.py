"""Runs the emitters, and brings a folder up to date with what they print."""

import importlib
import pkgutil
from collections.abc import Mapping
from pathlib import Path

from . import emit
from .model import Library

_MANIFEST = "generated_files.txt"


def generate(library: Library) -> dict[str, str]:
    """The text of every generated file, by its path."""
    files: dict[str, str] = {}
    for module in pkgutil.iter_modules(emit.__path__):
        # Python reaches outside operators through the registry, and needs no files for them.
        if library.is_builtin or not module.name.startswith("python_"):
            emitter = importlib.import_module(f"{emit.__name__}.{module.name}")
            if hasattr(emitter, "emit"):
                files |= emitter.emit(library)
    return files


def write(folder: Path, files: Mapping[str, str]) -> None:
    """Touches only files whose text changed, and removes those that an earlier run left behind."""
    manifest = folder / _MANIFEST
    earlier = manifest.read_text(encoding="utf-8").splitlines() if manifest.exists() else []
    for stale in set(earlier) - files.keys():
        (folder / stale).unlink(missing_ok=True)
    for name, text in {**files, _MANIFEST: "".join(f"{n}\n" for n in sorted(files))}.items():
        path = folder / name
        if not path.exists() or path.read_bytes() != text.encode():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(text.encode())

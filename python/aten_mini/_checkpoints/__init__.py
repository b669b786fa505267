"""`load` and `save`, in the format of `torch.save`. Their code is imported when it is needed."""

from __future__ import annotations

TYPE_CHECKING = False  # importing `typing` would double the time of importing the package
if TYPE_CHECKING:
    import os
    from collections.abc import Callable, Mapping
    from typing import IO, Any

    from .._C import Tensor, device

    File = str | bytes | os.PathLike[str] | os.PathLike[bytes] | IO[bytes]
    Place = str | device
    Placement = Place | Mapping[str, Place] | Callable[[Tensor, str], Tensor | None] | None


def load(
    f: File,
    map_location: Placement = None,
    *,
    weights_only: bool | None = None,
    mmap: bool | None = None,
) -> Any:
    """Reads what `torch.save` or `save` wrote to a path or a binary file object.

    Only tensors and plain data are read, whatever `weights_only` says, and nothing in the file is
    run. `map_location` moves tensors from the devices that they were saved on. The bytes are read
    and checked, whatever `mmap` says.
    """
    from . import reading

    return reading.load(f, map_location)


def save(obj: object, f: File) -> None:
    """Writes tensors and plain data, in nested containers, as `torch.load` reads them by default.

    Tensors that share memory still do when they are loaded. A path keeps its old contents unless
    all was written.
    """
    from . import writing

    writing.save(obj, f)

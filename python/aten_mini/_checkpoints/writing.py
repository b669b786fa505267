"""Writes a checkpoint. Python's own pickler would need PyTorch, to look up the names."""

from __future__ import annotations

import os
import pickle
import struct
import zipfile
from collections import Counter, OrderedDict
from collections.abc import Iterable
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

from .. import _C
from .._destinations import replacing
from .reading import MAX_DEPTH

if TYPE_CHECKING:
    from . import File

_ALIGNMENT = 64

_STORAGE_CLASSES = {
    "bool": "Bool",
    "uint8": "Byte",
    "int8": "Char",
    "int16": "Short",
    "int32": "Int",
    "int64": "Long",
    "float16": "Half",
    "bfloat16": "BFloat16",
    "float32": "Float",
    "float64": "Double",
    "complex64": "ComplexFloat",
    "complex128": "ComplexDouble",
}


def _name_of(dtype: _C.dtype) -> str:
    return str(dtype).rpartition(".")[2]


class _Pickler:
    """It uses only the instructions that PyTorch's `weights_only` reader knows."""

    def __init__(self) -> None:
        self.data = bytearray(pickle.PROTO + b"\x02")
        self.storages: dict[int, tuple[str, _C.Tensor, _C.dtype]] = {}
        # Each value is kept alive, so that no other gets its id.
        self._memo: dict[int, tuple[int, object]] = {}
        self._depth = 0

    def write(self, value: Any) -> None:
        if id(value) in self._memo:
            self.data += pickle.LONG_BINGET + struct.pack("<I", self._memo[id(value)][0])
            return
        self._depth += 1
        if self._depth > MAX_DEPTH:
            raise ValueError(f"save: containers cannot nest more than {MAX_DEPTH} deep")
        if not self._write_atom(value):
            self._write_object(value)
            self._remember(value)
        self._depth -= 1

    def _remember(self, value: object) -> None:
        number, _ = self._memo.setdefault(id(value), (len(self._memo), value))
        self.data += pickle.LONG_BINPUT + struct.pack("<I", number)

    def _write_atom(self, value: object) -> bool:
        if value is None or isinstance(value, bool):
            self.data += {None: pickle.NONE, True: pickle.NEWTRUE, False: pickle.NEWFALSE}[value]
        elif isinstance(value, int):
            digits = value.to_bytes(value.bit_length() // 8 + 1, "little", signed=True)
            if len(digits) > 255:
                raise ValueError("save: an integer cannot have more than 2,039 bits")
            self.data += pickle.LONG1 + bytes([len(digits)]) + digits
        elif isinstance(value, float):
            self.data += pickle.BINFLOAT + struct.pack(">d", value)
        elif isinstance(value, str):
            text = value.encode(errors="surrogatepass")
            self.data += pickle.BINUNICODE + struct.pack("<I", len(text)) + text
        elif isinstance(value, _C.dtype):
            self._name("torch", _name_of(value))
        else:
            return False
        return True

    def _write_object(self, value: object) -> None:
        match value:
            case _C.Tensor():
                self._tensor(value)
            case _C.Size():
                self._call("torch", "Size", tuple(value))
            case _C.device():
                self._call("torch", "device", str(value))
            case complex():
                self._call("__builtin__", "complex", value.real, value.imag)
            case bytes():
                self._call("_codecs", "encode", value.decode("latin1"), "latin1")
            case bytearray():
                self._call("__builtin__", "bytearray", bytes(value))
            case set():
                self._call("__builtin__", "set", list(value))
            case Counter():
                self._call("collections", "Counter", dict(value))
            case tuple():
                self._marked(value, pickle.TUPLE)
            case list():
                self.data += pickle.EMPTY_LIST
                self._remember(value)  # which may hold itself
                self._marked(value, pickle.APPENDS)
            case dict():
                self._dict(value)
            case _:
                kind = f"{type(value).__module__}.{type(value).__qualname__}"
                raise TypeError(f"save: a value of {kind} is neither a tensor nor plain data")

    def _dict(self, value: dict[Any, Any]) -> None:
        if isinstance(value, OrderedDict):
            self._call("collections", "OrderedDict")
        else:
            self.data += pickle.EMPTY_DICT
        self._remember(value)
        self._marked((part for item in value.items() for part in item), pickle.SETITEMS)
        if isinstance(value, OrderedDict) and "_metadata" in vars(value):
            self.write({"_metadata": vars(value)["_metadata"]})
            self.data += pickle.BUILD

    def _name(self, module: str, name: str) -> None:
        self.data += pickle.GLOBAL + f"{module}\n{name}\n".encode()

    def _marked(self, items: Iterable[object], end: bytes) -> None:
        self.data += pickle.MARK
        for item in items:
            self.write(item)
        self.data += end

    def _call(self, module: str, name: str, *arguments: object) -> None:
        self._name(module, name)
        self._marked(arguments, pickle.TUPLE + pickle.REDUCE)

    def _tensor(self, tensor: _C.Tensor) -> None:
        dtype, geometry = tensor.dtype, (tuple(tensor.shape), tensor.stride())
        if tensor.is_meta:
            return self._call(
                "torch._utils", "_rebuild_meta_tensor_no_storage", dtype, *geometry, False
            )
        identity, memory = _C._storage_of(tensor)
        memory = memory[: len(memory) - len(memory) % dtype.itemsize]
        key, _, first = self.storages.setdefault(identity, (str(len(self.storages)), memory, dtype))
        if first is not dtype:
            raise RuntimeError(
                f"save: tensors of {first} and {dtype} share their memory. Clone one of them"
            )
        self._name("torch._utils", "_rebuild_tensor_v2")
        self.data += pickle.MARK + pickle.MARK
        self.write("storage")
        self._name("torch", f"{_STORAGE_CLASSES[_name_of(dtype)]}Storage")
        for part in (key, str(tensor.device), len(memory) // dtype.itemsize):
            self.write(part)
        self.data += pickle.TUPLE + pickle.BINPERSID
        for field in (tensor.storage_offset(), *geometry, False, OrderedDict[str, None]()):
            self.write(field)
        self.data += pickle.TUPLE + pickle.REDUCE
        return None


def _write_archive(pickler: _Pickler, file: IO[bytes]) -> None:
    with zipfile.ZipFile(file, "w") as archive:

        def add(name: str, data: Any) -> None:
            record = zipfile.ZipInfo(f"archive/{name}")
            # Padding puts the data where it can be mapped. 54 bytes are the rest of the header.
            padding = -(archive.start_dir + 54 + len(record.filename)) % _ALIGNMENT
            record.extra = struct.pack("<2sH", b"FB", padding) + bytes(padding)
            with archive.open(record, "w", force_zip64=True) as opened:
                opened.write(data)

        add("data.pkl", pickler.data + pickle.STOP)
        add("byteorder", b"little")
        for key, memory, _ in pickler.storages.values():
            add(f"data/{key}", memoryview(_C._BytesExport(memory.cpu())))
        add("version", b"3\n")


def save(value: object, file: File) -> None:
    pickler = _Pickler()
    pickler.write(value)
    if not isinstance(file, str | bytes | os.PathLike):
        return _write_archive(pickler, file)
    with replacing(Path(os.fsdecode(file))) as opened:
        return _write_archive(pickler, opened)

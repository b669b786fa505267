import subprocess
import sys

import pytest
import safetensors
import safetensors.torch
import torch

import aten_mini as am
from aten_mini.safetensors import load_file, save_file

DTYPES = "bool uint8 int8 int16 int32 int64 float16 bfloat16 float32 float64 complex64".split()  # noqa: SIM905


def assert_same(ours, theirs):
    ours = {name: torch.from_dlpack(tensor) for name, tensor in ours.items()}
    torch.testing.assert_close(ours, theirs, rtol=0, atol=0)


def test_files_pass_both_ways(tmp_path):
    tensors = {name: (torch.rand(3, 5) * 9 - 1).to(getattr(torch, name)) for name in DTYPES}
    tensors |= {"number": torch.tensor(2.5), "empty": torch.ones(2, 0), "größe": torch.ones(1)}
    safetensors.torch.save_file(tensors, tmp_path / "theirs")
    ours = load_file(tmp_path / "theirs")
    assert_same(ours, tensors)
    ours |= {"turned": ours["bfloat16"].t(), "part": ours["int64"][1:]}
    save_file(ours, tmp_path / "ours", metadata={"format": "pt"})
    assert_same(ours, safetensors.torch.load_file(tmp_path / "ours"))
    with safetensors.safe_open(tmp_path / "ours", "pt") as file:
        assert file.metadata() == {"format": "pt"}
    assert load_file(tmp_path / "ours", "meta")["turned"].is_meta


def test_bad_input_is_named_and_loses_nothing(tmp_path):
    path = tmp_path / "weights.safetensors"
    save_file({"x": am.ones(9)}, path)
    path.chmod(0o640)
    for tensors in ({"y": [1.0]}, {"y": am.ones(1, dtype=am.complex128)}):
        with pytest.raises(TypeError, match="'y'"):
            save_file(tensors, path)
    with pytest.raises(ValueError, match="reserves"):
        save_file({"__metadata__": am.ones(1)}, path)
    assert list(load_file(path)) == ["x"]
    save_file({"z": am.ones(9)}, path)
    assert (path.stat().st_mode & 0o777, list(tmp_path.iterdir())) == (0o640, [path])
    path.write_bytes(path.read_bytes()[:-1])
    with pytest.raises(ValueError, match="no whole"):
        load_file(path)
    safetensors.torch.save_file({"tiny": torch.ones(2).to(torch.float8_e5m2)}, path)
    with pytest.raises(TypeError, match="'tiny' has the dtype F8_E5M2"):
        load_file(path)


def test_it_needs_neither_pytorch_nor_numpy(tmp_path):
    script = """
import sys
sys.modules.update(torch=None, numpy=None)
import aten_mini as am
am.safetensors.save_file({"x": am.full((2,), 1.5, dtype=am.bfloat16)}, "x.safetensors")
print(am.safetensors.load_file("x.safetensors")["x"].tolist())
"""
    assert subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path) == b"[1.5, 1.5]\n"

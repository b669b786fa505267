"""What ATEN_MINI_OPERATORS accepts and keeps. packaging/test_selective_build.py builds with it."""

import re
from pathlib import Path

import pytest

from codegen.errors import InputError
from codegen.generate import generate
from codegen.loader import load_library
from codegen.model import identifier
from codegen.selection import read_request, select
from codegen.structured import Structured

ROOT = Path(__file__).parents[3]


@pytest.fixture(scope="module")
def library():
    return load_library(ROOT / "aten_mini/operators")


def kept(library, *items):
    selected = select(library, read_request(library, items, ROOT))
    return {function.schema.name for function in selected.built.functions}


@pytest.mark.parametrize(
    "spelling",
    ["div", "aten::div", "div.out", "aten::div.Tensor", "aten.div.default", "torch.ops.aten.div"],
)
def test_a_name_has_many_spellings(library, spelling):
    assert read_request(library, [spelling], ROOT) == {"div"}


@pytest.mark.parametrize(
    "content",
    [
        b"aten::sin\naten::cos\n",
        b"\xef\xbb\xbfsin\r\n\r\n\tcos \r\n",
        "sin\r\ncos\r\n".encode("utf-16"),
        b"# for the model\nsin, cos  # and not tan",
        b'[\n  "aten::sin",\n  "aten::cos"\n]\n',
        b"aten::sin\nmine::softsign.out\naten::cos\n",
    ],
)
def test_a_file_is_read_however_it_was_saved(library, tmp_path, content):
    (tmp_path / "list").write_bytes(content)
    assert read_request(library, ["list", "exp"], tmp_path) == {"sin", "cos", "exp"}


@pytest.mark.parametrize(
    ("item", "complaint"),
    [
        ("aten::hardswich", "unknown operator 'hardswich'; did you mean 'hardswish'?"),
        ("add.tensor", "unknown overload 'add.tensor'; did you mean 'add.Tensor'?"),
        ("Aten::add", "unknown namespace 'Aten'; did you mean 'aten'?"),
        ("add(x)", "'add(x)' is not the name of an operator"),
        ("absent.txt", "cannot read"),
    ],
)
def test_a_mistake_is_explained(library, item, complaint):
    with pytest.raises(InputError) as error:
        read_request(library, [item], ROOT)
    assert f"ATEN_MINI_OPERATORS: {complaint}" in str(error.value)


def test_an_empty_file_is_refused(library, tmp_path):
    (tmp_path / "list.txt").write_text("\n")
    with pytest.raises(InputError, match="names no operator"):
        read_request(library, ["list.txt"], tmp_path)


def test_a_mistake_in_a_file_has_its_line(library, tmp_path):
    (tmp_path / "list.txt").write_text("sin\n\nsinn\n")
    with pytest.raises(InputError, match=r"list.txt:3: error: .* 'sinn'"):
        read_request(library, ["list.txt"], tmp_path)


@pytest.mark.parametrize(
    ("asked", "present", "absent"),
    [
        ("sin_", {"sin", "copy_", "fill_", "clone"}, {"cos", "addmm", "_packed_linear"}),
        ("linear", {"addmm", "bmm", "t", "_packed_linear"}, {"_packed_convolution", "rsqrt"}),
        ("conv2d", {"convolution", "_pack_convolution"}, {"_packed_linear", "rsqrt"}),
        ("batch_norm", {"rsqrt", "mul", "neg"}, {"convolution"}),
        ("unfold_copy", {"unfold"}, {"cat"}),
        ("outer", {"unsqueeze", "mul"}, {"mm"}),
        ("aten::clip_.Tensor", {"clamp", "clamp_"}, {"sin"}),
        ("concat", {"cat"}, {"sin"}),
        ("_safe_softmax", {"softmax", "amax", "eq", "masked_fill"}, {"var"}),
        ("dropout", set(), {"softmax"}),
    ],
)
def test_an_operator_brings_what_it_needs_and_no_more(library, asked, present, absent):
    names = kept(library, asked)
    assert present <= names and not absent & names


def test_every_operator_that_the_runtime_calls_is_kept(library):
    """A pass may do without one that the `needs` of a structured operator bring."""
    name_of = {identifier(f.schema): f.schema.name for f in library.functions}
    for_passes = {n for f in library.functions if isinstance(f.body, Structured) for n in f.needs}
    always, found = kept(library), set()
    for path in (ROOT / "aten_mini/runtime").rglob("*.cpp"):
        calls = re.findall(r"(?:call|make_step|get_operator)\(\s*OpId::(\w+)", path.read_text())
        names = {name_of[call] for call in calls}
        assert names <= always | (for_passes if "passes" in path.parts else set()), path
        found |= names
    assert {"clone", "copy_"} <= found


def test_a_selection_changes_only_the_headers_that_list_what_is_built(library):
    full, selective = generate(library), generate(select(library, ["linear"]))
    changed = {p for p in full if p.startswith("aten_mini/") and full[p] != selective[p]}
    assert changed == {"aten_mini/Operators.h", "aten_mini/BuiltOperators.h"}

"""What ATEN_MINI_OPERATORS accepts and keeps. packaging/test_selective_build.py builds with it."""

from pathlib import Path

import pytest

from codegen.errors import InputError
from codegen.generate import generate
from codegen.loader import load_library
from codegen.selection import static_runtime
from codegen.selection.needs import Needs

ROOT = Path(__file__).parents[3]


@pytest.fixture(scope="module")
def library():
    return load_library(ROOT / "aten_mini/native_functions.yaml")


@pytest.fixture(scope="module")
def needs(library):
    return Needs(library, ROOT)


def kept(needs, *items):
    return {f.schema.name for f in needs.select(needs.read(items, ROOT)).built.functions}


@pytest.mark.parametrize(
    "spelling",
    ["div", "aten::div", "div.out", "aten::div.Tensor", "aten.div.default", "torch.ops.aten.div"],
)
def test_a_name_has_many_spellings(needs, spelling):
    assert needs.read([spelling], ROOT) == {"div"}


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
def test_a_file_is_read_however_it_was_saved(needs, tmp_path, content):
    (tmp_path / "list").write_bytes(content)
    assert needs.read(["list", "exp"], tmp_path) == {"sin", "cos", "exp"}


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
def test_a_mistake_is_explained(needs, item, complaint):
    with pytest.raises(InputError) as error:
        needs.read([item], ROOT)
    assert f"ATEN_MINI_OPERATORS: {complaint}" in str(error.value)


def test_an_empty_file_is_refused(needs, tmp_path):
    (tmp_path / "list.txt").write_text("\n")
    with pytest.raises(InputError, match="names no operator"):
        needs.read(["list.txt"], tmp_path)


def test_a_mistake_in_a_file_has_its_line(needs, tmp_path):
    (tmp_path / "list.txt").write_text("sin\n\nsinn\n")
    with pytest.raises(InputError, match=r"list.txt:3: error: .* 'sinn'"):
        needs.read(["list.txt"], tmp_path)


@pytest.mark.parametrize(
    ("asked", "present", "absent"),
    [
        ("sin_", {"sin", "copy_", "fill_", "clone"}, {"cos", "addmm", "_packed_linear"}),
        ("linear", {"addmm", "bmm", "t", "_packed_linear"}, {"_packed_convolution", "rsqrt"}),
        ("conv2d", {"convolution", "_pack_convolution"}, {"_packed_linear", "rsqrt"}),
        ("batch_norm", {"rsqrt", "mul", "neg"}, {"convolution"}),
        ("permute_copy", {"permute"}, {"cat"}),
        ("concat", {"cat"}, {"sin"}),
        ("_safe_softmax", {"softmax", "amax", "eq", "masked_fill"}, {"var"}),
        ("dropout", set(), {"softmax"}),
    ],
)
def test_an_operator_brings_what_it_needs_and_no_more(needs, asked, present, absent):
    names = kept(needs, asked)
    assert present <= names and not absent & names


def test_every_operator_that_a_pass_names_can_be_kept(needs):
    files = [file for file in needs.index.definitions if file.startswith(static_runtime.PASSES)]
    named = static_runtime.names_in(d for file in files for d in needs.index.definitions[file])
    companions = {name for names in static_runtime.COMPANIONS.values() for name in names}
    assert "_packed_linear" in named
    assert named <= companions | kept(needs)
    assert companions | static_runtime.COMPANIONS.keys() <= kept(needs, *static_runtime.COMPANIONS)


def test_all_that_the_reader_rewrites_into_exists(needs, library):
    runtime = static_runtime.StaticRuntime(needs.index)
    called = runtime.always.union(*runtime.lowerings.values(), runtime.synonyms.values())
    assert called <= {f.schema.name for f in library.functions}
    assert runtime.lowerings["outer"] == {"unsqueeze", "mul"}
    assert "mul" not in runtime.always


def test_a_selection_changes_no_header_but_that_of_the_tables(needs, library):
    full, selective = generate(library), generate(needs.select(["linear"]))
    changed = {p for p in full if p.startswith("aten_mini/") and full[p] != selective[p]}
    assert changed == {"aten_mini/Operators.h"}

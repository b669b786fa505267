"""The generator as CMake runs it: YAML in, files or one line of complaint out."""

import os
import re
from pathlib import Path
from textwrap import dedent

import pytest

from codegen.__main__ import main
from codegen.loader import load_library

EXAMPLE = Path(__file__).parents[3] / "examples/custom_operators/operators.yaml"
OUT = "- func: f.out(Tensor self, *, Tensor(a!) out) -> Tensor(a!)\n"
STRUCTURED = OUT + "  structured: True\n  dispatch: {CPU: f_cpu}\n"
FUNCTIONAL = "- func: g(Tensor self) -> Tensor\n"


@pytest.fixture
def run(tmp_path, capsys):
    def run(content):
        path = tmp_path / "ops.yaml"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        status = main([str(path), "--namespace", "mine", "--output", str(tmp_path / "out")])
        files = {
            str(p.relative_to(tmp_path / "out")): p.read_text()
            for p in (tmp_path / "out").rglob("*.*")
        }
        return status, capsys.readouterr().err.replace(str(path), "ops.yaml"), files

    return run


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        (
            OUT + "  structred: True\n",
            "2: error: f.out: unknown key 'structred'; did you mean 'str",
        ),
        (STRUCTURED + "  dispatch: {}\n", "4: error: f.out: duplicate key 'dispatch', first given"),
        (
            STRUCTURED.replace("CPU", "cpu"),
            "3: error: f.out: unknown key 'cpu'; did you mean 'CPU'",
        ),
        (STRUCTURED.replace("CPU", "Meta"), "3: error: f.out: a structured operator's Meta kernel"),
        (
            STRUCTURED.replace("True", "maybe"),
            "2: error: f.out: 'structured' must be True or False",
        ),
        (STRUCTURED.replace("f_cpu", "'a; b'"), "3: error: f.out: 'CPU' must be an identifier"),
        (STRUCTURED + "  complex: real_result\n", "4: error: f.out: unknown value of 'complex'"),
        (OUT + "  structured: True\n", "1: error: f.out: a structured operator needs 'dispatch'"),
        (
            FUNCTIONAL + "  structured: True\n",
            "1: error: g: 'structured: True' belongs on the out= form",
        ),
        (
            STRUCTURED + "- func: f(Tensor self, int n) -> Tensor\n  structured_delegate: f.out\n",
            "4: error: f: its arguments (Tensor self, int n) differ from those of f.out",
        ),
        (
            STRUCTURED + FUNCTIONAL + "  structured_delegate: f.ou\n",
            "5: error: g: unknown operator 'f.ou'; did you mean 'f.out'?",
        ),
        (OUT + FUNCTIONAL + "  structured_delegate: f.out\n", "3: error: g: f.out is not marked"),
        (
            "- func: f.out(Tensor self, *, Tensor(a!)[] out) -> Tensor(a!)[]\n",
            "1: error: f.out: an operator with a list output must return ()",
        ),
        (
            "- func: f.out(Tensor self, *, Tensor(a!)[] out) -> ()\n  structured: True\n",
            "1: error: f.out: an operator with a list output cannot be structured",
        ),
        (
            STRUCTURED + "  precomputed:\n  - size -> int n\n",
            "1: error: f.out: 'precomputed' replaces 'size', which is no argument",
        ),
        (FUNCTIONAL + "  element: {formula: F}\n", "2: error: g: 'element' needs 'structured'"),
        (FUNCTIONAL + "  precomputed: [int n]\n", "2: error: g: 'precomputed' needs 'structured'"),
        (
            OUT + "  structured: True\n  pointwise: {formula: F, dtypes: all}\n",
            "1: error: f.out: its formula needs a header",
        ),
        (FUNCTIONAL * 2, "2: error: g: g is already declared on line 1"),
        (FUNCTIONAL + "  alias_of: g\n", "1: error: g: the aliases form a cycle"),
        (
            FUNCTIONAL + "  alias_of: h\n- func: h(Tensor self, int n) -> Tensor\n",
            "1: error: g: nothing gives the target its argument 'n'",
        ),
        (FUNCTIONAL + "- {synonym: h, of: gg}\n", "2: error: h: unknown operator 'gg'; did you"),
        (FUNCTIONAL + "- {synonym: g, of: g}\n", "2: error: g: g is already declared"),
        (FUNCTIONAL + "- synonym: h\n", "2: error: h: a synonym needs the key 'of'"),
        (FUNCTIONAL + "  needs: [gg]\n", "2: error: g: unknown value of 'needs' 'gg'"),
        (FUNCTIONAL + "  training_if: [p]\n", "2: error: g: unknown value of 'training_if' 'p'"),
        (FUNCTIONAL + "  autogen: [copy]\n", "2: error: g: a copy is derived from a view"),
        (FUNCTIONAL + "  may_alias: slef\n", "2: error: g: unknown value of 'may_alias' 'slef'"),
        (OUT + "  may_alias: self\n", "1: error: f.out: 'may_alias' is for a functional operator"),
        (FUNCTIONAL + "  variants: method\n", "1: error: g: only a built-in operator can be a"),
        (FUNCTIONAL + "  variants: metod\n", "2: error: g: unknown value of 'variants' 'metod'"),
        (OUT + "- func: f_out(int n) -> Tensor\n", "2: error: f_out: f_out clashes with f.out"),
        ("- func: g(Tensor) -> Tensor\n", "1: error: g: expected an argument's name at column 9"),
        (FUNCTIONAL + "\tvariants: function\n", "2: error: invalid YAML"),
        ("func: g() -> ()\n", "1: error: the file must be a list"),
        ("- g\n", "1: error: an item of the file must be a mapping"),
        ("# nothing\n", "1: error: the file declares no operator"),
        (b"# one\n# caf\xe9\n", "1: error: invalid YAML: unacceptable character #x00e9"),
    ],
)
def test_a_mistake_gets_file_line_operator_and_cause(run, content, complaint):
    status, message, files = run(content)
    assert message.startswith(f"ops.yaml:{complaint}")
    assert (status, message.count("\n"), files) == (1, 1, {})


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: "\ufeff" + text,
        lambda text: text.encode("utf-16"),
        lambda text: text.replace("\n", "  \n").rstrip(),
        lambda text: text.replace("\n", "  # é, with: a colon\n"),
        lambda text: "---\n" + text.replace(", ", " ,  ").replace(": ", " :   "),
        lambda text: text.replace("True", "true").replace("[functional]", "functional"),
    ],
    ids=["crlf", "cr", "bom", "utf16", "trailing", "comments", "spaces", "spellings"],
)
def test_yaml_as_people_save_it_gives_the_same_files(run, save):
    expected = run(EXAMPLE.read_text())
    assert expected[:2] == (0, "")
    assert run(save(EXAMPLE.read_text())) == expected


def test_only_files_whose_text_changed_are_touched(run, tmp_path):
    second = STRUCTURED.replace("f", "h").replace("hunc", "func").replace("selh", "self")
    run(STRUCTURED + second)
    native = tmp_path / "out/mine/native"
    for header in native.iterdir():
        os.utime(header, (0, 0))
    run(STRUCTURED + second.replace("Tensor self", "Tensor self, int n"))
    assert [p.name for p in native.iterdir() if p.stat().st_mtime != 0] == ["h.h"]
    run(STRUCTURED)
    assert not (native / "h.h").exists()


def test_text_from_the_yaml_stays_text(run):
    status, _, files = run(r"""- func: g(str s='*/ "); evil(); \\ é\n', int new=1) -> ()""")
    assert status == 0
    assert r'"*/ \"); evil(); \\ \303\251\012"' in files["mine/Functions.h"]
    assert "int64_t new_ = 1" in files["mine/Functions.h"]


@pytest.mark.parametrize(
    ("entry", "result"),
    [
        (FUNCTIONAL, "-1}"),
        ("- func: g(int n, Tensor(a) self) -> Tensor(a)\n", "-1, 1, true}"),
        ("- func: g(Tensor(a) self) -> Tensor(a)\n  may_alias: self\n", "-1, 0, false}"),
        ("- func: g(int n, Tensor[] all) -> Tensor\n  may_alias: all\n", "-1, 1, false}"),
    ],
)
def test_the_schema_says_which_argument_a_result_may_alias(run, entry, result):
    assert f'{{"", Type::Tensor, {result}' in "".join(run(entry)[2].values())


def test_every_calling_convention_is_declared(run):
    _, _, files = run(STRUCTURED + "  autogen: [functional, inplace]\n")
    out = "at::Tensor& f_out(at::Tensor& out, const at::Tensor& self)"
    outf = "at::Tensor& f_outf(const at::Tensor& self, at::Tensor& out)"

    def text_of(header):
        return re.sub(r"#include <(.*\.inc)>", lambda path: files[path[1]], files[f"mine/{header}"])

    for header in ("Functions.h", "CPUFunctions.h", "MetaFunctions.h"):
        for signature in (out, outf, "at::Tensor f(const at::Tensor& self)", "& f_(at::Tensor& "):
            assert signature in text_of(header)
    assert out in text_of("CPUFunctions.h").partition("namespace reuse")[2]


def test_a_synonym_has_every_form_and_no_kernel(run):
    _, _, files = run(STRUCTURED + "  autogen: [functional, inplace]\n- {synonym: other, of: f}\n")
    for form in ("", "_", "_out", "_outf"):
        assert re.search(
            rf"inline .* other{form}\(.*\n  return f{form}\(", files["mine/Functions.h"]
        )
    assert "other" not in files["mine/Kernels.h"] + files["mine/Operators.h"]


def test_autogen_derives_the_schemas(tmp_path):
    path = tmp_path / "ops.yaml"
    path.write_text(
        dedent("""
        - func: cut.int(Tensor(a -> *) self, int n) -> Tensor(a)[]
          autogen: [copy]
        - func: make.size_out(int[] size, *, Generator? generator, Tensor(a!) out) -> Tensor(a!)
          structured: True
          shared_impl: none
          autogen: [factory]
          default_dtype: long
        - func: two(Tensor self) -> (Tensor, Tensor)
          autogen: [out]
        """)
    )
    assert [str(f.schema) for f in load_library(path).functions if "copy" in f.schema.name] == [
        "cut_copy.int(Tensor self, int n) -> Tensor[]",
        "cut_copy.int_out(Tensor self, int n, *, Tensor(a!)[] out) -> ()",
    ]
    schemas = {f.schema.full_name: str(f.schema) for f in load_library(path).functions}
    assert schemas["make.size"] == (
        "make.size(int[] size, *, Generator? generator, ScalarType? dtype=long, "
        "Layout? layout=None, Device? device=None, bool? pin_memory=None) -> Tensor"
    )
    assert schemas["two.out"] == (
        "two.out(Tensor self, *, Tensor(a!) out0, Tensor(b!) out1) -> (Tensor(a!), Tensor(b!))"
    )

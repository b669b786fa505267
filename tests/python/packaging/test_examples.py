"""The examples, built as an outside project against the installed package."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import tiny_models
import torch
from outside_project import build_project, pkg_config, run

import aten_mini
import aten_mini.integrations.transformers

ROOT = Path(__file__).parents[3]

# One worker builds the examples, once.
pytestmark = pytest.mark.xdist_group("examples")


@pytest.fixture(scope="module")
def examples(tmp_path_factory, cmake_dir):
    folder = tmp_path_factory.mktemp("outside")
    shutil.copytree(ROOT / "examples", folder / "source")
    return build_project(folder / "source", folder / "build", cmake_dir)


def test_direct_calls(examples):
    assert run(examples / "direct_calls").splitlines() == [
        "[1, 3, 5, 7] (shape [4], float32, cpu)",
        "[0, 2, 4, 6] (shape [4], float32, cpu)",
        "[0, 10, 20] (shape [3], float32, cpu)",
        "[5, 7] (shape [2], float32, cpu)",
        "(shape [200000000, 3, 400000000], float32, meta)",
        "1 allocation, for clone",
    ]


def test_a_custom_generator_draws_from_its_engine(examples):
    integers, _, from_engine = run(examples / "custom_generator").splitlines()
    assert integers.startswith(f"[{from_engine}, ")


def test_a_fallback_logs_what_composites_lower_to(examples):
    assert run(examples / "logging_fallback").splitlines() == [
        "aten::transpose.int [2, 3]",
        "aten::mul.Tensor [3, 2] []",
        "aten::clone [3, 2]",
        "aten::view [3, 2]",
        "66 (shape [], float32, cpu)",
    ]


VERDICTS = ["(0.0, 0.5) is inside", "(0.6, 0.5) is inside", "(1.2, 0.5) is outside"]


@pytest.mark.parametrize("program", ["run_model", "run_model_c"])
def test_a_model_runs_from_cpp_and_c(examples, program):
    assert run(examples / program, ROOT / "examples/circle.pt2").splitlines() == VERDICTS


@pytest.mark.parametrize(
    ("compiler", "standard", "suffix"), [("cc", "c99", "c"), ("gfortran", "f2018", "f90")]
)
def test_a_program_builds_with_pkg_config(compiler, standard, suffix, cmake_dir, tmp_path):
    for tool in (compiler, "pkg-config"):
        if not shutil.which(tool):
            pytest.skip(f"{tool} is not installed")
    strict = [f"-std={standard}", "-pedantic", "-Wall", "-Wextra", "-Werror"]
    flags = pkg_config(Path(cmake_dir).parents[1] / "pkgconfig")
    run(compiler, *strict, ROOT / f"examples/run_model.{suffix}", *flags, cwd=tmp_path)
    assert run(tmp_path / "a.out", ROOT / "examples/circle.pt2").splitlines() == VERDICTS


@pytest.mark.parametrize("kind", ["llama", "t5"])
def test_a_decoding_loop_in_cpp(examples, kind, tmp_path):
    model, tokenizer = tiny_models.make(kind)
    aten_mini.integrations.transformers.export(model, tmp_path, max_length=32, tokenizer=tokenizer)
    prompt = [258, 3, 1, 4, 1, 5]
    given = torch.tensor([prompt[1:] if kind == "t5" else prompt])
    expected = model.generate(given, attention_mask=torch.ones_like(given), max_new_tokens=8)
    tokens = run(examples / "decode", tmp_path, 8, *prompt).split()
    assert [*map(int, tokens)] == expected[0, -8:].tolist()


def test_outside_operators_from_cpp(examples):
    assert run(examples / "custom_operators/use_myops").splitlines() == [
        "[1, 4, 2] (shape [3], float32, cpu)",
        "(shape [2], float32, meta)",
        "[0, 2, 3, -2] (shape [4], float32, cpu)",
    ]


def test_outside_operators_from_python(examples):
    add = aten_mini.ops.aten.add
    aten_mini.ops.load_library(examples / "custom_operators/libmyops.so")
    assert aten_mini.ops.aten.add is add
    myops = aten_mini.ops.myops
    x = aten_mini.tensor([0.0, 1.0, 3.0, -1.0])
    assert myops.softsign(x, scale=4).tolist() == [0, 2, 3, -2]
    assert myops.softsign(x.to(aten_mini.int64)).tolist() == [0, 0.5, 0.75, -0.5]
    assert myops.moving_sum.default(x.to("meta"), 2).shape == (3,)
    assert myops.rolling_sum(x, 2).tolist() == [1, 4, 2]

    buffer = aten_mini.zeros(6)
    out = buffer[::2]
    assert myops.moving_sum(x, 2, out=out) is out
    assert buffer.tolist() == [1, 0, 4, 0, 2, 0]
    assert myops.softsign_(x) is x
    with pytest.raises(RuntimeError, match="moving_sum: window must be from 1 to 4, got 9"):
        myops.moving_sum(x, 9)


@pytest.mark.parametrize("shape", [(3, 5, 4), (1, 1, 1), (301, 7, 257), (2, 9, 70_001), (0, 3, 2)])
@pytest.mark.parametrize("dtype", ["bool", "int16", "bfloat16", "float64"])
def test_an_outside_element_formula(examples, shape, dtype):
    aten_mini.ops.load_library(examples / "custom_operators/libmyops.so")
    pick = aten_mini.ops.myops.pick
    height, width, count = shape
    x = aten_mini.randint(-9, 9, (width, height)).to(getattr(aten_mini, dtype)).t()
    index = aten_mini.randint(width, (height, 2 * count))[:, ::2]
    expected = x.gather(1, index)
    assert aten_mini.equal(pick(x, index), expected)
    out = aten_mini.empty(count, height, dtype=x.dtype).t()
    assert pick(x, index, out=out) is out and aten_mini.equal(out, expected)
    assert pick(x.to("meta"), index.to("meta")).shape == expected.shape
    if height:
        index[-1, -1] = width
        with pytest.raises(IndexError, match=f"pick: index {width} is out of range"):
            pick(x, index)


@pytest.mark.parametrize("decomposed", [False, True])
def test_outside_operators_in_a_model(examples, tmp_path, decomposed):
    # PyTorch needs the schemas, and shapes to trace with.
    library = torch.library.Library("myops", "FRAGMENT")
    library.define("moving_sum(Tensor self, int window) -> Tensor")
    library.define("softsign_(Tensor(a!) self, Scalar scale=1) -> ()")
    library.impl("moving_sum", lambda x, window: x.new_empty(len(x) - window + 1), "Meta")
    library.impl("softsign_", lambda x, scale=1: None, "Meta")

    class Model(torch.nn.Module):
        def forward(self, x):
            sums = torch.ops.myops.moving_sum(x, 2)
            torch.ops.myops.softsign_(sums[1::2], 4)
            return sums

    program = torch.export.export(Model(), (torch.ones(5),))
    torch.export.save(program.run_decompositions() if decomposed else program, tmp_path / "m.pt2")
    library._destroy()
    aten_mini.ops.load_library(examples / "custom_operators/libmyops.so")
    model = aten_mini.runtime.load(tmp_path / "m.pt2")
    assert model(aten_mini.tensor([5.0, 0, 1, 4, -1])).tolist() == [5, 2, 5, 3]


def test_a_clashing_library_names_both_sides(examples, tmp_path):
    first = examples / "custom_operators/libmyops.so"
    second = shutil.copy(first, tmp_path / "libsecond.so")
    aten_mini.ops.load_library(first)
    for _ in range(2):
        with pytest.raises(RuntimeError, match=r"myops::\S+ from .*libsecond.* clashes .*libmyops"):
            aten_mini.ops.load_library(second)
    assert aten_mini.ops.myops.softsign(aten_mini.ones(())).item() == 0.5


def test_a_mistake_in_outside_yaml_stops_cmake_with_its_place(cmake_dir, tmp_path):
    source = shutil.copytree(ROOT / "examples", tmp_path / "source")
    yaml = source / "custom_operators/operators.yaml"
    yaml.write_text(yaml.read_text().replace("precomputed", "precompute"))
    options = [f"-Daten_mini_DIR={cmake_dir}", f"-DPython_EXECUTABLE={sys.executable}"]
    command = ["cmake", "-S", source, "-B", tmp_path / "build", *options]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    assert result.returncode != 0 and "Traceback" not in result.stderr
    assert "operators.yaml:20: error: moving_sum.out: unknown key 'precompute'" in result.stderr


def test_an_outside_operator_replaces_ours_of_another_namespace(cmake_dir, tmp_path):
    source = tmp_path / "source"
    source.mkdir()
    (source / "CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.22)\nproject(mine CXX)\n"
        "find_package(aten_mini REQUIRED)\nadd_library(mine SHARED mine.cpp)\n"
        "aten_mini_add_operators(mine YAML mine.yaml NAMESPACE transformers)\n"
    )
    schema = "grouped_mm_fallback(Tensor input, Tensor weight, Tensor offs) -> Tensor"
    (source / "mine.yaml").write_text(f"- func: {schema}\n")
    (source / "mine.cpp").write_text(
        "#include <transformers/native/operators_functions.h>\n"
        "at::Tensor transformers::native::grouped_mm_fallback(at::Backend, const at::Tensor& input,"
        " const at::Tensor&, const at::Tensor&) { return input.neg(); }\n"
    )
    library = build_project(source, tmp_path / "build", cmake_dir) / "libmine.so"
    script = f"""
import aten_mini as am
operands = am.ones(1, 1), am.full((1, 1, 1), 3.0), am.ones(1, dtype=am.int32)
print(am.ops.transformers.grouped_mm_fallback(*operands).item())
am.ops.load_library({str(library)!r})
print(am.ops.transformers.grouped_mm_fallback(*operands).item())
"""
    assert run(sys.executable, "-c", script).split() == ["3.0", "-1.0"]

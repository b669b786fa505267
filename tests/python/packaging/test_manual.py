"""The manual's code runs, and its links lead somewhere."""

import re
import shlex
import sys
from pathlib import Path

import pytest
from outside_project import run

ROOT = Path(__file__).parents[3]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
FENCE = re.compile(r"^```(\w*)\n(.*?)^```", re.DOTALL | re.MULTILINE)

# What the tests build and run. A page's C++ and YAML must be quoted from these.
QUOTABLE = [
    *(
        path
        for kind in ("c", "cpp", "f90", "h", "yaml")
        for path in ROOT.glob(f"examples/**/*.{kind}")
    ),
    ROOT / "aten_mini/ops/view/composites.cpp",
    *ROOT.glob("aten_mini/operators/*.yaml"),
    ROOT / "tests/cpp/dispatch/outside_backend_test.cpp",
]


def read(path):
    return path.read_text(encoding="utf-8")


def blocks(page, *languages):
    return [code for language, code in FENCE.findall(read(page)) if language in languages]


def for_pages(pages):
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    return tmp_path


# These name a model to download. Other tests run their code on a small one.
DOWNLOADING = ("README.md", "generation.md")


@for_pages([page for page in PAGES if blocks(page, "python") and page.name not in DOWNLOADING])
def test_the_python_runs(page, folder):
    run(sys.executable, "-c", "\n".join(blocks(page, "python")), cwd=folder)


def test_the_commands_of_the_manual_run(folder):
    for line in re.findall(r"^aten-mini (.*)", read(ROOT / "docs/command.md"), re.MULTILINE):
        run(sys.executable, "-m", "aten_mini", *shlex.split(line), cwd=folder)
    written = {path.name for path in folder.iterdir()}
    assert written == {"examples", "plan.svg", "inside.npy", "trace.json"}


def without_indents(text):
    return "".join(f"\n{line.strip()}" for line in text.splitlines()) + "\n"


@for_pages([page for page in PAGES if blocks(page, "c", "cpp", "fortran", "yaml")])
def test_the_cpp_and_yaml_are_quoted_from_tested_files(page):
    sources = [without_indents(read(path)) for path in QUOTABLE]
    for block in blocks(page, "c", "cpp", "fortran", "yaml"):
        # A blank line may stand for lines that are left out.
        parts = [without_indents(part) for part in block.split("\n\n")]
        assert any(all(part in source for part in parts) for source in sources), block


def anchors(page):
    titles = re.findall(r"^#+ (.*)", FENCE.sub("", read(page)), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


@for_pages([*PAGES, ROOT / "CHANGELOG.md"])
def test_links_and_paths_exist(page):
    prose = FENCE.sub("", read(page))
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / file if file else page
        assert target.exists(), file
        assert not anchor or anchor in anchors(target), f"{file}#{anchor}"
    for path in re.findall(r"`((?:benchmarks|examples|python|tests|tools)/[\w./-]+)[` ]", prose):
        assert (ROOT / path).exists(), path


def test_the_readme_lists_every_page():
    index = read(ROOT / "README.md").partition("## Manual")[2]
    assert {ROOT / path for path in re.findall(r"\((docs/.*?)\)", index)} == set(PAGES[1:])

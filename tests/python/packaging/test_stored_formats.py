"""Files that an earlier version wrote. Never write one again: a new version gets a new file."""

import pickle
from pathlib import Path

import pytest

import aten_mini
from aten_mini.integrations import transformers
from codegen.generate import generate
from codegen.loader import load_library

STORED = Path(__file__).parent / "stored"
CIRCLE = Path(__file__).parents[3] / "examples/circle.pt2"

# What the stored generator drew next, when it was stored.
NEXT_DRAWS = [72, 250, 847, 23, 561, 831]


def unpickle(name):
    return pickle.loads((STORED / name).read_bytes())


@pytest.mark.parametrize("protocol", [2, 5])
def test_pickled_tensors(protocol):
    tensors = unpickle(f"tensors_v1_protocol{protocol}.pickle")
    transposed, meta = tensors.pop("transposed"), tensors.pop("meta")
    assert (transposed.tolist(), transposed.stride()) == ([[0, 3], [1, 4], [2, 5]], (1, 3))
    assert meta.is_meta and meta.shape == (2, 3)
    assert tensors.pop("number").tolist() == 2.5
    assert tensors.pop("empty").shape == (0, 3)
    assert tensors.pop("bool").tolist() == [[False, True, True], [True, True, True]]
    assert len(tensors) == 9
    for dtype, tensor in tensors.items():
        assert tensor.dtype == getattr(aten_mini, dtype)
        assert tensor.tolist() == [[0, 1, 2], [3, 4, 5]]


def test_a_generator_continues_from_its_state_and_from_its_pickle():
    restored = aten_mini.Generator()
    state = list((STORED / "generator_state_v1.bin").read_bytes())
    restored.set_state(aten_mini.tensor(state, dtype=aten_mini.uint8))
    for generator in (restored, unpickle("generator_v1.pickle")):
        assert generator.initial_seed() == 2024
        assert aten_mini.randint(0, 1000, (6,), generator=generator).tolist() == NEXT_DRAWS


def test_a_pickled_model_continues_from_its_state():
    model = unpickle("model_v1.pickle")  # twice the total of its inputs, which is [1, 2] so far
    assert model(aten_mini.tensor([10.0, 20.0])).tolist() == [22, 44]


def test_a_pickled_model_of_version_2():
    model = unpickle("model_v2.pickle")  # the same model, with mmap=True and threads=1
    assert model(aten_mini.tensor([10.0, 20.0])).tolist() == [22, 44]


def test_an_exported_model():
    inside, outside = aten_mini.runtime.load(CIRCLE)(aten_mini.tensor([[0.0, 0.5], [2.0, 0.0]]))
    assert inside > 0.9 and outside < 0.1


def test_operator_yaml():
    library = load_library(STORED / "operators_v1.yaml", "stored")
    names = """blend.out blend.Tensor blend_ is_small.out is_small halfway.out halfway spread.out
        spread ramp.out ramp front front_ front_copy front_copy.out describe describe.out"""
    assert {function.schema.full_name for function in library.functions} == set(names.split())
    assert "int64_t height, int64_t width" in generate(library)["stored/native/ramp.h"]


def test_a_checkpoint():
    stored = aten_mini.load(STORED / "checkpoint_v3.pt")
    assert stored["step"] == 7
    assert (stored["weight"].tolist(), stored["row"].tolist()) == (
        [[0, 1, 2], [3, 4, 5]],
        [3, 4, 5],
    )
    assert stored["row"].data_ptr() == stored["weight"][1].data_ptr()


def test_a_pickled_package_continues_from_its_state():
    package = unpickle("package_v1.pickle")  # "add" adds to a total, which "read" multiplies
    package["add"](aten_mini.tensor([10.0, 20.0]))
    assert package["read"](aten_mini.tensor([2.0, 2.0])).tolist() == [22, 44]


def test_a_package_that_generates_text():
    stream = transformers.generate(STORED / "generation_v1", "ab", max_new_tokens=4)
    assert ("".join(stream), stream.tokens) == ("cdab", [2, 3, 0, 1])

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from codegen.errors import InputError
from codegen.schema import Form
from codegen.schema_parser import parse_schema

ROUND_TRIPS = [
    "f() -> ()",
    "add.Tensor(Tensor self, Tensor other, *, Scalar alpha=1) -> Tensor",
    "add_.Tensor(Tensor(a!) self, Tensor other) -> Tensor(a!)",
    "split.Tensor(Tensor(a -> *) self, SymInt split_size, int dim=0) -> Tensor(a)[]",
    "index(Tensor self, Tensor?[] indices) -> Tensor",
    "pool(Tensor self, int[2] size=2, int[2] stride=[], int[1]? dim=None) -> (Tensor, Tensor)",
    'pad(Tensor self, str mode="con\\"stant", float? value=-1e-05, float[]? s=[1., 2]) -> bool',
    "max.dim_max(Tensor self, *, Tensor(a!) a, Tensor(b!) b) -> (Tensor(a!) v, Tensor(b!) i)",
    "unbind.out(Tensor self, *, Tensor(a!)[] out) -> ()",
    "to(Tensor(a) self, *, MemoryFormat memory_format=contiguous_format) -> Tensor(a)",
]


@pytest.mark.parametrize("text", ROUND_TRIPS)
def test_a_schema_prints_back_as_it_was_written(text):
    assert str(parse_schema(text)) == text


def test_spacing_does_not_matter():
    spaced = "f . out ( Tensor  x , * ,int [ 2 ] ? n = [ 1,2 ] , Tensor( a ! ) out )->Tensor(a!)"
    assert str(parse_schema(spaced)) == (
        "f.out(Tensor x, *, int[2]? n=[1, 2], Tensor(a!) out) -> Tensor(a!)"
    )


def test_the_parts_are_told_apart():
    schema = parse_schema("f.out(Tensor?[] a, int[3]? b=4, *, Tensor(a!) out) -> Tensor(a!)")
    a, b, out = schema.arguments
    assert (a.type.has_optional_elements, a.type.is_optional) == (True, False)
    assert (b.type.list_size, b.type.is_optional, b.default.value) == (3, True, 4)
    assert schema.outs == (out,) and schema.returned_argument(schema.results[0]) == out


@pytest.mark.parametrize(
    ("text", "form", "base"),
    [
        ("relu(Tensor x) -> Tensor", Form.FUNCTIONAL, "relu"),
        ("relu_(Tensor(a!) x) -> Tensor(a!)", Form.INPLACE, "relu"),
        ("__or__(Tensor x) -> Tensor", Form.FUNCTIONAL, "__or__"),
        ("__ior__(Tensor(a!) x) -> Tensor(a!)", Form.INPLACE, "__or__"),
    ],
)
def test_the_form_follows_from_the_schema(text, form, base):
    assert (parse_schema(text).form, parse_schema(text).base_name) == (form, base)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("f(Tensor x -> Tensor", "expected ',' or ')' at column 12, found '->'"),
        ("f(Tensor x)", "expected '->' at column 12, found the end"),
        ("f(Tensr x) -> Tensor", "unknown type 'Tensr'; did you mean 'Tensor'?"),
        ("f(Tensor x, int x) -> Tensor", "two arguments are named 'x'"),
        ("f(int a=1, int b) -> Tensor", "'b' needs a default"),
        ("f(int a=0.5) -> Tensor", "the default 0.5 of 'a' is no int"),
        ("f(int a=None) -> Tensor", "the default None of 'a' is no int"),
        ("f(int a=99999999999999999999) -> Tensor", "does not fit 64 bits"),
        ("f(int(a) x) -> Tensor", "only a Tensor takes an alias"),
        ("f(Tensor x) -> Tensor(a)", "aliases no argument"),
        ("f_(Tensor x) -> Tensor", "must be written"),
        ("f(*, Tensor(a!) out) -> Tensor", "must return what it writes: Tensor(a!)"),
        ("f(*, Tensor(a!) out, int n) -> Tensor(a!)", "the output 'out' must be last"),
        ("f(*, Tensor(a!)[] out) -> Tensor(a!)[]", "a list output must return ()"),
        ("f(Tensor x) -> (Tensor, int)", "a tuple holds Tensors"),
    ],
)
def test_a_mistake_is_named(text, cause):
    with pytest.raises(InputError) as caught:
        parse_schema(text)
    assert cause in str(caught.value)


@settings(derandomize=True, database=None, max_examples=500, deadline=None)
@given(st.sampled_from(ROUND_TRIPS), st.integers(0, 90), st.integers(0, 4), st.text(max_size=3))
def test_a_damaged_schema_is_refused_or_understood(text, start, length, insertion):
    try:
        schema = parse_schema(text[:start] + insertion + text[start + length :])
    except InputError:
        return
    assert parse_schema(str(schema)) == schema

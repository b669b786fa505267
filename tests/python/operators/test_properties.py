"""The rules of docs/semantics.md on seeded variations of each overload's samples."""

from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from optable.checks import check, check_meta
from optable.running import call, run
from optable.samples import ALL_DTYPES, Call, T
from optable.table import Case, for_overloads
from optable.tensors import LAYOUTS, Operand, assert_values, theirs, to_torch

seeded = settings(
    max_examples=12,
    derandomize=True,
    database=None,
    deadline=None,
    phases=[Phase.generate],
    suppress_health_check=list(HealthCheck),
)
shapes = st.lists(st.sampled_from([3, 1, 2, 17, 0]), max_size=4)
dtypes = st.sampled_from(ALL_DTYPES)
layouts = st.sampled_from(LAYOUTS)
writable_layouts = st.sampled_from([layout for layout in LAYOUTS if layout != "expanded"])


@st.composite
def broadcastable_to(draw, shape):
    kept = shape[draw(st.integers(0, len(shape))) :]
    return [1 if draw(st.booleans()) else size for size in kept]


@st.composite
def cases(draw, overload, special=False):
    """Each tensor has its own layout; those of a pointwise operator have any shapes as well."""
    sample = draw(st.sampled_from(overload.samples()))
    common = draw(shapes)

    def vary(value):
        if isinstance(value, list | tuple):
            return [vary(item) for item in value]
        if not isinstance(value, T):
            return value
        shape = value.shape
        if overload.op.pointwise and value.values in ("any", "nonzero", "positive"):
            shape = draw(st.just(common) | broadcastable_to(common))
        values = "special" if special and value.values == "any" else value.values
        return T(*shape, dtype=value.dtype, layout=value.layout or draw(layouts), values=values)

    varied = Call(*map(vary, sample.args), **{k: vary(v) for k, v in sample.kwargs.items()})
    return Case(overload, varied, draw(dtypes), draw(writable_layouts))


@for_overloads(lambda overload: not overload.outs)
def test_mixed_layouts_and_shapes_agree_with_pytorch_and_meta(overload, device):
    @seeded
    @given(cases(overload))
    def agrees(case):
        with case.named_on_failure():
            check(case, device)
            check_meta(case, device)

    agrees()


@for_overloads(lambda overload: overload.functional_forms and not overload.op.uninitialised)
def test_forms_agree_on_special_values_even_when_the_output_is_an_input(overload, device):
    @seeded
    @given(cases(overload, special=True), st.booleans())
    def agrees(case, aliases):
        expected = run(case.functional(), device)
        if expected.error or not expected.results:
            return
        arguments, operands = case.arguments(device)
        outs = [
            Operand(r.shape, theirs(r.dtype), case.layout, device).tensor for r in expected.results
        ]
        inputs = [operand.tensor for operand in operands.values()] if aliases else []
        twins = [t for t in inputs if (t.shape, t.dtype) == (outs[0].shape, outs[0].dtype)]
        outs[0] = next((twin for twin in twins if 0 not in twin.stride()), outs[0])
        actual = call(overload, device, arguments, operands, outs)
        with case.named_on_failure():
            if actual.error:
                assert any(outs[0] is twin for twin in twins), actual.error
                assert not overload.op.pointwise, actual.error
                return
            rounds = overload.op.rounds and not overload.op.pointwise
            for result, wanted in zip(outs, expected.results, strict=True):
                assert_values(to_torch(result), to_torch(wanted), rounds)

    agrees()

import pytest
import torch
from optable.differences import expectation
from optable.families import view
from optable.table import OPERATORS, OVERLOADS

for_all = pytest.mark.parametrize("overload", OVERLOADS, ids=repr)


@for_all
def test_schema_is_pytorchs(overload):
    if overload.theirs is None:
        assert overload.functional_forms, "only an out= form may be our own"
    else:
        assert str(overload.schema) == str(overload.theirs._schema)


@for_all
def test_has_a_valid_sample(overload):
    cases = overload.cases([torch.float32], ["contiguous"])
    assert any(not expectation(case).error for case in cases), "add one to optable/families"


@pytest.mark.parametrize("name", OPERATORS)
def test_every_sample_fits_a_schema(name):
    op = OPERATORS[name]
    overloads = [overload for overload in OVERLOADS if overload.op is op]
    for call in op.samples + op.large:
        assert any(overload.bind(call) is not None for overload in overloads), call


def test_whatever_computes_has_a_large_sample():
    """Those are what the benchmark's sweep times."""
    does_no_work = {"dropout", "contiguous", "type_as", "scalar_tensor", "_local_scalar_dense"}
    does_no_work |= {"item", "is_nonzero", "real", "imag", "view_as_real", "view_as_complex"}
    does_no_work |= {"conj", "_conj"}  # in PyTorch
    lacking = {
        name
        for name, op in OPERATORS.items()
        if not (op.large or op.uninitialised or name in view.OPERATORS)
    }
    assert lacking == does_no_work

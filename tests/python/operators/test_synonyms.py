"""A synonym is what PyTorch has under that name: in its schemas, its results and its place."""

import re

import pytest
import torch
from optable.declarations import SYNONYMS
from optable.differences import expectation
from optable.running import assert_results
from optable.table import OVERLOADS

import aten_mini

for_synonyms = pytest.mark.parametrize("name", SYNONYMS)


@for_synonyms
def test_has_pytorchs_overloads_with_their_results(name):
    target = SYNONYMS[name]
    overloads = {o.overload: o for o in OVERLOADS if o.name == target}
    ours, theirs = getattr(aten_mini.ops.aten, name), getattr(torch.ops.aten, name)
    checked = 0
    for key in theirs.overloads():
        schema = str(getattr(theirs, key)._schema)
        if "Tensor" not in schema or "hacked_twin" in key:  # those serve only TorchScript
            continue
        overload = overloads[key]
        assert schema == str(overload.schema).replace(target, name, 1)
        for case in () if overload.outs else overload.cases([torch.float32], ["contiguous"]):
            # PyTorch's `_unsafe_index` is `index` without masks.
            has_mask = name == "_unsafe_index" and re.search("bool|uint8", repr(case))
            if not has_mask and not expectation(case).error:
                actual = getattr(ours, key)(**case.arguments("cpu")[0])
                assert_results(
                    overload, [actual], [getattr(theirs, key)(**case.arguments(None)[0])]
                )
                checked += 1
    assert checked > 0


@pytest.mark.parametrize("name", [name for name in SYNONYMS if not name.startswith("_")])
def test_is_a_function_and_a_method_where_pytorchs_is(name):
    assert hasattr(aten_mini.Tensor, name) == hasattr(torch.Tensor, name)
    module, _, rest = name.partition("_")
    if module in ("linalg", "special"):
        assert hasattr(getattr(aten_mini, module), rest) and not hasattr(aten_mini, name)
    elif not name.endswith("_"):  # an in-place form is only a method here
        assert hasattr(aten_mini, name) == hasattr(torch, name)

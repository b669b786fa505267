"""A result shares memory with an argument only where the YAML says that it may."""

import contextlib

from optable.checks import shares_memory
from optable.declarations import declaration
from optable.running import run
from optable.samples import ALL_DTYPES
from optable.table import for_overloads
from optable.tensors import LAYOUTS

import aten_mini


def shared_on_meta(outcome):
    """For each tensor result, the arguments whose storage it has. A Meta tensor has no address, so
    each storage is enlarged in turn: a result that can then reach further has that one.
    """
    results = {i: r for i, r in enumerate(outcome.results) if isinstance(r, aten_mini.Tensor)}
    shared = {i: set() for i in results}
    for number, (name, operand) in enumerate(outcome.operands.items()):
        reach = 2 ** (24 + number)
        operand.tensor.as_strided([0], [1], 0).resize_(3 * reach // operand.tensor.element_size())
        for i, result in results.items():
            with contextlib.suppress(RuntimeError):
                result.as_strided([1], [1], 2 * reach // result.element_size())
                shared[i].add(name)
    return shared


def shared_on_the_cpu(outcome):
    return {
        i: {name for name, operand in outcome.operands.items() if shares_memory(result, operand)}
        for i, result in enumerate(outcome.results)
        if isinstance(result, aten_mini.Tensor) and result.numel() > 0
    }


@for_overloads(lambda overload: not overload.outs and not overload.is_inplace)
def test_every_alias_is_declared(overload):
    function = declaration(overload)
    declared = function.schema.results
    has_aliased = False
    for case in [*overload.cases(ALL_DTYPES[:1]), *overload.cases(ALL_DTYPES[1:], LAYOUTS[:1])]:
        outcome, find_shared = run(case, "meta"), shared_on_meta
        if outcome.error:  # perhaps only because it needs values
            outcome, find_shared = run(case, "cpu"), shared_on_the_cpu
        for i, names in ({} if outcome.error else find_shared(outcome)).items():
            argument = function.aliased_argument(declared[min(i, len(declared) - 1)])
            shared = {name.partition("[")[0] for name in names}
            assert shared <= ({argument.name} if argument else set()), f"{case} needs 'may_alias'"
            assert shared or not argument or function.may_alias, f"{case} is not always a view"
            has_aliased |= bool(shared)
    assert has_aliased or not function.may_alias, "no sample returns an alias"

"""Subinterpreters, repeated imports, and what differs between versions of Python."""

import pytest
from test_process import run_script

import aten_mini as am

INNER = """
try:
    import aten_mini
except ImportError as error:
    print("refused" if "subinterpreter" in str(error) else error, flush=True)
"""


@pytest.mark.parametrize("before", ["", "import aten_mini"])
def test_a_subinterpreter_is_refused_and_the_main_one_unharmed(before):
    pytest.importorskip("_testcapi", reason="it makes subinterpreters as mod_wsgi does")
    script = f"""
        {before}
        import _testcapi
        _testcapi.run_in_subinterp({INNER!r})
        import aten_mini as am
        print(am.tensor([1], device=am.device("cpu")))
    """
    assert run_script(script) == "refused\ntensor([1])"


def test_a_second_import_is_refused_and_the_first_unharmed():
    printed = run_script("""
        import sys
        import aten_mini as am
        for name in [name for name in sys.modules if name.startswith("aten_mini")]:
            del sys.modules[name]
        try:
            import aten_mini
        except ImportError as error:
            print("sys.modules" in str(error), (am.ones(1, dtype=am.int8) + 1).tolist())
    """)
    assert printed == "True [2]"


def test_shapes_and_named_results_hash_as_tuples():
    shape = am.ones(2, 3).shape
    for value in [shape, shape[:0], shape + shape, am.Size([4]), am.ones(2).max(0)]:
        assert type(value) is not tuple
        assert hash(value) == hash(tuple(value))

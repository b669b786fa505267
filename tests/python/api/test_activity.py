import threading

import pytest

import aten_mini as am


def test_counts_allocations_and_names_kernels():
    a = am.ones(1000)
    with am.Activity() as outer:
        a.mul_(a).view(10, 100)
        with am.Activity() as inner:
            a + a
    assert (inner.allocations, inner.allocated_bytes, inner.kernels) == (1, 4000, ["add"])
    assert (outer.allocations, len(outer.kernels)) == (1, 2)


def test_blocks_may_end_in_any_order():
    a, first, second = am.ones(3), am.Activity().__enter__(), am.Activity().__enter__()
    first.__exit__()
    a + a
    second.__exit__()
    assert (first.kernels, second.kernels) == ([], ["add"])
    with pytest.raises(RuntimeError):
        second.__exit__()


def test_other_threads_are_not_recorded():
    with am.Activity() as activity:
        thread = threading.Thread(target=am.ones, args=[3])
        thread.start()
        thread.join()
    assert (activity.allocations, activity.kernels) == (0, [])


def test_a_view_copy_writes_straight_into_its_output():
    a, out = am.ones(6, 4), [am.empty(3, 4), am.empty(3, 4)]
    with am.Activity() as activity:
        assert am.split_copy(a, 3, out=out) is None
    assert (activity.allocations, out[1].tolist()) == (0, a[3:].tolist())


def test_xnnpack_runs_only_if_the_build_has_it():
    with am.Activity() as activity:
        am.nn.functional.hardswish(am.ones(1000))
    assert am.has_xnnpack() or "xnnpack::hardswish" not in activity.kernels

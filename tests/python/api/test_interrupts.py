"""Ctrl-C and other threads in long calls. A timer on CPU time puts each signal within the call."""

import functools
import itertools
import signal
import sys
import threading

import pytest

import aten_mini as am

MASK = am.ones(1 << 20, dtype=am.bool)


def finishes_though_interrupted(function, *arguments):
    results = []
    previous = signal.signal(signal.SIGVTALRM, signal.default_int_handler)
    try:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0.02)
        # No Python code runs between the call and the note of its result.
        results.extend(itertools.starmap(function, [arguments]))
        for _ in range(2):  # where the interpreter looks for signals
            pass
    except KeyboardInterrupt:
        return bool(results)
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, previous)
    raise AssertionError("the call was over before the signal came")


@pytest.mark.parametrize("threads", [1, 2])
def test_a_kernel_ends_early(threads, set_threads):
    set_threads(threads)
    assert not finishes_though_interrupted(am.sum, am.ones(4096).expand(2 << 20, 4096), 1)
    assert am.ones(1 << 20).sum().item() == 1 << 20


@pytest.mark.parametrize(
    ("function", "argument"),
    [(am.tensor, range(1 << 25)), (am.Tensor.tolist, am.ones(1).expand(1 << 25))],
    ids=["tensor", "tolist"],
)
def test_a_conversion_ends_early(function, argument):
    assert not finishes_though_interrupted(function, argument)


def test_an_argument_is_not_left_half_written():
    x, out = am.ones(4096).expand(1 << 20, 4096), am.zeros(1 << 20)
    assert finishes_though_interrupted(functools.partial(am.sum, out=out), x, 1)
    assert out.eq(4096).all()


@pytest.mark.parametrize(
    "call",
    [
        lambda x: x.sort(),
        lambda x: x.cumsum(0),
        lambda x: x.softmax(0),
        lambda x: MASK.nonzero(),
        lambda x: am.randperm(len(x)),
    ],
    ids=["sort", "cumsum", "softmax", "nonzero", "randperm"],
)
def test_other_threads_run_during_work_that_cannot_be_divided(call):
    x = am.rand(1 << 20)
    has_run = threading.Event()
    gate = threading.Lock()
    gate.acquire()
    other = threading.Thread(target=lambda: gate.acquire() and has_run.set())
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)  # so only a call can give the lock away
    try:
        other.start()
        gate.release()
        assert any(call(x) is None or has_run.is_set() for _ in range(200))
    finally:
        sys.setswitchinterval(interval)
        other.join()

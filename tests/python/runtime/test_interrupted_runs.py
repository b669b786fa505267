"""Signals reach all long work on a model, and a state that they tear is not used."""

import contextlib
import copy
import pickle
import signal

import pytest
import torch
from exporting import Function, export
from torch.export import Dim

import aten_mini
from aten_mini import runtime


@contextlib.contextmanager
def signal_soon(handler=signal.default_int_handler):
    before = signal.signal(signal.SIGALRM, handler)
    try:
        signal.setitimer(signal.ITIMER_REAL, 0.2)
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, before)


def squared_often(x, times=200):
    """For an identity matrix of 1,500 rows, this takes far longer than the timer."""
    for _ in range(times):
        x = x @ x
    return x


def test_a_long_run_with_no_more_elements_than_brief_ones(path):
    def forward(self, x):
        y = x @ x.T
        for _ in range(5):
            y = y @ y
        self.runs += y[0, 0]

    sizes = [{0: Dim.AUTO, 1: Dim.AUTO}]
    module = Function(forward, runs=torch.zeros(()))
    model = runtime.load(export(path, module, (torch.ones(3, 4),), dynamic_shapes=sizes))
    for _ in range(200):
        model(aten_mini.eye(2, 4000))
    with pytest.raises(KeyboardInterrupt), signal_soon():
        model(aten_mini.eye(4000, 2))
    assert model.state()["runs"].item() == 200


def test_folding_constants_can_be_interrupted(path):
    def forward(self, x):
        self.runs += squared_often(self.table)[0, 0] * x

    module = Function(forward, table=torch.eye(1500), runs=torch.zeros(1))
    model = runtime.load(export(path, module, (torch.ones(1),)))
    with aten_mini.Activity() as seen, pytest.raises(KeyboardInterrupt), signal_soon():
        model(torch.ones(1))
    with aten_mini.Activity() as planning:
        model.describe()
    assert seen.kernels.count("mm") - planning.kernels.count("mm") < 200


def test_a_handler_may_call_the_model_that_is_planning(path):
    module = Function(lambda self, x: squared_often(self.table, 12)[0] * x, table=torch.eye(1500))
    model = runtime.load(export(path, module, (torch.ones(1),)))
    inner = []
    with signal_soon(lambda *_: inner.append(model(torch.full((1,), 3.0))[0].item())):
        assert model(torch.ones(1))[0].item() == 1
        while not inner:
            signal.pause()
    assert inner == [3]


@pytest.mark.parametrize("is_planned", [True, False])
def test_a_half_written_state_is_refused_until_it_is_reset_or_loaded(path, is_planned):
    def forward(self, x):
        self.before += 1
        self.after += squared_often(x)[0, 0]
        return self.before + self.after if is_planned else x[0].nonzero()

    side, small = Dim("side"), aten_mini.eye(2)
    module = Function(forward, before=torch.zeros(()), after=torch.zeros(()))
    model = runtime.load(export(path, module, (torch.ones(3, 3),), dynamic_shapes=[(side, side)]))
    model(small)
    saved = model.state()
    for mend, runs in ((lambda: model.load_state(saved), 2), (model.reset, 1)):
        with pytest.raises(KeyboardInterrupt), signal_soon():
            while True:
                model(aten_mini.eye(1500))
        for use in (lambda: model(small), lambda: copy.copy(model), lambda: pickle.dumps(model)):
            with pytest.raises(RuntimeError, match="half written; reset"):
                use()
        mend()
        model(small)
        assert [value.item() for value in model.state().values()] == [runs, runs]


def test_a_wrong_state_is_refused_and_changes_nothing(counter_file):
    model = runtime.load(counter_file)
    model(torch.ones(2))
    for state, error, message in [
        ({}, ValueError, r"must have the keys \['total'\]"),
        ({"total": aten_mini.ones(1)}, ValueError, r"total must have shape \[2\]"),
        ({"total": aten_mini.ones(2).double()}, TypeError, "dtype float32, got float64"),
        ({"total": [1, 2]}, TypeError, "list"),
    ]:
        with pytest.raises(error, match=message):
            model.load_state(state)
    assert model.state()["total"].tolist() == [1, 1]

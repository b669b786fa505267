"""Calling a model from Python: kinds of input, containers, threads and pickles."""

import collections
import copy
import dataclasses
import gc
import multiprocessing
import os
import pickle
import shutil
import signal
import subprocess
import sys
import threading
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import numpy as np
import pytest
import torch
from exporting import assert_close, export
from torch.utils import _pytree as pytree

import aten_mini
from aten_mini import runtime
from aten_mini.runtime import _source


def misaligned(array):
    moved = np.zeros(array.nbytes + 1, np.uint8)[1:].view(array.dtype).reshape(array.shape)
    moved[...] = array
    return moved


KINDS = {
    "tensor": aten_mini.tensor,
    "transposed tensor": lambda a: aten_mini.tensor(a.T.copy()).t(),
    "array": np.array,
    "fortran": np.asfortranarray,
    "gaps": lambda a: np.repeat(a, 2, 1)[:, ::2],
    "negative": lambda a: a[::-1, ::-1].copy()[::-1, ::-1],
    "misaligned": misaligned,
    "big-endian": lambda a: a.astype(">f4"),
    "read-only": lambda a: np.broadcast_to(a, a.shape),
    "pytorch": torch.tensor,
    "parameter": lambda a: torch.nn.Parameter(torch.tensor(a)),
}


@pytest.mark.parametrize("kind", KINDS)
def test_kinds_of_input(kind, layer, layer_file):
    model = runtime.load(layer_file)
    for batch in (5, 1, 5, 0, 64):
        x = torch.randn(batch, 4)
        assert_close(model(KINDS[kind](x.numpy())), layer(x))


def test_results_are_not_overwritten_and_outlive_the_model(layer, layer_file):
    model = runtime.load(layer_file, max_plans=2)
    inputs = [torch.randn(batch, 4) for batch in (2, 2, 3, 4, 5, 2)]
    results = [model(x) for x in inputs]
    del model
    gc.collect()
    assert_close(results, [layer(x) for x in inputs])


def test_wrong_calls_say_what_is_wrong(layer_file):
    model = runtime.load(layer_file)
    x = np.ones((2, 4), np.float32)
    assert model(input=x).tolist() == model(x).tolist()
    for args, kwargs, message in [
        ((), {}, r"takes \(input\), but 'input' is missing"),
        ((x, x), {}, "got 2 positional arguments"),
        ((x,), {"input": x}, "a second value for 'input'"),
        ((), {"x": x}, "the unknown argument 'x'"),
        (([[1.0] * 4],), {}, "input input must be a tensor or an array, got list"),
        ((x.astype(float),), {}, "must have dtype float32, got float64"),
        ((x.astype("u4"),), {}, "the array's dtype must be"),
    ]:
        with pytest.raises(TypeError, match=message):
            model(*args, **kwargs)
    with pytest.raises((TypeError, RuntimeError), match=r"(?i)meta"):
        model(aten_mini.empty(2, 4, device="meta"))
    with pytest.raises(ValueError, match="max_plans must be at least 1"):
        runtime.load(layer_file, max_plans=0)
    with pytest.raises((ValueError, RuntimeError), match="no_such_pass"):
        runtime.load(layer_file, disabled_passes=["no_such_pass"])


def test_an_input_that_is_written_to_must_be_shareable(path):
    model = runtime.load(export(path, lambda self, x: x.add_(1) * 2, (torch.ones(3),)))
    array = np.zeros(6, np.float32)
    assert model(array[::2]).tolist() == [2, 2, 2]
    assert array.tolist() == [1, 0] * 3
    with pytest.raises(ValueError, match=r"writes to input x.*negative stride"):
        model(array[::-2])
    with pytest.raises((ValueError, RuntimeError), match="read-only"):
        model(np.broadcast_to(array[:3], 3))
    assert array.tolist() == [1, 0] * 3


Pair = collections.namedtuple("Pair", "first second")
pytree._register_namedtuple(Pair, serialized_type_name="tests.Pair")


@dataclasses.dataclass
class Record:
    left: torch.Tensor
    right: torch.Tensor


torch.export.register_dataclass(Record, serialized_type_name="tests.Record")


def test_nested_and_keyword_arguments_and_nested_results(path):
    def forward(self, pair, record, *, table, scale, absent):
        total = pair.first + pair.second[0] + record.left - record.right + table["a"] - table[2]
        parts = [total * scale, Pair(total, None), Record(total + 1, total + 2)]
        return {"parts": parts, "ordered": collections.OrderedDict(z=total, a=(total,))}

    a, b, c, d, e, f = torch.randn(6, 2).unbind()
    args = (Pair(a, [b]), Record(c, d))
    kwargs = {"table": {"a": e, 2: f}, "scale": 2.0, "absent": None}
    model = runtime.load(export(path, forward, args, kwargs))
    assert repr(model) == "<aten_mini.runtime.Model(pair, record, *, table, scale, absent)>"

    expected = forward(None, *args, **kwargs)
    for result in (
        model(*args, **kwargs),
        pickle.loads(pickle.dumps(model(*args, **kwargs))),
        model(record={"right": d, "left": c}, pair=(a, (b,)), table={2: f, "a": e}),
    ):
        scaled, pair, record = result["parts"]
        assert (type(result), type(result["parts"])) == (dict, list)
        assert_close((scaled, pair.first, pair.second), expected["parts"][:2])
        assert_close([record.left, record["right"]], expected["parts"][2])
        assert type(result["ordered"]) is collections.OrderedDict
        assert list(result["ordered"]) == ["z", "a"] and type(result["ordered"]["a"]) is tuple

    with pytest.raises(ValueError, match=r"scale must be 2.0, which export made a constant, got 3"):
        model(*args, **kwargs | {"scale": 3})
    with pytest.raises(TypeError, match=r"table must have the keys \['a', 2\], got \['a'\]"):
        model(*args, table={"a": e})
    with pytest.raises(TypeError, match=r"pair\['second'\] must have 1 items, got 2"):
        model(Pair(a, [b, b]), args[1], **kwargs)


def test_describe_gives_the_plan_without_data(layer_file):
    model = runtime.load(layer_file)
    assert model.operators == ("aten::linear", "aten::tanh")
    assert model.describe().outputs == ((aten_mini.float32, (5, 3)),)
    report = model.describe(aten_mini.empty(60, 4, device="meta"))
    assert report.outputs[0].sizes == (60, 3)
    assert report.weight_bytes == 4 * (12 + 3)
    assert sum(step.flops for step in report.steps) >= 2 * 60 * 4 * 3


def test_threads_share_a_model(layer, layer_file):
    model = runtime.load(layer_file, max_plans=3)
    inputs = [torch.randn(1 + i % 7, 4) for i in range(400)]
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(model, inputs))
    assert_close(results, [layer(x) for x in inputs])


def test_threads_take_turns_on_a_model_with_state(counter_file):
    model, other = runtime.load(counter_file), runtime.load(counter_file)
    with ThreadPoolExecutor(4) as pool:
        totals = list(pool.map(lambda _: model(torch.ones(2))[0].item(), range(300)))
    assert sorted(totals) == list(range(1, 301))
    assert other(torch.ones(2)).tolist() == [1, 1]
    model.reset()
    assert model(torch.ones(2)).tolist() == [1, 1]


def test_other_threads_run_during_a_long_run_and_cannot_pull_its_input_away(slow_file):
    model = runtime.load(slow_file)
    model(aten_mini.eye(2))  # a quick run must not make a larger one keep the lock
    x = aten_mini.eye(200)
    refused = threading.Event()
    results = []

    def work():
        while not refused.is_set() and len(results) < 200:
            results.append(model(x))

    thread = threading.Thread(target=work)
    thread.start()
    size = x.numel()
    while thread.is_alive() and not refused.is_set():
        size += 1
        try:
            x.view(-1).resize_(size)
        except RuntimeError:
            refused.set()
    thread.join()
    assert refused.is_set()
    assert results[-1].equal(aten_mini.eye(200))


def test_a_signal_ends_a_long_run(slow_file):
    model = runtime.load(slow_file)
    x = aten_mini.eye(1500)  # a whole run takes far longer than the timer
    before = signal.signal(signal.SIGALRM, signal.default_int_handler)
    try:
        signal.setitimer(signal.ITIMER_REAL, 0.2)
        with pytest.raises(KeyboardInterrupt):
            model(x)
    finally:
        signal.signal(signal.SIGALRM, before)
    assert model.state()["runs"].item() == 0
    assert model(aten_mini.eye(2)).tolist() == [[1, 0], [0, 1]]


def test_a_child_refuses_a_state_that_another_thread_was_changing(slow_file):
    script = f"""
import os, signal, threading, time
import aten_mini as am
model, idle = (am.runtime.load({str(slow_file)!r}) for _ in range(2))
idle(am.eye(2))
x = am.eye(4000)
threading.Thread(target=model, args=(x,), daemon=True).start()
while time.process_time() - time.thread_time() < 0.3:
    time.sleep(0.01)
if os.fork() == 0:
    signal.alarm(60)
    idle(am.eye(2))
    print(idle.state()["runs"].item(), flush=True)
    model(am.eye(2))
os.wait()
os._exit(0)
"""
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert result.stdout == "2.0\n"
    assert "when this process was forked; load the model again" in result.stderr


def test_a_daemon_thread_may_be_running_a_model_at_exit(slow_file):
    script = f"""
import sys, threading, time
import aten_mini as am
assert "aten_mini.runtime._model" not in sys.modules
model = am.runtime.load({str(slow_file)!r})
def work():
    while True:
        model(am.eye(40))
threading.Thread(target=work, daemon=True).start()
time.sleep(0.2)
assert "numpy" not in sys.modules and "torch" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_a_model_goes_to_worker_processes(layer, layer_file):
    model = runtime.load(layer_file)
    inputs = [torch.randn(2, 4), torch.randn(3, 4)]
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        results = list(pool.map(model, [x.numpy() for x in inputs]))
    assert_close(results, [layer(x) for x in inputs])


def test_a_copy_takes_the_state_along_and_then_goes_its_own_way(counter_file):
    model = runtime.load(counter_file)
    model(torch.ones(2))
    for twin in (pickle.loads(pickle.dumps(model)), copy.deepcopy(model)):
        assert copy.copy(twin)(torch.ones(2)).tolist() == [2, 2]
        twin.reset()
        assert twin.state()["total"].tolist() == [0, 0]
    assert model.state()["total"].tolist() == [1, 1]


def test_a_large_model_is_pickled_as_its_path_while_that_holds(layer_file, path, monkeypatch):
    monkeypatch.setattr(_source, "LARGEST_EMBEDDED", 0)
    shutil.copy(layer_file, path)
    monkeypatch.chdir(path.parent)
    model = runtime.load(path.name)
    monkeypatch.chdir("/")
    x = torch.ones(1, 4)
    by_path = pickle.dumps(model)
    assert len(by_path) < 1000
    assert pickle.loads(by_path)(x).equal(model(x))

    os.remove(path)
    with pytest.raises(RuntimeError, match=r"model.pt2' is missing or has changed"):
        pickle.loads(by_path)
    assert pickle.loads(pickle.dumps(model))(x).equal(model(x))


def test_a_pickle_of_another_version_is_refused(layer_file):
    rebuild, (version, *fields) = runtime.load(layer_file).__reduce__()
    with pytest.raises(ValueError, match=f"must have version .*{version}, got {version + 1}"):
        rebuild(version + 1, *fields)

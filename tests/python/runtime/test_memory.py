"""Memory follows a model's recent runs, and gives way when it is short."""

import pytest
import torch
from exporting import Function, export
from measuring import measure, measures_memory
from torch.export import Dim
from torch.nn import functional as F

pytestmark = measures_memory


@pytest.fixture(scope="module")
def square_file(tmp_path_factory):
    """An input of n floats has an arena of 4 n^2 bytes: 61 MiB for 4,000."""
    return export(
        tmp_path_factory.mktemp("square") / "square.pt2",
        lambda self, x: (x[:, None] * x[None]).cumsum(0).sum(1),
        (torch.ones(4),),
        dynamic_shapes=[{0: Dim.AUTO}],
    )


SIZED_CONSTANTS = {
    "mask": lambda self, x: x @ torch.ones(x.shape[0], x.shape[0]).tril(),
    "positions": lambda self, x: x @ self.table[: x.shape[0]].exp(),
    "embedded": lambda self, x: x @ F.embedding(torch.arange(x.shape[0]), self.table),
    "slice as weight": lambda self, x: x @ self.table[: x.shape[0]],
    "copy as weight": lambda self, x: x @ self.table[: x.shape[0]].clone(),
    "slice of a constant": lambda self, x: x @ (self.table * 2)[: x.shape[0]],
    "result": lambda self, x: x[:, None] * x[None],
}


@pytest.mark.parametrize("case", SIZED_CONSTANTS)
def test_memory_does_not_grow_with_the_shapes_seen(case, path):
    module = Function(SIZED_CONSTANTS[case], table=torch.zeros(3000, 2000))
    export(path, module, (torch.ones(8),), dynamic_shapes=[{0: Dim("n", max=2999)}])
    script = """
        model = load(path)
        model(am.ones(2990))
        first = mib() - start
        for n in range(1000, 2990, 97):
            model(am.ones(n))
        print((mib() - start) / first)
    """
    assert measure(script, path)[0] < 1.3


def test_an_arena_shrinks_to_the_recent_runs(square_file):
    script = """
        model = load(path)
        large = model(am.ones(4000)).tolist()
        print(mib() - start)
        for _ in range(100):
            model(am.ones(10))
        print(mib() - start, int(model(am.ones(4000)).tolist() == large))
    """
    after_large, after_small, is_right = measure(script, square_file)
    assert after_large > 60 and after_small < 15 and is_right


def test_arenas_go_when_their_threads_leave(square_file):
    script = """
        model, together = load(path), threading.Barrier(6)
        def work():
            together.wait()
            model(am.ones(4000))
        threads = [threading.Thread(target=work) for _ in range(6)]
        [thread.start() for thread in threads], [thread.join() for thread in threads]
        print(mib() - start)
    """
    assert measure(script, square_file)[0] < 1.5 * 61


@pytest.mark.parametrize(
    "need",
    ["model(am.ones(4200))", "other(am.ones(4200))", "am.ones(4200, 4200)", "model(am.ones(4000))"],
)
@pytest.mark.parametrize("holder", ["model(am.ones(4000))", "am.ones(4000, 4000)"])
def test_idle_memory_gives_way(square_file, holder, need):
    script = f"""
        model, other = load(path), load(path)
        allow(110)
        {holder}
        {need}
        print(model(am.ones(4000))[-1].item())
    """
    assert measure(script, square_file) == [4000 * 4000]


def test_a_model_runs_on_after_a_memory_error(square_file):
    script = """
        model = load(path)
        model(am.ones(100))
        allow(50)
        try:
            model(am.ones(8000))
        except MemoryError:
            print(model(am.ones(100))[-1].item())
    """
    assert measure(script, square_file) == [100 * 100]

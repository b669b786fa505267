"""What needs a process of its own: imports, exits, and what would otherwise be a crash."""

import os
import re
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

import aten_mini


def run_python(*arguments, **options):
    command = [sys.executable, *arguments]
    result = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    assert (result.returncode, result.stderr) == (0, ""), result.stdout + result.stderr
    return result.stdout.strip()


def run_script(script):
    return run_python("-c", textwrap.dedent(script))


def test_numpy_is_optional_and_nothing_heavy_is_imported():
    assert (
        run_script("""
        import sys
        sys.modules["numpy"] = None
        before = set(sys.modules)
        import aten_mini as am
        added = {name for name in set(sys.modules) - before if not name.startswith("aten_mini")}
        assert added <= {"__future__", "atexit", "types", "_types"}, added
        print(am.tensor([1, 2]) * 2)
    """)
        == "tensor([2, 4])"
    )


@pytest.mark.parametrize("order", ["torch, aten_mini", "aten_mini, torch"])
def test_works_beside_pytorch(order):
    assert (
        run_script(f"""
        import {order}
        for lib in ({order}):
            try:
                lib.ones(2).select(0, 2)
            except IndexError:
                print(int((lib.ones(300, 300) + 1).sum()), end=" ")
    """)
        == "180000 180000"
    )


def test_the_command_line_gives_the_version():
    assert run_python("-m", "aten_mini", "--version") == aten_mini.__version__


def test_other_threads_run_during_long_work_and_cannot_pull_its_memory_away():
    # Only a thread that runs in the middle of a kernel can find the storage pinned.
    run_script("""
        import threading
        import aten_mini as am

        shared = am.ones(1000, 1000)
        done = threading.Event()

        def compute():
            while not done.is_set():
                try:
                    shared + shared.T
                    shared.mul_(1).sum(0)
                except RuntimeError:
                    pass  # the shapes did not agree at that moment

        workers = [threading.Thread(target=compute, daemon=True) for _ in range(2)]
        for worker in workers:
            worker.start()
        refusals, size = 0, 1000
        while refusals < 50:
            shared.resize_(1, 1, 1, 1, 1, 1, 3).squeeze_().resize_(size, size).t_()
            try:
                shared.resize_(size + 1, size + 1)
                size += 1
            except RuntimeError:
                refusals += 1
            done.wait(0.001)
            assert size < 3000, "no kernel let go of the interpreter's lock"
        done.set()
        for worker in workers:
            worker.join()
    """)


def test_a_daemon_thread_may_be_computing_at_exit():
    run_script("""
        import threading
        import aten_mini as am

        started = threading.Event()

        def compute(a):
            while True:
                a.add_(1)
                started.set()

        threading.Thread(target=compute, args=[am.ones(2000, 2000)], daemon=True).start()
        started.wait()
    """)


def test_callbacks_may_change_the_arguments_of_the_call_that_runs_them():
    run_script("""
        import warnings
        import aten_mini as am

        a, sizes = am.ones(4, 4), []

        class Meddler:
            def __index__(self):
                sizes.clear()
                a.resize_(2, 1, 1, 1, 1, 1, 1).fill_(7)
                return 1

        sizes += [Meddler(), -1, 1]
        assert a.reshape(sizes).tolist() == [[[7], [7]]]
        assert a.resize_(4, 4)[Meddler(), 0].shape == (1,) * 5

        a, out = am.ones(1000), am.ones(2)
        warnings.showwarning = lambda *_: (a.resize_(1), out.resize_(1))
        assert am.add(a, a, out=out).tolist() == [2] * 1000
        assert a.shape == (1,)
    """)


def test_a_long_chain_of_exchanges_is_freed_without_recursion():
    run_script("""
        import aten_mini as am

        for exchange in (lambda t: am.from_numpy(t.numpy()), am.from_dlpack):
            tensor = am.ones(1)
            for _ in range(100_000):
                tensor = exchange(tensor)
        kept_until_exit = am.from_numpy(am.ones(1).numpy())
    """)


def test_a_users_script_passes_mypy(tmp_path):
    pytest.importorskip("mypy")
    (tmp_path / "script.py").write_text(
        textwrap.dedent("""
            import aten_mini as torch
            import aten_mini.nn.functional as F

            def scale(x: torch.Tensor, dtype: torch.dtype = torch.float) -> torch.Tensor:
                return (2 / x.to("cpu", dtype) - x[..., :1].T.sum(0, keepdim=True)).half()

            a = torch.zeros(2, 3, device=torch.device("cpu")).reshape(3, 2)
            a += torch.add(a, 2, out=torch.empty(a.shape))
            rows: int = scale(F.hardswish(a, inplace=True)).size(0) + a.shape[1:].numel()
            first, *_ = torch.from_dlpack(torch.ops.aten.add.Tensor(a, a)).split(1)

            @torch.no_grad()
            def classify(image: torch.Tensor, filters: torch.Tensor) -> list[int]:
                x = F.interpolate(F.pad(image, (1, 1, 1, 1)), scale_factor=2, mode="bilinear")
                x = F.max_pool2d(F.relu(F.group_norm(x, 2), inplace=True), 2).flatten(1)
                x[(x < 0) | ~x.isfinite()] = torch.finfo(x.dtype).min
                scores = F.softmax(torch.einsum("ij,jk", x, filters) @ filters, dim=-1)
                return [int(i) for i in scores[:, [0, 2]].topk(1).indices]

            with torch.inference_mode():
                same: bool = torch.allclose(torch.linalg.vector_norm(a, dim=0), a.max(0).values)
                values, positions = a.sort()
                rows_found, columns_found = a.nonzero(as_tuple=True)
            classify(a)  # type: ignore[call-arg]
            torch.add(a, "2")  # type: ignore[call-overload]
            a.missing()  # type: ignore[attr-defined]
        """)
    )
    environment = os.environ | {"PYTHONPATH": str(Path(aten_mini.__file__).parents[1])}
    run_python("-m", "mypy", "--strict", "script.py", cwd=tmp_path, env=environment)


def test_the_examples_of_the_manual_run():
    page = Path(__file__).parents[3] / "docs" / "python.md"
    examples = re.findall(r"```python\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)
    assert examples
    run_script("\n".join(examples))

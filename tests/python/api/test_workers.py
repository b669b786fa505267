"""The worker threads, in processes with limits and with other libraries' settings."""

import os
import textwrap

import pytest
from test_process import run_python

CPUS = sorted(os.sched_getaffinity(0))
WORK = "am.ones(1 << 22).mul_(2)"
TASKS = "[int(task) for task in os.listdir('/proc/self/task')]"


def run(script, **variables):
    others = {k: v for k, v in os.environ.items() if "_NUM_THREADS" not in k and "OMP_" not in k}
    code = "import os, aten_mini as am\n" + textwrap.dedent(script)
    return run_python("-c", code, env=others | variables)


def test_openmps_count_is_the_default():
    def count(**variables):
        return int(run("print(am.get_num_threads())", **variables))

    for value, expected in {"1": 1, "5,2": 5, " 7 ": 7, "99999999999999999999": 1024}.items():
        assert count(OMP_NUM_THREADS=value) == expected
    assert {count(OMP_NUM_THREADS=junk) for junk in ("", "0", "-3", "9x", "all")} == {count()}
    assert count(OMP_NUM_THREADS="5", ATEN_MINI_NUM_THREADS="3") == 3


@pytest.mark.skipif(len(CPUS) < 2, reason="with one CPU, binding changes nothing")
@pytest.mark.parametrize("allowed", [CPUS, CPUS[1:]])
@pytest.mark.parametrize("binding", [{"OMP_PROC_BIND": "true"}, {"OMP_PLACES": "threads"}])
def test_binding_by_openmp_leaves_the_workers_the_cpus_of_the_process(allowed, binding):
    script = f"""
        import ctypes, time
        os.sched_setaffinity(0, {allowed})
        ctypes.CDLL("libgomp.so.1").omp_get_place_num()  # some bind only now
        bound, count = os.sched_getaffinity(0), am.get_num_threads()
        am.set_num_threads(2)
        {WORK}
        (worker,) = set({TASKS}) - {{os.getpid()}}
        for _ in range(1000):  # a worker narrows its CPUs for a moment as it wakes
            if (cpus := sorted(os.sched_getaffinity(worker))) == {allowed}:
                break
            time.sleep(0.005)
        assert os.sched_getaffinity(0) == bound and len(bound) == BOUND
        print(count, cpus)
    """
    unbound = run(script.replace("BOUND", str(len(allowed))))
    assert run(script.replace("BOUND", "1"), **binding) == unbound
    assert unbound.endswith(str(allowed))


def test_workers_flush_subnormals_when_the_caller_does():
    script = """
        import torch
        am.set_num_threads(4)
        tiny = am.full((1 << 21,), 1e-40)
        for flushes in (True, False, True):
            assert torch.set_flush_denormal(flushes)
            for _ in range(20):
                assert (tiny * 1).view(am.int32).eq(0).sum().item() == flushes * len(tiny)
    """
    run(script)


@pytest.mark.skipif("asan" in os.environ.get("LD_PRELOAD", ""), reason="it maps terabytes itself")
@pytest.mark.parametrize(("limit", "use"), [("RLIMIT_AS", "VmSize"), ("RLIMIT_DATA", "VmData")])
@pytest.mark.parametrize("mebibytes", [60, 200, 1000])
def test_workers_leave_room_for_the_work_under_a_limit(limit, use, mebibytes):
    script = f"""
        import resource
        used = int(open("/proc/self/status").read().split("{use}:")[1].split()[0]) << 10
        resource.setrlimit(resource.{limit}, (used + ({mebibytes} << 20), -1))
        am.set_num_threads(1024)
        {WORK}
        assert am.ones({mebibytes // 4} << 18).sum().item() > 0
        # A worker can still throw when nothing is left.
        zeros, hoard = am.zeros(1 << 20, dtype=am.int8), []
        for size in (1 << 22, 1 << 17):
            try:
                while True:
                    hoard.append(am.empty(size, dtype=am.int8))
            except MemoryError:
                pass
        try:
            zeros //= zeros
        except (RuntimeError, MemoryError):
            hoard.clear()
            print("raised")
    """
    assert run(script) == "raised"

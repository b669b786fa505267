"""Making tensors: from shared data, by a type such as `LongTensor`, and on a default device."""

import array
import pickle
import threading

import numpy as np
import pytest
import torch

import aten_mini as am


def test_as_tensor_shares_what_it_can():
    values = np.arange(6, dtype=np.float32)
    shared = am.as_tensor(values)
    assert shared.data_ptr() == values.ctypes.data
    assert am.as_tensor(shared) is am.as_tensor(shared, am.float32, "cpu") is shared
    assert am.as_tensor(values, dtype=am.int64).tolist() == [0, 1, 2, 3, 4, 5]
    assert am.as_tensor(values[::-2]).tolist() == [5, 3, 1]
    assert am.as_tensor([[1, 2]], device="meta").shape == (1, 2)


def test_frombuffer_shares_the_memory():
    samples = array.array("h", [1, -2, 3, 4])
    tensor = am.frombuffer(samples, dtype=am.int16, offset=2)
    tensor[0] = 7
    assert (tensor.tolist(), samples[1]) == ([7, 3, 4], 7)
    assert am.frombuffer(samples, dtype=am.uint8, count=1).tolist() == [1]
    with pytest.raises(RuntimeError, match="read-only"):
        am.frombuffer(bytes(8), dtype=am.float32).fill_(1)


@pytest.mark.parametrize(
    "options", [{"offset": -2}, {"offset": 8}, {"offset": 6}, {"count": 0}, {"count": 3}]
)
def test_frombuffer_refuses_what_pytorch_refuses(options):
    for lib in (torch, am):
        with pytest.raises(ValueError):
            lib.frombuffer(bytearray(8), dtype=lib.int32, **options)


def test_frombuffer_refuses_misaligned_elements():
    with pytest.raises(ValueError, match="aligned"):
        am.frombuffer(bytearray(9), dtype=am.int32, offset=1)


KINDS = ("Bool", "Byte", "Char", "Short", "Int", "Long", "Half", "BFloat16", "Float", "Double")


@pytest.mark.parametrize("name", [f"{kind}Tensor" for kind in KINDS])
def test_a_tensor_type_takes_sizes_or_data(name):
    ours, theirs = getattr(am, name), getattr(torch, name)
    for arguments in [(), (3,), (2, 3), ([2, 0],), ([[1], [0]],), (np.ones(2, np.float32),)]:
        mine, wanted = ours(*arguments), theirs(*arguments)
        assert tuple(mine.shape) == tuple(wanted.shape)
        assert mine.type() == wanted.type().replace("torch", "aten_mini")
    assert ours([1, 0]).tolist() == [1, 0] and ours(am.Size([4, 5])).shape == (4, 5)
    assert [kind for kind in KINDS if isinstance(mine, getattr(am, f"{kind}Tensor"))] == [name[:-6]]
    assert not isinstance(mine.to("meta"), ours)
    assert pickle.loads(pickle.dumps(ours)) is ours
    with pytest.raises(TypeError):
        ours(1.5)


def test_a_device_block_places_what_names_no_device():
    here = am.ones(2)
    with am.device("meta") as device:
        assert am.get_default_device() == device
        made = [am.zeros(10**12), am.arange(3), am.randn(2, device=None), am.eye(2)]
        assert all(t.is_meta for t in [*made, am.tensor([1]), am.as_tensor(np.ones(2))])
        kept = [am.ones(2, device="cpu"), am.zeros_like(here), here.new_ones(2), here + 1]
        assert all(
            t.is_cpu for t in [*kept, am.ones(2, out=here), pickle.loads(pickle.dumps(here))]
        )
        with am.device("cpu"):
            assert am.ones(2).is_cpu
        assert am.ones(2).is_meta
    assert am.ones(2).is_cpu


def test_a_device_block_ends_with_an_error_and_belongs_to_its_thread():
    elsewhere = []
    with pytest.raises(KeyError), am.device("meta"):
        thread = threading.Thread(target=lambda: elsewhere.append(am.ones(2)))
        thread.start()
        thread.join()
        raise KeyError
    assert elsewhere[0].is_cpu and am.ones(2).is_cpu
    with pytest.raises(RuntimeError, match="entered no device"):
        am.device("meta").__exit__(None, None, None)


def test_subnormals_can_be_flushed_in_every_thread_of_a_kernel(set_threads):
    set_threads(3)
    tiny = am.full((1 << 20,), 1e-30)
    try:
        assert am.set_flush_denormal(True)
        flushed = tiny * 1e-10
    finally:
        am.set_flush_denormal(False)
    assert (flushed.count_nonzero(), (tiny * 1e-10).count_nonzero()) == (0, len(tiny))

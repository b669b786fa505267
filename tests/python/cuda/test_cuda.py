"""`aten_mini.cuda`, and DLPack on a CUDA device."""

import pytest
import torch

import aten_mini as am

needs_gpu = pytest.mark.skipif(not am.cuda.is_available(), reason="needs a CUDA build and a GPU")
needs_torch_gpu = pytest.mark.skipif(not torch.cuda.is_available(), reason="PyTorch has no GPU")


@pytest.mark.skipif(am.cuda.is_available(), reason="there is a CUDA device")
@pytest.mark.parametrize(
    "call",
    [
        lambda: am.ones(2, device="cuda"),
        lambda: am.ones(2).cuda(),
        am.cuda.synchronize,
        am.cuda.current_stream,
        am.cuda.Stream,
        am.cuda.memory_allocated,
    ],
)
def test_an_absent_device_says_why(call):
    assert am.cuda.device_count() == 0
    reason = "driver|device" if am.cuda.is_built() else "no CUDA backend"
    with pytest.raises(RuntimeError, match=f"cuda is not available: .*({reason})"):
        call()


def test_another_type_of_device_is_refused():
    with pytest.raises(ValueError, match="expected a CUDA device, got cpu"):
        am.cuda.synchronize("cpu")


@needs_gpu
def test_memory_is_counted_and_cached():
    before = am.cuda.memory_allocated()
    tensor = am.empty(1 << 20, device="cuda")
    assert am.cuda.memory_allocated() == before + tensor.nbytes
    reserved = am.cuda.memory_reserved()
    del tensor
    assert (am.cuda.memory_allocated(), am.cuda.memory_reserved()) == (before, reserved)
    am.cuda.empty_cache()
    assert am.cuda.memory_reserved() == before


@needs_gpu
def test_running_out_of_memory_leaves_the_device_usable():
    with pytest.raises(MemoryError, match="out of memory"):
        am.empty(1 << 42, device="cuda")
    assert am.ones(3, device="cuda").sum().item() == 3


@needs_gpu
def test_a_stream_is_current_inside_its_block():
    side = am.cuda.Stream()
    with am.cuda.stream(side):
        assert am.cuda.current_stream() == side
        total = am.ones(1000, device="cuda").sum()
    assert am.cuda.current_stream() == am.cuda.default_stream() != side
    am.cuda.current_stream().wait_stream(side)
    assert total.item() == 1000


@needs_gpu
def test_division_by_zero_is_raised_by_the_next_wait():
    with pytest.raises(RuntimeError, match="division by zero"):
        am.div(am.arange(3, device="cuda"), 0, rounding_mode="floor")
        am.cuda.synchronize()
    am.cuda.synchronize()


@needs_gpu
@pytest.mark.parametrize("copy", [None, True])
def test_dlpack_orders_the_consumers_stream(copy):
    side = am.cuda.Stream()

    class OnSideStream:
        def __dlpack_device__(self):
            return source.__dlpack_device__()

        def __dlpack__(self, **arguments):
            assert arguments["stream"] == 1
            with am.cuda.stream(side):
                return source.__dlpack__(**arguments)

    with am.cuda.stream(side):
        source = am.ones(1 << 16, device="cuda") * 3
    shared = am.from_dlpack(OnSideStream(), copy=copy)
    assert shared.device == source.device
    assert (shared.data_ptr() == source.data_ptr()) == (not copy)
    assert shared.sum().item() == 3 << 16


@needs_gpu
@pytest.mark.parametrize("stream", [0, -2, "default"])
def test_dlpack_refuses_what_names_no_stream(stream):
    with pytest.raises(BufferError, match="stream must be"):
        am.ones(1, device="cuda").__dlpack__(stream=stream)


@needs_gpu
@needs_torch_gpu
def test_dlpack_with_pytorch_on_other_streams():
    with torch.cuda.stream(torch.cuda.Stream()), am.cuda.stream(am.cuda.Stream()):
        theirs = torch.zeros(1 << 26, device="cuda")
        for _ in range(20):
            theirs += 1
        ours = am.from_dlpack(theirs)
        for _ in range(20):
            ours += 1
        back = torch.from_dlpack(ours)
        assert back.data_ptr() == theirs.data_ptr()
        assert (back.min().item(), back.max().item()) == (40, 40)

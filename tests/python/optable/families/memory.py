import torch

from ..samples import ALL_DTYPES, DEVICE, DTYPE, LARGE, POINTWISE_SHAPES, Call, Op, T

FORMATS = [torch.preserve_format, torch.contiguous_format, torch.channels_last]
ANY_SHAPE = [Call(T(*shape)) for shape in POINTWISE_SHAPES]
IN_FORMATS = [Call(T(*s), memory_format=f) for s in [(2, 3, 4, 5), (2, 3)] for f in FORMATS]
FLOATS = [dtype for dtype in ALL_DTYPES if dtype.is_floating_point]

OPERATORS = {
    "resize": Op(
        [
            *(Call(T(3, 4), size) for size in [(3, 4), (2, 3), (), (0,), (5, 7), (2, -1)]),
            Call(T(0), (2, 3)),
            Call(T(120), (2, 3, 4, 5), memory_format=torch.channels_last),
            Call(T(6), (2, 3), memory_format=torch.channels_last),
        ],
        uninitialised=True,
    ),
    "copy": Op(
        [
            *(Call(T(*shape), T(*shape)) for shape in POINTWISE_SHAPES),
            *(Call(T(3, 23), T(3, 23, dtype=dtype)) for dtype in ALL_DTYPES),
            Call(T(37, 41, layout="contiguous"), T(37, 41)),
            Call(T(4, 3), T(3)),
            Call(T(4, 3), T()),
            Call(T(4, 3), T(2)),
            Call(T(3), T(4, 3)),
        ],
        large=[
            Call(T(*LARGE, layout="contiguous"), T(*LARGE)),
            Call(T(*LARGE), T(*LARGE, dtype=torch.int16)),
        ],
    ),
    "clone": Op(
        [*ANY_SHAPE, *IN_FORMATS, Call(T(67, values="special"))],
        large=[Call(T(*LARGE))],
        pointwise=True,
    ),
    "lift_fresh_copy": Op(ANY_SHAPE, large=[Call(T(*LARGE))]),
    "contiguous": Op([*ANY_SHAPE, *IN_FORMATS]),
    "_to_copy": Op(
        [
            *ANY_SHAPE,
            *IN_FORMATS,
            *(Call(T(3, 23), dtype=dtype) for dtype in ALL_DTYPES),
            *(Call(T(67, values="special"), dtype=dtype) for dtype in [*FLOATS, torch.bool]),
            Call(T(3), device=DEVICE, non_blocking=True),
        ],
        large=[Call(T(*LARGE), dtype=dtype) for dtype in (torch.float16, torch.int32)],
    ),
    "to": Op(
        [
            Call(T(3, 4), DTYPE),
            Call(T(3, 4), DTYPE, False, True),
            Call(T(3, 4), torch.float64),
            Call(T(3, 4), DEVICE, DTYPE),
            Call(T(3, 4), DEVICE, torch.int32),
            Call(T(3, 4), T(2)),
            Call(T(3, 4), T(2, dtype=torch.float16)),
            Call(T(3, 4), device=DEVICE),
            Call(T(3, 4), dtype=torch.int64, copy=True),
            *(Call(T(2, 3, 4, 5), DTYPE, memory_format=format_) for format_ in FORMATS),
        ],
        large=[Call(T(*LARGE), torch.float64, False, True)],
    ),
    "type_as": Op([Call(T(3, 4), T(2)), Call(T(3, 4), T(2, dtype=torch.float64))]),
    "fill": Op(
        [
            *(Call(T(*shape), 3) for shape in POINTWISE_SHAPES),
            *(Call(T(5), value) for value in [2.5, -0.0, True, -1, 300, 1e10, float("nan")]),
            Call(T(3, 4), T()),
            Call(T(3, 4), T(dtype=torch.int32)),
            Call(T(3, 4), T(1)),
        ],
        large=[Call(T(*LARGE), 3)],
    ),
    "zero": Op(ANY_SHAPE, large=[Call(T(*LARGE))]),
    **{
        name: Op(
            [*(Call(T(*shape)) for shape in [(), (1, 1), (0,), (2,)]), Call(T(values=[0]))],
            reads_values=True,
        )
        for name in ("item", "is_nonzero")
    },
    "_local_scalar_dense": Op([Call(T()), Call(T(1, 1)), Call(T(0))], reads_values=True),
}

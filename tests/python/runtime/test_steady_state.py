"""After its first run, a C++ program's runs allocate nothing, at that shape or a smaller one."""

import os
import platform
from pathlib import Path

import model_zoo
import pytest
import torch
from exporting import export, save
from outside_project import build_project, run
from test_quantized import Static
from torch._higher_order_ops import scan, while_loop
from torch.nn import functional as F

pytestmark = [
    pytest.mark.xdist_group("steady_state"),
    pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="it replaces glibc's malloc"),
    pytest.mark.skipif("asan" in os.environ.get("LD_PRELOAD", ""), reason="both replace malloc"),
]


@pytest.fixture(scope="module")
def check_steady(tmp_path_factory, cmake_dir):
    source = Path(__file__).with_name("steady_state")
    program = build_project(source, tmp_path_factory.mktemp("steady"), cmake_dir) / "steady_state"

    def check(path, warm_up=1):
        sizes = [23] * warm_up + [23, 3, 3, 19, 7, 22, 23]
        for threads in ("1", "3"):
            lines = run(program, path, *sizes, env=os.environ | {"ATEN_MINI_NUM_THREADS": threads})
            *runs, (arena, peak), from_c = ([*map(int, n.split())] for n in lines.splitlines())
            assert from_c[0] > from_c[1] == 0
            assert min(runs[0]) > 0, "the counters see nothing"
            assert runs[warm_up:] == [[0, 0]] * 7
            assert arena <= 1.15 * peak

    return check


@pytest.mark.parametrize("name", model_zoo.NAMES)
def test_the_benchmarks_models(name, check_steady, path):
    check_steady(save(model_zoo.make(name, small=True).export(), path))


@pytest.mark.parametrize("name", ["minilm", "resnet50"])
def test_those_models_in_bfloat16(name, check_steady, path):
    case = model_zoo.make(name, small=True)
    inputs = tuple(x.bfloat16() if x.is_floating_point() else x for x in case.example)
    check_steady(export(path, case.module.bfloat16(), inputs, None, case.dynamic_shapes))


def test_quantised_layers(check_steady, path):
    module, x = Static(torch.uint8), torch.ones(2, 3, 20, 19)
    check_steady(export(path, module, (x,), None, [{0: torch.export.Dim.DYNAMIC}]))


@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16])
def test_the_kernels_that_need_working_memory(dtype, check_steady, path):
    def forward(self, x, index):
        rows, across = x.flatten(0, 2), x.transpose(1, 3)
        return [
            rows @ rows.T,
            F.conv2d(x, x[:, :, :3, :3], padding=1),
            F.conv2d(x, x[0, :, None, :3, :3], groups=8),
            F.conv_transpose2d(x, x[0, :, None, :3, :3], stride=2),
            F.scaled_dot_product_attention(x, x, x, is_causal=True),
            F.max_pool2d(across, 2),
            F.adaptive_avg_pool2d(x, 5),
            F.interpolate(x, scale_factor=1.5, mode="bicubic"),
            F.interpolate(across, scale_factor=2),
            F.layer_norm(across, across.shape[2:]),
            F.group_norm(x, 2, x[0, :, 0, 0]),
            F.batch_norm(x, x[0, :, 0, 0], x[1, :, 0, 0]),
            F.conv3d(x[None], x[None, :, :2, :2, :2]),
            F.max_pool3d(x, 2),
            F.grid_sample(x, x[:, :, :, :2], align_corners=False),
            torch.fft.irfft(torch.fft.fft2(x.float(), (131, 66)) * 2j, 35),
            torch.linalg.pinv(x.float()),
            torch.linalg.slogdet(x[:, :, :66].float()).sign,
            x.softmax(1),
            x.var((0, 2)),
            x.sum((0, 3)),
            x.argmax(1),
            x.cumsum(2),
            x.sort(2).values,
            x.topk(3).indices,
            x.tril().flip(1),
            x[:, index],
            x.index_add(1, index, x[:, :4]),
            x.scatter(3, index.expand(2, 8, 70, 4), 1.0),
            torch.cat([x, x.double()], 2),
            torch.randn_like(x) + torch.randperm(66),
        ]

    inputs = (torch.ones(2, 8, 70, 66, dtype=dtype), torch.ones(4, dtype=torch.int64))
    check_steady(export(path, forward, inputs))


@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16])
def test_the_kernels_that_count_search_and_select(dtype, check_steady, path):
    def forward(self, x, index):
        line = x[0].sort().values
        return [
            x.float().histc(8),
            x.multinomial(3),
            x.median(0).values,
            x.float().quantile(0.3, 1),
            x.cummax(0).indices,
            torch.searchsorted(line, x),
            torch.isin(x, line),
            torch.cdist(x.float(), x.float(), 1),
            x.masked_scatter(x > 0, x.T),
            x.index_reduce(0, index, x[:4], "mean"),
            x.repeat_interleave(index[0], 0, output_size=600),
            torch.nonzero_static(x, size=9),
            F.one_hot(index, 3),
            F.embedding_bag(index.view(2, 2), x),
        ]

    inputs = (torch.ones(600, 66, dtype=dtype), torch.ones(4, dtype=torch.int64))
    check_steady(export(path, forward, inputs))


def test_composites_that_make_lists(check_steady, path):
    def forward(self, x):
        rows = torch.arange(x.shape[0])
        grid = torch.stack(torch.meshgrid(rows, rows + x.shape[1], indexing="ij"))
        first, second = x.chunk(2, 2)
        product = torch.einsum("abc,abd->acd", first, second)
        return (
            grid,
            product[rows, :, rows % 4],
            x.diff(dim=1),
            torch.hstack(x.unbind(2)),
            x.shape[1] * 2,
        )

    sizes = [{0: torch.export.Dim.DYNAMIC, 1: torch.export.Dim.DYNAMIC}]
    check_steady(export(path, forward, (torch.ones(5, 6, 8),), dynamic_shapes=sizes))


def test_recurrent_layers(check_steady, path):
    check_steady(export(path, torch.nn.GRU(6, 9, 2, bidirectional=True), (torch.ones(8, 9, 6),)))


def test_branches_and_loops(check_steady, path):
    def forward(self, x):
        def body(i, y):
            return i + 1, torch.cond(i > 1, lambda y: (y @ y).sin() + y, lambda y: y * 2, (y,))

        y = while_loop(lambda i, y: i < 4, body, (torch.tensor(0), x + 1))[1]
        return scan(lambda total, row: (total + row, total * row), y[0] * 0, y)

    with torch.no_grad():
        # The first run's plans take some of the blocks that its values left in the pools.
        check_steady(export(path, forward, (torch.ones(32, 32),)), warm_up=2)

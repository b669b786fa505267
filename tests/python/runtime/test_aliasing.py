"""A write reaches what shares its memory in PyTorch, and nothing else."""

import contextlib

import numpy as np
import pytest
import torch
from exporting import Function, both_forms, check_runs, export, save
from torch._subclasses import FakeTensorMode
from torch.export import Dim
from torch.nn import functional as F

from aten_mini import runtime

MAYBE_VIEWS = {
    "diagonal einsum": lambda y: torch.einsum("bcii->bci", y),
    "permuting einsum": lambda y: torch.einsum("bcij->jcbi", y),
    "summing einsum": lambda y: torch.einsum("bcij->bc", y),
    "einsum of two": lambda y: torch.einsum("bcij,bcij->bcij", y, y),
    "type_as": lambda y: y.type_as(y),
    "copying to": lambda y: y.to(torch.float32, copy=True),
    "converting to": lambda y: y.to(torch.float64),
    "channels last": lambda y: y.contiguous(memory_format=torch.channels_last),
    "to channels last": lambda y: y.to(memory_format=torch.channels_last),
    "contiguous": lambda y: y.transpose(0, 1).contiguous(),
    "contiguous slice": lambda y: y[:, :1].contiguous(),
    "reshape": lambda y: y.transpose(0, 1).reshape(-1),
    "reshape of channels last": lambda y: y.permute(0, 2, 3, 1).reshape(-1, 2),
    "flatten": lambda y: y[:, 1].flatten(),
    "dropout": lambda y: F.dropout(y, training=False),
}


@pytest.mark.parametrize("name", MAYBE_VIEWS)
def test_a_view_or_a_copy_as_in_pytorch(path, name):
    def forward(self, x):
        y = F.conv2d(x, self.kernel)  # which we lay out with the channels last
        flat = y.view(-1)
        MAYBE_VIEWS[name](y).add_(10)
        earlier = MAYBE_VIEWS[name](x)
        x.mul_(2)
        MAYBE_VIEWS[name](x).add_(1)
        return flat, earlier

    module = Function(forward, kernel=torch.randn(2, 2, 1, 1))
    export(path, module, (torch.randn(3, 2, 4, 4),), None, [{0: Dim.AUTO}])
    model = torch.export.load(path).module()
    sizes = [3, 2]
    # Export guards some of these against a size of 1.
    with contextlib.suppress(AssertionError):
        model(torch.randn(1, 2, 4, 4))
        sizes.append(1)
    check_runs(path, module, *((torch.randn(size, 2, 4, 4),) for size in sizes))


def test_an_input_must_be_writable_only_at_sizes_where_it_is_written(path):
    def forward(self, x, y):
        return x.t().contiguous().add_(y.sum())

    export(path, forward, (torch.zeros(3, 2), torch.ones(2)), None, [{0: Dim.AUTO}, None])
    model = runtime.load(path)
    ones = np.ones((3, 2), np.float32)
    for x in (np.broadcast_to(ones, (3, 2)), ones[::-1], ones, ones[:0]):
        assert model(x, ones[0]).tolist() == [[3] * len(x)] * 2
    with pytest.raises(RuntimeError, match="writes to input x, which is read-only"):
        model(np.broadcast_to(ones[:1], (1, 2)), ones[1])
    with pytest.raises(RuntimeError, match="writes to input x, which shares memory"):
        model(ones[:1], ones[0])
    model(ones[:1], ones[1])
    assert ones.tolist() == [[3, 3], [1, 1], [1, 1]]


def test_a_buffer_is_written_at_the_one_size_where_its_slice_is_no_copy(path):
    def forward(self, x):
        return self.token.expand(x.shape[0], 2).contiguous().add_(x)

    module = Function(forward, token=torch.zeros(1, 2))
    export(path, module, (torch.ones(3, 2),), None, [{0: Dim.AUTO}])
    check_runs(path, module, *((torch.ones(size, 2),) for size in (3, 1, 0, 2, 1)))


def test_a_weight_whose_copy_is_written_is_no_state(path):
    def forward(self, x):
        copies = self.w.t().contiguous(), self.w.t().reshape(2, 3), self.w.double()
        return [copy.add_(x) for copy in (*copies, torch.einsum("ij,kj->ik", self.w, self.w))]

    module = Function(forward, w=torch.randn(2, 3))
    export(path, module, (torch.ones(()),))
    check_runs(path, module, (torch.ones(()),), (torch.ones(()),))
    assert runtime.load(path).state() == {}


@both_forms
@pytest.mark.parametrize(
    ("move", "is_copy"),
    [
        (lambda x: x.cpu(), True),
        (lambda x: x.to("cuda:1"), True),
        (lambda x: x.to(torch.ones(1)), True),
        (lambda x: x.type_as(torch.ones(1)), True),
        (lambda x: x.cpu().to("cuda:0"), True),
        (lambda x: x.to("cuda:0"), False),
    ],
)
def test_a_move_between_devices_is_a_copy(path, move, is_copy, decomposed):
    def forward(self, x):
        earlier = move(x)
        x.add_(1)
        move(x).mul_(10)
        return earlier * 1

    with FakeTensorMode():
        example = torch.ones(2, device="cuda:0")
    program = torch.export.export(Function(forward), (example,))
    program.example_inputs = None
    x = torch.ones(2)
    result = runtime.load(save(program, path, decomposed))(x)
    assert (result[0].item(), x[0].item()) == ((1, 2) if is_copy else (20, 20))


def test_a_write_before_a_failure_reaches_an_input_of_any_strides(path):
    def forward(self, x, index):
        x.view(-1).add_(1)
        return x[index]

    model = runtime.load(export(path, forward, (torch.zeros(2, 3), torch.tensor([0]))))
    for x in (torch.zeros(2, 3), torch.zeros(3, 2).t()):
        with pytest.raises(IndexError):
            model(x, torch.tensor([5]))
        assert x.tolist() == [[1] * 3] * 2


def test_an_expanded_example_stands_for_any_input(path):
    def forward(self, x):
        return x.contiguous().add_(1)

    export(path, forward, (torch.ones(2).expand(3, 2),), None, [{0: Dim.AUTO}])
    x = torch.arange(6.0).view(3, 2)
    assert runtime.load(path)(x.clone()).tolist() == (x + 1).tolist()


@both_forms
def test_a_cache_is_updated_in_place(path, decomposed):
    def forward(self, position, x):
        self.cache.index_copy_(0, position, x)
        return self.cache.sum(0)

    module = Function(forward, cache=torch.zeros(512, 8))
    export(path, module, (torch.tensor([0]), torch.ones(1, 8)), decomposed=decomposed)
    check_runs(path, module, *((torch.tensor([i]), torch.randn(1, 8)) for i in (0, 1, 0)))
    assert runtime.load(path).describe().arena_bytes < module.cache.nbytes


@pytest.mark.parametrize(
    "change", [lambda b: b.t_(), lambda b: b.add_(1).unsqueeze_(0), lambda b: b.resize_(4)]
)
def test_a_buffer_that_keeps_another_geometry_is_refused(path, change):
    module = Function(lambda self, x: change(self.square) * x, square=torch.randn(2, 2))
    with pytest.raises(NotImplementedError, match="a weight that keeps another shape"):
        runtime.load(export(path, module, (torch.ones(()),)))


def test_a_buffer_may_have_another_geometry_during_a_call(path):
    def forward(self, x):
        result = self.square.t_() * x
        self.square.add_(x).t_()
        return result

    module = Function(forward, square=torch.randn(2, 2))
    export(path, module, (torch.randn(2),))
    check_runs(path, module, (torch.randn(2),), (torch.randn(2),))

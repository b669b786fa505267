"""`nn.functional` and the functions that are written in Python, called as PyTorch's are."""

import inspect

import pytest
import torch
from optable.tensors import assert_values, to_torch

import aten_mini as am

SHAPES = {"x": (2, 4, 5, 6), "row": (2, 4, 7), "w": (4, 4, 3, 3), "m": (6, 6), "c": (4,)}

ACCEPTED = """
F.relu(x)
F.relu(x, True), x
F.relu6(x * 9, inplace=True)
F.hardtanh(x, -0.5, 0.5, True), x
F.leaky_relu(x, negative_slope=0.2)
F.elu(x, 0.5, True), x
F.gelu(x, approximate="tanh")
F.silu(x, inplace=True), x
F.mish(x), F.mish(x, inplace=True), x
F.softplus(x, beta=2)
F.glu(x, dim=1)
F.prelu(x, c)
F.sigmoid(x), F.tanh(x)
F.softmax(x, dim=-1, dtype=lib.float64)
F.log_softmax(x, 1)
F.dropout(x, 0.3, training=False)
F.embedding(lib.tensor([[1, 5], [1, 0]]), m, padding_idx=-1)
F.embedding(lib.tensor([1, 5, 1]), m, max_norm=1.5), m
F.normalize(x), F.normalize(x * 0, p=1, dim=(2, 3))
F.layer_norm(x, (6,), m[0], bias=m[1], eps=0.1)
F.rms_norm(x, [5, 6])
F.group_norm(x, 2, c, c)
F.batch_norm(x, c, c.abs(), weight=c)
F.instance_norm(x, weight=c)
F.pad(x, (1, 2), value=3), F.pad(x, [1, 0, 2, 1], mode="reflect")
F.pixel_shuffle(x, upscale_factor=2)
F.linear(x, m, bias=m[0])
F.scaled_dot_product_attention(x, x, x, is_causal=True, scale=0.3)
F.conv1d(row, w[0, :, :1], groups=4, padding="same")
F.conv2d(x, w, c, stride=2, padding=(1, 0))
F.conv_transpose1d(row, w[0], stride=2, output_padding=1)
F.conv_transpose2d(x, w, None, 2)
F.max_pool1d(row, 2), *F.max_pool1d(row[0], 3, 2, 1, return_indices=True)
F.max_pool2d(x, 2), *F.max_pool2d(x, (3, 2), stride=2, ceil_mode=True, return_indices=True)
F.avg_pool1d(row, 2), F.avg_pool2d(x, 3, None, 1, count_include_pad=False)
F.adaptive_avg_pool1d(row, 3), F.adaptive_avg_pool2d(x, 1), F.adaptive_avg_pool2d(x, (None, 2))
F.interpolate(row, 12), F.interpolate(row, scale_factor=1.5, mode="linear")
F.interpolate(x, scale_factor=2), F.interpolate(x, size=x.shape[1:3], mode="area")
F.interpolate(x, (9, 4), mode="bilinear", align_corners=True)
F.interpolate(x, scale_factor=(1.7, 0.6), mode="bicubic", recompute_scale_factor=True)
F.selu(x), F.celu(x, 0.5), F.rrelu(x), F.threshold(x, 0.1, 9.0, inplace=True), x
F.selu(x, True), F.celu(x, 2.0, True), F.rrelu(x, 0.1, 0.3, inplace=True), x
F.logsigmoid(x), F.softsign(x), F.tanhshrink(x), F.softmin(x, 1), F.hardshrink(x, lambd=1)
F.softshrink(x.abs(), lambd=1), F.alpha_dropout(x), F.feature_alpha_dropout(x)
F.dropout1d(row, training=False), F.dropout2d(x, 0.1, False), F.dropout3d(x, training=False)
F.one_hot(m.argmax(1)), F.one_hot(m.argmax(1), num_classes=9)
F.pixel_unshuffle(x[:, :, :4], 2), F.channel_shuffle(x, 2), F.pdist(m, p=1)
F.cosine_similarity(x, x[0], dim=-1), F.pairwise_distance(m, m[0])
F.bilinear(c, c, x[:, :, :4, 0])
F.embedding_bag(m.argsort()[:, :3], m), F.embedding_bag(m.argsort(), m, mode="max", padding_idx=-1)
F.embedding_bag(m.argmax(0), m, lib.tensor([0, 4]), mode="sum", per_sample_weights=m[0])
F.embedding_bag(m.argmax(0), m, lib.tensor([0, 1, 6]), 1.5, include_last_offset=True), m
F.mse_loss(m, m.T), F.l1_loss(m, m.T, reduction="none"), F.smooth_l1_loss(m, m.T, beta=0.5)
F.mse_loss(m, m.T, weight=m.abs()), F.l1_loss(m, m.T, reduction="sum", weight=m.abs())
F.huber_loss(m, m.T, delta=0.5), F.huber_loss(m, m.T, weight=m.abs())
F.cross_entropy(m, m.argmin(1), m[0].abs(), ignore_index=2), F.nll_loss(x, x.argmax(1))
F.cross_entropy(m, m.softmax(1), reduction="none", label_smoothing=0.1)
F.binary_cross_entropy_with_logits(m, m.T.sigmoid(), pos_weight=m[0].abs())
F.kl_div(m.log_softmax(1), m.T.softmax(1), reduction="batchmean")
x.norm(), x.norm(1, 2), x.norm(dim=(1, 2), keepdim=True), lib.norm(m, lib.inf), lib.norm(c, None)
lib.norm(m, "fro", (0, 1), dtype=lib.float64), lib.linalg.norm(m, 1), lib.linalg.norm(x, dim=1)
m.long().unique(), *lib.unique(m.long(), return_inverse=True, return_counts=True)
*(x > 0).long().unique(return_counts=True, dim=1), *m.long().unique_consecutive(True)
*lib.meshgrid(c, m[0], indexing="xy"), *lib.meshgrid([c, c], indexing="ij")
lib.cdist(m, m[:2] + 1), lib.cdist(m, m.T, 1, "donot_use_mm_for_euclid_dist")
lib.tensordot(m, m), lib.tensordot(x, m, 1), lib.tensordot(x, w, ([1], [0]))
lib.tensordot(x, w, lib.tensor([[1], [1]])), lib.tensordot(m, m, 1, out=lib.empty(0))
lib.atleast_2d(c), *lib.atleast_3d(c, m), *lib.atleast_1d([c[0]]), *lib.broadcast_tensors(x, m[0])
lib.block_diag(m, c), lib.cartesian_prod(c, m[0]), lib.ones(lib.broadcast_shapes((2, 1), 3))
reversed(m), reversed(c[0]), m.H, x.mH, m.long() << 2, 64 >> m.long().abs()
m.median(0).values, m.cummax(1).indices, m.kthvalue(2).indices, m.aminmax().min, m.aminmax().max
lib.special.gammaln(m), lib.special.xlogy(2, m.abs()), lib.special.ndtr(m), lib.histc(m, 4)
m.new_tensor([1, 2]), m.type(lib.int32), m.type(lib.LongTensor), m.type("torch.DoubleTensor")
F.interpolate(x, (7, 4), mode="nearest-exact"), F.upsample(x[None], scale_factor=2)
F.interpolate(x, (3, 4), mode="bicubic", antialias=True), F.interpolate(x[None], 3, mode="area")
F.interpolate(x[None], (3, 7, 8), mode="trilinear", align_corners=True)
F.conv3d(x[None], x[None, :, :2, :2, :2], padding="same"), F.conv_transpose3d(x, w[:2, None])
F.max_pool3d(x, 2), *F.max_pool3d(x, 3, 1, 1, return_indices=True), F.avg_pool3d(x, (1, 2, 3))
F.adaptive_avg_pool3d(x, (None, 2, 3)), F.adaptive_max_pool1d(row, 3)
*F.adaptive_max_pool2d(x, (None, 2), return_indices=True), F.adaptive_max_pool3d(x, 2)
F.fractional_max_pool2d(x, 2, output_ratio=(0.5, 0.7), _random_samples=x[..., 0, :2].sigmoid())
F.lp_pool1d(row, 2, 3), F.lp_pool2d(x, 4, (2, 3), 1), F.lp_pool3d(x.abs(), 1.5, 2, ceil_mode=True)
F.max_unpool1d(*F.max_pool1d(row, 2, return_indices=True), 2, output_size=row.shape)
F.max_unpool2d(*F.max_pool2d(x, 3, 2, 1, return_indices=True), 3, 2, 1, (5, 6))
F.max_unpool3d(*F.max_pool3d(x[..., :4, :], 2, return_indices=True), 2)
F.fold(F.unfold(x, 3, padding=1, stride=2), (5, 6), 3, padding=1, stride=2)
F.grid_sample(x, F.affine_grid(x[:, 0, :2, :3], x.shape, True), "bicubic", "border", True)
lib.fft.rfft(input=x, n=4, norm="ortho"), lib.fft.fftn(x, dim=(1, 2)).real, lib.fft.fftfreq(5, d=2)
lib.stft(x.flatten(), 16, window=x.flatten()[:16], return_complex=True)
lib.linalg.svd(A=m).S, lib.linalg.eigh(m, UPLO="U").eigenvalues, lib.linalg.qr(m).R, m.svd().S
lib.linalg.solve(m + 9 * lib.eye(6), m[0]), *m.slogdet(), (m + 9 * lib.eye(6)).inverse()
lib.linalg.lstsq(m[:, :2], m[:, 2]).solution, lib.linalg.matrix_rank(m, atol=1)
lib.linalg.pinv(m[:2])
x @ m, m[0] @ m
lib.einsum("bchw,wk->bkch", x, m), lib.einsum("ij,jk", [m, m])
lib.einsum(x, [..., 0], m, [30, 0], [30, ...]), lib.einsum(m, [1, 0])
"""

REFUSED = """
F.dropout(x, 1.5, False)
F.embedding(lib.tensor([0]), m, padding_idx=6)
F.interpolate(x)
F.interpolate(x, 2, 2)
F.interpolate(x, (2, 2, 2))
F.interpolate(x, 2, align_corners=False)
F.interpolate(x, 2, recompute_scale_factor=True)
F.interpolate(x, 2, mode="linear")
F.interpolate(x, 2, mode="cubic")
F.mse_loss(m, m, reduction="median")
F.mse_loss(m, m, weight=c)
F.binary_cross_entropy_with_logits(m, m[0])
F.embedding_bag(m.argsort(), m, lib.tensor([0]))
F.embedding_bag(m.argsort(), m, mode="min")
F.one_hot(lib.tensor([3]), 2)
F.cross_entropy(m, lib.tensor([0]))
lib.cdist(m, m, 2, "quick")
lib.tensordot(m, m, 3)
lib.norm(m, "max")
lib.broadcast_shapes((2,), (3,))
m.type("LongTensor")
F.interpolate(x, 2, antialias=True)
F.grid_sample(x, x[..., :2], "cubic", align_corners=False)
F.affine_grid(x[:, 0, :3, :3], x.shape, False)
F.max_unpool2d(*F.max_pool2d(x, 2, return_indices=True), 2, output_size=(9, 9))
F.fractional_max_pool2d(x, 2)
lib.einsum("i")
lib.einsum(c, [52])
"""


def evaluate(text, lib):
    torch.manual_seed(0)
    tensors = {name: lib.from_dlpack(torch.randn(shape)) for name, shape in SHAPES.items()}
    return eval(f"[{text}]", {"lib": lib, "F": lib.nn.functional, **tensors})


@pytest.mark.parametrize("text", ACCEPTED.strip().splitlines())
def test_takes_what_pytorch_takes(text):
    for actual, expected in zip(evaluate(text, am), evaluate(text, torch), strict=True):
        assert_values(to_torch(actual), expected, rounds=True)


@pytest.mark.parametrize("text", REFUSED.strip().splitlines())
def test_refuses_as_pytorch_refuses(text):
    with pytest.raises(Exception) as expected:
        evaluate(text, torch)
    with pytest.raises(expected.type):
        evaluate(text, am)


def test_softmax_warns_when_it_chooses_the_dimension():
    with pytest.warns(UserWarning, match="taken to be 1"):
        assert am.nn.functional.softmax(am.ones(1, 2)).tolist() == [[0.5, 0.5]]


def test_written_signatures_are_pytorchs():
    def parameters(function):
        return [(p.name, p.default) for p in inspect.signature(function).parameters.values()]

    written = {n: f for n, f in vars(am.nn.functional).items() if inspect.isfunction(f)}
    assert "interpolate" in written
    for name, function in written.items():
        if "max_pool" not in name and name != "logsigmoid":  # PyTorch's show none
            assert parameters(function) == parameters(getattr(torch.nn.functional, name)), name

"""Factorisations of hard matrices, by what defines them. The checks are in NumPy's float64."""

import numpy as np
import pytest

import aten_mini
from aten_mini import linalg

pytestmark = pytest.mark.kernel


def hard_matrices(rows, columns, dtype):
    generator = np.random.default_rng(0)
    noise = generator.standard_normal((rows, columns))
    extreme = np.finfo(dtype).max ** 0.9
    yield from (noise, noise * extreme, noise / extreme, noise * np.logspace(0, -30, columns))
    yield from (np.zeros_like(noise), np.ones_like(noise), np.eye(rows, columns))
    yield noise[:, :2] @ noise[:2]  # of rank 2 at most
    yield np.eye(rows, columns, 1)  # zeros on the diagonal of a bidiagonal matrix
    yield np.eye(rows, columns, 1) + np.eye(rows, columns) * (np.arange(columns) % 3)
    yield 1 / (1 + np.add.outer(np.arange(rows), np.arange(columns)))  # Hilbert's


def wide(*tensors):
    return [tensor.double().numpy() for tensor in tensors]


def assert_near(actual, expected, dtype):
    bound = 16 * np.sqrt(max(expected.shape)) * np.finfo(dtype).eps
    assert np.abs(actual - expected).max() <= bound * np.linalg.norm(np.atleast_2d(expected), 2)


def assert_orthogonal(columns, dtype):
    assert_near(columns.T @ columns, np.eye(columns.shape[1]), dtype)


for_dtypes = pytest.mark.parametrize("dtype", [np.float32, np.float64])
for_shapes = pytest.mark.parametrize("shape", [(2, 2), (9, 9), (130, 130), (150, 40), (37, 50)])


@for_dtypes
@for_shapes
def test_qr(shape, dtype):
    for a in hard_matrices(*shape, dtype):
        q, r = wide(*linalg.qr(aten_mini.tensor(a.astype(dtype)), "complete"))
        assert_orthogonal(q, dtype)
        assert_near(q @ np.triu(r), a, dtype)


@for_dtypes
@for_shapes
def test_lu(shape, dtype):
    for a in hard_matrices(*shape, dtype):
        p, lower, upper = wide(*linalg.lu(aten_mini.tensor(a.astype(dtype))))
        assert np.abs(lower).max() <= 1
        assert_near(p @ lower @ upper, a, dtype)


@for_dtypes
@for_shapes
def test_svd(shape, dtype):
    for a in hard_matrices(*shape, dtype):
        u, values, vh = wide(*linalg.svd(aten_mini.tensor(a.astype(dtype))))
        assert_orthogonal(u, dtype)
        assert_orthogonal(vh, dtype)
        assert (np.diff(values, append=0) <= 0).all()
        assert_near(u[:, : len(values)] * values @ vh[: len(values)], a, dtype)


@for_dtypes
@pytest.mark.parametrize("side", [2, 9, 130])
def test_eigh(side, dtype):
    for a in hard_matrices(side, side, dtype):
        a = a + a.T
        values, vectors = wide(*linalg.eigh(aten_mini.tensor(np.tril(a).astype(dtype))))
        assert_orthogonal(vectors, dtype)
        assert (np.diff(values) >= 0).all()
        assert_near(vectors * values @ vectors.T, a, dtype)


def test_a_determinant_does_not_overflow_on_the_way():
    diagonal = aten_mini.tensor(np.diag([2.0**900] * 3 + [2.0**-900] * 3))
    assert linalg.det(diagonal).item() == 1
    assert linalg.slogdet(diagonal[:3, :3]).logabsdet.item() == pytest.approx(2700 * np.log(2))


def test_a_failure_names_the_matrix():
    batch = aten_mini.stack([aten_mini.eye(40), aten_mini.ones(40, 40)])
    with pytest.raises(linalg.LinAlgError, match="linalg_inv: matrix 1 of the batch is singular"):
        linalg.inv(batch)
    with pytest.raises(linalg.LinAlgError, match="the matrix is not positive definite"):
        linalg.cholesky(batch[1])
    assert linalg.inv_ex(batch).info.tolist() == linalg.cholesky_ex(batch).info.tolist() == [0, 2]


@pytest.mark.parametrize("value", [np.nan, np.inf])
def test_a_matrix_that_is_not_finite(value):
    a = aten_mini.eye(40)
    a[7, 3] = value
    assert all(result.isnan().all() for result in linalg.eigh(a))
    with pytest.raises(linalg.LinAlgError, match="NaN or infinite"):
        linalg.svdvals(a)

import math

import torch

from ..samples import Call, Op, T, positions


def matrices(*shape, values="regular"):
    """One matrix alone keeps its layout: expanded, it would be singular."""
    return T(*shape, values=values, layout="transposed" if len(shape) == 2 else None)


def definite(*shape):
    return matrices(*shape, values="definite")


def pivots(*shape, values=(3, 2, 4, 4)):
    return positions(*shape, values=values, dtype=torch.int32)


def infos(count, second):
    return T(count, values=(0, second), dtype=torch.int32, layout="contiguous")


# Floats of a side above 32 are computed as floats, and by several panels.
SQUARES = [(1, 1), (4, 4), (2, 3, 5, 5), (2, 45, 45), (0, 3, 3), (2, 0, 0)]
RECTANGLES = [(2, 7, 3), (2, 3, 7), (70, 37), (35, 41), (2, 0, 3), (2, 3, 0)]
NO_SQUARES = [Call(T(3)), Call(T(2, 3))]
SIDE = 96
LARGE, LARGE_DEFINITE = matrices(3, SIDE, SIDE), definite(3, SIDE, SIDE)
SINGULAR = T(2, 3, 3, values=(1, 2, 4))
REGULAR_4 = (1, 4, 0, 1, 3, 1, 1, 0, 0, 1, 1, 5, 1, 0, 4, 1)
NODES = (2, -1, 0, 1.5, 3)


def linalg(samples, *large, **more):
    return Op(samples, list(large), rounds=True, normwise=True, **more)


def on_squares(*extra, make=matrices, **more):
    samples = [Call(make(*shape)) for shape in SQUARES] + NO_SQUARES + list(extra)
    return linalg(samples, Call(make(3, SIDE, SIDE)), **more)


def on_any(*extra, **more):
    samples = [Call(matrices(*shape)) for shape in SQUARES + RECTANGLES]
    return linalg([*samples, Call(T(3)), *extra], Call(LARGE), **more)


def determinant(**more):
    """That of a large matrix has the rounding of all its pivots, and soon overflows."""
    samples = [Call(matrices(*shape)) for shape in SQUARES] + NO_SQUARES
    return linalg(samples, Call(matrices(64, 24, 24)), **more)


def solving(*extra, **options):
    shapes = [((4, 4), (4,)), ((2, 4, 4), (2, 4)), ((2, 1, 5, 5), (3, 5, 2)), ((45, 45), (45, 37))]
    shapes += [((3, 3), (3, 0)), ((3, 3), (4, 2)), ((2, 3), (2, 2))]
    samples = [Call(matrices(*a), T(*b), **options) for a, b in shapes]
    samples.append(Call(matrices(2, 4, 4), T(3, 4), left=False, **options))
    return linalg(
        [*samples, *extra], Call(LARGE, T(3, SIDE, 40), **options), reads_values=bool(extra)
    )


def sides_first(*options):
    shapes = [((2, 4, 4), (4, 3)), ((45, 45), (2, 45, 5)), ((3, 3), (4, 2))]
    samples = [Call(T(*b), definite(*a), *more) for a, b in shapes for more in options]
    return linalg(samples, Call(T(3, SIDE, 40), LARGE_DEFINITE))


def from_eigenvectors(values, vectors):
    if vectors.dim() == 1:
        return [values]
    return [values, (vectors * values.unsqueeze(-2)) @ vectors.mT, vectors.mT @ vectors]


def from_singular_vectors(u, values, vh):
    if u.dim() == 1:
        return [values]
    count = values.size(-1)
    product = (u[..., :count] * values.unsqueeze(-2)) @ vh[..., :count, :]
    return [values, product, u.mT @ u, vh @ vh.mT]


def with_tolerances():
    tolerance = T(2, values=(0.75, 0.25), dtype=torch.float32)
    batch = matrices(2, 7, 3)
    return on_any(
        Call(batch, 0.6),
        Call(batch, tolerance),
        Call(batch, atol=1.25, rtol=0.1),
        Call(batch, atol=tolerance, rtol=tolerance),
        Call(definite(2, 5, 5), hermitian=True),
        Call(SINGULAR, 1e-3),
    )


INVERSE = on_squares(Call(SINGULAR), reads_values=True)
CHOLESKY = on_squares(
    Call(definite(2, 4, 4), upper=True), Call(SINGULAR), make=definite, reads_values=True
)
POWER = linalg(
    [*(Call(matrices(2, 4, 4), n) for n in (0, 1, 2, 7, -1, -3)), Call(T(2, 3), 2)],
    Call(LARGE, 5),
)
EXPONENTIAL = linalg(
    [*(Call(matrices(*shape)) for shape in [(1, 1), (2, 4, 4), (35, 35), (0, 3, 3)]), *NO_SQUARES],
    Call(LARGE),
)
HOUSEHOLDER = linalg(
    [
        Call(matrices(*shape), T(*shape[:-2], count, values=(0.5, 0.25, 1)))
        for shape, count in [((2, 7, 3), 3), ((5, 5), 2), ((41, 35), 35), ((3, 4), 3), ((4, 3), 4)]
    ],
    Call(LARGE, T(3, SIDE, values=(0.5, 0.25))),
)
LU_SHAPES = [((4, 4), (4, 3)), ((2, 4, 4), (3, 1, 4, 2))]

OPERATORS = {
    "linalg_lu_factor_ex": on_any(
        Call(SINGULAR), Call(SINGULAR, check_errors=True), reads_values=True
    ),
    "linalg_lu_factor": on_any(Call(SINGULAR), reads_values=True),
    "_lu_with_info": on_any(),
    "linalg_lu": on_any(Call(SINGULAR)),
    "lu_unpack": linalg(
        [
            *(Call(T(2, *shape), pivots(2, 4)) for shape in [(4, 4), (6, 4), (4, 5)]),
            *(Call(T(4, 4), pivots(4), *flags) for flags in [(False, True), (True, False)]),
        ],
        Call(LARGE, pivots(3, SIDE)),
    ),
    "linalg_lu_solve": linalg(
        [
            *(Call(definite(*a), pivots(*a[:-1]), T(*b)) for a, b in LU_SHAPES),
            *(
                Call(definite(2, 4, 4), pivots(2, 4), T(4, 4), left=left, adjoint=adjoint)
                for left, adjoint in [(True, True), (False, True), (False, False)]
            ),
        ],
        Call(LARGE_DEFINITE, pivots(3, SIDE), T(3, SIDE, 40)),
    ),
    "lu_solve": linalg(
        [Call(T(*b), definite(*a), pivots(*a[:-1])) for a, b in LU_SHAPES],
        Call(T(3, SIDE, 40), LARGE_DEFINITE, pivots(3, SIDE)),
    ),
    "linalg_solve": solving(Call(SINGULAR, T(3))),
    "linalg_solve_ex": solving(Call(SINGULAR, T(3), check_errors=True)),
    "_linalg_solve_ex": solving(),
    "linalg_tensorsolve": linalg(
        [
            Call(T(2, 2, 4, values=REGULAR_4, layout="sliced"), T(2, 2)),
            Call(T(4, 2, 2, values=REGULAR_4, layout="transposed"), T(2, 2), (0,)),
            Call(T(2, 3, 4), T(2, 3)),
        ],
        Call(matrices(SIDE, SIDE), T(SIDE)),
    ),
    "linalg_inv": INVERSE,
    "inverse": INVERSE,
    "linalg_inv_ex": on_squares(Call(SINGULAR, check_errors=True), reads_values=True),
    "linalg_tensorinv": linalg(
        [
            Call(T(2, 2, 4, values=REGULAR_4, layout="sliced")),
            Call(matrices(5, 5), 1),
            Call(T(2, 3, 4)),
        ],
        Call(matrices(SIDE, SIDE), 1),
    ),
    **dict.fromkeys(("linalg_det", "det"), determinant()),
    # The other results serve gradients. For a contiguous matrix, PyTorch's are of its transpose.
    "_linalg_det": determinant(invariants=lambda *results: results[:1]),
    "_linalg_slogdet": on_squares(invariants=lambda *results: results[:2]),
    **dict.fromkeys(("linalg_slogdet", "slogdet", "logdet"), on_squares(Call(SINGULAR))),
    "linalg_solve_triangular": linalg(
        [
            *(
                Call(
                    definite(2, n, n), T(n, n), upper=upper, left=left, unitriangular=upper == left
                )
                for n in (4, 45)
                for upper in (False, True)
                for left in (False, True)
            ),
            Call(definite(3, 3), T(4, 2), upper=True),
        ],
        Call(LARGE_DEFINITE, T(3, SIDE, 40), upper=True),
    ),
    "triangular_solve": sides_first((), (False, True, True)),
    "linalg_cholesky": CHOLESKY,
    "cholesky": CHOLESKY,
    "linalg_cholesky_ex": on_squares(
        Call(SINGULAR, check_errors=True), make=definite, reads_values=True
    ),
    "cholesky_solve": sides_first((), (True,)),
    "cholesky_inverse": on_squares(
        Call(definite(2, 4, 4), True), Call(T(2, 2, values=(0,))), make=definite, reads_values=True
    ),
    "linalg_qr": on_any(*(Call(matrices(2, 7, 3), mode) for mode in ("complete", "r", "raw"))),
    "qr": on_any(Call(matrices(2, 7, 3), False)),
    "geqrf": on_any(),
    "linalg_householder_product": HOUSEHOLDER,
    "orgqr": HOUSEHOLDER,
    "ormqr": linalg(
        [
            Call(matrices(2, 5, 3), T(2, 3, values=(0.5, 0.25)), T(2, 5, 5), left, transpose)
            for left, transpose in [(True, False), (False, True)]
        ],
        Call(LARGE, T(3, SIDE, values=(0.5, 0.25)), T(3, SIDE, 40)),
    ),
    "linalg_eigh": on_squares(
        Call(T(2, 5, 5), "U"), Call(T(3, 3), "X"), invariants=from_eigenvectors
    ),
    "_linalg_eigh": on_squares(Call(T(2, 5, 5), "U", False), invariants=from_eigenvectors),
    "linalg_eigvalsh": on_squares(Call(T(2, 5, 5), "U")),
    "linalg_svd": on_any(Call(T(2, 7, 3), False), Call(SINGULAR), invariants=from_singular_vectors),
    "_linalg_svd": on_any(Call(T(2, 7, 3), True, False), invariants=from_singular_vectors),
    "svd": on_any(
        *(Call(T(2, 7, 3), False, compute_uv) for compute_uv in (False, True)),
        invariants=lambda u, values, v: from_singular_vectors(u, values, v.mT),
    ),
    "linalg_svdvals": on_any(Call(SINGULAR)),
    "linalg_pinv": with_tolerances(),
    "pinverse": on_any(Call(matrices(2, 7, 3), 0.6)),
    "linalg_matrix_rank": with_tolerances(),
    "linalg_cond": on_any(
        *(Call(matrices(2, 5, 5), p) for p in (1, -1, -2, math.inf, -math.inf, 3, "fro", "nuc"))
    ),
    "linalg_lstsq": linalg(
        [
            *(Call(matrices(2, 7, 3), T(2, 7, 2), driver=d) for d in (None, "gels", "gelsd", "qr")),
            Call(matrices(2, 3, 7), T(2, 3), driver="gelss"),
            Call(matrices(7, 3), T(6)),
        ],
        Call(matrices(3, 2 * SIDE, 40), T(3, 2 * SIDE, 4), driver="gelsd"),
    ),
    "linalg_matrix_power": POWER,
    "matrix_power": POWER,
    **dict.fromkeys(("linalg_matrix_exp", "matrix_exp"), EXPONENTIAL),
    "_linalg_check_errors": Op(
        [Call(infos(2, info), "linalg.inv", is_matrix=False) for info in (0, 2)],
        [Call(infos(10**5, 0), "linalg.inv", is_matrix=False)],
        reads_values=True,
    ),
    "linalg_vander": linalg(
        [Call(T(4, values=NODES)), Call(T(2, 3, values=NODES), N=5), Call(T(3), N=1)],
        Call(T(301, 43, values=NODES), N=8),
    ),
    "vander": linalg(
        [Call(T(4, values=NODES)), Call(T(3, values=NODES), 5, True), Call(T(3), 0), Call(T(2, 2))],
        Call(T(13001, values=NODES), 8),
    ),
}

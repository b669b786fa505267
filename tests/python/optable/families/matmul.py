import math

import torch

from ..samples import DTYPE, EXACT, LARGE, OTHER_EXACT, Call, Op, T

# Rows, depth and columns: tiles with edges, vectors, and nothing to sum or to write.
SIZES = [(4, 4, 4), (19, 23, 37), (1, 67, 35), (35, 67, 1), (3, 0, 2), (0, 3, 2)]
NANS = T(3, 5, dtype=torch.float32, values=[math.nan])
SMALL = [0.5, -1, 0.25, 0, 1, -0.75, 0.125, 2, -0.5, 1.5, -0.25]


def left(*shape):
    return T(*shape, values=EXACT)


def right(*shape):
    return T(*shape, values=OTHER_EXACT)


def factors(batch, rows, depth, columns):
    return left(*batch, rows, depth), right(*batch, depth, columns)


def product(*batch):
    samples = [Call(*factors(batch, *sizes)) for sizes in SIZES]
    samples += [Call(left(*batch, 3, 4), right(*batch, 5, 3)), Call(left(4), right(4))]
    samples += [Call(left(*batch, 3, 4), T(*batch, 4, 3, dtype=torch.float64, values=EXACT))]
    samples += [Call(*factors(batch, 19, 23, 37), dtype) for dtype in (torch.float32, DTYPE)]
    return Op(samples, [Call(*factors(batch, 131, 300, 97))], rounds=True)


def integer_product(rows, depth, columns):
    return Call(T(rows, depth, dtype=torch.int8), T(depth, columns, dtype=torch.int8))


def product_and_sum(*batch):
    pair = factors(batch, 3, 4, 5)
    samples = [
        *(Call(left(*batch, m, n), *factors(batch, m, k, n)) for m, k, n in SIZES),
        *(Call(left(*shape), *pair, beta=2, alpha=3) for shape in [(5,), (3, 1), (), (4,)]),
        Call(NANS, *pair, beta=0),
        *(Call(left(5), *pair, dtype, beta=2) for dtype in (torch.float32, DTYPE)),
    ]
    return Op(samples, [Call(left(97), *factors(batch, 131, 300, 97))], rounds=True)


def attention(queries, keys, *rest, heads=2, **options):
    shapes = [(2, 4, queries, 8), (2, heads, keys, 8), (2, heads, keys, 5)]
    query, key, value = (T(*shape, values=SMALL) for shape in shapes)
    return Call(query, key, value, *rest, **options)


def flash(queries, keys, heads=4, **options):
    shapes = [(2, 4, queries, 8), (2, heads, keys, 8), (2, heads, keys, 8)]
    return Call(*(T(*shape, layout="contiguous", values=SMALL) for shape in shapes), **options)


def of_shapes(pairs, large):
    samples = [Call(left(*a), right(*b)) for a, b in [*pairs, large]]
    return Op(samples[:-1], samples[-1:], rounds=True)


def sum_with(first, second, addends, large):
    pair = left(*first), right(*second)
    samples = [Call(left(*shape), *pair, beta=2, alpha=3) for shape in addends]
    samples += [
        Call(left(*addends[0]), *pair),
        Call(T(values=[math.nan], dtype=torch.float32), *pair, beta=0),
    ]
    return Op(samples, [Call(left(*large[0]), left(*large[1]), right(*large[2]))], rounds=True)


OPERATORS = {
    "mm": product(),
    "bmm": product(3),
    "_int_mm": Op([integer_product(*sizes) for sizes in SIZES], [integer_product(131, 300, 97)]),
    "addmm": product_and_sum(),
    "baddbmm": product_and_sum(2),
    "outer": Op(
        [
            Call(left(*a), right(*b))
            for a, b in [((3,), (19,)), ((0,), (2,)), ((2, 2), (2,)), ((2,), ())]
        ],
        [Call(left(301), right(523))],
    ),
    "_scaled_dot_product_flash_attention_for_cpu": Op(
        [
            flash(7, 67),
            flash(19, 7, is_causal=True),
            flash(7, 19, heads=2, attn_mask=T(7, 19, values=SMALL), scale=0.5),
            Call(*[T(2, 5, 8, values=SMALL)] * 3),
        ],
        [flash(300, 523, is_causal=True)],
        rounds=True,
    ),
    "matmul": Op(
        [
            Call(left(*a), right(*b))
            for a, b in [
                *(((5,), (5,)), ((3, 5), (5,)), ((5,), (5, 3)), ((3, 3), (3, 3))),
                *(((2, 3, 5), (5, 4)), ((3, 5), (2, 5, 4)), ((5,), (2, 5, 4)), ((2, 3, 5), (5,))),
                *(((2, 1, 3, 5), (3, 5, 4)), ((0, 3, 5), (5, 4)), ((2, 3, 5), (3, 5, 4))),
                *(((), (3,)), ((3,), (4,))),
            ]
        ],
        rounds=True,
        large=[Call(left(3, 131, 300), right(300, 97)), Call(left(301, 523), right(523))],
    ),
    "linear": Op(
        [
            *(Call(left(*shape), right(7, 5), left(7)) for shape in [(3, 5), (2, 3, 5), (5,)]),
            *(Call(left(*shape), right(7, 5)) for shape in [(2, 3, 5), (0, 5), (3, 4)]),
            Call(left(3, 5), right(5)),
        ],
        rounds=True,
        large=[Call(left(131, 300), right(97, 300), left(97))],
    ),
    "einsum": Op(
        [
            Call("ij,jk->ik", factors((), 3, 4, 5)),
            Call("...ij, ...jk", factors((2,), 3, 4, 5)),
            Call("bhqd,bhkd->bqkh", [left(2, 3, 4, 5), right(1, 3, 2, 5)]),
            Call("i,j,k->kij", [left(2), right(3), left(4)]),
            *(Call(equation, [left(4, 4)]) for equation in ("ii", "ii->i", "ji", "ij->k", "i")),
            Call("ij,jk", [left(3, 4), right(5, 3)]),
            *(
                Call("ij,jk", [left(3, 1), T(depth, 5, dtype=torch.float64, values=EXACT)])
                for depth in (1, 4)
            ),
            Call("ij,jk", [left(3, 1), right(1, 5)]),
        ],
        rounds=True,
        large=[Call("bhqd,bhkd->bhqk", [left(2, 3, 67, 35), right(2, 3, 61, 35)])],
    ),
    "scaled_dot_product_attention": Op(
        [
            attention(7, 67, heads=4),
            attention(19, 7, heads=4, is_causal=True),
            attention(7, 19, T(7, 19, dtype=torch.bool), heads=4, scale=0.5),
            attention(7, 19, T(2, 1, 7, 19, values=SMALL), enable_gqa=True),
            attention(2, 2, T(2, 2, dtype=torch.bool, values=[0, 0, 1, 0]), heads=4),
            attention(0, 3, heads=4),
            attention(7, 19),
            Call(*[T(5, 8, values=SMALL)] * 3),
        ],
        [attention(300, 523, enable_gqa=True, is_causal=True)],
        rounds=True,
    ),
    **dict.fromkeys(
        ("dot", "vdot"),
        of_shapes(
            [((67,), (67,)), ((0,), (0,)), ((3,), (4,)), ((2, 2), (2, 2))], ((150_000,),) * 2
        ),
    ),
    "mv": of_shapes(
        [((19, 23), (23,)), ((3, 0), (0,)), ((3, 4), (3,)), ((3,), (3,))], (LARGE, LARGE[1:])
    ),
    "addmv": sum_with((19, 23), (23,), [(19,), (1,), (), (4,)], (LARGE[:1], LARGE, LARGE[1:])),
    "addr": sum_with((5,), (19,), [(5, 19), (19,), (), (4,)], (LARGE, LARGE[:1], LARGE[1:])),
    "addbmm": sum_with(
        (3, 5, 4), (3, 4, 19), [(5, 19), (19,), (), (4,)], ((131, 97), (3, 131, 100), (3, 100, 97))
    ),
    "inner": of_shapes(
        [((5,), (5,)), ((2, 3, 5), (4, 5)), ((), (3,)), ((2, 3), (2,))], ((131, 300), (97, 300))
    ),
    "tensordot": Op(
        [
            Call(left(2, 3, 4), right(*shape), ours, theirs)
            for shape, ours, theirs in [
                ((3, 4, 5), (1, 2), (0, 1)),
                ((4, 5, 2), (0, -1), (2, 0)),
                ((2, 3, 4), (0, 1, 2), (0, 1, 2)),
                ((1,), (), ()),
                ((1, 5), (1,), (0,)),
                ((5, 5), (1,), (0,)),
                ((3, 4), (1, 2), (0,)),
            ]
        ],
        [Call(left(131, 20, 15), right(20, 15, 97), (1, 2), (0, 1))],
        rounds=True,
    ),
    "bilinear": Op(
        [
            *(
                Call(left(*b, 3), right(*b, 4), left(5, 3, 4), right(5))
                for b in [(), (6,), (2, 3), (0,)]
            ),
            *(Call(left(2, 3), right(*shape), left(5, 3, 4)) for shape in [(2, 4), (3, 4), (2, 5)]),
        ],
        [Call(left(131, 30), right(131, 40), left(20, 30, 40), right(20))],
        rounds=True,
    ),
    "cross": Op(
        [
            *(Call(left(2, 3, 3), right(2, 3, 3), dim) for dim in (None, -1, 0)),
            Call(left(4), right(4)),
        ],
        [Call(left(50_000, 3), right(50_000, 3), 1)],
        rounds=True,
    ),
    "linalg_cross": of_shapes(
        [((3,), (3,)), ((4, 1, 3), (1, 5, 3)), ((0, 3), (1, 3)), ((3,), (2, 3)), ((4,), (4,))],
        ((50_000, 3),) * 2,
    ),
    "linalg_vecdot": of_shapes(
        [((19,), (19,)), ((4, 1, 5), (3, 5)), ((2, 0), (0,)), ((3,), (4,))], (LARGE, LARGE)
    ),
    "linalg_multi_dot": Op(
        [
            Call([left(*shape) for shape in shapes])
            for shapes in [
                [(2, 3), (3, 4)],
                [(5,), (5, 2), (2, 6), (6,)],
                [(6, 2), (2, 5), (5, 1), (1, 4), (4,)],
                [(2, 3), (3,), (3, 2)],
                [(2, 3), (4, 2)],
                [(2, 3)],
            ]
        ],
        [Call([left(131, 300), right(300, 97), left(97, 20)])],
        rounds=True,
    ),
    "_trilinear": Op(
        [Call(left(6, 3), left(5, 3, 4), right(6, 4), (1, 3), (0,), (1, 2), (2, 3))],
        [Call(left(131, 30), left(20, 30, 40), right(131, 40), (1, 3), (0,), (1, 2), (2, 3))],
        rounds=True,
    ),
}

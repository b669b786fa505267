from ..samples import Call, Op, T, unary

WITHIN_ONE = [-0.99, -0.6, -0.31, -1e-3, 0, 1e-5, 0.2, 0.5, 0.77, 1, -1]
TIES = Call(T(67, values=[-2.5, -1.5, -0.5, -0.25, 0.5, 1.5, 2.5, 8388607.5, 1e10]))

OPERATORS = {
    **{name: unary(rounds=False) for name in ("abs", "neg", "sign")},
    **{name: unary(TIES, rounds=False) for name in ("floor", "ceil", "trunc")},
    **{
        name: unary()
        for name in (
            *("reciprocal", "square", "exp", "expm1", "erf"),
            *("sin", "cos", "tan", "atan", "sinh", "cosh", "tanh", "asinh"),
        )
    },
    **{
        name: unary(values="positive")
        for name in ("sqrt", "rsqrt", "log", "log1p", "log2", "log10", "acosh")
    },
    **{name: unary(values=WITHIN_ONE) for name in ("asin", "acos", "atanh")},
    "round": unary(TIES, *(Call(T(3, 23), decimals=decimals) for decimals in (0, 2, -1))),
    "special_round": unary(TIES, Call(T(3, 23), decimals=2)),
    "nan_to_num": unary(Call(T(67, values="special"), 1.0, 2.0, -3.0), rounds=False),
    "frac": unary(TIES, rounds=False),
    "exp2": unary(Call(T(67, values=[-150, -140, -30, 0, 10, 15.5, 100, 127.5, 128]))),
    "frexp": Op(unary().samples, unary().large),
}

from ..samples import EXACT, LARGE, OTHER_EXACT, Call, Op, T, positions

REDUCTIONS = (0, 1, 2)
CHANCES = [0, 0.25, 1, 0.5, 0.125]
WEIGHTS = T(5, values=[1, 0.5, 2, 3, 1])


def scores(*shape):
    return T(*shape, values=EXACT)


def classes(*shape):
    return positions(*shape, values=[4, 0, 2, 2, 1])


def elementwise(targets, *extra):
    def call(*shape, **options):
        return Call(scores(*shape), T(*shape, values=targets), **options)

    samples = [call(4, 19, reduction=reduction) for reduction in REDUCTIONS]
    samples += [call(), call(0, 3, reduction=2), Call(scores(3), T(4, values=targets))]
    samples += [call(4, 5, reduction=0, **options) for options in extra]
    return Op(samples, [call(*LARGE)], rounds=True)


def of_classes(*extra):
    samples = [
        *(Call(scores(7, 5), classes(7), w, r, 2) for w in (None, WEIGHTS) for r in REDUCTIONS),
        Call(scores(5), classes()),
        Call(scores(0, 5), classes(0), None, 2),
        Call(scores(7, 5), classes(7), T(4)),
    ]
    return Op([*samples, *extra], [Call(scores(*LARGE), classes(LARGE[0]))], rounds=True)


IMAGES = [Call(scores(2, 5, 3, 4), classes(2, 3, 4), WEIGHTS, r, 0) for r in REDUCTIONS]

OPERATORS = {
    "mse_loss": elementwise(OTHER_EXACT),
    "l1_loss": elementwise(OTHER_EXACT),
    "smooth_l1_loss": elementwise(OTHER_EXACT, *({"beta": beta} for beta in (2.0, 0.5, -1.0))),
    "huber_loss": elementwise(OTHER_EXACT, *({"delta": delta} for delta in (2.0, 0.0))),
    "kl_div": elementwise(CHANCES, {"log_target": True}),
    "binary_cross_entropy_with_logits": elementwise(
        CHANCES, {"weight": WEIGHTS, "pos_weight": WEIGHTS}
    ),
    "nll_loss": of_classes(),
    "nll_loss_nd": of_classes(*IMAGES, Call(scores(7, 5), classes(6))),
    "cross_entropy_loss": of_classes(
        *IMAGES,
        *(Call(scores(7, 5), classes(7), WEIGHTS, r, 2, 0.25) for r in REDUCTIONS),
        *(Call(scores(7, 5), T(7, 5, values=CHANCES), WEIGHTS, r, -100, 0.25) for r in REDUCTIONS),
        Call(scores(7, 5), classes(7), label_smoothing=2.0),
    ),
}

import torch

from ..samples import DEVICE, DTYPE, Call, Op, T, pairs

# Each butterfly, a prime that is too large for one, and a single point.
LENGTHS = (1, 2, 12, 35, 64, 131)
WAVE = (0.25, 0.5, 1, 0.75, 0.5)


def spectral(samples, *large):
    return Op(samples, list(large), rounds=True, normwise=True)


def wide(*shape):
    return pairs(*shape, dtype=torch.complex128)


def along_one(*makers):
    samples = [Call(make(3, length)) for make in makers for length in LENGTHS]
    for make in makers:
        samples += [Call(make(9, 10, 3), n, 1, norm) for n, norm in [(7, "ortho"), (16, "forward")]]
        samples += [Call(make(5, 19), None, 0), Call(make(6), 0), Call(make(6), None, 1)]
        samples += [Call(make(6), None, 0, "sideways"), Call(make())]
    return spectral(samples, Call(makers[0](301, 512)))


def along_several(is_pair, *makers):
    samples = []
    for make in makers:
        samples += [Call(make(5, 6, 7)), Call(make(5, 6, 7), (4, 9)), Call(make(6, 5), (-1, 4))]
        samples += [Call(make(5, 6, 7), None, (2, 0), "ortho"), Call(make(4, 5), None, (1, 1))]
        samples += [] if is_pair else [Call(make(5, 6, 7), (8,), (1,), "forward")]
    return spectral(samples, Call(makers[0](192, 320)))


def frequencies():
    samples = [Call(n, device=DEVICE) for n in (1, 4, 7, -4)]
    return spectral(
        [*samples, Call(8, 0.25, dtype=DTYPE, device=DEVICE)], Call(10**5, device=DEVICE)
    )


def short_time(make, window, **options):
    return [
        Call(make(50), 8, **options),
        Call(make(2, 50), 12, 5, 7, window(7, values=WAVE), normalized=True, **options),
        Call(make(2, 50), 9, 3, None, window(9, values=WAVE), onesided=False, **options),
    ]


STFT = [
    *short_time(T, T, return_complex=True),
    *short_time(T, T, center=False, return_complex=False),
    *short_time(pairs, pairs, center=True, pad_mode="constant"),
    Call(T(50), 12, 4, 8, center=False, return_complex=True, align_to_window=True),
    Call(T(50), 8),
    Call(T(5), 16, center=False, return_complex=True),
    Call(T(50), 8, 2, 6, T(5), return_complex=True),
]


def hann(size):
    return T(size, dtype=torch.float32, values=WAVE)


ISTFT = [
    Call(pairs(5, 11), 8),
    Call(wide(2, 7, 9), 12, 5, 7, T(7, dtype=torch.float64, values=WAVE), normalized=True),
    Call(pairs(2, 9, 6), 9, 3, None, hann(9), center=False, return_complex=True),
    *(Call(pairs(5, 11), 8, 4, 8, hann(8), length=length) for length in (17, 60)),
    Call(T(5, 11), 8),
    Call(pairs(6, 11), 8),
    Call(pairs(5, 11), 8, 9),
]
SHIFT = Op([Call(T(5, 6)), Call(T(3, 4, 5), (0, -1)), Call(T(7), (1,))], [Call(T(301, 523))])

OPERATORS = {
    "_fft_c2c": spectral(
        [
            *(Call(pairs(3, n), (1,), 0, n % 2 == 0) for n in LENGTHS),
            Call(wide(5, 6, 19), (0, 1), 1, False),
            Call(pairs(4, 5), (), 2, True),
        ],
        Call(pairs(301, 400), (1,), 0, True),
    ),
    "_fft_r2c": spectral(
        [
            *(Call(T(3, n), (1,), 0, side) for n in LENGTHS for side in (False, True)),
            Call(T(5, 6, 19), (0, 1), 2, False),
        ],
        Call(T(301, 400), (1,), 0, True),
    ),
    "_fft_c2r": spectral(
        [
            *(Call(pairs(3, n // 2 + 1), (1,), 2, n) for n in LENGTHS),
            Call(wide(5, 6, 19), (0, 1), 1, 10),
        ],
        Call(pairs(301, 201), (1,), 2, 400),
    ),
    **{
        f"fft_{name}{suffix}": op
        for names, makers in [
            (("fft", "ifft"), (T, pairs)),
            (("rfft", "ihfft"), (T,)),
            (("irfft", "hfft"), (pairs, T)),
        ]
        for name in names
        for suffix, op in [
            ("", along_one(*makers)),
            ("2", along_several(True, *makers)),
            ("n", along_several(False, *makers)),
        ]
    },
    "fft_fftshift": SHIFT,
    "fft_ifftshift": SHIFT,
    "fft_fftfreq": frequencies(),
    "fft_rfftfreq": frequencies(),
    "stft": spectral(
        STFT, Call(T(48000), 400, 160, None, T(400, values=WAVE), return_complex=True)
    ),
    "istft": spectral(ISTFT, Call(pairs(201, 301), 400, 160, None, hann(400))),
}

"""Generators, and the distributions as Python sees them."""

import copy
import pickle

import numpy as np
import pytest
import torch

import aten_mini as am

COUNT = 100_000


def seeded(seed=7):
    return am.Generator().manual_seed(seed)


def draw(generator):
    return am.rand(5, generator=generator).tolist()


def test_a_seed_decides_the_stream():
    generator = seeded()
    first = draw(generator)
    assert first == draw(seeded()) != draw(seeded(8))
    assert draw(generator) != first
    assert am.manual_seed(7) is am.default_generator
    assert (draw(None), am.initial_seed()) == (first, 7)


def test_a_generator_leaves_the_default_one_alone():
    state = am.get_rng_state()
    draw(seeded())
    assert am.get_rng_state().tolist() == state.tolist()


@pytest.mark.parametrize("seed", [0, -1, -(2**63), 2**64 - 1, np.int8(3)])
def test_seeds_wrap_as_in_pytorch(seed):
    assert seeded(seed).initial_seed() == torch.Generator().manual_seed(int(seed)).initial_seed()


def test_the_system_picks_a_seed():
    assert am.seed() == am.initial_seed() != am.seed()


def test_a_state_continues_the_stream():
    am.manual_seed(3)
    draw(None)
    state = am.get_rng_state()
    expected = draw(None)
    assert draw(am.Generator().set_state(state)) == expected
    am.set_rng_state(state)
    assert draw(None) == expected


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda g: pickle.loads(pickle.dumps(g))])
def test_a_copy_continues_on_its_own(clone):
    generator = am.Generator("meta").manual_seed(3)
    draw(generator)
    twin = clone(generator)
    assert (twin.device, twin.initial_seed()) == (am.device("meta"), 3)
    assert draw(twin) == draw(generator)


def test_bad_arguments_are_refused():
    _, device, state = seeded().__getstate__()
    for error, misuse in [
        (ValueError, lambda: seeded(2**64)),
        (TypeError, lambda: seeded(1.5)),
        (TypeError, lambda: draw(torch.Generator())),
        (TypeError, lambda: seeded().set_state(state)),
        (RuntimeError, lambda: seeded().set_state(am.zeros(3, dtype=am.uint8))),
        (ValueError, lambda: am.Generator.__new__(am.Generator).__setstate__((2, device, state))),
        (RuntimeError, lambda: am.normal(0.0, am.tensor([1.0, -1.0]))),
    ]:
        with pytest.raises(error):
            misuse()


def normal_cdf(values):
    return torch.special.ndtr((torch.from_numpy(values) - 1) / 2).numpy()


@pytest.mark.kernel
@pytest.mark.parametrize("dtype", [am.float32, am.float64])
@pytest.mark.parametrize(
    "text, cdf",
    [
        ("am.normal(1, 2, ones.shape, dtype=ones.dtype, generator=g)", normal_cdf),
        ("am.normal(ones, 2, generator=g)", normal_cdf),
        ("am.normal(1, ones * 2, generator=g)", normal_cdf),
        ("am.normal(ones, ones * 2, generator=g, out=ones)", normal_cdf),
        ("ones.normal_(1, std=2, generator=g)", normal_cdf),
        ("am.randn_like(ones, generator=g) * 2 + 1", normal_cdf),
        ("ones.uniform_(-1, to=3, generator=g)", lambda x: (x + 1) / 4),
        ("am.rand(len(ones), dtype=ones.dtype, generator=g)", lambda x: x),
        ("ones.exponential_(2, generator=g)", lambda x: -np.expm1(-2 * x)),
        ("ones.log_normal_(1, 2, generator=g)", lambda x: normal_cdf(np.log(x))),
        ("ones.cauchy_(1, 2, generator=g)", lambda x: np.arctan((x - 1) / 2) / np.pi + 0.5),
    ],
)
def test_samples_fit_their_distribution(text, cdf, dtype):
    names = {"am": am, "g": seeded(), "ones": am.ones(COUNT, dtype=dtype)}
    quantiles = cdf(np.sort(eval(text, names).double().numpy()))
    distance = np.abs(quantiles - (np.arange(COUNT) + 0.5) / COUNT).max()
    assert distance < 1.95 / COUNT**0.5  # Kolmogorov's bound at a level of 0.001


def test_discrete_samples_fit_their_distribution():
    counts = np.bincount(am.randint(2, 6, (COUNT,), generator=seeded()).numpy())
    assert counts.tolist() == pytest.approx([0, 0] + [COUNT / 4] * 4, rel=0.02)
    hits = am.empty(COUNT).bernoulli_(0.3, generator=seeded()).sum().item()
    assert hits == pytest.approx(0.3 * COUNT, rel=0.02)
    order = am.randperm(1000, generator=seeded()).tolist()
    assert order != sorted(order) == list(range(1000))


def shares(draws):
    return (np.bincount(draws.long().numpy()) / len(draws)).tolist()


@pytest.mark.parametrize("dtype", [am.float32, am.int32])
def test_counts_fit_their_distribution(dtype):
    empty = am.empty(COUNT, dtype=dtype)
    trials = shares(empty.geometric_(0.6, generator=seeded()))
    assert trials[:4] == pytest.approx([0, 0.6, 0.24, 0.096], rel=0.03)
    assert shares(empty.random_(1, 3, generator=seeded())) == pytest.approx([0, 0.5, 0.5], rel=0.02)


@pytest.mark.parametrize("dtype, last", [(am.bool, 1), (am.int8, 127), (am.bfloat16, 256)])
def test_random_spans_the_integers_that_the_dtype_holds(dtype, last):
    draws = am.empty(COUNT, dtype=dtype).random_(generator=seeded())
    assert draws.long().unique().tolist() == list(range(last + 1))


def test_multinomial_follows_the_chances():
    chances = am.tensor([1.0, 0, 3, 4, 2])
    again = chances.multinomial(COUNT, replacement=True, generator=seeded())
    assert shares(again) == pytest.approx([0.1, 0, 0.3, 0.4, 0.2], rel=0.03)

    orders = am.multinomial(chances.expand(COUNT, 5), 5, generator=seeded())
    assert orders.sort().values.unique(dim=0).tolist() == [[0, 1, 2, 3, 4]]
    assert shares(orders[:, 4]) == [0, 1], "what has no chance comes last"
    after_the_likeliest = orders[orders[:, 0] == 3, 1]
    assert shares(after_the_likeliest) == pytest.approx([1 / 6, 0, 3 / 6, 0, 2 / 6], rel=0.03)


@pytest.mark.parametrize("chances", [[0.0, 0.0], [1, -1e-9], [1, np.nan], [1, np.inf]])
def test_multinomial_refuses_what_is_no_distribution(chances):
    with pytest.raises(RuntimeError, match="multinomial: the probabilities"):
        am.multinomial(am.tensor(chances), 1)


def test_an_element_does_not_depend_on_the_size():
    long = am.randn(COUNT, generator=seeded())
    assert am.randn(3, 7, generator=seeded()).view(-1).tolist() == long[:21].tolist()

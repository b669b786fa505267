import functools

import pytest

from .comparison import replay
from .database import ENTRIES
from .exceptions import agreement, explain

# One worker replays each entry, once.
pytestmark = pytest.mark.xdist_group("conformance")

tally_of = functools.cache(replay)


@pytest.mark.parametrize("entry", ENTRIES)
def test_every_disagreement_is_a_listed_one(entry):
    unexplained = [str(d) for d in tally_of(entry).disagreements if explain(d) is None]
    assert not unexplained, "\n".join([f"{len(unexplained)} calls, such as", *unexplained[:5]])


def test_the_samples_reach_the_recorder():
    _, counted = agreement([tally_of(entry) for entry in ENTRIES])
    assert counted > len(ENTRIES) * 30


def test_nearly_all_calls_agree_or_do_as_promised():
    agreeing, counted = agreement([tally_of(entry) for entry in ENTRIES], as_promised=True)
    assert agreeing / counted >= 0.998

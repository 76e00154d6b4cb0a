"""These tests check the counting of people and their rankings against plain versions."""

import numpy as np
import pytest

from rankwright.arrays import turns_of
from rankwright.rankings.people import effective_size


@pytest.mark.parametrize("n_things", [0, 1, 40])
def test_a_turn_counts_the_same_owners_things_earlier_in_the_queue(n_things):
    rng = np.random.default_rng(0)
    owners = 2 * rng.integers(5, size=n_things)
    queue = rng.permutation(n_things)
    in_line = list(owners[queue])
    expected = [in_line[:place].count(owner) for place, owner in enumerate(in_line)]
    assert turns_of(owners, queue)[queue].tolist() == expected


@pytest.mark.parametrize("scale", [1e-200, 1, 1e200])
def test_copies_count_as_repeated_weights_on_any_scale(scale):
    weights = np.array([1, 3]) * scale
    kish = (1 + 1 + 3) ** 2 / (1 + 1 + 9)
    assert effective_size(weights, copies=np.array([2, 1])) == pytest.approx(kish)
    assert effective_size(weights[[0, 0, 1]]) == pytest.approx(kish)

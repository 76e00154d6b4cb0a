import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from rankwright import Rankings, spearman_rho
from rankwright.rankings.borda import borda_points
from rankwright.rankings.data import ranks_of
from rankwright.rankings.distances import kendall_loss, kendall_losses, pairs_wrong
from rankwright.rankings.kemeny import kemeny_order
from rankwright.rankings.mallows import mallows_centres, most_probable_extension, sample_mallows

seeds = st.integers(0, 10**6)


def agreement(margins, order):
    return sum(margins[a, b] for a, b in itertools.combinations(order, 2))


def random_margins(seed, n_items):
    counts = np.random.default_rng(seed).integers(0, 4, (3, n_items, n_items))
    return (counts - counts.transpose(0, 2, 1)).astype(float)


@given(seeds, st.integers(2, 6))
def test_kemeny_matches_brute_force(seed, n_items):
    batch = random_margins(seed, n_items)
    for margins, order in zip(batch, kemeny_order(batch), strict=True):
        best = max(agreement(margins, other) for other in itertools.permutations(range(n_items)))
        assert sorted(order) == list(range(n_items))
        assert agreement(margins, order) == best


@given(seeds)
def test_no_single_move_improves_the_local_search(seed):
    batch = random_margins(seed, 7)
    for margins, order in zip(batch, kemeny_order(batch, exact_up_to=0), strict=True):
        for source, target in itertools.permutations(range(7), 2):
            moved = list(order)
            moved.insert(target, moved.pop(source))
            assert agreement(margins, moved) <= agreement(margins, order)


@given(seeds)
def test_kendall_and_spearman_match_scipy(seed):
    first, second = ranks_of(np.random.default_rng(seed).random((2, 8)).argsort(axis=1))
    tau = stats.kendalltau(first, second).statistic
    assert kendall_loss(first[None], second[None]) == pytest.approx((1 - tau) / 2)
    assert spearman_rho(first, second) == pytest.approx(stats.spearmanr(first, second).statistic)


@given(seeds)
def test_losses_by_entry_equal_losses_by_table(seed):
    rng = np.random.default_rng(seed)
    ranks = np.where(rng.random((8, 5)) < 0.3, np.nan, rng.integers(1, 5, (8, 5)))
    utilities, rankings = rng.integers(0, 4, (8, 5)), Rankings.from_ranks(ranks)
    by_entry = pairs_wrong(rankings, utilities[rankings.owners, rankings.listed])
    np.testing.assert_array_equal(by_entry, kendall_losses(ranks, -utilities))


def test_borda_points_spread_a_partial_ranking_over_the_whole_scale():
    points = borda_points(np.array([[2, np.nan, 5], [1, 1, 3]]))
    np.testing.assert_allclose(points, [[1 / 6, 0, -1 / 6], [1 / 8, 1 / 8, -1 / 4]])


@given(seeds)
def test_extension_is_the_consistent_ranking_nearest_the_centre(seed):
    rng = np.random.default_rng(seed)
    ranks = np.where(rng.random((1, 5)) < 0.5, np.nan, rng.permutation(5) + 1.0)
    centre = rng.permutation(5)[None] + 1
    every = [np.array([other]) for other in itertools.permutations(range(1, 6))]
    best = min(kendall_loss(centre, other) for other in every if kendall_loss(ranks, other) == 0)
    completed = most_probable_extension(ranks, centre)
    assert kendall_loss(ranks, completed) == 0
    assert kendall_loss(centre, completed) == best


def test_mallows_samples_have_the_models_frequencies_and_centre():
    rng, centre = np.random.default_rng(0), np.array([1, 2, 0])
    ranks = sample_mallows(np.tile(centre, (20_000, 1)), 0.8, rng).astype(float)
    distances = kendall_losses(ranks, np.tile(ranks_of(centre), (20_000, 1)))[0].astype(int)
    expected = np.array([1, 2, 2, 1]) * np.exp(-0.8 * np.arange(4))
    np.testing.assert_allclose(
        np.bincount(distances) / 20_000, expected / expected.sum(), atol=0.01
    )
    ranks[rng.random(ranks.shape) < 0.5] = np.nan
    assert mallows_centres(ranks, np.arange(20_000)[None], np.ones((1, 20_000))).tolist() == [
        [3, 1, 2]
    ]

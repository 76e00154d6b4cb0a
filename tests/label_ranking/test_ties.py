"""These tests check that label rankers keep, score and predict ties."""

from itertools import permutations, product

import numpy as np
import pytest
from scipy.stats import kendalltau, rankdata

from rankwright import RankingEnsemble, RankwrightError
from rankwright.experiments.missing_labels import delete_labels
from rankwright.label_ranking.linear.pairwise_comparison import PairwiseComparison
from rankwright.label_ranking.trees.pairwise_forest import PairwiseForest
from rankwright.rankings.buckets import tied_ranks
from rankwright.rankings.distances import tau_x
from rankwright.rankings.pairs import margin_matrix


def tied_table(seed):
    return np.random.default_rng(seed).integers(1, 4, (60, 5)).astype(float)


def test_ties_survive_the_deletion_of_labels():
    ranks = tied_table(0)
    kept = delete_labels(ranks, 0.3, np.random.default_rng(1))
    left = np.where(np.isnan(kept), np.nan, ranks)
    np.testing.assert_array_equal(kept, rankdata(left, "min", axis=1, nan_policy="omit"))


def test_tau_x_is_emond_and_masons_sum_over_score_matrices():
    ranks = delete_labels(tied_table(0), 0.3, np.random.default_rng(1))
    predicted = tied_table(2)
    expected = []
    for one, other in zip(ranks, predicted, strict=True):
        pairs = permutations(np.flatnonzero(~np.isnan(one)), 2)
        terms = [1 if (one[a] <= one[b]) == (other[a] <= other[b]) else -1 for a, b in pairs]
        expected.append(np.mean(terms) if terms else np.nan)
    np.testing.assert_allclose(tau_x(ranks, predicted), expected)


def test_without_ties_tau_x_is_kendalls_tau():
    ranks, predicted = np.random.default_rng(0).random((2, 10, 6)).argsort(axis=2)
    np.testing.assert_allclose(
        tau_x(ranks, predicted), [*map(lambda *rows: kendalltau(*rows)[0], ranks, predicted)]
    )


def test_no_other_cuts_of_the_order_earn_more():
    rng = np.random.default_rng(0)
    orders = rng.random((40, 5)).argsort(axis=1)
    margins = margin_matrix(rng.uniform(-1, 1, (40, 10)), 5)
    chances = np.abs(margin_matrix(rng.uniform(0, 0.3, (40, 10)), 5))
    for row, found in enumerate(tied_ranks(orders, margins, chances)):

        def earned(ranks, row=row):
            above = ranks[:, None] < ranks
            return margins[row][above].sum() + chances[row][ranks[:, None] == ranks].sum() / 2

        places = orders[row].argsort()
        options = [np.cumsum([1, *cuts])[places] for cuts in product((0, 1), repeat=4)]
        assert (found == rankdata(max(options, key=earned), "min")).all()


def test_the_ensemble_predicts_ties_only_when_asked():
    rng = np.random.default_rng(0)
    camp = np.arange(300) % 3
    features = camp[:, None] + rng.normal(0, 0.1, (300, 2))
    ranks = np.array([[1, 2, 2, 4], [3, 3, 1, 1], [1, 1, 1, 1]])[camp]
    partial = delete_labels(ranks, 0.2, rng)
    predicted = RankingEnsemble(10, 0, ties=True).fit(features, partial).predict(features)
    assert (predicted == ranks).all(axis=1).mean() > 0.98
    strict = RankingEnsemble(10, 0).fit(features, partial).predict(features)
    assert (np.sort(strict) == [1, 2, 3, 4]).all()


def test_ties_among_too_many_labels_are_refused():
    with pytest.raises(RankwrightError, match="at most 30 labels"):
        RankingEnsemble(ties=True).fit(np.eye(2), np.tile(np.arange(1, 32), (2, 1)))


@pytest.mark.parametrize("ranker", [PairwiseComparison, PairwiseForest])
def test_the_pairwise_rankers_predict_ties_only_if_asked(ranker):
    features = np.linspace(-1, 1, 60)[:, None]
    ranks = np.where(features < 0, [1, 1, 3], [3, 2, 1])
    asked = [[-0.8], [0.8]]
    assert ranker(ties=True).fit(features, ranks).predict(asked).tolist() == [[1, 1, 3], [3, 2, 1]]
    assert sorted(ranker().fit(features, ranks).predict(asked)[0]) == [1, 2, 3]

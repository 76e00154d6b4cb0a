from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import approx_fprime, minimize
from scipy.spatial.distance import cdist

from rankwright import PlackettLuce, Rankings
from rankwright.experiments.missing_labels import delete_labels
from rankwright.label_ranking.clustering.ebms_svm import mean_shift
from rankwright.label_ranking.clustering.naive_svm import Modes
from rankwright.label_ranking.linear.lin_log_loss import LinearLogLoss
from rankwright.label_ranking.linear.lin_plackett_luce import LinearPlackettLuce
from rankwright.label_ranking.mmpl.prototypes import Batch, Prototypes, evaluate
from rankwright.label_ranking.mmpl.starts import mean_tastes
from rankwright.label_ranking.neighbours.ib_cps import InstanceBasedCPS
from rankwright.label_ranking.neighbours.ib_plackett_luce import InstanceBasedPlackettLuce
from rankwright.label_ranking.neighbours.search import Leaves

seeds = st.integers(0, 10**6)


def partial_rankings(rng, n_rows=12, n_labels=4):
    ranks = rng.random((n_rows, n_labels)).argsort(axis=1) + 1.0
    ranks[::2, 0] = np.nan
    return Rankings.from_ranks(ranks, weights=rng.uniform(0.5, 2, n_rows))


def numeric_gradient(function, point):
    return approx_fprime(point.ravel(), lambda flat: function(flat.reshape(point.shape)), 1e-7)


@given(seeds)
def test_mm_pl_gradients_match_finite_differences(seed):
    rng = np.random.default_rng(seed)
    batch = Batch.of(rng.normal(size=(12, 3)), partial_rankings(rng), np.arange(12))
    positions = rng.normal(size=(5, 3))
    scores = rng.normal(size=(4, 2))
    model = Prototypes(positions, np.arange(5) % 2, scores, rng.uniform(0.5, 1.5, 3), 2.0)

    def value(**changes):
        return evaluate(replace(model, **changes), batch).value

    expected = [
        numeric_gradient(lambda moved: value(positions=moved), positions),
        numeric_gradient(lambda moved: value(scores=moved), scores),
        numeric_gradient(lambda moved: value(stretch=np.exp(moved)), np.log(model.stretch)),
    ]
    _, *found = evaluate(model, batch)
    for gradient, numeric in zip(found, expected, strict=True):
        assert gradient.ravel() == pytest.approx(numeric, abs=1e-4)


@pytest.mark.parametrize(
    ("unranked", "points"),
    [
        ("not-shown", [[1 / 6, -1 / 6, 0], [-1 / 4, 1 / 4, 0]]),
        ("below", [[2 / 4, 1 / 4, 0], [1 / 8, 5 / 8, 3 / 8]]),
    ],
)
def test_mm_pl_starts_from_borda_points_above_an_absent_label(unranked, points):
    rankings = Rankings.from_orders([[0, 1], [1, 2, 0]], unranked=unranked)
    overall = np.mean(points, axis=0)
    expected = [*((points + overall) / 2), overall]  # the last group is empty
    assert mean_tastes(rankings, np.array([0, 1]), 3) == pytest.approx(np.array(expected))


@pytest.mark.parametrize("ranker", [LinearLogLoss, LinearPlackettLuce])
@given(seed=seeds)
def test_linear_gradients_match_finite_differences(ranker, seed):
    rng = np.random.default_rng(seed)
    objective = ranker.objective(rng.normal(size=(12, 3)), partial_rankings(rng))
    point = rng.normal(size=(3, 4))
    expected = numeric_gradient(lambda moved: objective(moved).value, point)
    assert objective(point).gradient.ravel() == pytest.approx(expected, abs=1e-4)


@given(seeds, st.integers(1, 400), st.integers(1, 30))
def test_neighbours_match_a_full_sort(seed, n_known, k):
    rng, k = np.random.default_rng(seed), min(k, n_known)
    known, queries = rng.normal(size=(n_known, 3)), rng.normal(size=(7, 3))
    found, distances = Leaves.of(known).nearest(queries, k)
    everything = cdist(queries, known)
    assert distances == pytest.approx(np.sort(everything)[:, :k], abs=1e-4)
    assert distances == pytest.approx(np.take_along_axis(everything, found, axis=1))


@given(seeds, st.integers(30, 900), st.integers(1, 30))
def test_of_equally_near_rows_the_earliest_are_the_neighbours(seed, n_known, k):
    rng = np.random.default_rng(seed)
    known, queries = rng.integers(4, size=(n_known, 2)), rng.integers(-2, 6, size=(7, 2))
    expected = cdist(queries, known).argsort(kind="stable")[:, :k]
    assert Leaves.of(known).nearest(queries, k).rows.tolist() == expected.tolist()


def test_ib_cps_weighs_its_neighbours_as_a_plain_likelihood_does():
    rng = np.random.default_rng(0)
    features = rng.normal(size=(30, 2))
    ranks = (features @ rng.normal(size=(2, 4)) + rng.normal(size=(30, 4))).argsort().argsort() + 1
    model = InstanceBasedCPS(3).fit(features, ranks)
    neighbours = cdist(model.features_, model.features_).argsort()[:, 1:4]

    def minus_log_posterior(thetas):
        total = thetas @ thetas / 2
        for own, near in zip(ranks, ranks[neighbours], strict=True):
            for place in range(3):
                left = near[:, own.argsort()[place:]]
                scores = thetas @ np.sign(left[:, None, :] - left[:, :, None]).sum(axis=2)
                total += np.log(np.exp(scores).sum()) - scores[0]
        return total

    model.predict(features)
    assert model.thetas_[3] == pytest.approx(minimize(minus_log_posterior, [0] * 3).x, abs=0.01)


def test_ib_pl_on_equally_near_rows_is_the_plackett_luce_order():
    rng = np.random.default_rng(0)
    ranks = (-np.array([1, 3, 0, 2, 4]) - rng.gumbel(size=(60, 5))).argsort().argsort() + 1
    ranks = delete_labels(ranks, 0.3, rng)
    predicted = InstanceBasedPlackettLuce(60).fit(np.zeros((60, 1)), ranks).predict([[0.0]])
    assert predicted[0].argsort().tolist() == PlackettLuce().fit(Rankings.from_ranks(ranks)).order()


def test_mean_shift_gathers_neighbours_into_their_modes():
    ranks = np.array([[1, 2, 3, 4, 5], [2, 1, 3, 4, 5], [5, 4, 3, 2, 1], [5, 4, 3, 1, 2]])
    modes, counts = mean_shift(Modes(ranks, np.array([9, 2, 7, 1])), theta=1.0)
    assert (modes.tolist(), counts.tolist()) == (ranks[[0, 2]].tolist(), [11, 8])


def test_deleting_labels_keeps_the_order_and_hides_the_gaps():
    rng = np.random.default_rng(0)
    ranks = rng.random((2000, 5)).argsort(axis=1) + 1
    kept = delete_labels(ranks, 0.3, rng)
    assert np.isnan(kept).mean() == pytest.approx(0.3, abs=0.02)
    for whole, part in zip(ranks[:50], kept[:50], strict=True):
        known = ~np.isnan(part)
        assert (whole[known].argsort().argsort() + 1 == part[known]).all()

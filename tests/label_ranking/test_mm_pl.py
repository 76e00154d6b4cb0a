from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rankwright import PlackettLuce, PrototypeMixture, Rankings, RankwrightError
from rankwright.fitting.blocks import Block
from rankwright.label_ranking.distances import nearest
from rankwright.label_ranking.mmpl.batch_likelihoods import ByStages, ByTable
from rankwright.label_ranking.mmpl.prototypes import (
    batches_of,
    evaluate,
    reassign_prototypes,
    refit_cluster_scores,
    started,
)
from rankwright.label_ranking.mmpl.recipes import ONE_CLUSTER, Recipe
from rankwright.label_ranking.mmpl.selection import TrainingCandidate, choose_candidate
from rankwright.label_ranking.rough_means import rough_means

seeds = st.integers(0, 10**6)


@pytest.mark.parametrize("unranked", ["not-shown", "below"])
@given(seed=seeds, n_labels=st.integers(2, 12))
def test_the_table_of_choices_gives_the_general_likelihood(unranked, seed, n_labels):
    rng = np.random.default_rng(seed)
    orders = [rng.permutation(n_labels)[: rng.integers(1, n_labels + 1)] for _ in range(9)]
    rankings = Rankings.from_orders(orders, items=range(n_labels), unranked=unranked)
    block = Block.of(rankings, np.arange(9))
    scores = rng.normal(0, 2, (n_labels, 3))
    weights = rng.random((3, 9))
    quick = ByTable.of(block)(scores)
    general = ByStages(block)(scores)
    assert quick.log_likelihoods == pytest.approx(general.log_likelihoods, abs=1e-6)
    assert quick.gradient(weights) == pytest.approx(general.gradient(weights), abs=1e-6)


def test_extreme_scores_stay_finite_in_single_precision():
    forwards = list(range(32))
    block = Block.of(Rankings.from_orders([forwards, forwards[::-1]]), np.arange(2))
    scores = np.column_stack([np.linspace(-90, 90, 32), np.zeros(32)]).astype(np.float32)
    found = ByTable.of(block)(scores)
    assert np.isfinite(found.log_likelihoods).all()
    assert np.isfinite(found.gradient(np.ones((2, 2), dtype=np.float32))).all()


def hidden_tastes(n_rows, rng):
    """Return two groups with opposite rankings, which the features cannot tell apart."""
    scores = np.where(rng.random((n_rows, 1)) < 0.7, 1, -1) * np.arange(4.0)
    ranks = (-scores - rng.gumbel(size=scores.shape)).argsort().argsort() + 1
    return rng.normal(size=(n_rows, 2)), Rankings.from_ranks(ranks)


def test_finished_scores_are_the_plackett_luce_fit_to_each_clusters_own_rows():
    rng = np.random.default_rng(0)
    features, rankings = hidden_tastes(250, rng)
    model = started(features, rankings, 4, 2, "features", rng)
    model = replace(model, scores=np.zeros_like(model.scores))
    scores = refit_cluster_scores(model, batches_of(features, rankings, rng)).scores
    for cluster, own in enumerate(scores.T):
        members = rankings.take(model.likeliest_cluster(features) == cluster)
        expected = PlackettLuce().fit(members).scores_.to_numpy()
        assert own - own.mean() == pytest.approx(expected - expected.mean(), abs=0.05)


@pytest.mark.parametrize("n_clusters", [10, None])
def test_features_that_predict_nothing_cost_nothing_against_one_ranking_for_all(n_clusters):
    rng = np.random.default_rng(1)
    features = rng.normal(size=(4400, 20))
    ranks = (0.2 * np.arange(5) - rng.gumbel(size=(4400, 5))).argsort().argsort() + 1

    def tau(**settings):
        model = PrototypeMixture(refine=False, random_state=0, **settings)
        return model.fit(features[:400], ranks[:400]).score(features[400:], ranks[400:])

    consensus = tau(n_clusters=1)
    assert tau(n_clusters=n_clusters) > consensus - 0.02
    assert tau(n_clusters=n_clusters, n_prototypes=50, finish="overlapping") < consensus - 0.02


@pytest.mark.parametrize(("lead", "is_taken"), [(0.05, False), (0.3, True)])
def test_one_cluster_is_left_only_for_a_lead_beyond_noise(lead, is_taken):
    simplest = TrainingCandidate(ONE_CLUSTER, 0)
    larger = TrainingCandidate(Recipe(20, 10, "features"), 1)
    losses = {simplest: np.full(100, 3.0), larger: np.tile([2.0, 4.0], 50) - lead}
    assert choose_candidate(losses) == (larger if is_taken else simplest)


def test_a_prototype_moves_to_the_cluster_of_the_highest_likelihood():
    rng = np.random.default_rng(0)
    features = rng.normal(size=(200, 2))
    rankings = Rankings.from_ranks((features @ rng.normal(size=(2, 4))).argsort().argsort() + 1)
    (batch,) = batches_of(features, rankings, rng)
    model = started(features, rankings, 12, 3, "features", rng)
    model = replace(model, clusters=rng.permutation(model.clusters))

    def likelihood_with(prototype, cluster):
        clusters = np.where(np.arange(12) == prototype, cluster, model.clusters)
        return evaluate(replace(model, clusters=clusters), batch).value

    best = [np.argmax([likelihood_with(at, k) for k in range(3)]) for at in range(12)]
    assert best != model.clusters.tolist()
    assert reassign_prototypes(model, [batch]).clusters.tolist() == best


def test_the_merged_start_gives_few_clusters_that_fit_smooth_tastes():
    rng = np.random.default_rng(0)
    features = rng.normal(size=(1500, 3))
    ranks = features.argsort().argsort() + 1
    model = PrototypeMixture(6, refine=False, random_state=0, start="merged")
    assert model.fit(features[:1000], ranks[:1000]).score(features[1000:], ranks[1000:]) > 0.85
    assert len(model.centres_) <= 6


@pytest.mark.parametrize("start", ["features", "rankings"])
def test_a_start_keeps_to_the_numbers_of_prototypes_and_clusters(start):
    rng = np.random.default_rng(0)
    model = started(*hidden_tastes(100, rng), 7, 3, start, rng)
    assert 3 < len(model.positions) == len(model.clusters) <= 7
    assert set(model.clusters) == set(range(model.scores.shape[1])) == {0, 1, 2}


@pytest.mark.parametrize("setting", ["start", "finish"])
def test_an_unknown_reading_is_refused(setting):
    with pytest.raises(RankwrightError, match=f"{setting} is .* or None, not 'soon'"):
        PrototypeMixture(**{setting: "soon"}).fit(*hidden_tastes(20, np.random.default_rng(0)))


@given(seeds, st.integers(1, 6), st.integers(1, 8))
def test_rough_means_find_distinct_points_and_leave_none_empty(seed, n_distinct, count):
    rng = np.random.default_rng(seed)
    points = np.repeat(rng.normal(size=(n_distinct, 2)), 3, axis=0)
    means = rough_means(points, count, rng)
    assert set(nearest(points, means)) == set(range(len(means)))
    if count >= n_distinct:
        assert means[nearest(points, means)] == pytest.approx(points)
